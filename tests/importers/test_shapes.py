"""Each kind of error list that teams keep, and the options that say where its records are."""

import io
from pathlib import Path

import openpyxl
import pytest

from support import snapshot, write
from support.importers import refusal, run_import

CASES = Path(__file__).parent / "cases"


def import_cases(project, *names):
    return run_import(project, [CASES / name for name in names], "--status=400").entries


def field(entries, name):
    return {slug: entry.get(name) for slug, entry in entries.items()}


def test_the_tables_of_a_page(project):
    entries = import_cases(project, "tables.md")
    assert entries["A002"] == {
        "status": 403,
        "code": "A002",
        "title": {"en": "Scope a|b is missing."},
        "description": {"ja": "スコープが不足しています。\\\n設定を確認してください。"},
        "tags": ["認証"],
    }
    assert field(entries, "tags") == {"A001": ["認証"], "A002": ["認証"], "S001": ["在庫"]}


def test_a_table_alone(project):
    assert list(import_cases(project, "one-table.md")) == ["A001"]


PAGE = """\
    ---
    title: Errors
    ---
    # Errors
    | Name | Description |
    |---|---|
    | limit | A parameter |

    <Anchor id="pay" />
    ## Pay {#pay}
    Code | Message | Fix
    --- | --- | ---
    [`P1`](#p1) | **No** `card` for <user> | Add *one*.<br>Or use `<br>`.
    ~~P2~~ | Withdrawn | None

    <!--
    | Code | Message |
    |---|---|
    | OLD | Commented out |
    -->
    ## Ship
    | Code | Message |
    |---|---|
    | S1 | Lost |
    """


def test_a_page_is_read_as_it_shows(project):
    result = run_import(project, {"a.md": PAGE}, "--status=400", "--placeholders=<name>")
    assert field(result.entries, "tags") == {"P1": ["Pay"], "S1": ["Ship"]}
    assert result.entries["P1"]["detail"] == {"en": "No card for {user}"}
    assert result.entries["P1"]["resolution"] == {"en": ["Add *one*.\\\nOr use `<br>`."]}
    assert [line for rule in ("unused-table", "skipped") for line, _ in result.found(rule)] == [5, 14]


def test_records_chooses_a_heading(project):
    assert "they are `Errors`, `Pay`, `Ship`" in refusal(project, {"a.md": PAGE}, "--records=Bill")
    assert list(run_import(project, ["a.md"], "--status=400", "--records=Sh*").entries) == ["S1"]


def test_a_record_in_each_yaml_document(project):
    entries = import_cases(project, "documents.yaml")
    assert field(entries, "code") == {"7000": "7000", "7001": "7001"}
    assert field(entries, "retry") == {"7000": "never", "7001": "backoff"}


def test_a_language_in_each_yaml_document(project):
    result = run_import(project, {"a.yaml": "---\n---\nen: {A: a}\n---\nja: {A: あ, B: 1}\n"}, "--status=400")
    assert field(result.entries, "title") == {"A": {"en": "a", "ja": "あ"}}
    assert result.found("skipped") == [(5, "`B`: its value is not text")]


def test_properties_in_two_languages(project):
    entries = import_cases(project, "messages_en.properties", "messages_ja.properties")
    assert entries["shop.error.E404-01"]["title"] == {
        "en": "Order … was not found.",
        "ja": "注文 … がありません。",
    }
    assert entries["shop.error.E409-01"]["detail"] == {
        "en": "Order {value1} can't be changed after {value2}.",
        "ja": "{value2} を過ぎたため、注文 {value1} は変更できません。",
    }


def test_properties_with_a_key_for_each_field(project):
    text = "e.A.title=Gone\ne.A.detail=It is gone.\ne.A.status=410\n"
    assert run_import(project, {"a.properties": text}).entries == {
        "e.A": {"status": 410, "code": "e.A", "title": {"en": "Gone"}, "detail": {"en": "It is gone."}}
    }


def test_a_number_beside_a_key_is_the_code(project):
    entry = import_cases(project, "key-and-number.yml")["com.shop.order.expired"]
    assert (entry["code"], entry["params"]) == ("SHOP100", ["value1"])


def test_siblings_are_the_same_kind_of_thing(project):
    entries = import_cases(project, "by-name.json")
    assert sorted(entries) == ["CartFull", "OrderGone", "OrderLocked", "OrderMissing"]
    assert entries["OrderMissing"]["deprecated"] == {"since": "1.2.0", "note": {"en": "Use OrderGone."}}
    assert entries["OrderLocked"]["params"] == {"value1": {"description": {"en": "The order's id."}}}


def test_sub_errors(project):
    result = run_import(project, [CASES / "sub-classes.json"], "--status=400", "--placeholders=<name>")
    assert field(result.entries, "detail") == {
        "ORDER_INVALID": {"en": "Order {orderId} is not valid:"},
        "ORDER_INVALID.EMPTY": {"en": "Order {orderId} is not valid: it has no lines."},
        "ORDER_INVALID.TOO_LARGE": {"en": "Order {orderId} is not valid: it has over {limit} lines."},
        "ORDER_GONE": {"en": "Order {orderId} was deleted."},
    }


def test_sub_errors_of_a_listed_record_have_its_status(project):
    data = [{"code": "A", "status": 409, "message": "No:", "subCodes": {"B": "busy"}}]
    entries = run_import(project, {"a.json": data}).entries
    assert entries["A.B"] == {"status": 409, "code": "A.B", "title": {"en": "No: busy"}}


def test_records_and_map_settle_a_shape(project):
    files = {"a.json": {"ui": {"ok": "OK"}, "data": {"all": {"a": {"wording": "Gone", "n": "410"}}}}}
    assert "the keys there are `all`" in refusal(project, files, "--records=data.errors")
    result = run_import(project, files, "--records=data.all", "--map=title=wording", "--map=status=n")
    assert result.entries == {"a": {"status": 410, "code": "a", "title": {"en": "Gone"}}}
    assert "under `data.all`: `key` as code, `wording` as title (en), `n` as status" in result.output


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xml", '<errors>\n<error code="A">Gone, for good</error>\n</errors>\n'),
        ("a.strings", 'msgid "A"\nmsgstr "Gone"\n'),
        ("a.rb", "def fail(self, code, message):\n    pass\n" + "x = 1\n" * 20),
        ("a.txt", "Some words, and more.\n"),
    ],
)
def test_a_file_of_an_unknown_kind(project, name, text):
    assert f"{name} is of no kind that import reads" in refusal(project, {name: text})


def test_openapi_with_codes_and_no_types(project):
    entries = import_cases(project, "codes-openapi.yaml")
    assert entries["OUT_OF_STOCK"] == {
        "status": 409,
        "code": "OUT_OF_STOCK",
        "title": {"en": "The item is out of stock."},
        "description": {"en": "Another order took the last item."},
    }
    assert field(entries, "status") == {"OUT_OF_STOCK": 409, "ORDER.LOCKED": 409}


def test_openapi_3_2(project):
    statuses = field(import_cases(project, "openapi-3.2.yaml"), "status")
    assert statuses == {"plain": 400, "data-value": 400, "missing": 404, "by-copy": 409}


def test_an_example_in_a_file_of_its_own(project):
    write(project, {"api/gone.json": '{"type": "urn:a:gone", "title": "Gone", "code": "G1"}'})
    examples = {"a": {"externalValue": "gone.json"}, "b": {"externalValue": "http://127.0.0.1:9/b.json"}}
    responses = {"410": {"content": {"application/problem+json": {"examples": examples}}}}
    api = {"openapi": "3.1.0", "paths": {"/a": {"get": {"responses": responses}}}}
    result = run_import(project, {"api/api.json": api})
    assert field(result.entries, "code") == {"gone": "G1"}
    assert "only local files are read" in result.found("unresolved-reference")[0][1]


def test_a_status_inside_the_code(project):
    bundle = {"en.json": {"E404-01": "Lost", "E200-01": "Fine", "X": "Odd"}}
    assert "not a regular expression" in refusal(project, bundle, "--status-from=(")
    entries = run_import(project, bundle, r"--status-from=^E(\d{3})", "--status=500").entries
    assert field(entries, "status") == {"E404-01": 404, "E200-01": 500, "X": 500}


def test_two_groups_may_share_a_code_but_not_with_a_common_entry(project):
    write(project, {"registry/problems/common.yaml": "status: 400\ncode: B\ntitle: Common\n"})
    table = {"a.csv": "code,status,message\nA,400,a\nB,400,b\n"}
    for group in ("pay", "ship", "pay"):
        result = run_import(project, table, "--group", group)
    assert result.counts == {"unchanged": 2}
    assert result.found("left-out") == [(3, "`B`: the code `B` is left out, because `common` has it")]
    files = snapshot(project / "registry/problems")
    assert sorted(name for name in files if b"code: A" in files[name]) == ["pay/A.yaml", "ship/A.yaml"]


def test_a_renamed_entry_is_known_by_its_code(project):
    write(project, {"registry/problems/gone.yaml": "status: 410\ncode: E1\ntitle: Gone\n"})
    entries = run_import(project, {"ja.json": {"E1": "ありません"}}).entries
    assert field(entries, "title") == {"gone": {"en": "Gone", "ja": "ありません"}}


def test_messages_are_one_field_in_every_language(project):
    table = "code,Title (EN),Message (EN),メッセージ\nA,Gone,It is gone.,ありません。\n"
    entry = run_import(project, {"a.csv": table}, "--status=400").entries["A"]
    assert (entry["title"], entry["detail"]) == ({"en": "Gone"}, {"en": "It is gone.", "ja": "ありません。"})


@pytest.mark.parametrize("name", ["a.csv", "errors_ja.csv"])
def test_an_english_message_in_a_japanese_table(project, name):
    table = "コード,メッセージ\nA,ありません\nB,不正です\nC,Not found\n"
    entries = run_import(project, {name: table}, "--status=400").entries
    assert (entries["A"]["title"]["ja"], entries["C"]["title"]) == ("ありません", {"en": "Not found"})


def test_tags_from_several_columns(project):
    table = {"a.csv": "code,message,team,area\nA,a,pay,cards\n"}
    assert "two columns" in refusal(project, table, "--map=title=team", "--map=title=area")
    result = run_import(project, table, "--status=400", "--map=tags=team", "--map=tags=area")
    assert result.entries["A"]["tags"] == ["pay", "cards"]


def test_yes_and_no_columns(project):
    table = "code,status,message,リトライ可否,Deprecated\nA,429,a,○,no\nB,503,b,×,TRUE\nC,409,c,yes,-\n"
    entries = run_import(project, {"a.csv": table}).entries
    assert field(entries, "retry") == {"A": "after-delay", "B": "never", "C": "backoff"}
    assert field(entries, "deprecated") == {"A": None, "B": True, "C": None}


def test_a_number_is_read_as_its_cell_shows_it(project):
    book = openpyxl.Workbook()
    book.active.append(["code", "message"])
    for row, (number, shown) in enumerate([(1.1, "0.00"), (1.1, "General"), (2, "0.0"), (7, '"E"000')], 2):
        book.active.append([number, "Text"])
        book.active.cell(row, 1).number_format = shown
    book.save(stream := io.BytesIO())
    entries = run_import(project, {"a.xlsx": stream.getvalue()}, "--status=400").entries
    assert sorted(entries) == ["1.1", "1.10", "2.0", "E007"]


def test_the_codes_of_fields_are_no_errors(project):
    item = {"properties": {"field": {}, "code": {"enum": ["too_long"]}}}
    schema = {"properties": {"code": {"enum": ["INVALID"]}, "errors": {"items": item}}}
    responses = {"422": {"content": {"application/json": {"schema": schema}}}}
    api = {"openapi": "3.1.0", "paths": {"/a": {"get": {"responses": responses}}}}
    api["components"] = {"schemas": {"FieldError": item}}
    assert list(run_import(project, {"api.json": api}).entries) == ["INVALID"]


def test_a_document_that_lacks_a_field_is_still_a_record(project):
    result = run_import(project, {"a.yaml": "code: 1\n---\ncode: 2\ndescription: Two\n"}, "--status=400")
    assert sorted(result.entries) == ["1", "2"]


def test_a_sub_error_keeps_the_entry_that_is_named_by_its_whole_path(project):
    write(project, {"registry/problems/ORDER_INVALID.subClass.EMPTY.yaml": "status: 400\ntitle: Empty\n"})
    for _ in range(2):
        codes = field(import_cases(project, "sub-classes.json"), "code")
        assert (len(codes), codes["ORDER_INVALID.subClass.EMPTY"]) == (4, "ORDER_INVALID.EMPTY")


def test_an_entry_of_another_message_is_no_sub_error_s(project):
    write(project, {"registry/problems/a.children.b.yaml": "status: 400\ntitle: One\n"})
    result = run_import(project, {"en.json": {"a.b": "Two", "a.children.b": "One"}}, "--status=400")
    assert result.counts == {"new": 1, "updated": 1}
