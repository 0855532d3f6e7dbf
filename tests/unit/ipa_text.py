"""Text that YAML could take for something else, on its way to the ipa stack's files in Git."""

from tests.unit.ipa_inputs import APPLICATION, VALUE_INPUTS, files, variables_of

TRICKY = [
    *("no", "Y", "off", "~", "null", "1e3", "1_000", "0o7", "0x1F", "010", "+1", "-.5", ".inf", ".NaN", "6.10", "1:30"),
    *(
        "2026-01-01",
        "<<",
        "=",
        "a: b",
        "a #b",
        "#a",
        "- a",
        "*a",
        "&a",
        "!a",
        "%a",
        "@a",
        "`a",
        "[a",
        "{a}",
        "a:",
        "---",
    ),
    *(
        "'a'",
        '"a"',
        "a\\n",
        "$a ${b} $$",
        "{{ a }}",
        "a\nb",
        "a\n\n",
        "\n a",
        " a ",
        "a\tb",
        "a \nb",
        "a\r\nb",
        "é 日本 🙂",
    ),
    *("a\x85b", "a\u2028b", "\ufeffa", "a\x00b", "a\x7f", "a " * 700, "<path:kv/data/a#b>"),
]


def assert_text_survives(texts, read):
    """As a key and a value of each input of values, and in the fields of the applications."""
    values = {text: [text] for text in texts}
    # An input's own text is trimmed, and its entries' empty keys are not set.
    plain = {f"a{number}": text for number, text in enumerate(texts) if text == text.strip()}
    applications = {
        name: APPLICATION | {"name": name, "values": {"a": text}} | dict.fromkeys(("repo", "chart", "vaultPath"), text)
        for name, text in plain.items()
    }
    written = files(**dict.fromkeys(VALUE_INPUTS, values), applications=applications)
    outer = dict(zip(written, read(list(written.values())), strict=True))
    embedding = [path for path in outer if path.endswith(".yaml")]
    inner = dict(zip(embedding, read([variables_of(outer[path])["HELM_VALUES"] for path in embedding]), strict=True))
    assert outer["helm/crds-values.values"] == outer["helm/pre-reqs-values.values"] == values
    assert inner["ipa_application.yaml"] == values
    assert inner["ipa_smoketest.yaml"].items() >= values.items()
    for name, text in plain.items():
        one = outer[f"{name}_application.yaml"]
        source, notes = one["spec"]["source"], one["metadata"]["annotations"]
        assert [source["repoURL"], source["chart"], notes["avp.kubernetes.io/path"]] == [text] * 3
        assert inner[f"{name}_application.yaml"] == {"a": text}
