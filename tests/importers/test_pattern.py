"""Reading any text with `--pattern`."""

from pathlib import Path

import pytest

from support.importers import refusal, run_import

PROTO = (Path(__file__).parent / "code_cases/shop_errors.proto").read_text(encoding="utf-8")


@pytest.mark.parametrize("group", ["(?P<", "(?<"])
def test_each_match_is_a_row_and_each_named_group_a_column(project, group):
    pattern = r"(<name>\w+) = \d+ \[\S+ = (<status>\d+)\]; // (<title>.*)".replace("(<", group)
    assert run_import(project, {"a.proto": PROTO}, "--pattern", pattern).entries == {
        "GIFT_EXPIRED": {"status": 410, "code": "GIFT_EXPIRED", "title": {"en": "The gift card has expired"}},
        "GIFT_EMPTY": {"status": 402, "code": "GIFT_EMPTY", "title": {"en": "The gift card has no balance"}},
    }


def test_a_pattern_overrides_the_suffix_and_each_row_has_its_line(project):
    pattern = r"^\s*add\((?P<code>\w+), (?P<status>\d+)\)$"
    result = run_import(project, {"a.py": "add(A, 404)\r\n\r\n  add(B, 200)\r\n"}, "--pattern", pattern)
    assert list(result.entries) == ["A"]
    assert [line for line, _ in result.found("skipped")] == [3]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "describe its errors with a regular expression, as in --pattern"),
        (["--pattern=("], "is not a regular expression"),
        (["--pattern=GIFT"], "has no named group"),
        (["--pattern=(?P<code>NOPE)"], "matches nothing in a.proto"),
    ],
)
def test_a_refusal_names_its_cause(project, options, expected):
    assert expected in refusal(project, {"a.proto": PROTO}, *options)
