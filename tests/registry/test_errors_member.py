"""The built-in member `errors`: which entries carry it, and what the other commands make of it."""

import json

import pytest

from faultbook.registry.loader.project import load_entries, load_project
from support import SETTINGS, faultbook, make_project, succeed, write

ENTRY = "status: 422\ntitle: {en: Not valid, ja: 入力エラー}\n"
VALIDATION = {"registry/problems/validation-error.yaml": ENTRY}


def carriers(registry):
    return [problem.slug for problem in registry.problems if "errors" in problem.members]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ({"conflict": ENTRY}, []),
        ({"validation-error": ENTRY, "validation-failed": ENTRY}, ["validation-error"]),
        ({"validation-error": ENTRY + "params: [a]", "validation-failed": ENTRY}, ["validation-failed"]),
        (
            {"a/VALIDATION_ERROR": ENTRY, "b/invalid-parameters": ENTRY},
            ["a/VALIDATION_ERROR", "b/invalid-parameters"],
        ),
        ({"bad-form": ENTRY + "members: [errors]"}, ["bad-form"]),
        (
            {"old": "deprecated: {replaced_by: validation-error}", "validation-error": ENTRY},
            ["old", "validation-error"],
        ),
    ],
)
def test_the_entries_that_carry_it(project, entries, expected):
    write(project, {f"registry/problems/{slug}.yaml": text for slug, text in entries.items()})
    registry = load_project(project).registry
    assert (carriers(registry), "errors" in registry.members) == (expected, bool(expected))
    assert "0 errors" in succeed(project, "check").stdout


def test_an_edit_moves_it_to_another_type(project):
    before = load_project(write(project, VALIDATION | {"registry/problems/validation-failed.yaml": ENTRY}))
    write(project, {"registry/problems/validation-error.yaml": ENTRY + "deprecated: true"})
    assert carriers(load_entries(before, only=VALIDATION).registry) == ["validation-failed"]


def test_a_registry_keeps_its_own_definition(project):
    settings = SETTINGS + "members: {errors: {schema: {type: string}}}"
    registry = load_project(write(project, VALIDATION | {"registry/registry.yaml": settings})).registry
    assert (carriers(registry), registry.members["errors"].schema) == ([], {"type": "string"})


@pytest.mark.parametrize(
    ("settings", "members", "expected"),
    [
        ("members: {errors: {schema: {type: string}}}", "members: [errors]", "do not fit the schema"),
        ("members: {errors: {schema: {type: array}}}", "", "does not list `errors`"),
        ("members: {errors: {schema: {type: array}}}", "members: [errors]", "0 warnings"),
        (
            "field_errors: {string_too_long: {en: 'A {max_lenght}', ja: 'あ {max_lenght}'}}",
            "",
            "`max_length`?",
        ),
        ("field_errors: {min_value: {en: 'A {max_value}', ja: 'あ {max_value}'}}", "", "0 warnings"),
        ("field_errors: {sold_out: {en: 'A {item}', ja: 'あ {item}'}}", "", "0 warnings"),
    ],
)
def test_check_says_what_will_not_reach_a_form(project, settings, members, expected):
    write(
        project, {"registry/registry.yaml": SETTINGS + settings, **dict.fromkeys(VALIDATION, ENTRY + members)}
    )
    assert expected in succeed(project, "check").stdout


def test_our_words_are_not_for_the_team_to_translate(project):
    entry = "status: 422\ntitle: {fr: Non valide, ja: 入力エラー}\n"
    settings = SETTINGS.replace("[en, ja]", "[fr, ja]")
    write(project, {"registry/registry.yaml": settings, "registry/problems/validation-error.yaml": entry})
    assert "0 errors, 0 warnings" in succeed(project, "check").stdout
    succeed(project, "translations", "--export", "ja.csv", "--locale", "ja")
    assert "members" not in (project / "ja.csv").read_text("utf-8")


def test_it_breaks_no_client_of_an_earlier_catalog(project):
    record = json.loads(succeed(write(project, VALIDATION), "export", "catalog").stdout)
    record["members"] = record["problems"][0]["members"] = {}
    write(project, {"old.json": json.dumps(record)})
    result = faultbook(project, "diff", "old.json")
    assert result.returncode == 0 and "errors" in result.stdout


def test_it_stays_built_in_when_a_catalog_is_imported(project, tmp_path_factory):
    catalog = succeed(write(project, VALIDATION), "export", "catalog").stdout
    other = make_project(tmp_path_factory.mktemp("other"), {"catalog.json": catalog})
    succeed(other, "import", "catalog.json")
    assert succeed(other, "export", "catalog").stdout == catalog
    assert "members" not in (other / "registry/registry.yaml").read_text("utf-8")


@pytest.mark.parametrize(("code", "warnings"), [("string_too_long", 0), ("odd", 1)])
def test_verify_knows_our_codes(project, code, warnings):
    settings = SETTINGS + "field_errors: {sold_out: {en: Sold out., ja: 売り切れです。}}"
    write(project, VALIDATION | {"registry/registry.yaml": settings})
    [body] = load_project(project).registry.problems[0].examples
    body = {**body, "errors": [{**body["errors"][0], "code": code}]}
    head = "HTTP/1.1 422 X\nContent-Type: application/problem+json\n\n"
    report = succeed(write(project, {"sent.txt": head + json.dumps(body)}), "verify", "sent.txt").stdout
    assert f"0 errors, {warnings} warning" in report
