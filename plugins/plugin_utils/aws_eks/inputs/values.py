"""The kinds of value that several of the stack's inputs take."""

from __future__ import annotations

import difflib
from ipaddress import IPv4Network
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, ValidationInfo, model_validator

from ...inputs.declare import CLOSE, Cidr, Cidrs, Inputs, Lowered, Must, at_most, folders_of, locate, matching, must_be

# The type of disk: its sizes in GiB, and the IOPS that it takes.
DISKS = {
    "gp2": ((1, 16384), None),
    "gp3": ((1, 65536), (3000, 80000)),
    "io1": ((4, 16384), (100, 64000)),
    "io2": ((4, 65536), (100, 256000)),
    "st1": ((125, 16384), None),
    "sc1": ((125, 16384), None),
    "standard": ((1, 1024), None),
}


class Section(Inputs):
    """Some of the stack's inputs. Users of other stacks don't pay for building their checks."""

    model_config = ConfigDict(defer_build=True)


class Entry(Section):
    """An entry of a mapping. As in Terraform, null means not set, and a key that we don't know is ignored."""

    model_config = ConfigDict(extra="ignore")

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {} if given is None else given
        unknown = sorted(map(str, given.keys() - cls.model_fields.keys()))
        for key in unknown:
            if close := difflib.get_close_matches(key.lower(), cls.model_fields, 1, CLOSE):
                raise ValueError(f"{key} is not one of its keys. Did you mean {close[0]}?")
        # An empty password is more likely a secret that did not arrive than a wish for a generated one.
        unset = [
            key for key, value in given.items() if value is None or (value == "" and "administrator" not in str(key))
        ]
        return {key: value for key, value in given.items() if key not in unset} | {"unknown": unknown}

    unknown: list[str] = []  # noqa: RUF012


def aws_id(prefix: str) -> Must:
    return matching(rf"{prefix}-[0-9a-f]{{8,17}}", f"an id such as {prefix}-0123456789abcdef0")


def disk_problems(where: str, kind: str, size: int, iops: int) -> list[str]:
    (smallest, largest), rates = DISKS[kind]
    problems = (
        [] if smallest <= size <= largest else [f"{where}size = {size}: {kind} takes {smallest} to {largest} GiB"]
    )
    if rates and (iops or kind != "gp3") and not rates[0] <= iops <= rates[1]:
        problems.append(f"{where}iops = {iops}: {kind} takes {rates[0]} to {rates[1]}")
    return problems


def _existing_file(name: str | None, info: ValidationInfo) -> str | None:
    return name and str(locate(name, folders_of(info)))


def _not_blank(value: Any) -> Any:
    if isinstance(value, str) and not value.strip():
        raise ValueError("is empty text. Write [] for nobody")
    return value


RoleArn = Annotated[str | None, matching(r"arn:aws[a-z-]*:iam::\d{12}:role/[\w+=,.@/-]+", "an IAM role's ARN")]
InstanceType = Annotated[Lowered, matching(r"[a-z0-9-]+\.[a-z0-9-]+", "an instance type, such as m6in.xlarge")]
File = Annotated[str | None, AfterValidator(_existing_file)]
Block = Annotated[Cidr, must_be("a block of /16 to /28", lambda cidr: 16 <= IPv4Network(cidr).prefixlen <= 28)]
Sources = Annotated[Cidrs | None, BeforeValidator(_not_blank), at_most(40)]
