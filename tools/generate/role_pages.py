"""What a role says of itself: to `ansible-doc`, and to Ansible Galaxy, which refuses a role that has no README."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import yaml
from ansible_collections.groundwork.platform.plugins.module_utils.json_types import Json

from .writing import NOTICE, ROOT, dump

README = """\
<!-- {notice} -->
# {role}

{summary}.

{description}

`ansible-doc --type role {role}` lists its variables.

```yaml
{examples}```
"""


def pages(name: str, main: Json) -> Iterator[tuple[Path, str]]:
    """`main` is the argument spec of its main entry point."""
    yield ROOT / f"roles/{name}/meta/argument_specs.yml", _yaml({"argument_specs": {"main": main}})
    yield from _for_galaxy(name, main)


def _for_galaxy(name: str, main: Json) -> Iterator[tuple[Path, str]]:
    summary = main["short_description"]
    yield ROOT / f"roles/{name}/meta/main.yml", _yaml({"galaxy_info": {"description": summary, "standalone": False}})
    description = "\n".join(map(_item, main["description"]))
    text = README.format(
        notice=NOTICE,
        role=f"groundwork.platform.{name}",
        summary=summary,
        description=description,
        examples=main["examples"],
    )
    yield ROOT / f"roles/{name}/README.md", text


def _item(text: str) -> str:
    text = re.sub(r"\b[CEM]\((.*?)\)", r"`\1`", text)
    return textwrap.fill(
        text, 120, initial_indent="- ", subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def _yaml(data: Json) -> str:
    return f"---\n# {NOTICE}\n{dump(data)}"


def files() -> Iterator[tuple[Path, str]]:
    """The one role whose argument spec is written by hand."""
    specs = yaml.safe_load((ROOT / "roles/awx_setup/meta/argument_specs.yml").read_text())
    yield from _for_galaxy("awx_setup", specs["argument_specs"]["main"])
