"""The VMs' user data."""

import json
import re
import shlex

import jsonschema
import pytest
import yaml
from ansible_collections.groundwork.platform.plugins.module_utils.errors import GroundworkError
from ansible_collections.groundwork.platform.plugins.plugin_utils.aws_eks.cloud_init import jump_host, nfs_server
from hypothesis import given
from hypothesis import strategies as st

from tests.playbooks import ROOT
from tests.unit.user_data import CIDRS, JUMP, LOGIN, LONE_JUMP, NFS, VOLUMES

SCHEMA = ROOT / ".tools/cloud-init/schema.json"
PIECES = ["'", '"', "\\", "\n", "\r", "\t", " ", "#", ": ", "$(x)", "`x`", "{{ x }}", "\x85", "\u2028", "\\040", "- "]
HOSTILE = st.lists(st.sampled_from(PIECES) | st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=4))


@pytest.mark.skipif(not SCHEMA.exists(), reason="`make test` gets cloud-init's schema only where there is apt")
@pytest.mark.parametrize("text", [NFS, JUMP, LONE_JUMP], ids=["nfs", "jump", "lone jump"])
def test_cloud_inits_own_schema_accepts_it(text):
    schema, config = json.loads(SCHEMA.read_text()), yaml.safe_load(text)
    jsonschema.Draft4Validator(schema).validate(config)
    # The schema lets unknown keys pass.
    assert set(config) <= {key for part in schema["$defs"].values() for key in part.get("properties", ())}


def test_placeholders_can_be_replaced_in_the_text():
    tokens = [f"__VOLUME-{index}__" for index in range(4)]
    text = nfs_server(**LOGIN, volume_ids=tokens, client_cidrs=CIDRS[::-1])
    for token, volume in zip(tokens, VOLUMES, strict=True):
        text = text.replace(token, volume)
    assert text == NFS
    text = jump_host(**LOGIN, share=("__END-POINT__", "/export"), mount_path="/viya-share")
    assert text.replace("__END-POINT__", "10.0.0.5") == JUMP


@given(HOSTILE.map("".join))
def test_hostile_text_stays_text(text):
    user_data = jump_host(admin=text, public_key=f"k{text}k", share=(f"h{text}", f"/{text}"), mount_path=f"/m{text}")
    assert user_data.startswith("#cloud-config\n")
    assert user_data.isascii()
    config = yaml.safe_load(user_data)
    assert (config["user"]["name"], config["ssh_authorized_keys"]) == (text, [f"k{text}k"])
    script, folder, entry = shlex.split(config["write_files"][-1]["content"].partition("nfs-common\n")[2])
    assert (script, folder) == ("/usr/local/lib/groundwork/share.sh", f"/m{text}")
    fields = [re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), one) for one in re.split("[\x01- ]", entry)]
    assert fields[:3] == [f"h{text}:/{text}", folder, "nfs"]
    assert len(fields) == 6


@pytest.mark.parametrize("word", ["", "*", "10.0.0.0/8 *", "10.0.0.0/8(ro)", "10.0.0.0/8\n", "-x"])
def test_what_exports_could_misread_is_refused(word):
    with pytest.raises(GroundworkError, match="is not a CIDR"):
        nfs_server(**LOGIN, volume_ids=VOLUMES, client_cidrs=[word])


@pytest.mark.parametrize("path", ["", "/", "/.", "share", "/a\0b", "/" + "a" * 9000], ids=lambda path: repr(path[:9]))
def test_an_impossible_mount_path_is_refused(path):
    with pytest.raises(GroundworkError):
        jump_host(**LOGIN, share=("host", "/"), mount_path=path)
