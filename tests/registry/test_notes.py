"""A key that starts with `x-` is a note, and is never published, unless the registry uses it as a name."""

import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from faultbook.registry import schemas
from faultbook.site.builder import SiteBuilder
from support import ENTRY, SETTINGS, faultbook, make_project, snapshot, succeed, write
from support.importers import run_import
from support.registry import catalog, findings

A, S = "registry/problems/a.yaml", "registry/registry.yaml"
TABLES = """\
code_member: x-code
members:
  x-todo: {description: HUSH}
  x-ask: [HUSH]
  x-listed: {schema: {type: string, x-order: 1}}
  x-always: {common: yes}
  x-code: {}
  errors: {example: [{code: x-key-missing}]}
groups:
  x-draft: {title: HUSH}
  x-later: HUSH
  x-files: {title: {en: Files, ja: ファイル}}
tags:
  x-why: HUSH
  x-ray: {en: Rays, ja: 放射線}
field_errors:
  x-plan: {owner: [HUSH]}
  x-key-missing: {en: Give a key., ja: キーを指定してください。}
  x-key-wrong: {en: Mend the key., ja: キーを修正してください。}
"""
FILES = {
    S: SETTINGS + TABLES,
    A: ENTRY + "members: [errors]\nx-owner: HUSH\nparams: {size: {example: big, x-source: HUSH}}\n",
    "registry/problems/x-files/b.yaml": ENTRY
    + "members: [x-listed, errors]\ntags: [x-ray]\nexamples: [{errors: [{code: x-key-wrong, x-hint: 1}]}]\n",
}
NAMES = {
    "members": ["errors", "x-always", "x-code", "x-listed"],
    "groups": ["x-files"],
    "tags": ["x-ray"],
    "field_errors": ["x-key-missing", "x-key-wrong"],
}


@pytest.fixture
def noted(tmp_path):
    return make_project(tmp_path / "noted", FILES)


def keys(records, rule, severity):
    wanted = (record for record in records if (record["rule"], record["severity"]) == (rule, severity))
    return " ".join(sorted(record["message"].split("`")[1] for record in wanted))


def test_a_row_is_published_only_if_something_uses_it_and_check_says_which(noted):
    published = catalog(noted)
    assert {table: list(published[table]) for table in NAMES} == NAMES
    found = findings(noted)
    assert keys(found, "unpublished-note", "warning") == "x-ask x-draft x-later x-plan x-todo x-why"
    assert keys(found, "published-key", "note") == (
        "x-always x-code x-files x-hint x-key-missing x-key-wrong x-listed x-order x-ray"
    )
    assert {record["rule"] for record in found} == {"unpublished-note", "published-key", "member-name"}
    Draft202012Validator(schemas.schema("settings")).validate(yaml.safe_load(FILES[S]))


def test_a_row_that_is_a_name_is_validated_once(project):
    write(project, {S: SETTINGS + "tags: {x-ray: [1]}\nbad: 1\n", A: ENTRY + "tags: [x-ray]\n"})
    assert [record["rule"] for record in findings(project)] == [
        "wrong-type",
        "published-key",
        "unknown-field",
    ]


def test_no_output_holds_a_note_and_an_edited_entry_changes_what_is_one(noted):
    builder, fresh = SiteBuilder(noted), noted.parent / "fresh"
    builder.build()
    succeed(noted, "translations", "--export", "site-ja.csv")
    outputs = [*snapshot(noted / "site").values(), (noted / "site-ja.csv").read_bytes()]
    assert not [output for output in outputs if b"HUSH" in output or b"x-todo" in output]
    assert "Mend the key." in (noted / "site/errors/a/index.html").read_text("utf-8")

    edited = {"registry/problems/x-files/b.yaml": ENTRY + "members: [x-todo]\ntags: [x-why]\n"}
    builder.update([write(noted, edited) / file for file in edited])
    assert "Mend the key." not in (noted / "site/errors/a/index.html").read_text("utf-8")
    SiteBuilder(noted, fresh).build()
    assert snapshot(noted / "site") == snapshot(fresh)


def test_explain_knows_the_names_that_other_entries_use(noted):
    assert "x-key-wrong: Mend the key." in succeed(noted, "explain", "a").stdout


def test_diff_does_not_see_a_note(noted):
    succeed(noted, "export", "catalog", "--out", "before.json")
    write(noted, {S: FILES[S].replace("x-todo", "x-done").replace("x-draft", "x-next")})
    assert json.loads(succeed(noted, "diff", "before.json", "--format", "json").stdout) == []


def test_import_carries_names_and_replaces_neither_a_name_nor_a_note(noted, tmp_path):
    succeed(noted, "export", "catalog", "--out", "../catalog.json")
    succeed(tmp_path, "init", "new", "--site-url", "https://docs.acme.example/")
    run_import(tmp_path / "new", ["../catalog.json"])
    assert catalog(tmp_path / "new") == catalog(noted)

    rows = "members: {x-listed: {schema: {type: integer}}, fresh: {}}\ntags: {x-ray: Theirs}\n"
    entry = ENTRY + "members: [x-listed, fresh]\ntags: [x-ray]\n"
    other = make_project(tmp_path / "other", {S: SETTINGS + rows, "registry/problems/c.yaml": entry})
    settings = run_import(noted, {"other.json": catalog(other)}).settings
    before = yaml.safe_load(FILES[S])
    assert settings == before | {"members": before["members"] | {"fresh": {}}}

    write(
        other,
        {S: SETTINGS + "members: {x-todo: {}}\n", "registry/problems/c.yaml": ENTRY + "members: [x-todo]"},
    )
    refused = faultbook(write(noted, {"other.json": json.dumps(catalog(other))}), "import", "other.json")
    assert refused.returncode == 2 and "`x-todo`, which is a note in `members`" in refused.stderr
