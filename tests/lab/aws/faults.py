"""Failures on demand."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from .errors import AwsError

WRITES = r"(?!Describe|List|Get|Head|AssumeRole).*"
THROTTLES = {"ec2": ("RequestLimitExceeded", 503), "query": ("Throttling", 400), "rest-xml": ("Throttling", 400)}
USUAL_CODES = {403: "AccessDenied", 429: "TooManyRequestsException", 503: "ServiceUnavailable"}


@dataclass
class Fault:
    """What happens to requests whose operation fully matches the regular expression."""

    operation: str
    status: int | None = None
    code: str | None = None
    message: str = "Injected by the lab"
    times: int | None = 1
    skip: int = 0
    rate: float | None = None  # The share of requests that it hits; `times` is then not counted.
    service: str | None = None
    throttle: bool = False
    lose_reply: bool = False
    after: Callable[[], object] | None = None

    def refuse(self, service: str, protocol: str) -> None:
        if self.throttle:
            code, status = (
                ("SlowDown", 503) if service == "s3" else THROTTLES.get(protocol, ("ThrottlingException", 400))
            )
            raise AwsError(code, "Rate exceeded", status)
        if self.status or self.code:
            status = self.status or 400
            raise AwsError(self.code or USUAL_CODES.get(status, "InternalFailure"), self.message, status)


class Faults:
    def __init__(self) -> None:
        self._armed: list[Fault] = []
        self._dice = random.Random(0)

    def add(self, fault: Fault) -> None:
        re.compile(fault.operation)
        self._armed.append(replace(fault))  # Counting down must not use up the caller's object.

    def clear(self) -> None:
        self._armed.clear()
        self._dice.seed(0)

    def take(self, service: str, operation: str) -> Fault | None:
        """The oldest fault that applies to this request."""
        for fault in self._armed:
            if fault.times == 0 or fault.service not in (None, service) or not re.fullmatch(fault.operation, operation):
                continue
            if fault.skip:
                fault.skip -= 1
                continue
            if fault.rate is not None:
                if self._dice.random() >= fault.rate:
                    continue
            elif fault.times is not None:
                fault.times -= 1
            return fault
        return None
