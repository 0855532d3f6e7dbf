"""What every request goes through: credentials, the log, faults and idempotency tokens."""

import copy
import json
import re
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from botocore.model import OperationModel

from ..faults import Call, Fault, Faults
from ..leases import LEASE
from . import constraints, lag, quotas, wire
from .account import Account
from .errors import AwsError, not_emulated
from .faults import WRITES, refuse
from .identity import has_expired
from .regions import GLOBAL, EmptyRegions
from .settings import REGION
from .targets import Tags, named_by
from .wire import Json

SCOPE = re.compile(r"Credential=([^/]+)/\d+/([^/]+)/([^/]+)/")
S3_CONTROL = "/v20180820/"  # It signs as S3 does.
TOKENS = ("ClientToken", "ClientRequestToken", "clientRequestToken")
MISMATCHES = {"ec2": "IdempotentParameterMismatch", "fsx": "IncompatibleParameterError"}
UNKNOWN_KEY = {
    "ec2": ("AuthFailure", 401),
    "query": ("InvalidClientTokenId", 403),
    "rest-xml": ("InvalidClientTokenId", 403),
}
EXPIRED = {"ec2": ("RequestExpired", 400), "query": ("ExpiredToken", 403), "rest-xml": ("ExpiredToken", 400)}


@dataclass
class Record:
    service: str
    operation: str
    params: Json = field(repr=False)
    caller: str = field(repr=False)
    time: float = field(repr=False)
    region: str = field(default=REGION, repr=False)
    status: int = 0
    error: str | None = None
    is_lease: bool = field(default=False, repr=False)
    # What it names, by ARN. For a write, with the tags that each had.
    targets: dict[str, Tags | None] = field(default_factory=dict, repr=False)

    @property
    def is_write(self) -> bool:
        return bool(re.fullmatch(WRITES, self.operation))


class Gateway:
    def __init__(self, account: Account) -> None:
        self.account = account
        self.elsewhere = EmptyRegions()
        self.faults = Faults()
        self._lag = lag.Lag()
        self._lease_ids: set[str] = set()
        self.requests: list[Record] = []
        self.holdings: Callable[[], list[str]] = list
        self.on_request: Callable[[Record], object] = lambda _: None

    def answer(self, method: str, target: str, headers: Any, body: bytes) -> wire.Reply | None:
        """The reply, or None if it is to be lost."""
        if target == "/_lab/holdings":
            return 200, {"Content-Type": "application/json"}, json.dumps(self.holdings()).encode()
        protocol = "json" if "X-Amz-Target" in headers or not body.startswith(b"Action=") else "query"
        try:
            if not (scope := SCOPE.search(headers.get("Authorization", ""))):
                raise AwsError("MissingAuthenticationToken", "Request is missing Authentication Token", 403)
            key, region, signing_name = scope.groups()
            service = "s3control" if target.startswith(S3_CONTROL) else wire.service_of(signing_name, body)
            protocol = wire.model(service).resolved_protocol
            operation, params = wire.read(service, method, target, headers, body)
            if region not in (REGION, *self.account.settings.empty_regions) and service not in GLOBAL:
                raise not_emulated(f"the region {region}, only {REGION}")
            if not (caller := self.account["keys"].get(key)):
                code, status = UNKNOWN_KEY.get(protocol, ("UnrecognizedClientException", 403))
                raise AwsError(code, "The security token included in the request is invalid.", status)
        except AwsError as error:
            return wire.write_error(protocol, error)
        record = Record(service, operation.name, params, caller["Arn"], time.time(), region)
        if caller["by_hand"]:
            return self._serve(record, operation, caller, None)
        time.sleep(self.account.settings.latency)
        with self.account.lock:
            record.is_lease = self._is_lease(record)
            fault = self.faults.take(self._call(record, operation, caller))
            self.requests.append(record)
            reply = self._serve(record, operation, caller, fault)
            self.on_request(record)
        if fault and fault.after:
            fault.after()
        return None if fault and fault.lose_reply else reply

    def _is_lease(self, record: Record) -> bool:
        if record.operation != "DeleteLaunchTemplate":
            return record.service == "ec2" and LEASE in str(record.params)
        self._lease_ids |= {one.id for one in self.account.ec2.launch_templates.values() if LEASE in one.name}
        return record.params.get("LaunchTemplateId") in self._lease_ids

    def _call(self, record: Record, operation: OperationModel, caller: Json) -> Call:
        params = {name: value for name, value in record.params.items() if name not in TOKENS}

        def replay() -> bool:
            return self._serve(replace(record), operation, caller | {"by_hand": True}, None)[0] < 300

        return Call(record.service, record.operation, record.is_write, str(params), replay, record.is_lease)

    def _lagging(self, record: Record) -> Json:
        seconds = self.account.settings.read_lag
        if not seconds or record.service not in lag.SERVICES:
            return self._result(record)
        if not record.is_write:
            return self._lag.read(
                record.operation, record.params, lambda one: self._result(replace(record, params=one))
            )
        result = self._result(record)
        self._lag.wrote(record.operation, record.params, result, seconds)
        return result

    def _serve(self, record: Record, operation: OperationModel, caller: Json, fault: Fault | None) -> wire.Reply:
        protocol = operation.service_model.resolved_protocol
        try:
            if not caller["by_hand"]:
                record.targets = named_by(self.account, record.service, record.params, with_tags=record.is_write)
            if fault:
                refuse(fault, record.service, protocol)
            if has_expired(self.account, caller):
                code, status = EXPIRED.get(protocol, ("ExpiredTokenException", 400))
                raise AwsError(code, "The security token included in the request is expired", status)
            if caller["Account"] != self.account.id and record.service not in ("route53", "sts"):
                raise AwsError("AccessDenied", f"{caller['Arn']} is not authorized to use {record.service}", 403)
            constraints.check(record.service, operation, record.params)
            with self.account.lock:
                self.account.advance()
                self.account.caller, self.account.by_hand = caller, caller["by_hand"]
                result = self._result(record) if caller["by_hand"] else self._lagging(record)
                if fault and fault.rewrite:
                    fault.rewrite(result)
                reply = wire.write(operation, result)
        except AwsError as error:
            reply, record.error = wire.write_error(protocol, error), error.code
        except Exception:  # A defect of the lab: say where, with a status that is not retried.
            reply, record.error = wire.write_error(protocol, AwsError("LabError", traceback.format_exc())), "LabError"
        record.status = reply[0]
        return reply

    def _result(self, record: Record) -> Json:
        call = record.service, record.operation, record.params
        if record.region == REGION or record.service in GLOBAL:
            return self._once(*call)
        return self.elsewhere.read(record.region, *call, is_write=record.is_write)

    def _once(self, service: str, operation: str, params: Json) -> Json:
        """A repeated token gets the first reply again."""
        token = next((params[name] for name in TOKENS if params.get(name)), None)
        if not token or service in ("efs", "secretsmanager"):  # These have their own rules for it.
            return self._within_quotas(service, operation, params)
        key = (service, operation, token)
        if key not in self.account["tokens"]:
            self.account["tokens"][key] = copy.deepcopy(params), self._within_quotas(service, operation, params)
        first, result = self.account["tokens"][key]
        if first != params:
            code = MISMATCHES.get(service, "InvalidParameterException")
            raise AwsError(code, "The client token was already used with other parameters.")
        return result

    def _within_quotas(self, service: str, operation: str, params: Json) -> Json:
        quotas.check(self.account, operation, params)
        return self.account.call(service, operation, params)


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, gateway: Gateway) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.gateway: Gateway | None = gateway

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # A client may be killed in the middle of a request.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        gateway = self.server.gateway  # A kept-alive connection can outlast the lab.
        if not gateway or not (reply := gateway.answer(self.command, self.path, self.headers, body)):
            self.close_connection = True
            return
        status, headers, content = reply
        content = b"" if self.command == "HEAD" else content
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(content))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def date_time_string(self, timestamp: float | None = None) -> str:
        gateway = self.server.gateway
        return super().date_time_string(time.time() + (gateway.account.ahead if gateway else 0))

    def log_message(self, format: str, *args: Any) -> None:
        pass
