"""Layouts that public files have, and that could be misread without a word."""

import shlex

import pytest

from support.importers import refusal, run_import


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


def test_namespaces_that_share_one_key_are_not_records(project):
    bundle = {
        "post": {"message": "Empty", "gone": "Gone"},
        "cart": {"message": "Bad", "full": "Full", "x": "X"},
    }
    imported = run_import(project, {"en.json": bundle}, "--status=400")
    assert sorted(imported.entries) == ["cart.full", "cart.message", "cart.x", "post.gone", "post.message"]


def test_a_record_with_a_list_of_field_errors_is_no_group(project):
    records = {"E1": {"message": "Invalid", "errors": [{"field": "age", "message": "Too low"}]}}
    imported = run_import(project, {"a.json": records}, "--status=400")
    assert (titles(imported), imported.counts) == ({"E1": "Invalid"}, {"new": 1})


def test_texts_in_a_list_of_objects(project):
    record = {
        "code": "A",
        "message": "a",
        "causes": [{"en": "One"}, {"en": "Two"}],
        "fix": [{"step": "Wait"}],
    }
    files = {"a.json": [record]}
    assert "`fix.step`" in run_import(project, files, "--status=400").found("unused-column")[0][1]
    entry = run_import(project, files, "--map=resolution=fix.step").entries["A"]
    assert (entry["causes"], entry["resolution"]) == ({"en": ["One", "Two"]}, {"en": ["Wait"]})


def test_a_type_that_only_says_error_does_not_hide_the_codes(project):
    schema = {"properties": {"type": {"enum": ["error"]}, "code": {"enum": ["gone", "locked"]}}}
    responses = {"409": {"content": {"application/json": {"schema": schema}}}}
    api = {"openapi": "3.0.0", "paths": {"/a": {"get": {"responses": responses}}}}
    assert sorted(run_import(project, {"api.json": api}).entries) == ["gone", "locked"]


def test_words_that_say_whether_an_error_is_deprecated(project):
    table = "code,message,deprecated\nA,a,No.\nB,b,active\nC,c,廃止\nD,d,Deprecated: use A\n"
    entries = run_import(project, {"a.csv": table}, "--status=400").entries
    found = [entries[code].get("deprecated") for code in "ABCD"]
    assert found == [None, None, True, {"note": {"en": "Deprecated: use A"}}]


UNTIDY_PAGE = """\
    | Code | Message |
    |---|---|
    | **Payments** | |
    | A | Use `a|b` |
    | B | Use a\\|b |

    <table><tr><td>C</td><td>Lost</td></tr></table>

    | Code | Meaning |
    |---|---|
    | 200 | OK |
    | 404 | Not Found |
    """


def test_a_page_loses_and_invents_nothing_without_a_word(project):
    imported = run_import(project, {"a.md": UNTIDY_PAGE}, "--status=400")
    assert titles(imported) == {"B": "Use a|b"}
    lines = [[line for line, _ in imported.found(rule)] for rule in ("skipped", "left-out", "unused-table")]
    assert lines == [[3, 4], [7], [9]]


def test_codes_that_a_schema_inherits_do_not_take_its_status(project):
    base = {"$ref": "#/components/schemas/Error"}
    schemas = {"404": base, "409": {"allOf": [base, {"properties": {"holder": {"type": "string"}}}]}}
    responses = {key: {"content": {"application/json": {"schema": each}}} for key, each in schemas.items()}
    api = {"openapi": "3.0.0", "paths": {"/a": {"get": {"responses": responses}}}}
    api["components"] = {"schemas": {"Error": {"properties": {"code": {"enum": ["gone", "locked"]}}}}}
    imported = run_import(project, {"api.json": api}, code=1)
    assert [text for _, text in imported.found("no-status")] == [
        "`gone` has no status",
        "`locked` has no status",
    ]


def test_the_report_names_the_place_of_all_records(project):
    bundle = {"data": {"user": {"gone": "Gone"}, "cart": {"full": "Full"}}}
    assert "under `data`: " in run_import(project, {"en.json": bundle}, "--status=400").output


def test_a_cell_that_is_not_understood_is_a_warning_and_changes_nothing(project):
    table = "code,message,deprecated,retry\nA,a,☐,\nB,b,No (planned for v3),\nC,c,未,maybe\n"
    imported = run_import(project, {"a.csv": table}, "--status=400")
    assert all(entry.keys() == {"status", "code", "title"} for entry in imported.entries.values())
    assert [line for line, _ in imported.found("left-out")] == [2, 3, 4, 4]


@pytest.mark.parametrize("column", ["Recommended HTTP Status Code", "応答ステータス", "Answer"])
def test_a_column_of_statuses_is_taken_whatever_its_wording(project, column):
    table = f"code,HTTP method,Limit,message,{column}\nA,GET,450,a,409\n"
    assert run_import(project, {"a.csv": table}).entries["A"]["status"] == 409


@pytest.mark.parametrize("pattern", ["0", "SUCCESS"])
def test_a_row_of_0_neither_hides_the_numbers_nor_escapes_exclude(project, pattern):
    table = "key,number,message\nSUCCESS,0,fine\nNO_SEAT,10001,no seat\n"
    imported = run_import(project, {"a.csv": table}, "--status=400", "--exclude", pattern)
    assert {slug: entry["code"] for slug, entry in imported.entries.items()} == {"NO_SEAT": "10001"}


def test_a_pattern_that_matches_nothing_is_reported(project):
    table = {"a.csv": "code,status,message\nOK,200,fine\nA,400,a\n"}
    imported = run_import(project, table, "--only=*", "--only=B", "--exclude=OK", "--exclude=a")
    assert [finding["message"] for finding in imported.findings] == [
        "--exclude `a` matches no record",
        "--only `B` matches no record",
    ]
    assert imported.counts == {"new": 1, "excluded": 1}


def test_columns_as_source_code_names_them(project):
    table = "name,comment,http_status,error_code,msg_fmt,jaMessage\n"
    table += "NO_CART,Emptied.,404,2001,No cart,ありません\n"
    assert run_import(project, {"a.csv": table}).entries["NO_CART"] == {
        "status": 404,
        "code": "2001",
        "title": {"en": "No cart", "ja": "ありません"},
        "description": {"en": "Emptied."},
    }
