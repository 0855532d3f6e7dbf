"""The IAM policy that a run needs, put together from the files in rights/.

Each file is an area. It lists actions under the ids of the statements below, and under `names` the ARNs that its
actions ByName are held to. Those AskedForByAws are no calls of ours: AWS checks them during another call.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import yaml

from ...module_utils.json_types import Json
from ...module_utils.lease import HOLDER
from ...module_utils.ownership import OWNER
from .settings import Settings


def _tagged(key: str, value: str | list[str]) -> Json:
    return {"Condition": {"StringLike": {f"aws:ResourceTag/{key}": value}}}


STATEMENTS: dict[str, Json] = {
    "Plan": {},
    "PlanByName": {},
    "PlanAskedForByAws": {},
    # For checks that a plan goes on without.
    "PlanIfAllowed": {},
    "WriteById": {},
    "WriteByName": {},
    # EKS names the Auto Scaling groups of node groups without the prefix.
    "WriteInOurCluster": _tagged("eks:cluster-name", "PREFIX-eks"),
    "AskedForByAws": {},
    "DeleteOurs": _tagged(OWNER, ["aws_eks/*/PREFIX", "extra_tasks/*/PREFIX"]),
    "DeleteTheLease": _tagged(HOLDER, "*"),
    # IAM also asks about the backup, which has no tags yet. These actions delete none.
    "DeleteWithFinalBackup": {"Resource": "arn:aws:fsx:*:*:backup/*"},
    # The same for an add-on's pod identities, which EKS makes. This action deletes none by itself.
    "DeleteWithItsAddon": {"Resource": "arn:aws:eks:*:*:podidentityassociation/PREFIX-eks/*"},
    # What others made for this cluster or its network, by the tags that they give it.
    "DeleteKubernetes": _tagged("kubernetes.io/cluster/PREFIX-eks", "owned"),
    "DeleteLoadBalancerControllers": _tagged("elbv2.k8s.aws/cluster", "PREFIX-eks"),
    "DeleteGuardDutys": _tagged("GuardDutyManaged", "true"),
}


@cache
def rights() -> dict[str, dict[str, list[str]]]:
    files = sorted((Path(__file__).parent / "rights").glob("*.yml"))
    return {path.stem: yaml.safe_load(path.read_text()) for path in files}


def statements(areas: Iterable[str]) -> list[Json]:
    chosen, found = [rights()[area] for area in areas], []
    for sid in sorted({sid for area in chosen for sid in area} - {"names"}, key=list(STATEMENTS).index):
        actions = sorted({action for area in chosen for action in area.get(sid, [])})
        services = {action.partition(":")[0] for action in actions}
        names = {arn for area in chosen if sid in area for arn in area.get("names", [])}
        resource = sorted(arn for arn in names if arn.split(":")[2] in services) if sid.endswith("ByName") else "*"
        found.append({"Sid": sid, "Effect": "Allow", "Action": actions, "Resource": resource} | STATEMENTS[sid])
    return found


def needed_by(settings: Settings) -> list[Json]:
    """Only the areas in use are written to. Every plan looks for the kinds of the others too, but for two."""
    in_use = {
        "databases": settings.servers,
        "flow_logs": settings.enable_flow_log,
        "karpenter": settings.addon_karpenter,
        "pools": settings.pools,
        "secrets": settings.servers or settings.backend == "ontap",
        "storage": settings.backend in ("efs", "ontap"),
        "vms": settings.vms,
    }
    used = statements(area for area in rights() if in_use.get(area, True))
    read = statements(area for area in rights() if area not in ("flow_logs", "karpenter") or in_use[area])
    return [one for one in read if one["Sid"] == "Plan"] + [one for one in used if one["Sid"] != "Plan"]


def is_for_building(statement: Json) -> bool:
    return statement["Sid"] == "DeleteTheLease" or not statement["Sid"].startswith(("Delete", "PlanIfAllowed"))
