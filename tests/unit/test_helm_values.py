import json

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.errors import GroundworkError
from ansible_collections.groundwork.platform.plugins.module_utils.helm.values import (
    hidden_texts,
    merged_values,
    value_differences,
)
from ansible_collections.groundwork.platform.plugins.module_utils.kube.go_yaml import documents, dump
from hypothesis import given
from hypothesis import strategies as st


def trees(leaves):
    keys = st.sampled_from(["a", "b", "password", "no", "1"])
    nested = st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner), max_leaves=8
    )
    return st.dictionaries(keys, nested)


values = trees(st.none() | st.booleans() | st.integers(-5, 5) | st.text(max_size=8))


@given(values)
def test_what_is_written_for_helm_reads_back_the_same(tree):
    assert json.dumps(documents(dump(tree)), sort_keys=True) == json.dumps([tree], sort_keys=True)


@given(values, values)
def test_values_differ_exactly_when_their_json_does(old, new):
    differ = json.dumps(old, sort_keys=True) != json.dumps(new, sort_keys=True)
    assert bool(value_differences(old, new, [], [])) == differ


@given(trees(st.just("old-marker") | st.integers()), trees(st.just("new-marker") | st.none()))
def test_text_never_shows_on_either_side_whatever_shape_it_takes(old, new):
    assert "marker" not in str(value_differences(old, new, [], []))


def test_only_harmless_or_listed_values_show():
    new = {
        "image": {"tag": "2"},
        "auth": {"type": "x", "pin": 1234, "on": True},
        "ingress": {"path": "/a"},
        "host": "s3",
    }
    shown = {one.field: one.new for one in value_differences({}, new, ["ingress.*"], ["s3"])}
    assert {field for field, value in shown.items() if value != "(hidden)"} == {
        "values.image.tag",
        "values.auth.on",
        "values.ingress.path",
    }


def test_credentials_under_a_harmless_name_and_pieces_of_a_password_are_hidden():
    new = {"repository": "https://me:marker@example.com/x", "host": "example.com?token=marker", "password": "*marker!"}
    assert "marker" not in str(value_differences({}, new, [], []))
    assert "marker" in hidden_texts(new, [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: " + "[" * 500 + "]" * 500, "nested over 64 deep"),
        ("a0: &a0 1\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)), "holds over"),
        ("a: &a [*a]", "nested over 64 deep"),
        ("#" * (2**24 + 1), "is over 16 MB"),
        ("- a list", "expected a mapping"),
        ("a: 1\n b: 2", ":2: this is not valid YAML"),
    ],
    ids=["deep", "aliases", "cycle", "large", "list", "broken"],
)
def test_a_values_file_past_a_limit_or_broken_is_refused(tmp_path, content, message):
    (tmp_path / "values.yaml").write_text(content)
    with pytest.raises(GroundworkError, match=message):
        merged_values(str(tmp_path / "values.yaml"))
