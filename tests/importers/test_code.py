"""Importing source code with the installed command."""

from pathlib import Path

import pytest

from support import faultbook, succeed, write
from support.importers import refusal, run_import

CASES = Path(__file__).parent / "code_cases"


def import_cases(project, *names):
    return run_import(project, {name: (CASES / name).read_bytes() for name in names}, "--status=400")


def field(result, name):
    return {slug: entry[name] for slug, entry in result.entries.items() if name in entry}


def test_a_java_enum_gives_entries_in_both_languages(project):
    result = import_cases(project, "ShopError.java")
    assert field(result, "code") == {"CART_NOT_FOUND": "2001", "CART_LOCKED": "2002", "CART_FULL": "2003"}
    assert field(result, "status") == {"CART_NOT_FOUND": 404, "CART_LOCKED": 409, "CART_FULL": 400}
    assert field(result, "description") == {"CART_NOT_FOUND": {"en": "The cart was emptied or has expired."}}
    assert field(result, "deprecated") == {"CART_FULL": True}
    assert field(result, "detail") == {
        "CART_NOT_FOUND": {"en": "Cart {value1} can't be found", "ja": "カート {value1} が見つかりません"}
    }
    assert [line for line, _ in result.found("skipped")] == [6]


def test_python_classes_are_read_without_being_run_and_a_po_file_translates_them(project):
    result = import_cases(project, "shop_errors.py", "shop_errors.ja.po")
    statuses = {"ShopError": 500, "NotFound": 404, "ShelfNotFound": 404, "OutOfStock": 409}
    assert field(result, "status") == statuses
    shelf = result.entries["ShelfNotFound"]
    assert (shelf["title"]["en"], shelf["params"]) == ("Shelf not found", ["shelf", "store"])
    assert shelf["detail"]["ja"] == "店舗 {store} に棚 {shelf} が見つかりません。"
    assert result.entries["OutOfStock"]["title"] == {"en": "The item is out of stock."}
    assert result.found("base-class")[0][1].endswith("`ShopError`, `NotFound`")


def test_go_and_typescript_files_are_read_in_one_command(project):
    result = import_cases(project, "shop_errors.go", "shop_errors.ts")
    statuses = {"COUPON_USED": 410, "SLOW_DOWN": 429, "already_paid": 400, "too_heavy": 400}
    assert field(result, "status") == statuses
    assert field(result, "description") == {"COUPON_USED": {"en": "Each coupon works once, for one order."}}
    assert field(result, "params") == {"too_heavy": ["limit"]}


def test_constants_that_are_only_codes_are_read_if_nothing_is_more_like_errors(project):
    result = import_cases(project, "shop_codes.go")
    assert field(result, "code") == {"bad_address": "bad_address", "no_carrier": "no_carrier"}
    assert list(field(result, "description")) == ["bad_address"]


def test_a_class_inherits_across_files_and_keeps_its_own_place(project):
    files = {
        "seats.py": "class SeatTaken(base.Conflict):\n message = TAKEN\n\nclass Ok(Conflict):\n status = 200",
        "base.py": 'TAKEN = "The seat is taken"\n\nclass Conflict(Exception):\n    status = 409\n',
    }
    result = run_import(project, files)
    assert result.entries == {
        "SeatTaken": {"status": 409, "code": "SeatTaken", "title": {"en": "The seat is taken"}}
    }
    assert sorted((found["file"], found["line"], found["rule"]) for found in result.findings) == [
        ("base.py", 1, "not-an-error"),
        ("base.py", 3, "not-an-error"),
        ("seats.py", 4, "skipped"),
    ]


def test_an_interpolation_is_a_param_in_the_style_of_the_other_messages(project):
    text = """
class Late(ApiError):
    def __init__(self, order):
        super().__init__(f"Order {order.number} is late")

class Lost(ApiError):
    message = "Parcel %(parcel)s is lost"
"""
    result = run_import(project, {"a.py": text}, "--status=400")
    assert field(result, "params") == {"Late": ["order_number"], "Lost": ["parcel"]}


SETS = """
export enum Color { Red, Green }
export enum PayError { Declined = "declined" }
export const LABELS = { save: "Save the order" };
"""


@pytest.mark.parametrize(
    ("options", "slugs", "lines_of_notes"),
    [
        ([], ["Declined"], [2, 4]),
        (["--records=LABELS"], ["save"], []),
        (["--records=Col*,PayError"], ["Declined", "Green", "Red"], []),
    ],
)
def test_sets_are_chosen_by_their_look_or_by_name(project, options, slugs, lines_of_notes):
    result = run_import(project, {"a.ts": SETS}, "--status=400", *options)
    assert sorted(result.entries) == slugs
    assert [line for line, _ in result.found("not-an-error")] == lines_of_notes


def test_map_names_a_field_that_only_some_sets_have(project):
    text = 'const aErrors = {A: {message: "No seat", tip: "Book early"}}; const bErrors = {B: "No show"};'
    result = run_import(project, {"a.js": text}, "--status=400", "--map=resolution=tip")
    assert sorted(result.entries) == ["A", "B"]
    assert field(result, "resolution") == {"A": {"en": ["Book early"]}}


@pytest.mark.parametrize(
    ("text", "option", "expected"),
    [
        (SETS, "--records=Nope", "the files have `Color`, `PayError`, `LABELS`"),
        (SETS, "--map=title=nope", "the columns are `name`, `comment`, `code`"),
        ("const MAX = 3;", "--dry-run", "declare nothing that looks like errors"),
        ("const ERR_A = " + "'a' + " * 3000 + "'a';", "--dry-run", "a.ts:1: this value is nested too deeply"),
    ],
    ids=["records", "map", "no errors", "deep"],
)
def test_a_refusal_names_its_cause(project, text, option, expected):
    assert expected in refusal(project, {"a.ts": text}, option)


def test_a_computed_value_and_a_syntax_error_are_reported_with_their_places(project):
    text = """const errors = {
  A: {status: pick(), message: "No seat", hint: pick()},
  B: {status: 404, message: t("b")},
};
function broken( {
"""
    result = run_import(project, {"a.ts": text}, "--status=400")
    computed = [(found["line"], found["column"]) for found in result.findings if found["rule"] == "computed"]
    assert computed == [(2, 15), (3, 29)]
    assert [line for line, _ in result.found("syntax")] == [5]


def test_without_the_parser_only_source_code_is_refused(project, tmp_path):
    write(tmp_path, {"absent/tree_sitter.py": "raise ModuleNotFoundError(name='tree_sitter')"})
    write(project, {"a.go": "package a", "a.csv": "code,status,title\nA,400,No seat\n"})
    environment = {"PYTHONPATH": str(tmp_path / "absent")}
    result = faultbook(project, "import", "a.go", env=environment)
    assert (result.returncode, 'pip install ".[code]"' in result.stderr) == (2, True)
    succeed(project, "import", "a.csv", env=environment)
