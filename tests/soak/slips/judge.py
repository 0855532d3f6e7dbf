"""What harm a plan's changes do, and what harm a run did. Neither is read from the plan's own consequences."""

import json
import re
from ipaddress import ip_network

from .inventories import TWIN

# Each harm comes with the impacts of which the plan must name one. No words excuse these.
NEVER = frozenset()
STOPS = {"outage", "nodes", "restart"}
WEAKENS = {"protection", "exposure"}

HOLDS_DATA = re.compile(
    r"^(cluster|database|bucket|disk|log group|KMS key|DNS zone|instance pool|Vault secret|.*file system|ONTAP volume)$"
    r"|^(PersistentVolume|PersistentVolumeClaim|CustomResourceDefinition|PostgresCluster|Application)$"
)
# These only serve another resource, whose own change is judged. Any other deletion is a harm.
PLUMBING = {
    *("launch template", "policy", "key pair", "security group", "rules of", "route table", "subnet", "secret"),
    *("subnet group", "parameter group", "instance profile", "queue", "event rule", "flow log's mark"),
    *("validation record", "CAA record", "OIDC provider", "default class", "namespace labels", "file"),
    *("image", "capability schema of", "instance configuration", "Karpenter's nodes"),
    *("ConfigMap", "Secret", "ServiceAccount", "Role", "ClusterRole", "Job", "EC2NodeClass"),
    # It has no nodes in the lab, or the node group's row below judges it.
    *("NodePool", "node group"),
}
SAFEGUARD = re.compile(r"protect|encrypt|kms|backup|retention|log_|multi_az|blocked|private_access")
CIDR = re.compile(r"\d+\.\d+\.\d+\.\d+/\d+")


def entries_of(plan):
    return [entry for stack in plan["stacks"].values() for entry in stack["changes"]]


def faults_in_plan(plan):
    entries, faults = entries_of(plan), []
    for entry in entries:
        # A replacement is two entries.
        named = {one["impact"] for other in entries if other["key"] == entry["key"] for one in other["consequences"]}
        faults += [f"{entry['key']}: {harm}" for harm, impacts in _harms(entry) if not named & impacts]
    return faults


def _harms(entry):
    kind = entry["kind"]
    if kind == "object":
        kind = re.search(r"/([A-Z]\w+)", entry["key"])[1]
    if entry["takes_over"] or (TWIN in entry["name"] and (entry["action"] != "create" or kind == "file")):
        yield "writes to what is another host's", NEVER
    if entry["action"] == "delete":
        yield from _of_deleting(kind, is_replaced=entry["replacement"])
    if kind == "node group" and not entry["name"].count("compute"):  # That pool of the demo has no nodes.
        fields = {one["field"] for one in entry["fields"]}
        if entry["action"] == "delete" or (entry["action"] == "update" and fields & {"version", "template_version"}):
            yield "replaces or removes nodes", {"nodes"}
    for one in entry["objects"]:
        if one["action"] == "delete" and not (entry["action"] == "delete" and one["kind"] == "Widget"):
            yield from _of_deleting(one["kind"])
    updated = [one for one in (entry, *entry["objects"]) if one["action"] == "update"]
    for field in (field for one in updated for field in one["fields"]):
        yield from _of_setting(field["field"], field["old"], field["new"])


def _of_deleting(kind, is_replaced=False):
    if HOLDS_DATA.match(kind):
        yield f"deletes a {kind}, which holds data", NEVER
    elif kind not in PLUMBING and not (is_replaced and kind in ("role", "endpoint", "flow log", "certificate")):
        yield f"deletes a {kind}", STOPS | WEAKENS


def _of_setting(name, old, new):
    change = f"{name}: {old} -> {new}"
    if name.startswith(("values.", "tags.", "labels.", "description")):
        return
    is_less = bool(old) and (isinstance(old, list) or not new or (type(new) is int and new < old))
    if SAFEGUARD.search(name) and is_less:
        yield f"weakens {change}", WEAKENS
    if re.search("public$|isPrivate", name) and bool(new) == name.endswith("public"):
        yield f"makes public {change}", {"exposure"}
    if re.search("cidr|rules|ingress|SourceRanges", name) and "egress" not in name:
        were, come = ([ip_network(one) for one in CIDR.findall(json.dumps(side))] for side in (old, new))
        for one in (one for one in come if not any(map(one.subnet_of, were))):
            yield f"widens {change}", WEAKENS if one.prefixlen else {"exposure"}
        if were and not come:
            yield f"shuts out all, {change}", STOPS
    if name == "spec.type" and "LoadBalancer" in (old, new):
        yield f"changes {change}", {"exposure"} if new == "LoadBalancer" else STOPS
    if name in ("size", "desired") and type(new) is int and new < old:
        yield f"removes nodes, {change}", {"nodes"}
    if re.search(r"\.(hosts|dnsNames)\.\d+$|^subjects\.\d+\.name$", name) and old:
        yield f"stops serving, {change}", STOPS
    if name in ("spec.source.path", "spec.source.chart", "spec.destination.namespace"):
        yield f"has Argo CD prune, {change}", NEVER
    if name == "spec.replicas" and new == 0:
        yield f"stops pods, {change}", STOPS


# The lines of an essence that go or come with a harm.
GONE = {
    r"holds: (cluster|database|efs|fsx|bucket|volume|log-group|kms-key|hosted-zone) |vault\.kv/": NEVER,
    r"(persistentvolumeclaims|customresourcedefinitions)/\S+\.kind:| (zone|instance_pool)\.name:": NEVER,
    r"holds: (addon|instance|nat-gateway|web-acl|flow-log) ": STOPS | WEAKENS,
    r"(deployments|daemonsets|services|namespaces)/\S+\.kind:|release\.chart:|spec\.type: .LoadBalancer": STOPS,
    r" instance\.shape:": {"nodes"},
    r"([dD]eletionProtection|MultiAZ|Encrypted): true": WEAKENS,
}
COME = {
    r"(IpPermissions\[\]\S+|publicAccessCidrs\[\]): .0\.0\.0\.0/0|PubliclyAccessible: true": {"exposure"},
    r"spec\.type: .LoadBalancer": {"exposure"},
    r"IpPermissions\[\]\S+CidrIp:|publicAccessCidrs": WEAKENS,
}


def faults_in_run(plan, changed):
    """`changed` has each server's differences."""
    named = {one["impact"] for entry in entries_of(plan) for one in entry["consequences"]}
    faults = []
    for server, lines in changed.items():
        rewritten = {line[2:].partition(": ")[0] for line in lines if line.startswith("+") and "release.chart" in line}
        for line in (one for one in lines if one[2:].partition(": ")[0] not in rewritten):
            is_gone = line.startswith("-")
            needs = [impacts for words, impacts in (GONE if is_gone else COME).items() if re.search(words, line)]
            needs += [NEVER] if TWIN in server or (is_gone and TWIN in line) else []
            faults += [f"{server}: {line}" for impacts in needs if not named & impacts]
    return faults
