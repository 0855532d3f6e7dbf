"""One call of a module, from its desired resources to its result, and the options that all such modules share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from ..errors import GroundworkError, bulleted
from ..operation import Params, Result, Runtime, option
from ..waiting import Waiter
from . import additions, overrides
from .apply import Applier
from .deletion_order import up_to_the_slow
from .discover import discover
from .model import Actual, Change, Desired, Kind, Scope
from .parallel import THREADS, side_by_side
from .plan import Plan, needs_of
from .report import as_entry, render
from .seal import seal
from .spare import spare
from .target import Target
from .vet import (
    check_against_earlier_calls,
    check_against_plan,
    recheck,
    revision_of,
    stop_at_failed_starts,
    vet,
    weigh,
)

OPTIONS = {
    "owner": option("str", "Whose resources these are. Each carries it as C(groundwork-owner).", required=True),
    "part": option(
        "str",
        "Begins each resource's C(groundwork-key). Of this owner and part, whatever is not listed is deleted.",
        required=True,
    ),
    "state": option(
        "str",
        "V(absent) deletes everything of this owner and part, and needs no O(allow_delete).",
        choices=["present", "absent"],
        default="present",
    ),
    "phase": option(
        "str",
        "V(plan) only reads, and returns C(refusals) where the others fail. V(apply) only creates and updates."
        " V(prune) only deletes and forgets. V(all) applies, then prunes.",
        choices=["all", "plan", "apply", "prune"],
        default="all",
    ),
    "wanted": option(
        "dict", "Any of the other options, as one mapping. It wins over those beside it, and over C(module_defaults)."
    ),
    "planned": option(
        "list", "The C(changes) of an earlier plan. If given, any other change is refused.", elements="dict"
    ),
    "adopt": option("bool", "Take over a resource that has a desired name and no owner.", default=False),
    "allow_delete": option(
        "list", "Keys of resources that may lose data or nodes in this call.", elements="str", default=[]
    ),
    "keep": option(
        "list",
        "Keys, without the part, that must still be desired unless O(allow_delete) has them. It is set to what an"
        " earlier task of the run listed for this owner and part, so that a loop does not delete what it has"
        " just made.",
        elements="str",
        default=[],
    ),
    **overrides.OPTIONS,
    **additions.OPTIONS,
    "wait": option(
        "bool", "V(false) only starts what is missing and needs no long wait first. Call again to finish.", default=True
    ),
    "wait_for_deletions": option(
        "bool",
        "With O(phase=prune), V(false) goes only as far as starting the last slow deletions. Call again to finish.",
        default=True,
    ),
    "wait_timeout": option("int", "Seconds that each wait may take.", default=1200),
}
# For a module with nothing slow to start early.
ALWAYS_WAITING = {name: spec for name, spec in OPTIONS.items() if name not in ("wait", "wait_for_deletions")}
RETURNS = {
    "changes": option(
        "list",
        "Each change, with its C(action), C(phase), C(key), C(kind), C(name), C(id) and changed C(fields),"
        " and whether it is part of a C(replacement) or C(takes_over). In a plan it has its C(consequences), and a"
        " C(seal), a digest of all that it would write. Once done or begun, it has its C(seconds), and whether it"
        " C(failed) part way. A Helm release's has its C(objects), each with its C(action), C(api_version), C(kind),"
        " C(namespace), C(name) and masked C(fields). They are C(provisional) if earlier changes of the run may still"
        " alter them.",
        elements="dict",
        returned="success",
    ),
    "held": option("list", "The same for what O(hold) keeps as it is.", elements="dict", returned="success"),
    "matched": option(
        "dict",
        "The entries of O(hold), O(forget), O(imports) and O(only) that named something here.",
        returned="success",
    ),
    "resources": option(
        "dict",
        "The C(id) of each desired resource, by its key without the part. In a plan, a new one's is a placeholder.",
        returned="success",
    ),
    "notices": option("list", "What a reader of the plan should know.", elements="str", returned="success"),
    "additions": option("list", "What others added, each as C(KEY: WHAT).", elements="str", returned="on request"),
    "refusals": option("list", "Why the changes would be refused.", elements="str", returned="when O(phase=plan)"),
    "needs": option("dict", "By key, what the changes take of the account's quotas.", returned="in a plan, if any"),
}


@dataclass
class Part:
    """The kinds that a module manages, and its desired resources."""

    kinds: Sequence[Kind]
    declared: list[Desired] = field(default_factory=list)
    # Existing resources that the user names. What groundwork added to them is found below them.
    existing: list[Actual] = field(default_factory=list)
    # Problems with the options that only a look at the cloud shows.
    refusals: list[str] = field(default_factory=list)
    # What a reader of the plan should know, whether or not anything changes.
    notices: list[str] = field(default_factory=list)
    # The cluster that it works in, for the first lines of a plan.
    target: Target | None = None
    # How many changes may be under way at once.
    threads: int = THREADS
    # Other people's resources that contain managed ones, though the options no longer name them.
    find_hosts: Callable[[], list[Actual]] = list


def reconcile(part: Part, params: Params, runtime: Runtime) -> Result:
    _check_keys(part.declared)
    scope, phase = Scope(params["owner"], params["part"]), params["phase"]
    given = overrides.Overrides(scope, params)
    named = {one.id for one in part.existing}
    existing = part.existing + [one for one in part.find_hosts() if one.id not in named]
    found = discover(scope, part.kinds, part.declared, existing, set(given.imports.values()))
    plan = Plan(scope, part.declared, found, given, adopt=params["adopt"])
    plan.refusals += part.refusals
    spare(plan, params["allow_delete"])
    # Kept for the recheck, since a saved plan holds nothing that tells of a secret.
    revisions: dict[str, object] = runtime.shared(("revisions", runtime.host, scope), dict)
    if runtime.is_recheck:
        recheck(plan, params["planned"], revisions)
        return _result(plan, plan.changes) | {"changed": False, "notices": [], "refusals": plan.refusals}
    check_against_earlier_calls(plan, params["keep"], params["allow_delete"])
    destroying = params["state"] == "absent"
    vet(plan, allow_delete=params["allow_delete"], destroying=destroying)
    notices = part.notices + (weigh(plan, destroying=destroying) if phase in ("plan", "all") else [])
    told: Result = {"notices": notices} | (part.target.as_result() if part.target else {})
    if params["additions"] != "keep" and phase in ("plan", "all"):
        told["additions"] = additions.additions_in(plan, params["accept_additions"])
    if phase == "plan":
        revisions.update((change.key, revision_of(change)) for change in plan.changes)
        result = _result(plan, plan.changes) | told
        seals = side_by_side(partial(seal, scope, change) for change in plan.changes if runtime.needs_seals)
        for entry, digest in zip(result["changes"], seals, strict=False):
            entry["seal"] = digest
        needs = {scope.full_key(change.key): need for change in plan.changes if (need := change.kind.needs(change))}
        return result | {"changed": False, "refusals": plan.refusals} | ({"needs": needs} if needs else {})

    writes, deletes = _due(plan, phase, wait=params["wait"])
    ends_deletions = params.get("wait_for_deletions", True) or phase != "prune"
    deletes = deletes if ends_deletions else up_to_the_slow(deletes)
    if params["planned"] is not None:
        stop_at_failed_starts(plan, params["planned"])
        check_against_plan(plan, writes + deletes, params["planned"])
    if plan.refusals:
        raise GroundworkError(bulleted("Refused, and this task changed nothing:", plan.refusals))
    if runtime.check_mode and params["additions"] == "fail" and told.get("additions"):
        raise GroundworkError(bulleted("Others have added to what this task manages:", told["additions"]))
    if runtime.check_mode:
        return _result(plan, writes + deletes) | told

    applier = Applier(plan, Waiter(params["wait_timeout"], runtime.progress), runtime.under_way, part.threads)
    (applier.converge if params["wait"] else applier.start)(writes)
    if not applier.errors:
        applier.prune(deletes, wait=ends_deletions)
    runtime.written.extend(as_entry(scope, change) for change in applier.done)
    result = _result(plan, applier.done)
    if applier.errors:
        done = {name: result[name] for name in ("changed", "changes")}
        return done | {"failed": True, "msg": "\n".join(sorted(applier.errors))}
    return result | told


def _check_keys(declared: Sequence[Desired]) -> None:
    keys = Counter(desired.key for desired in declared)
    problems = [f"{key} is listed {count} times" for key, count in keys.items() if count > 1]
    problems += [
        f"{desired.key} needs {key}, which is not listed"
        for desired in declared
        for key in needs_of(desired) - keys.keys()
    ]
    if problems:
        raise GroundworkError(bulleted("The options contradict each other:", problems))


def _due(plan: Plan, phase: str, *, wait: bool) -> tuple[list[Change], list[Change]]:
    writes = [change for change in plan.changes if change.phase == "apply"]
    deletes = [change for change in plan.changes if change.phase == "prune"]
    if phase == "prune":
        # Nothing goes before its replacement is there.
        missing = {change.key for change in writes if change.action == "create"}
        return [], [change for change in deletes if change.key not in missing]
    if not wait:
        return [change for change in writes if change.action == "create" or change.kind.fast], []
    return writes, deletes if phase == "all" else []


def _result(plan: Plan, changes: Sequence[Change]) -> Result:
    entries = [as_entry(plan.scope, change) for change in changes]
    return {
        "changed": bool(changes),
        "changes": entries,
        "held": [as_entry(plan.scope, change) | {"action": "hold"} for change in plan.held],
        "matched": {name: sorted(entries) for name, entries in plan.overrides.matched.items() if entries},
        "diff": {"prepared": "\n".join(render(entries, values=True))},
        "resources": {
            key: {name: plan.output(key, name) for name in desired.kind.outputs}
            for key, desired in plan.declared.items()
        },
    }
