"""A KMS key that the user names by id, alias or ARN. Services answer with its ARN, so that is what is compared."""

from __future__ import annotations

import re

from ...errors import GroundworkError
from ...operation import option
from ...reconcile.values import UNKNOWN
from ..cloud import Cloud
from ..kinds.kms_key import look_up_key

_KEY_ARN = re.compile(r"arn:[^:]+:kms:[^:]+:\d+:key/.+")


def key_option(what: str) -> dict[str, object]:
    return option("str", f"The id, alias or ARN of the KMS key for {what}", no_log=False)


def key_arn(cloud: Cloud, given: str | None) -> str | None:
    """A key's own ARN is taken as it is, which costs no call."""
    if not given or given == UNKNOWN or _KEY_ARN.fullmatch(given):
        return given or None
    arn, problem = look_up_key(cloud, given)
    if problem:
        raise GroundworkError(f"The KMS key {given} {problem}.")
    return arn
