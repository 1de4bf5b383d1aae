"""Layouts that public files have, and that could be misread without a word."""

import shlex

import pytest

from importers_support import refusal, run_import


def titles(imported):
    return {slug: entry["title"]["en"] for slug, entry in imported.entries.items()}


def test_namespaces_with_the_same_keys_are_not_records(project):
    messages = {"title": "It failed", "locked": "It is locked", "expired": "It expired"}
    imported = run_import(project, {"en.json": {"login": messages, "signup": messages}}, "--status", 400)
    assert titles(imported) == {
        f"{group}.{key}": messages[key] for group in ("login", "signup") for key in messages
    }


def test_two_languages_name_a_message_alike_whatever_else_they_hold(project):
    japanese = {"errors": {"gone": "ありません"}, "extra": {"x": "その他です"}}
    imported = run_import(
        project, {"en.json": {"errors": {"gone": "Gone"}}, "ja.json": japanese}, "--status", 400
    )
    assert imported.entries["gone"]["title"] == {"en": "Gone", "ja": "ありません"}


def test_a_list_of_bodies_says_how_to_take_all_its_text(project):
    files = {"a.json": [{"type": "urn:a:tls", "status": 426, "title": "Use TLS 1.2", "detail": "Upgrade."}]}
    assert run_import(project, files, "--dry-run").found("read-as-responses")
    entry = run_import(project, files, "--map", "type=type").entries["tls"]
    assert (entry["title"], entry["detail"]) == ({"en": "Use TLS 1.2"}, {"en": "Upgrade."})


def test_produces_marks_the_problems_of_openapi_2(project):
    schema = {"properties": {"type": {"enum": ["no-order"]}, "detail": {"type": "string"}}}
    paths = {"/a": {"get": {"responses": {"404": {"description": "No such order", "schema": schema}}}}}
    api = {"swagger": "2.0", "produces": ["application/problem+json"], "paths": paths}
    assert run_import(project, {"api.json": api}).entries["no-order"]["status"] == 404


def test_an_error_schema_that_no_response_uses(project):
    schemas = {"GenericError": {"properties": {"type": {"enum": ["teapot"]}, "title": {"type": "string"}}}}
    api = {"openapi": "3.0.0", "paths": {}, "components": {"schemas": schemas}}
    assert list(run_import(project, {"api.json": api}, "--status", 418).entries) == ["teapot"]


def test_the_hint_for_a_table_without_a_header_keeps_its_first_row(project):
    files = {"a.csv": "0,No error\n1,Init error\n"}
    options = refusal(project, files).partition("as in `")[2].partition("`")[0]
    assert titles(run_import(project, files, *shlex.split(options), "--status", 400)) == {
        "0": "No error",
        "1": "Init error",
    }


def test_a_table_of_statuses(project):
    imported = run_import(
        project, {"a.csv": "Status code,Description\n400,Bad Request\n503,Come back later\n"}
    )
    assert {slug: entry["status"] for slug, entry in imported.entries.items()} == {"400": 400, "503": 503}


def test_codes_that_may_be_statuses(project):
    imported = run_import(project, {"a.csv": "Code,Message\n404,Not Found\n"}, code=1)
    assert "--map status=" in imported.findings[0]["hint"]


def test_a_row_for_each_cause(project):
    table = "code,status,message,cause\n1,400,Outside,A slope.\n1,400,Outside,Metal nearby.\n"
    assert run_import(project, {"a.csv": table}).entries["1"]["causes"] == {
        "en": ["A slope.", "Metal nearby."]
    }


def test_a_space_after_a_closing_quote(project):
    assert titles(run_import(project, {"a.csv": 'code,status,message\n"E1" ,404,"Not, found" \n'})) == {
        "E1": "Not, found"
    }


@pytest.mark.parametrize(("cell", "others"), [("429 (500 a minute)", None), ("429 (or 503)", [503])])
def test_an_aside_is_no_status(project, cell, others):
    entry = run_import(project, {"a.csv": f"code,status,message\nE1,{cell},Slow\n"}).entries["E1"]
    assert (entry["status"], entry.get("other_statuses")) == (429, others)
