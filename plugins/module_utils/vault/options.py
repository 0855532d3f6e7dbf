"""The connection and auth options of community.hashi_vault, and the variables that stand in for them.

The specs have no defaults and no choices, since Ansible would then refuse a null.
"""

from __future__ import annotations

import os

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ..errors import GroundworkError
from ..operation import Params, option
from .sdk import authenticator, connection

_SPECS = {
    "url": option("str", "Vault's address."),
    "namespace": option("str", "The namespace of Vault Enterprise to work in."),
    "ca_cert": option("path", "The CAs to check Vault's certificate against.", aliases=["cacert"]),
    "validate_certs": option("bool", "Whether to check that certificate. It is, unless E(VAULT_SKIP_VERIFY) is true."),
    "proxies": option("raw", "A proxy's URL, or one for each of C(http) and C(https)."),
    "timeout": option("int", "Seconds that a request may take, 30 unless set."),
    "retries": option(
        "raw", "How often to repeat a request after a server error or a 429, 5 unless set. A mapping goes to C(Retry)."
    ),
    "retry_action": option("str", "V(ignore) shows no line for a repeated request. V(warn), the default, does."),
    "auth_method": option(
        "str",
        "V(token), the default, V(userpass), V(ldap), V(approle), V(jwt), V(cert), V(aws_iam), V(azure), V(gcp), or"
        " V(none) behind a proxy that signs in.",
    ),
    "mount_point": option("str", "Where that method is mounted, if not under its usual name."),
    "token": option("str", "A Vault token.", no_log=True),
    "token_path": option("path", "The folder of O(token_file), the home directory unless set.", no_log=False),
    "token_file": option("str", "The file to read without O(token), C(.vault-token) unless set.", no_log=False),
    "token_validate": option("bool", "Whether to look the token up before using it."),
    "username": option("str", "For V(userpass) and V(ldap)."),
    "password": option("str", "That user's password.", no_log=True),
    "role_id": option("str", "The id of an AppRole, or the role's name for V(jwt) and the clouds' methods."),
    "secret_id": option("str", "The AppRole's secret. Each task signs in, so it must allow many uses.", no_log=True),
    "jwt": option("str", "The signed token for V(jwt) and V(gcp).", no_log=True),
    "cert_auth_public_key": option("path", "The client certificate for V(cert)."),
    "cert_auth_private_key": option("path", "That certificate's key.", no_log=False),
    "aws_iam_server_id": option("str", "The server id that Vault expects in a V(aws_iam) login."),
    "azure_tenant_id": option("str", "The tenant of the service principal for V(azure)."),
    "azure_client_id": option("str", "That principal's id, or a managed identity's."),
    "azure_client_secret": option("str", "That principal's secret.", no_log=True),
    "azure_resource": option("str", "What the Azure token is for, if not the Resource Manager."),
}
# Without these, boto3 finds the credentials in its own way.
_AWS_SPECS = {
    "aws_profile": option("str", "The AWS profile for V(aws_iam).", aliases=["boto_profile"]),
    "aws_access_key": option("str", "An access key's id in its place.", aliases=["aws_access_key_id"], no_log=False),
    "aws_secret_key": option("str", "That key's secret.", aliases=["aws_secret_access_key"], no_log=True),
    "aws_security_token": option("str", "The token of temporary keys.", no_log=True),
    "region": option("str", "The region of STS that V(aws_iam) signs for."),
}
_VARIABLES = {name: [f"ANSIBLE_HASHI_VAULT_{name.upper()}"] for name in _SPECS if name != "validate_certs"}
_VARIABLES["url"] = ["ANSIBLE_HASHI_VAULT_ADDR", "VAULT_ADDR"]
_VARIABLES["namespace"].append("VAULT_NAMESPACE")
_VARIABLES["ca_cert"].append("VAULT_CACERT")
_VARIABLES["token"].append("VAULT_TOKEN")


def _described(name: str, text: str) -> str:
    variables = " or ".join(f"E({variable})" for variable in _VARIABLES.get(name, ()))
    return f"{text} Also from {variables}." if variables else text


OPTIONS = {
    name: spec | {"description": _described(name, spec["description"])} for name, spec in (_SPECS | _AWS_SPECS).items()
}


def given_in(params: Params) -> Params:
    """Each option that is set, itself or by a variable. AWX leaves a variable empty where a field is blank."""
    sources = {name: [params[name], *map(os.getenv, _VARIABLES.get(name, ()))] for name in OPTIONS}
    first = {name: next((one for one in values if one not in (None, "")), None) for name, values in sources.items()}
    return {name: value for name, value in first.items() if value is not None}


def completed(given: Params) -> Params:
    """With the types, choices and defaults of community.hashi_vault."""
    spec = connection.HashiVaultConnectionOptions.ARGSPEC | authenticator.HashiVaultAuthenticator.ARGSPEC
    checked = ArgumentSpecValidator(spec).validate(given)
    if checked.error_messages:
        raise GroundworkError(f"Can't sign in to Vault: {checked.errors.msg}")
    return checked.validated_parameters
