from __future__ import annotations

import json
import tempfile
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml
from ansible import constants

from ..module_utils.errors import GroundworkError
from ..module_utils.files import write_private
from ..module_utils.operation import Params, Result, Runtime
from ..plugin_utils.actions import ControllerAction
from ..plugin_utils.artifacts import Artifacts
from ..plugin_utils.inputs.claims import rival_in_this_run
from ..plugin_utils.preload import before_forking

with before_forking():
    from ..module_utils.aws import auth
    from ..module_utils.aws.cloud import Cloud
    from ..module_utils.aws.kinds.secret import password_in
    from ..module_utils.aws.kubeconfig import exec_user, kubeconfig, static_kubeconfig, token_command


class ActionModule(ControllerAction):
    def work(self, args: Params, task_vars: dict[str, Any]) -> Result:
        artifacts, sources = Artifacts(args["directory"], self.host, "aws_eks"), args["sources"]
        try:
            if self._task.check_mode:
                return {"changed": False}
            if "cluster" not in sources:
                _remove(artifacts.kubeconfig_file, Path(sources["copy"]))
                return {"changed": False}
            with self.task_environment():
                outputs = _with_secrets(args)
            if outputs["kube_config"]:
                artifacts.save_kubeconfig(outputs["kube_config"])
                self._write_copy(sources["copy"], outputs["kube_config"])
        except OSError as error:
            raise GroundworkError(f"Can't write the kubeconfig: {error}.") from None
        with tempfile.NamedTemporaryFile("w", dir=constants.DEFAULT_LOCAL_TMP, delete=False) as file:
            json.dump(outputs, file)
        return {"changed": False, "path": file.name}

    def _write_copy(self, path: str, text: str) -> None:
        if rival := rival_in_this_run(self.host, path):
            self._display.warning(
                f"{path} is for {rival}, which has the prefix of {self.host}. Use the artifacts' files."
            )
        else:
            write_private(Path(path), text)


def _with_secrets(args: Params) -> dict[str, Any]:
    sources, outputs, runtime = args["sources"], deepcopy(args["outputs"]), Runtime(scratch=constants.DEFAULT_LOCAL_TMP)
    if outputs["kube_config"]:
        outputs["kube_config"] = yaml.safe_dump(_kubeconfig(args, runtime), sort_keys=False)
    defaults = {name: spec.get("default") for name, spec in auth.OPTIONS.items()}
    cloud = Cloud(defaults | args["sign_in"] | {"replies": args.get("replies")}, runtime)
    for password in sources["passwords"]:
        *parents, name = password["path"]
        reduce(getitem, parents, outputs)[name] = password_in(cloud, password["secret"])
    return outputs


def _kubeconfig(args: Params, runtime: Runtime) -> dict[str, Any]:
    sources, sign_in = args["sources"], args["sign_in"]
    cluster = sources["cluster"]
    if account := sources.get("account"):
        return static_kubeconfig(cluster, account, sources["kubeconfig"], args["wait_timeout"], runtime)
    command = sources["command"]
    if role := sign_in.get("assume_role"):
        command = token_command(command, cluster["id"], sign_in["region"], role)
    return kubeconfig(cluster["id"], cluster, cluster["id"], exec_user(command, sources["variables"]))


def _remove(ours: Path, copy: Path) -> None:
    # A file there that we did not write may be Terraform's.
    if ours.is_file() and copy.is_file() and copy.read_bytes() == ours.read_bytes():
        copy.unlink()
    ours.unlink(missing_ok=True)
