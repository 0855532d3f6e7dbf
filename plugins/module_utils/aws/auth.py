"""Signing in to AWS, with the options and variables of amazon.aws."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

from ansible_collections.amazon.aws.plugins.module_utils.botocore import get_aws_connection_info
from ansible_collections.amazon.aws.plugins.module_utils.modules import aws_argument_spec

from ..errors import GroundworkError
from ..operation import Params, option
from .sdk import boto3, botocore, new_session

_DESCRIPTIONS = {
    "region": "The region, or E(AWS_REGION).",
    "profile": "A profile of the AWS configuration, or E(AWS_PROFILE). Keys win over it.",
    "access_key": "An access key's id, or E(AWS_ACCESS_KEY_ID).",
    "secret_key": "Its secret, or E(AWS_SECRET_ACCESS_KEY).",
    "session_token": "The token of temporary keys, or E(AWS_SESSION_TOKEN).",
    "endpoint_url": "One address for all services, or E(AWS_ENDPOINT_URL).",
    "validate_certs": "Whether to check the services' certificates.",
    "aws_ca_bundle": "The CAs to check them against, or E(AWS_CA_BUNDLE).",
    "aws_config": "Arguments for botocore's C(Config).",
}
_SPECS = {name: option("str", text) | aws_argument_spec()[name] for name, text in _DESCRIPTIONS.items()}
# These come whole from the options or whole from the environment, so that a stray variable can't change the account.
_VARIABLES = {
    name: _SPECS[name].pop("fallback")[1] for name in ("profile", "access_key", "secret_key", "session_token")
}
OPTIONS = _SPECS | {
    "credentials_files": option(
        "list", "In place of C(~/.aws/credentials). The last that has the profile is used.", elements="path"
    )
}


class SignIn:
    """Has what amazon.aws asks of a module: `params` and `fail_json`."""

    def __init__(self, params: Params) -> None:
        if not any(params[name] for name in _VARIABLES):
            params = params | {
                name: next(filter(None, map(os.getenv, names)), None) for name, names in _VARIABLES.items()
            }
        self.params = params | {"profile": None} if params["access_key"] else params
        core = new_session()
        self.region, self._endpoint, self._settings = get_aws_connection_info(self)
        if not self.region:
            raise GroundworkError("No region is named. Set the option region, or AWS_REGION.")
        self._config = self._settings.pop("aws_config", None)
        self._verify = self._settings.pop("verify")
        self._file = self._credentials_file()
        if self._file:
            core.set_config_variable("credentials_file", self._file)
        try:
            self._session = boto3.Session(botocore_session=core, region_name=self.region, **self._settings)
        except botocore.exceptions.BotoCoreError as error:
            raise GroundworkError(f"Can't sign in to AWS: {error}") from None

    def fail_json(self, msg: str, **_: Any) -> NoReturn:
        raise GroundworkError(f"Can't sign in to AWS: {msg}")

    def client(self, service: str, **config: Any) -> Any:
        ours = botocore.config.Config(user_agent_extra="groundwork", **config)
        # The user's settings win, except that a create must not be retried blind.
        merged = ours.merge(self._config) if self._config else ours
        merged = merged.merge(botocore.config.Config(retries=config["retries"]))
        return self._session.client(service, endpoint_url=self._endpoint, verify=self._verify, config=merged)

    def take_keys_from(self, fetch: Callable[[], dict[str, str]]) -> None:
        keys = botocore.credentials.DeferredRefreshableCredentials(fetch, "assume-role")
        core = new_session()
        core.register_component("credential_provider", SimpleNamespace(load_credentials=lambda: keys))
        self._session = boto3.Session(botocore_session=core, region_name=self.region)

    def keys(self) -> Any:
        return self._session.get_credentials().get_frozen_credentials()

    def variables(self) -> dict[str, str]:
        """What makes another program sign in the same way."""
        variables = {"AWS_SHARED_CREDENTIALS_FILE": self._file} if self._file else {}
        if profile := self.params["profile"]:
            variables |= dict.fromkeys(_VARIABLES["profile"], profile)
        if profile or self.params["access_key"]:
            # Empty ones hide those that the program inherits.
            variables |= {_VARIABLES[name][0]: self.params[name] or "" for name in _VARIABLES if name != "profile"}
        return variables

    def _credentials_file(self) -> str | None:
        files = [str(Path(name).absolute()) for name in self.params["credentials_files"] or []]
        profile = self.params["profile"] or "default"
        try:
            having = [name for name in files if profile in botocore.configloader.raw_config_parse(name)]
        except botocore.exceptions.BotoCoreError as error:
            raise GroundworkError(f"Can't sign in to AWS: {error}") from None
        return next(reversed(having or files), None)
