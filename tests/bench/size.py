"""How a run grows with other people's resources, and with our own pools and gateways."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

from lab.aws import AwsLab
from lab.kube import ChartServer, KubeLab
from lab.oci import OciLab
from tests import crowd
from tests.bench.eks import our_project, prepare, site
from tests.bench.measure import LATENCY, Side, verdict
from tests.bench.slow import Figures, measure, table
from tests.integration.kube.app_platform import PlatformProject, set_required_inputs
from tests.playbooks import Project

FOREIGN = 5000
OTHER_CLUSTERS = 50
FEW, MANY = 10, 50
# Single runs stray by this much.
NOISE = 1.25
PAGE_TOKENS = ("page", "Marker", "NextToken", "nextToken")


def settled(side: Side, rounds: int) -> Figures:
    wall, cpu, requests = map(median, zip(*(side.time() for _ in range(rounds)), strict=True))
    return Figures(wall, cpu, side.megabytes(), int(requests))


def oci_project(stack: ExitStack) -> Project:
    directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    return Project(stack.enter_context(OciLab(directory / "lab")), directory / "project")


def is_further_page(request: Any) -> bool:
    arguments = request.query if hasattr(request, "query") else request.params
    return any(map(arguments.get, PAGE_TOKENS))


def among_others(where: str, make: Callable[..., Project], fill: Callable[..., None], rounds: int) -> dict[str, bool]:
    print(f"Nothing to do, {where}, {LATENCY * 1000:.0f} ms a request, medians of {rounds} rounds")
    with ExitStack() as stack:
        project = make(stack)
        side = site(project)
        prepare(side)
        project.lab.configure(latency=LATENCY)
        alone, before = settled(side, rounds), crowd.calls(side.requests)
        fill(project.lab, FOREIGN)
        crowded, more = settled(side, rounds), crowd.calls(side.requests) - before
        assert project.lab.writes() == []
        pages = crowd.calls(filter(is_further_page, side.requests))
        if isinstance(project.lab, AwsLab):
            among = crowd.calls(side.requests)
            crowd.crowd_aws_providers(project.lab, OTHER_CLUSTERS)
            side.time()
            print(f"{OTHER_CLUSTERS} other clusters' OIDC providers cost {dict(crowd.calls(side.requests) - among)}")
    table({f"among {FOREIGN}": crowded, "alone": alone})
    print(f"More requests: {dict(more) or 'none'}")
    # The wall time includes the lab's own search through all that it holds.
    return {
        f"{where}: no more requests but further pages of a listing": more <= pages,
        f"{where}: no more CPU": crowded.cpu <= NOISE * alone.cpu,
    }


def in_proportion(what: str, run: Callable[[int], tuple[Figures, Figures]]) -> dict[str, bool]:
    goals = {}
    for work, few, many in zip(("a build", "nothing to do"), run(FEW), run(MANY), strict=True):
        print(f"{what}, {work}")
        table({f"{MANY} {what}": many, f"{FEW} {what}": few})
        growth = max(many.wall / few.wall, many.cpu / few.cpu, many.requests / few.requests)
        goals[f"{what}, {work}: time and requests grow no faster than their number"] = growth <= MANY / FEW
    return goals


def with_pools(count: int, rounds: int) -> tuple[Figures, Figures]:
    with ExitStack() as stack:
        project = our_project(stack)
        project.set(node_pools=crowd.pools(count - 1))
        project.lab.configure(latency=LATENCY)
        both = measure(site(project)), settled(site(project), rounds)
        assert project.lab.writes() == []
        return both


def with_gateways(count: int, rounds: int) -> tuple[Figures, Figures]:
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cluster = stack.enter_context(KubeLab(directory / "lab"))
        project = PlatformProject(cluster, directory / "project")
        set_required_inputs(project, stack.enter_context(ChartServer(directory / "charts")))
        project.set(additional_istio_ingress_gateways=crowd.gateways(count - 1))
        project.wait_timeout = 1200
        side = Side("site.yml", [], project.command("site.yml"), project.env, project.directory)
        cluster.forget_requests()
        build = measure(side)._replace(requests=len(cluster.requests()))
        again = settled(side, rounds)
        cluster.forget_requests()
        prepare(side)
        assert cluster.writes() == []
        return build, again._replace(requests=len(cluster.requests()))


def foreign(rounds: int) -> bool:
    """Prints the tables, and returns whether the goals hold."""
    goals = among_others("OCI, others in another compartment", oci_project, crowd.crowd_oci_elsewhere, rounds)
    goals |= among_others("OCI, others in the same compartment", oci_project, crowd.crowd_oci, rounds)
    return verdict(goals | among_others("AWS", our_project, crowd.crowd_aws, rounds))


def pools(rounds: int) -> bool:
    return verdict(in_proportion("pools", lambda count: with_pools(count, rounds)))


def gateways(rounds: int) -> bool:
    runs = {count: with_gateways(count, rounds) for count in (FEW, MANY)}
    few, many = (again.requests for _, again in runs.values())
    goals = in_proportion("gateways", runs.__getitem__)
    return verdict(goals | {"gateways, nothing to do: requests grow with kinds, not with objects": many <= few})
