"""Reading and judging a host's inputs, before the first call to a cloud."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ...module_utils.errors import GroundworkError, bulleted
from ...module_utils.kube.target import several_files
from ...module_utils.kube.terms import NO_CLUSTER
from ..artifacts import HostFolder
from ..builds import Builds
from ..models.declare import StackInputs
from ..stacks import EXTRA_TASKS, GIVES_THE_CLUSTER, HANDED_ON, IN_ORDER, NEEDS_AN_INSTALLER, STACKS, builds_a_cluster
from .answers import answers
from .approvals import approval_of
from .claims import Conflicts, identity_of_cluster
from .extra_tasks import ExtraTasks, read_extra_tasks
from .gather import Gatherer
from .host_inputs import HostInputs
from .inventory import Inventory
from .limit import WITH_CHARTS, limit_of
from .route import named_kubeconfig, route
from .run_settings import RunSettings
from .selection import Selection


class Host:
    def __init__(
        self, variables: Mapping[str, Any], templar: Any, *, destroy: bool, check_mode: bool, alone: str | None = None
    ) -> None:
        """`alone` is the stack whose role runs by itself, which needs no group."""
        self.name: str = variables["inventory_hostname"]
        self._variables, self._templar = variables, templar
        self.destroy, self._check_mode, self._alone = destroy, check_mode, alone
        self._gatherer = Gatherer(variables, templar)
        self._is_installed_by_hand = self._gatherer.is_in(NEEDS_AN_INSTALLER)
        self._problems, self.warnings = self._gatherer.problems, self._gatherer.warnings
        self.run = self._gatherer.settings("groundwork", RunSettings, RunSettings)
        has_extra = [EXTRA_TASKS] if self.run and self.run.extra_tasks else []
        # All that the host has, whether or not it runs.
        self.stacks = [name for name in STACKS if self._gatherer.is_in(name)] + has_extra

    def is_confirmed(self) -> bool:
        """Whether this host is to be destroyed. A plan needs no confirmation."""
        if self.run is None:
            raise GroundworkError(bulleted("Nothing was destroyed:", self._problems))
        named = self.run.confirm_destroy
        if not named and not self._check_mode:
            raise GroundworkError(f"Nothing was destroyed. Name the hosts: -e groundwork_confirm_destroy={self.name}")
        if strangers := ", ".join(sorted(set(named) - {*self._variables["groups"]["all"], self.name})):
            raise GroundworkError(f"Nothing was destroyed. groundwork_confirm_destroy names {strangers}: no such host.")
        return not named or self.name in named

    @property
    def is_limited(self) -> bool:
        return bool(self.run and self.run.only) and not self.destroy

    def limited(self, selection: Selection) -> Selection:
        """Without the stacks that install no chart."""
        tagged = [name for name in selection.tagged if name in WITH_CHARTS]
        if not self._alone and not limit_of([], self._variables, tagged, None).hosts:
            raise GroundworkError(
                f"groundwork_only is set, and this run has no stack with releases ({', '.join(WITH_CHARTS)})."
            )
        return Selection(selection.groups, tagged)

    def read(self, selection: Selection) -> HostInputs:
        if self.destroy and (stranded := ", ".join(selection.stranded())):
            self._problems.append(f"The destroy would take the cluster of {stranded}, which the tags leave out")
        read = {name: self._settings(name) for name in selection.chosen}
        looked_up = selection.looked_up(self._late(read))
        read |= {name: self._settings(name) for name in looked_up}
        stacks = {name: settings for name in IN_ORDER if (settings := read.get(name))}
        inside = [name for name in read if _works_in_a_cluster(name, stacks.get(name))]
        has_own_cluster = GIVES_THE_CLUSTER in read or (bool(inside) and self._built_in_an_earlier_role())
        built = stacks.get(GIVES_THE_CLUSTER) or (identity_of_cluster(self._gatherer) if has_own_cluster else None)
        stacks = {name: settings.beside(built) if built else settings for name, settings in stacks.items()}
        self._judge(stacks, built, has_own_cluster=has_own_cluster)
        if not (run := self.run):
            raise self._refusal()
        inventory = Inventory(self._variables, run.artifacts_dir)
        if read and (obstacle := HostFolder(run.artifacts_dir, self.name).obstacle()):
            self._problems.append(f"groundwork_artifacts_dir: {obstacle}")
        if not self._alone:
            self._check_inventory(inventory, run)
        kubeconfig = None if has_own_cluster else self._kubeconfig(run, inside, read)
        way = route(run, kubeconfig, self._gatherer, has_own_cluster=has_own_cluster)
        waits = kubeconfig == NO_CLUSTER and self._is_installed_by_hand and not self.destroy
        left_out = [name for name in stacks if waits and name in inside]
        self._problems += self._with_no_cluster(left_out, run)
        self._check_answers()
        approval = approval_of(self.name, run, self._gatherer, destroy=self.destroy, check_mode=self._check_mode)
        self._problems += _unfit_for_a_destroy(run) if self.destroy else []
        if self._problems:
            raise self._refusal()
        running = [name for name in stacks if name not in looked_up]
        notes = [_next_step(left_out, run)] if left_out else []
        if not stacks:
            self.warnings.append(
                f"{self.name} is in no stack's group ({', '.join(STACKS)}), so there is nothing to do."
            )
        elif set(running) <= set(left_out):
            self.warnings += notes
        return HostInputs(
            host=self.name,
            variables=self._variables,
            templar=self._templar,
            destroy=self.destroy,
            check_mode=self._check_mode,
            run=run,
            settings={name: settings for name, settings in stacks.items() if name not in left_out},
            looked_up=looked_up,
            late=self._late(stacks),
            route=way,
            has_own_cluster=has_own_cluster,
            built=built,
            by_groups=not self._alone,
            inventory_file=inventory.own_file,
            approval=approval,
            overrides=self._overrides(run, running),
            limit=limit_of(run.only, self._variables, selection.tagged, self._alone) if run.only else None,
            warnings=list(dict.fromkeys(self.warnings)),
            notes=notes,
        )

    def _settings(self, name: str) -> StackInputs | None:
        if name == EXTRA_TASKS:
            assert self.run
            return read_extra_tasks(str(self.run.extra_tasks), self._gatherer)
        stack = STACKS[name]
        settings = self._gatherer.settings(name, stack.settings, stack.identity if self.destroy else stack.settings)
        # The rest is judged once the outputs that it uses are known.
        is_waiting = settings is None and self._gatherer.late[name]
        return self._gatherer.settings(name, stack.settings, stack.identity) if is_waiting else settings

    def _late(self, stacks: Collection[str]) -> set[str]:
        return {name for name in stacks if name == EXTRA_TASKS or (self._gatherer.late[name] and not self.destroy)}

    def _judge(self, stacks: dict[str, StackInputs], built: StackInputs | None, *, has_own_cluster: bool) -> None:
        for name, settings in stacks.items():
            if name not in self._late(stacks):
                self._problems += [f"{name}: {problem}" for problem in STACKS[name].problems(settings)]
                self.warnings += [f"{name}: {warning}" for warning in STACKS[name].warnings(settings)]
            if self.run and name in STACKS and (built or not has_own_cluster):
                conflicts = Conflicts(self._variables, self._templar, self.run, destroy=self.destroy)
                self._problems += conflicts.problems(name, settings, built)

    def _refusal(self) -> GroundworkError:
        heading = f"The inputs of {self.name} are not valid, and nothing was changed:"
        return GroundworkError(bulleted(heading, dict.fromkeys(self._problems)))

    def _check_answers(self) -> None:
        inputs = [name for stack in self.stacks for name in answers(self._variables, stack)]
        answered = [*inputs, *answers(self._variables, "groundwork")]
        # A destroy names its hosts anyway.
        if answered and not self.destroy and not self._variables.get("ansible_limit"):
            self._problems.append(
                f"the survey sets {', '.join(answered)} for every host of the job. Name the hosts in its limit"
            )
        elif inputs:
            self.warnings.append(
                f"The survey sets {', '.join(inputs)} for this job only. Change the inventory too, or it is drift."
            )

    def _overrides(self, run: RunSettings, running: Collection[str]) -> dict[str, Any]:
        """Those that must name something in this run. Where some stacks run alone, any could be another stack's."""
        absent = set(self.stacks).difference(running)
        sees_all_releases = not self.destroy and absent.isdisjoint([*WITH_CHARTS, EXTRA_TASKS])
        options = {"release_options": list(run.release_options)} if run.release_options and sees_all_releases else {}
        if absent or run.only:
            return options
        return options | {"hold": run.hold, "forget": run.forget, "imports": {} if self.destroy else run.import_}

    def _built_in_an_earlier_role(self) -> bool:
        # Its outputs don't show that: AWX gives every host those of a workflow's earlier job.
        has_run = bool(self._variables.get(HANDED_ON))
        if not has_run and self._gatherer.is_in(GIVES_THE_CLUSTER):
            self._problems.append(f"{self.name} gets its cluster from {GIVES_THE_CLUSTER}, so that role must run first")
        return has_run

    def _kubeconfig(self, run: RunSettings, inside: list[str], stacks: Collection[str]) -> str | None:
        """A missing file means no cluster, to a plan and to a host whose cluster is yet to be installed."""
        if self.destroy and run.cluster_is_gone:
            return NO_CLUSTER
        if (kubeconfig := named_kubeconfig(run, self._gatherer)) != NO_CLUSTER or not run.kubeconfig:
            return kubeconfig
        missing = f"groundwork_kubeconfig = {run.kubeconfig}: no such file"
        if problem := several_files(run.kubeconfig):
            self._problems.append(f"groundwork_kubeconfig = {run.kubeconfig} {problem}")
        elif not inside or (self._is_installed_by_hand and not self.destroy):
            pass
        elif any(map(builds_a_cluster, stacks)) if self.destroy else self._check_mode:
            self.warnings.append(f"{missing}, so {self.name} is taken to have no cluster.")
            # The plan would be to build it all anew, and no run could carry that out.
            self._problems += [] if self.destroy else self._built_in_a_cluster(inside, run)
        else:
            way_out = ". If the cluster no longer exists, set groundwork_cluster_is_gone=true" if self.destroy else ""
            self._problems.append(missing + way_out)
        return NO_CLUSTER

    def _check_inventory(self, inventory: Inventory, run: RunSettings) -> None:
        self._problems += [*inventory.unread_files(), *inventory.left_stacks(self.stacks)]
        # It need not stop the other hosts, but a drift check must not stay green.
        if run.fail_on_drift and self._check_mode:
            self._problems += inventory.departed_hosts()
        else:
            self.warnings += [f"{text}." for text in inventory.departed_hosts()]

    def _built_in_a_cluster(self, stacks: list[str], run: RunSettings) -> Iterator[str]:
        for builds in (Builds(run.artifacts_dir, self.name, stack) for stack in stacks):
            if recorded := builds.read():
                yield (
                    f"{self.name} has no kubeconfig, though {recorded[-1].owner} was built in its cluster. Check"
                    f" groundwork_kubeconfig. If the cluster is to be installed again, delete {builds.file}"
                )

    def _with_no_cluster(self, left_out: list[str], run: RunSettings) -> Iterator[str]:
        yield from self._built_in_a_cluster(left_out, run)
        if left_out and run.only:
            yield f"groundwork_only is set, and {self.name} has no cluster yet. Leave it out with --limit"


def _works_in_a_cluster(name: str, settings: StackInputs | None) -> bool:
    return settings.uses_the_cluster if isinstance(settings, ExtraTasks) else name in STACKS and STACKS[name].in_cluster


def _unfit_for_a_destroy(run: RunSettings) -> Iterator[str]:
    if run.hold:
        yield (
            f"groundwork_hold has {', '.join(run.hold)}, which a destroy can't leave as it is. Take it out, or move it"
            " to groundwork_forget"
        )
    if run.only:
        yield (
            "groundwork_only is set, and a destroy can't be limited to releases. To remove one, switch it off and run"
            " site.yml"
        )


def _next_step(left_out: list[str], run: RunSettings) -> str:
    place = (
        f"copy its auth/kubeconfig to {run.kubeconfig}"
        if run.kubeconfig
        else "name its auth/kubeconfig in groundwork_kubeconfig"
    )
    return (
        f"skipped until the cluster has a kubeconfig: {', '.join(left_out)}. Install OpenShift"
        f" (docs/stacks/openshift_install.md). When the installer is done, {place}, and run again."
    )
