"""What people write in the ipa inputs stays that text in Git."""

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.kube.go_yaml import documents
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.unit.ipa_inputs import files, variables_of
from tests.unit.ipa_text import TRICKY, assert_text_survives

TEXTS = st.sampled_from(TRICKY) | st.text(min_size=1) | st.text("01eExob_+-.:#yn \n", min_size=1)


@settings(max_examples=40)
@given(st.lists(TEXTS, min_size=1, max_size=5))
def test_any_text_stays_that_text_in_git(texts):
    assert_text_survives(texts, lambda written: [documents(text)[0] for text in written])


@pytest.mark.parametrize("word", ["no", "y", "null", "1e3", "0x1f", "010", "123"])
def test_names_and_versions_stay_text_in_git(word):
    names = ("label", "aws_account", "version", "k8s_version", "argo_project", "argo_plugin", "ssl_static_secret_name")
    (one,) = documents(files(**dict.fromkeys(names, word), enable_waf=True)["ipa_application.yaml"])
    labels, source, variables = one["metadata"]["labels"], one["spec"]["source"], variables_of(one)
    ingress = documents(variables["HELM_TF_COD_VALUES"])[0]["app-edge"]["aws-load-balancer-controller"]["ingress"]
    found = [labels["name"], labels["account"], source["targetRevision"], variables["KUBE_VERSION"]]
    assert [*found, one["spec"]["project"], source["plugin"]["name"], ingress["tls"][0]["secretName"]] == [word] * 7
