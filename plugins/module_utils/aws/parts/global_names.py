"""IAM's names hold for the whole account, so clusters in different regions can want the same ones."""

from __future__ import annotations

from ...operation import Result
from ...reconcile.model import Want
from ...reconcile.run import Part
from ..cloud import Cloud
from ..kinds.policy import Policy
from ..kinds.role import Role


def with_clashes(cloud: Cloud, part: Part, result: Result) -> Result:
    """A plan's result, with one refusal that gives the cause in place of one for each name. It makes no call."""
    if "refusals" not in result:
        return result
    named = sorted((want for want in part.wants if isinstance(want.kind, Role | Policy)), key=lambda want: want.name)
    taken = {want.key: owner for want in named if (owner := _owner_elsewhere(cloud, want))}
    if taken:
        want = next(want for want in named if want.key in taken)
        clash = f"belongs to {taken[want.key]}"
    else:
        new = {change["key"] for change in result["changes"] if change["action"] == "create"}
        # In order, and no further than the first clash, so that one of two hosts gets all its names.
        claims = ((want, _claim(cloud, want)) for want in named if cloud.scope.full_key(want.key) in new)
        if not (first := next(((want, rival) for want, rival in claims if rival), None)):
            return result
        want, clash = first[0], f"is also planned for {first[1]}, in this run"
    refusal = (
        f'{cloud.scope.full_key(want.key)}: {want.kind.label} "{want.name}" {clash}. IAM\'s names are shared by all'
        " regions of an account, so give this cluster another prefix. If it is to take the other's place, destroy that"
        " one first"
    )
    explained = tuple(f"{cloud.scope.full_key(key)}: " for key in taken)
    return result | {"refusals": [refusal, *(one for one in result["refusals"] if not one.startswith(explained))]}


def _owner_elsewhere(cloud: Cloud, want: Want) -> str | None:
    assert isinstance(want.kind, Role | Policy)
    if want.key in want.kind.imports or any(cloud.scope.key_of(one) == want.key for one in want.kind.ours()):
        return None
    found = want.kind.named(want.name)
    return found.owner if found and found.owner != cloud.scope.owner else None


def _claim(cloud: Cloud, want: Want) -> str | None:
    return cloud.runtime.rival(cloud.scope.owner, f"{cloud.caller.account} {want.kind.label} {want.name.casefold()}")
