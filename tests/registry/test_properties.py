import json

import yaml
from hypothesis import given
from hypothesis import strategies as st

from faultbook.common.findings import fails
from faultbook.common.report import FORMATS
from faultbook.registry.catalog import catalog_bytes
from faultbook.registry.catalog_reader import read_catalog
from faultbook.registry.check import check
from faultbook.registry.loader.project import load_project
from faultbook.yaml_files.reader import read_yaml
from support import ROOT, snapshot, write

STORED = {
    name: text.decode() for name, text in snapshot(ROOT / "tests/registry/format-1").items() if ".y" in name
}
INSERTIONS = [
    *":-[]{}#&*!|>'\"%@`,?\n\t 　：",
    "<<: ",
    "&a ",
    "*a",
    "\n---\n",
    "null",
    "1e999",
    "0",
    "[]",
    "{}",
    "true",
]

scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.text(st.characters(codec="utf-8", max_codepoint=0xFFFF), max_size=8)
)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text("abc", min_size=1), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(values)
def test_json_reads_as_itself(value):
    document = read_yaml(json.dumps({"value": value}).encode(), "x.yaml")
    assert (document.data, document.findings) == ({"value": value}, ())


@given(
    st.text("あア漢、。", min_size=2, max_size=30),
    st.sampled_from(["{}", "'{}'", '"{}"', ">-\n  {}"]),
    st.data(),
)
def test_wrapping_japanese_anywhere_changes_nothing(text, style, data):
    cuts = data.draw(st.sets(st.integers(1, len(text) - 1)))
    wrapped = "".join(("\n  " if index in cuts else "") + character for index, character in enumerate(text))
    assert read_yaml(f"text: {style.format(wrapped)}\n".encode(), "x.yaml").data == {"text": text}


def assert_findings_or_a_sound_catalog(folder, files):
    project = check(load_project(write(folder, {name: text.encode() for name, text in files.items()})))
    for view in FORMATS.values():
        view(project.findings)
    assert all(finding.hint and finding.place.line >= 1 for finding in project.findings)
    if not fails(project.findings):
        assert read_catalog(catalog_bytes(project.registry), "catalog.json") == project.registry


@given(
    st.sampled_from(sorted(STORED)),
    st.lists(
        st.tuples(st.integers(0, 600), st.integers(0, 9), st.sampled_from(INSERTIONS)), min_size=1, max_size=3
    ),
)
def test_mangled_text_never_crashes(tmp_path, name, edits):
    text = STORED[name]
    for at, length, insertion in edits:
        at %= len(text)
        text = text[:at] + insertion + text[at + length :]
    assert_findings_or_a_sound_catalog(tmp_path, STORED | {name: text})


@given(st.sampled_from(sorted(STORED)), values, st.data())
def test_any_value_in_any_place_never_crashes(tmp_path, name, value, data):
    root = parent = yaml.load(STORED[name], yaml.BaseLoader)
    while True:
        step = data.draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
        if isinstance(parent[step], str) or data.draw(st.booleans()):
            break
        parent = parent[step]
    parent[step] = value
    assert_findings_or_a_sound_catalog(tmp_path, STORED | {name: json.dumps(root)})
