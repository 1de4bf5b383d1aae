"""Text survives being written as YAML, and being shown as CommonMark."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from faultbook.common.prose import text_of, to_html
from faultbook.importers.plain_text import as_markdown
from faultbook.yaml_files.reader import read_yaml
from faultbook.yaml_files.writer import dump_yaml, flow

AWKWARD = [
    *" \t\n\r:#-?,[]{}&*!|>'\"%@`\\=~<_.+/()aenxy019：\u3000あ😀\x85\u2028\ufeff\x7f\x00",
    *(
        "word：",
        "en:",
        " #1",
        "#/a",
        "{id}",
        "no",
        "null",
        "1e3",
        "0x1F",
        "2027-01-02",
        "1:30",
        "---",
        "&amp;",
    ),
]
texts = st.lists(st.sampled_from(AWKWARD), max_size=7).map("".join) | st.text(max_size=5)
scalars = (
    texts
    | st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats(allow_nan=False, allow_infinity=False)
)
keys = texts.filter(lambda key: key != "<<")
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=500)
@given(st.dictionaries(keys, values, min_size=1, max_size=3))
def test_written_yaml_reads_back_exactly_and_trips_no_rule(data):
    for text in (dump_yaml(data), flow(data)):
        document = read_yaml(text.encode(), "a.yaml")
        assert (document.data, document.findings) == (data, ())
        assert yaml.load(text, yaml.CSafeLoader) == data


def test_a_very_long_key():
    data = {"a": [{"あ" * 2000: {"b": 1}}]}
    assert yaml.safe_load(dump_yaml(data)) == data


PUNCTUATION = [
    *" \n#-[]{}&*!|>\\=~<_.+:)a1あ",
    "<id>",
    "<div>",
    "<a@b.c>",
    "**",
    "&lt;",
    "1. ",
    "---",
    "    ",
    "]: ",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PUNCTUATION), max_size=12).map("".join))
def test_plain_text_is_shown_as_it_was_typed(text):
    def lines(shown):
        return [line.strip() for line in shown.split("\n") if line.strip()]

    assert lines(text_of(to_html(as_markdown(text)))) == lines(text)


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Set user_id to <id>, {} or 2 * 3", "Set user_id to <id>, {} or 2 * 3"),
        (
            "Use `a_*` in __init__, see [this](https://x.example/a_b)",
            "Use `a_*` in \\_\\_init\\_\\_, see [this](https://x.example/a_b)",
        ),
        ("Send:\n```json\n{*}\n```", "Send:\n\n```json\n{*}\n```"),
    ],
)
def test_only_what_would_be_misread_is_escaped(text, markdown):
    assert as_markdown(text) == markdown
