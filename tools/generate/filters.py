"""The filters' documentation."""

from collections.abc import Iterator
from pathlib import Path

from ansible_collections.groundwork.platform.plugins.filter import app_platform, aws_eks, flux, ipa, oci_openshift

from .writing import CREDITS, NOTICE, ROOT, dump

# The filters' arguments that are not a part's resources.
ARGUMENTS = {
    "facts": "What the stack's role has found out so far.",
    "cluster": "The result of M(groundwork.platform.eks_cluster).",
    "secrets": "The input C(secrets), from P(groundwork.platform.secret_input#lookup).",
}


def files() -> Iterator[tuple[Path, str]]:
    for name, function in (
        oci_openshift.FILTERS | aws_eks.FILTERS | ipa.FILTERS | app_platform.FILTERS | flux.FILTERS
    ).items():
        built = list(function.__annotations__)[1:-1]
        options = {
            "_input": {"description": "The stack's settings, from M(groundwork.platform.read_inputs).", "type": "dict"}
        }
        options |= {
            part: {"description": ARGUMENTS.get(part, f"The C(resources) of the {part}."), "type": "dict"}
            for part in built
        }
        summary = str(function.__doc__).splitlines()[0]
        documentation = {"name": name, "short_description": summary.rstrip("."), **CREDITS, "description": [summary]}
        documentation |= {"positional": ", ".join(built)} if built else {}
        arguments = f"({', '.join(built)})" if built else ""
        page = {
            "DOCUMENTATION": documentation | {"options": options},
            "EXAMPLES": f'wanted: "{{{{ settings | groundwork.platform.{name}{arguments} }}}}"\n',
            "RETURN": {"_value": {"description": "Plain data. For a destroy it is empty, or nearly.", "type": "dict"}},
        }
        yield ROOT / f"plugins/filter/{name}.yml", f"---\n# {NOTICE}\n{dump(page)}"
