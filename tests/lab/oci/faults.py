"""Failures on demand."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from .errors import ApiError

USUAL_CODES = {
    400: "InvalidParameter",
    401: "NotAuthenticated",
    403: "NotAllowed",
    404: "NotAuthorizedOrNotFound",
    409: "IncorrectState",
    412: "NoEtagMatch",
    429: "TooManyRequests",
    503: "ServiceUnavailable",
}


@dataclass
class Fault:
    """What happens to requests whose operation fully matches the regular expression."""

    operation: str
    status: int | None = None
    code: str | None = None
    message: str = "Injected by the lab"
    times: int | None = 1
    skip: int = 0
    lose_reply: bool = False
    fail_work_request: str | None = None
    after: Callable[[], object] | None = None

    def refuse(self) -> None:
        if self.status:
            raise ApiError(self.status, self.code or USUAL_CODES.get(self.status, "InternalServerError"), self.message)


class Faults:
    def __init__(self) -> None:
        self._armed: list[Fault] = []

    def add(self, fault: Fault) -> None:
        re.compile(fault.operation)
        self._armed.append(replace(fault))  # Counting down must not use up the caller's object.

    def clear(self) -> None:
        self._armed.clear()

    def take(self, operation: str) -> Fault | None:
        """The oldest fault that applies to this request."""
        for fault in self._armed:
            if fault.times == 0 or not re.fullmatch(fault.operation, operation):
                continue
            if fault.skip:
                fault.skip -= 1
                continue
            if fault.times is not None:
                fault.times -= 1
            return fault
        return None
