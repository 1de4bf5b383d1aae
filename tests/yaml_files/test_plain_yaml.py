"""The short cut for plain files gives what the full reader gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultbook.yaml_files.document import Document
from faultbook.yaml_files.plain import read_plain
from faultbook.yaml_files.reader import REGISTRY_LIMITS, read_in_full, read_yaml
from faultbook.yaml_files.writer import dump_yaml

KEYS = st.sampled_from(["title", "en", "ja", "causes", "404", "true", "x-owner", "_"])
WORDS = st.sampled_from(["Gone", "a b", "請求書", "404", "0404", "1.10", "1e3", "true", "no", "a/b", "a {b}"])
SLIPS = st.sampled_from(
    [
        *"-?:,[]{}#&*!|>'\"%@`\\~ \n\t\x85\xa0\u2028\u3000\ufeff：、",
        *("  ", ": ", " #", "- ", ", ", "null", "<<", "\n\n", "\n---\n", "\n...\n", "\n# a\n", "\n  "),
        *("\nen: a", "\n  en: a", "\n  - a", "\n- a", "\nen:"),
    ]
) | st.characters(codec="utf-8", exclude_characters="\r\0")
VALUES = st.recursive(
    WORDS | st.integers(0, 999) | st.booleans() | st.lists(WORDS, min_size=1, max_size=3),
    lambda inner: st.dictionaries(KEYS, inner, min_size=1, max_size=3),
    max_leaves=4,
)


@st.composite
def nearly_plain(draw):
    text = dump_yaml(draw(st.dictionaries(KEYS, VALUES, min_size=1, max_size=3)))
    for _ in range(draw(st.integers(0, 2))):
        at = draw(st.integers(1, len(text)))
        text = text[:at] + draw(SLIPS | st.just("")) + text[at + draw(st.integers(0, 2)) :]
    return text


@settings(max_examples=1000, deadline=None)
@given(nearly_plain())
def test_both_readers_agree(text):
    quick = read_yaml(text.encode(), "a.yaml")
    full = Document("a.yaml", text)
    full.findings = tuple(read_in_full(full, REGISTRY_LIMITS, foreign=False))
    assert repr(quick) == repr(full)  # as text, where 1, 1.0 and True differ, and so does the keys' order


def test_an_ordinary_entry_is_plain():
    text = (
        '# Note\nstatus: 404\ndetail:\n  ja: "{id} です"\n\ncauses:\n  en:\n    - A, b\nrelated: [a/b, c]\n'
    )
    assert read_plain(text) == (
        {"status": 404, "detail": {"ja": "{id} です"}, "causes": {"en": ["A, b"]}, "related": ["a/b", "c"]},
        {("status",): "404"},
    )


@pytest.mark.parametrize(
    "text",
    ["a: 1\na: 2", "a: b\n  c", "a: b\n  c: d", "a:\n  b: 1\n c: 2", "a:\n  - b\n  c: d", "a:", "a: b # c"],
)
def test_anything_else_is_left_to_the_full_reader(text):
    assert read_plain(text) is None
