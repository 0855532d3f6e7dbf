"""What a chart makes of a secret is hidden, however it makes it."""

import pytest

from tests.integration.kube.holdings import chart_of, path

TEMPLATE = """
apiVersion: v1
kind: ConfigMap
metadata: {name: "for-{{ trunc 5 .Values.password }}"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  hint: {{ substr 2 7 .Values.password }}
  word: {{ splitList " " .Values.password | last }}
  size: "{{ len .Values.password }}00"
  strength: {{ if hasPrefix "zebra" .Values.password }}feeble{{ else }}sturdy{{ end }}
  file: |
    level = {{ .Values.level }}
    mirror = {{ splitList "" .Values.password | reverse | join "" | trunc 6 }}
"""
# Not "sturdy", which nearly any secret gets.
PIECES = ["zebra", "bra q", "walnut", "1900", "feeble", "tunlaw", "otter", "ter m", "pumpkin", "2000", "nikpmu"]


def test_pieces_words_and_choices_are_hidden_in_an_upgrade_and_a_repair(project, cluster, tmp_path):
    chart = chart_of(tmp_path / "chart", TEMPLATE)
    project.declare(chart | {"values": {"password": "zebra quartz walnut", "level": "info"}})
    said = project.site("--diff").text
    project.declare(chart | {"values": {"password": "otter marble pumpkin", "level": "debug"}})
    said += project.site("--diff", **project.approved()).text
    assert "level = debug" in said
    assert "ConfigMap/for-(hidden)" in said
    cluster.call("DELETE", path("configmaps", "settings"))
    said += project.site("--diff").text
    assert cluster.get(path("configmaps", "settings"))["data"]["word"] == "pumpkin"
    assert [one for one in PIECES if one in said.replace(str(tmp_path), "")] == []


@pytest.mark.parametrize(
    ("wrong", "is_told_apart"),
    [("ne (len .Values.password) 19", True), ('not (contains "quartz" .Values.password)', False)],
)
def test_a_chart_that_fails_with_other_secrets_shows_no_piece_either(project, tmp_path, wrong, is_told_apart):
    settings = TEMPLATE.partition("---")[2] + "  mood: {{ .Values.level }}\n"
    settings += f'{{{{ if {wrong} }}}}{{{{ fail "no such key" }}}}{{{{ end }}}}'
    chart = chart_of(tmp_path / "chart", settings)
    project.declare(chart | {"values": {"password": "zebra quartz walnut", "level": "info"}})
    said = project.check().text.replace(str(tmp_path), "")
    assert [one for one in ("zebra", "bra q", "walnut", "feeble", "tunlaw") if one in said] == []
    assert ("data.hint" in said, "data.mood: info" in said) == (True, is_told_apart)
