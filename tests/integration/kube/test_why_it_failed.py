"""What a failure leaves behind for later runs."""

from functools import partial

from tests.integration.kube.holdings import chart_of, path, release, releases
from tests.integration.kube.modules import install

MOVABLE = """
{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "{{ .Release.Name }}"},
 "data": {"a": "{{ .Values.a }}"}}
{{- if .Values.shared }}
---
{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "shared"}}
{{- end }}
{{- if .Values.fails }}
---
{"apiVersion": "batch/v1", "kind": "Job",
 "metadata": {"name": "check", "annotations": {"helm.sh/hook": "pre-upgrade"}},
 "spec": {"backoffLimit": 0, "template": {"spec": {"restartPolicy": "Never",
   "containers": [{"name": "check", "image": "example/exits-1:1"}]}}}}
{{- end }}
"""


def test_a_failure_from_before_the_last_good_revision_blocks_no_upgrade_and_no_removal(project, cluster, tmp_path):
    chart = chart_of(tmp_path / "movable", MOVABLE)

    def listed(name, **values):
        return chart | {"name": name, "values": [{"a": "x"} | values]}

    run = partial(install, cluster, inventory_host="cluster")
    run(listed("one", shared=True))
    assert run(listed("one", shared=True, fails=True))["failed"]
    run(listed("one"))
    run(listed("one"), listed("two", shared=True))
    project.declare(listed("one", a="y"), listed("two", shared=True))
    project.site()
    assert cluster.get(path("configmaps", "one"))["data"] == {"a": "y"}
    assert not run(listed("two", shared=True)).get("msg")
    assert list(releases(cluster)) == ["two"]
    assert cluster.get(path("configmaps", "shared"))


def test_text_that_looks_like_yamls_own_syntax_is_read_as_helm_reads_it(project, cluster, tmp_path):
    data = "{merge: <<, tag: !Ref x, number: !Ref 5, hex: 0x_, binary: 0b_, more: {{ .Values.given | quote }} }"
    chart = chart_of(tmp_path / "odd", f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: odd\ndata: {data}\n")
    project.declare(
        release("db", "tiny", values=[str(project.write("odd.yaml", "given: !Sub 0x_\n"))]) | {"chart": chart["chart"]}
    )
    project.site()
    texts = {"merge": "<<", "tag": "x", "number": "5", "hex": "0x_", "binary": "0b_", "more": "0x_"}
    assert cluster.get(path("configmaps", "odd"))["data"] == texts
    project.assert_settled()
