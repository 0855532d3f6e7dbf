"""A module's work as a plain function, so that it can run in Ansible's own process or as an ordinary module."""

from __future__ import annotations

import atexit
import hashlib
import json
import shutil
import signal
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import quote, unquote

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from .errors import GroundworkError, on_a_disk_that_may_fill
from .files import write_private
from .once import Once
from .redaction import Redactor

Params = dict[str, Any]
Result = dict[str, Any]

# What later tasks act on in the reconcile core's result. A password that is also a cluster's name must not garble it.
_IN_A_CHANGE = ("action", "phase", "key", "kind", "name", "id", "seal", "fields.*.field", "consequences.*.impact")
_IN_AN_OBJECT = ("action", "api_version", "kind", "namespace", "name", "seal", "fields.*.field")
IDENTIFIERS = (
    *("matched", "resources", "signed_in", "target"),
    *(f"{changes}.*.{path}" for changes in ("changes", "held") for path in _IN_A_CHANGE),
    *(f"changes.*.objects.*.{path}" for path in _IN_AN_OBJECT),
)
_OVERRIDDEN = ("_log_invocation", "_return_formatted")


def option(type_: str, description: str, **rules: Any) -> dict[str, Any]:
    """One entry of an argument spec. `make generate` writes the module's documentation from it."""
    return {"type": type_, "description": description, **rules}


def list_of(description: str, options: dict[str, Any], **rules: Any) -> dict[str, Any]:
    return option("list", description, elements="dict", options=options, **rules)


@dataclass(frozen=True)
class Runtime:
    """What the work needs from whoever runs it."""

    check_mode: bool = False
    progress: Callable[[str], None] = lambda line: None
    # Called before each request. It does not return once the playbook is gone.
    exit_if_abandoned: Callable[[], None] = lambda: None
    # A private folder that lasts as long as the playbook, where there is one. All hosts share it.
    scratch: str | None = None
    # The inventory's host for which the work is done.
    host: str = ""
    # The changes that the call has made or begun so far, which an error after them must not hide.
    written: list[Any] = field(default_factory=list)
    # What the calls of one run share in memory, by key: sign-ins, clients and connections.
    shared: Once = field(default_factory=Once)
    # The answers that the calls of one plan share, by request. Whatever writes must look for itself.
    replies: Once | None = None
    # By key, when the part's earlier calls began the changes that they left under way.
    under_way: dict[str, float] = field(default_factory=dict)
    # True for a check, under the lock, that `planned` still holds.
    is_recheck: bool = False
    # Whether something that a plan has shown is written before this call's changes, or may be.
    follows_changes: bool = True
    # Whether `exit_if_abandoned` also raises once the run has lost a lease.
    is_leased: bool = False
    # Whether a plan may be saved, or held to a saved one. Only then does it need its seals, which are slow on purpose.
    needs_seals: bool = True

    def only_plans(self, params: Params) -> bool:
        """Whether the call writes nothing."""
        return self.check_mode or params["phase"] == "plan"

    def remembered(self, name: str, work: Callable[[], Any]) -> Any:
        """Work out plain data once for all the tasks of a playbook."""
        if not self.scratch:
            return work()
        path = Path(self.scratch) / f"remembered-{hashlib.sha256(name.encode()).hexdigest()}"
        if not path.exists():
            write_private(path, json.dumps(work()))
        return json.loads(path.read_text())

    def conflict(self, claimant: str, claim: str) -> str | None:
        """Who else made this claim first during the playbook. It costs a fleet nothing."""
        if not self.scratch:
            return None
        link = Path(self.scratch) / f"claim-{hashlib.sha256(claim.encode()).hexdigest()}"
        with suppress(FileExistsError):
            link.symlink_to(quote(claimant, safe=""))
        holder = unquote(link.readlink().name)
        return None if holder == claimant else holder


@dataclass(frozen=True)
class Operation:
    summary: str
    description: tuple[str, ...]
    options: dict[str, Any]
    run: Callable[[Params, Runtime], Result]
    # For the documentation, by name. One with `exempt=True` holds only identifiers, and is not redacted.
    returns: dict[str, Any]
    # Ansible's required_if, mutually_exclusive and the like.
    constraints: dict[str, Any] = field(default_factory=dict)
    # Secrets among the options that no_log can't mark.
    more_secrets: Callable[[Params], set[str]] = lambda params: set()
    # Makes its plan's reads, for `Runtime.replies`, from the options that need no other part.
    read_ahead: Callable[[Params, Runtime], None] | None = None

    @property
    def exempt(self) -> list[str]:
        """The paths of its result that are not redacted."""
        return [*IDENTIFIERS, *(name for name, spec in self.returns.items() if spec.get("exempt"))]

    def checked(self, args: Params, known: Collection[str] = ()) -> tuple[Params, set[str]]:
        """The options with their defaults, and the secrets among them. `known` are more that they may hold."""
        checked = ArgumentSpecValidator(self.options, **self.constraints).validate(args)
        secrets = {*known, *secrets_in(self.options, args), *secrets_in(self.options, checked.validated_parameters)}
        if checked.error_messages:
            raise GroundworkError(Redactor(secrets)("; ".join(checked.error_messages)))
        return checked.validated_parameters, secrets

    def execute(self, params: Params, secrets: set[str], runtime: Runtime) -> Result:
        """Run the work. Nothing that leaves here holds a secret."""
        redact = Redactor(secrets | self.more_secrets(params))
        masked = replace(runtime, progress=lambda line: runtime.progress(redact(line)), written=[])
        try:
            with on_a_disk_that_may_fill():
                return redact(self.run(params, masked), self.exempt)
        except GroundworkError as error:
            done = {"changed": True, "changes": masked.written} if masked.written else {}
            return redact(done | {"failed": True, "msg": str(error)}, self.exempt)

    def run_as_module(self) -> NoReturn:
        try:
            require_hooks(AnsibleModule, *_OVERRIDDEN)
        except GroundworkError as error:
            # Before Ansible has seen the options, which it would log.
            print(json.dumps({"failed": True, "msg": str(error)}))
            raise SystemExit(1) from None
        module = _DiscreetModule(argument_spec=self.options, supports_check_mode=True, **self.constraints)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, module.stop)
        result = self.execute(module.params, secrets_in(self.options, module.params), Runtime(module.check_mode))
        (module.fail_json if result.pop("failed", False) else module.exit_json)(**result)
        raise SystemExit(1)


def require_hooks(holder: object, *names: str) -> None:
    """For Ansible's private names that keep secrets out of logs and files. Setting a renamed one would do nothing."""
    if missing := [name for name in names if not hasattr(holder, name)]:
        raise GroundworkError(
            f"This version of ansible-core has no {' or '.join(missing)}, so secrets could reach a log or a file."
            " Upgrade groundwork.platform, or use an earlier ansible-core."
        )


class _DiscreetModule(AnsibleModule):
    """Neither logs nor returns its arguments. A chart's values may be secret, and no_log would garble the result."""

    def stop(self, number: int, _: Any) -> None:
        """Leave no private folder. An ordinary exit would first wait for each thread's request."""
        signal.signal(number, signal.SIG_IGN)
        shutil.rmtree(self.tmpdir, ignore_errors=True)
        atexit._run_exitfuncs()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    def _log_invocation(self) -> None:
        pass

    def _return_formatted(self, kwargs: Result) -> None:
        super()._return_formatted(kwargs | {"invocation": {}})


def secrets_in(options: dict[str, Any], params: Params) -> set[str]:
    """The values of the no_log options, at any depth."""
    secrets = set()
    for name, spec in options.items():
        value = params.get(name)
        for item in value if isinstance(value, list) else [value]:
            if item and spec.get("no_log"):
                secrets.add(str(item))
            elif isinstance(item, dict) and "options" in spec:
                secrets |= secrets_in(spec["options"], item)
    return secrets
