"""The flux_files module."""

from __future__ import annotations

import json
import re
from pathlib import PurePosixPath

from ..end_of_support import past_its_end
from ..errors import GroundworkError, some_of
from ..git import part as git
from ..git.branch import Branch
from ..git.clone import opened
from ..git.options import COMMON_OPTIONS, FILE, Request, request_of
from ..git.options import OPTIONS as GIT_OPTIONS
from ..git.paths import joined
from ..git.verification import verified_branch, verifying_folders
from ..handover import hand_over
from ..kube.cluster import Object
from ..operation import Operation, Params, Result, Runtime, list_of, option
from ..reconcile.run import RETURNS
from ..reconcile.values import UNKNOWN
from .build import built
from .cli import Cli
from .components import Components, chosen
from .kustomization import kustomization_text
from .sync_file import is_sync_object, path_of, sync_text
from .terms import APPLIER, COMPONENTS_FILE, KUSTOMIZATION_FILE, NO_PULL_SECRET, ROOT, SOURCE, SYNC_FILE
from .versions import too_old, unknown_gates

PATCH = {
    "patch": option("raw", "A strategic merge patch or a JSON patch, as data or as text.", required=True),
    "target": option("dict", "The objects that it applies to."),
    "options": option("dict", "Its options for kustomize."),
}
OPTIONS = {
    "path": option("str", "The cluster's folder in the repository.", required=True),
    "namespace": option("str", "Flux's namespace, and the folder of its files under O(path).", default="flux-system"),
    "sync_url": option("str", "Where the cluster reads the repository, if not at O(url)."),
    "version": option("str", "Without it, that of O(components_file), Git, the cluster or the CLI, in that order."),
    "components_file": option("path", "What C(flux install --export) printed, in place of the CLI's own manifests."),
    "binary_path": option("str", "The flux CLI.", default="flux"),
    "registry": option(
        "str", "Where the controllers' images are, at first ghcr.io/fluxcd. Without it, they stay there."
    ),
    "image_pull_secret": option(
        "str",
        f"The name of the Secret with which they are pulled, or V({NO_PULL_SECRET}). Without it, as it is.",
        no_log=False,
    ),
    "watch_all_namespaces": option(
        "bool", "Whether the controllers look beyond their own namespace, as they do at first. Without it, as it is."
    ),
    "prune": option("bool", "Whether what leaves O(path) is deleted from the cluster.", default=True),
    "service_account_annotations": option("dict", f"For the account of {APPLIER}.", default={}),
    "service_account_labels": option("dict", f"For the account of {APPLIER}.", default={}),
    "pod_labels": option("dict", f"For the pods of {APPLIER}.", default={}),
    "feature_gates": option("dict", f"Those of {APPLIER}, each true or false.", default={}),
    "patches": list_of("More patches for kustomize.", PATCH, default=[]),
    "openshift": option("bool", "Whether to patch the controllers for OpenShift. Without it, as Git has it."),
    "installed_version": option("str", "The Flux that the cluster runs, if any."),
    "installed_path": option("str", "The folder that the cluster follows, if any."),
    "installed_flags": option("dict", "Its flags of C(flux install), which count where Git has no manifests."),
    "installed_verifies": option("bool", "Whether it takes only signed commits."),
    "leaving_secrets": option(
        "list", "The Secrets in O(namespace) that this run deletes.", elements="str", no_log=False
    ),
    "kubernetes_version": option("str", "The cluster's version, if it is known."),
    **{name: GIT_OPTIONS[name] for name in ("message", "author_name", "author_email")},
}


class Unfit(GroundworkError):
    """The files can't be made."""


class Draft:
    """The files, worked out from the branch anew whenever it has moved, so that nobody's edit is lost."""

    def __init__(self, params: Params, runtime: Runtime) -> None:
        self._params, self._runtime, self._cli = params, runtime, Cli(params, runtime)
        self._folder = f"{params['path']}/{params['namespace']}"
        self.objects: list[Object] = []
        self.version = ""
        self.notices: list[str] = []

    def request(self, texts: dict[str, str]) -> Request:
        usual = {name: spec.get("default") for name, spec in FILE.items()}
        files = [usual | {"path": name, "content": text} for name, text in texts.items()]
        return request_of(self._params | {"directory": self._folder, "files": files, "overwrite": []})

    def __call__(self, branch: Branch) -> Request:
        params = self._params | {"branch": branch.name}
        try:
            in_git = {name: self._text(branch, name) for name in (COMPONENTS_FILE, SYNC_FILE, KUSTOMIZATION_FILE)}
            before = Components(in_git[COMPONENTS_FILE])
            components = chosen(params, before, self._cli)
            self._check(components, before.version)
            self._check_neighbours(branch)
            self._check_unlisted(branch, bool(in_git[KUSTOMIZATION_FILE]))
            texts = {
                COMPONENTS_FILE: components.text,
                SYNC_FILE: sync_text(params, in_git[SYNC_FILE]),
                KUSTOMIZATION_FILE: kustomization_text(params, in_git[KUSTOMIZATION_FILE]),
            }
            self.objects = built(branch, joined(self._folder, "."), texts, self._cli, self._runtime)
            self._check_built()
        except GroundworkError as error:
            raise Unfit(f"{params['part']}: {error}") from None
        return self.request(texts)

    def verifying(self, branch: Branch) -> list[str]:
        """The stack's own folder counts as it is about to be."""
        params, own = self._params, joined(self._folder, ".")
        folders = [folder for folder in verifying_folders(branch) if folder != own]
        sources = [one for one in self.objects if is_sync_object(one, SOURCE, params["namespace"])]
        folders += [own] if branch.name in map(verified_branch, sources) else []
        return folders or (["this cluster"] if params["installed_verifies"] else [])

    def _text(self, branch: Branch, name: str) -> str:
        path = joined(self._folder, name)
        if path not in branch.entries or branch.entries[path].what != "file":
            return ""
        try:
            return branch.read([path])[path].decode("utf-8-sig")
        except UnicodeDecodeError:
            raise GroundworkError(f"{path} in Git is not UTF-8 text") from None

    def _check(self, components: Components, before: str) -> None:
        params, version = self._params, components.version
        if not re.match(r"v2\.\d+\.\d+", version):
            raise GroundworkError(f"Flux {version} is not supported. Upgrade to v2.0.0 or later")
        problems = list(unknown_gates(params["feature_gates"], version, components.controller_version))
        self.version, self.notices = version, []
        if (secret := components.flags.get("image-pull-secret")) in (params["leaving_secrets"] or []):
            problems.append(
                f"the controllers pull their images with the Secret {secret}, which this run would delete. Put"
                " flux_image_pull_secret, flux_registry_username and flux_registry_password back. Or set"
                f" flux_image_pull_secret to {NO_PULL_SECRET}, and flux_registry to one that needs no login"
            )
        if before not in ("", version):
            self.notices.append(f"Flux goes from {before} to {version}")
        if old := too_old(params["kubernetes_version"], version):
            # What runs already is not stopped for it.
            (self.notices if version == params["installed_version"] else problems).append(old)
        if ended := past_its_end("Flux", version):
            if params["version"] or params["components_file"] or before or params["installed_version"]:
                self.notices.append(f"{ended}. To upgrade, install a newer flux CLI and set flux_fluxcd_version")
            else:
                problems.append(
                    f"{ended}. A new cluster gets the version of the flux CLI, so install a newer one. To start on"
                    f" this one anyway, set flux_fluxcd_version to {version}"
                )
        if problems:
            raise GroundworkError(". ".join(problems))

    def _check_neighbours(self, branch: Branch) -> None:
        """A Flux applies all that is below its path, unless a kustomization.yaml there says what."""
        managed = PurePosixPath(self._params["path"])
        folders = {PurePosixPath(name).parent for name in branch.entries if name.endswith(f"/{SYNC_FILE}")}
        # One in another namespace may have the very same path.
        others = {folder.parent for folder in folders - {PurePosixPath(self._folder)}}
        for other in sorted(one for one in others if str(one) != self._params["installed_path"]):
            outer = other if managed.is_relative_to(other) else managed if other.is_relative_to(managed) else None
            if outer and str(outer / KUSTOMIZATION_FILE) not in branch.entries:
                raise GroundworkError(f"{other} holds another Flux, and {outer} would apply both. Choose another path")

    def _check_unlisted(self, branch: Branch, has_list: bool) -> None:
        folder = PurePosixPath(self._folder)
        names = [str(path.relative_to(folder)) for path in map(PurePosixPath, branch.entries) if folder in path.parents]
        if duplicates := {"kustomization.yml", "Kustomization"} & set(names):
            raise GroundworkError(
                f"rename {folder / duplicates.pop()} to {KUSTOMIZATION_FILE}: a folder can have only one"
            )
        foreign = [
            name for name in names if name.endswith((".yaml", ".yml")) and name not in (COMPONENTS_FILE, SYNC_FILE)
        ]
        if foreign and not has_list:
            left_out = f"{folder} has no {KUSTOMIZATION_FILE}, and a new one leaves out {some_of(foreign)}"
            if self._params["installed_version"]:
                raise GroundworkError(f"{left_out}, which Flux would then prune. Commit one that lists them")
            self.notices.append(left_out)

    def _check_built(self) -> None:
        namespace, path = self._params["namespace"], joined(self._params["path"], ".")
        for kind in (SOURCE, ROOT):
            found = [one for one in self.objects if is_sync_object(one, kind, namespace)]
            if not found:
                raise GroundworkError(f"once built, the folder has no {kind[1]} {namespace}/{namespace}")
        if path_of(found[0]) != path:
            raise GroundworkError(f"a patch points Flux at {path_of(found[0])}, away from its own files in {path}")


def work(params: Params, runtime: Runtime) -> Result:
    if params["cluster_uid"] not in (None, UNKNOWN):
        params = params | {"new_cluster": params["installed_path"] != joined(params["path"], ".")}
    draft = Draft(params, runtime)
    # This checks the options before the repository is asked.
    nothing = draft.request({})
    if params["state"] == "absent":
        return git.carry_out(lambda branch: nothing, params, runtime, verifying=draft.verifying)
    try:
        result = git.carry_out(draft, params, runtime, verifying=draft.verifying)
    except Unfit as error:
        if params["phase"] != "plan":
            raise
        return {"changed": False, "changes": [], "refusals": [str(error)]}
    objects = hand_over(runtime, json.dumps(draft.objects)) or draft.objects
    return result | {"objects": objects, "version": draft.version, "notices": draft.notices + result["notices"]}


def read_ahead(params: Params, runtime: Runtime) -> None:
    draft = Draft(params, runtime)
    # This checks the options before the repository is asked.
    draft.request({})
    with opened(params, runtime, writing=False) as branch:
        draft(branch)


OPERATION = Operation(
    "Keep Flux's own manifests in a Git repository",
    (
        f"It writes C({COMPONENTS_FILE}), C({SYNC_FILE}) and C({KUSTOMIZATION_FILE}) as"
        " M(groundwork.platform.git_files) would, and keeps what people added to them.",
        "The flags of C(flux install) that no option sets are kept as they are.",
        "The folder is built first, with the C(flux) CLI, so what does not build is never pushed.",
    ),
    COMMON_OPTIONS | OPTIONS,
    work,
    RETURNS
    | {name: git.OPERATION.returns[name] for name in ("commit", "branch", "lacks_its_host")}
    | {
        "objects": option(
            "raw", "The built folder, for M(groundwork.platform.flux_controllers).", returned="present", exempt=True
        ),
        "version": option("str", "Flux's version.", returned="present", exempt=True),
        "notices": option("list", "What a reader of the plan should know.", elements="str", returned="present"),
    },
    read_ahead=read_ahead,
)
