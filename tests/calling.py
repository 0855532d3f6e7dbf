"""A module's work called in this process, which costs a tenth of a playbook."""

from __future__ import annotations

from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible_collections.groundwork.platform.plugins.module_utils.operation import Operation, Runtime, secrets_in


def execute(operation: Operation, options: dict[str, Any], **runtime: Any) -> dict[str, Any]:
    checked = ArgumentSpecValidator(operation.options).validate(options)
    assert not checked.error_messages
    params = checked.validated_parameters
    return operation.execute(params, secrets_in(operation.options, params), Runtime(**runtime))
