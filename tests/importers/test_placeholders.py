"""A file has one style of placeholder. Its values become params, and its titles do without them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultbook.importers.placeholders import (
    STYLES,
    ChoiceError,
    InvalidMessageError,
    in_registry_spelling,
)
from faultbook.importers.titles import title_from_name
from faultbook.runtime import Catalog
from faultbook.runtime.core.messages import fill
from support import succeed
from support.importers import refusal, run_import

# The style, the source's message, and that message in a registry or the reason why it stays text.
MESSAGES = [
    ("{}", "Order {} was lost. (id: {})", "Order {value1} was lost. (id: {value2})"),
    ("{}", "Can't use '{1}' or {0:N2} in {{braces}}", "Can't use '{value2}' or {value1} in \\{braces}"),
    ("{}", "Bad in C:\\{}", "Bad in C:\\\\{value1}"),
    ("{}", "Must match [0-9]{3}-[0-9]{4}", InvalidMessageError),
    ("{name}", 'Send {"a": 1} or {} to {user.name!r}', 'Send {"a": 1} or {} to {user_name}'),
    ("{name}", "{項目} is over {上限}: {項目}", "{value1} is over {value2}: {value1}"),
    ("{0}", "Use {1}, not {0,number,#.#}.", "Use {value2}, not {value1}."),
    ("{0}", "Write '{0}' for ''{1}''", "Write {0} for '{value2}'"),
    ("{0}", "Can't find {0}, or '{'id'}'", "Can't find {value1}, or \\{id}"),
    ("{0}", "Got {0,choice,0#none|1<{0} files}", ChoiceError),
    ("icu", "It''s {n, number} o'clock in '{zone}'", "It's {n} o'clock in \\{zone}"),
    ("icu", "{n, plural, offset:1 other {# more} one {one more}}", ChoiceError),
    ("icu", "{who, select, other {They} male {He}} left", ChoiceError),
    ("{{name}}", "Hi {{- a}}, {{{b}}}, {{ c }} or {d}", "Hi {a}, {b}, {c} or \\{d}"),
    ("${name}", "${user.max} of {b}", "{user_max} of \\{b}"),
    ("%{name}", "%{count} left", "{count} left"),
    ("%s", "Over 100%%: %.2f after %dms", "Over 100%: {value1} after {value2}ms"),
    ("%s", "From %2$s to %[1]d, 50% off", "From {value2} to {value1}, 50% off"),
    ("%s", "Wait %(secs)d s, %<name>s", "Wait {secs} s, {name}"),
    ("%s", "Use %Y-%m-%d", InvalidMessageError),
    ("%s", "50%sure of a%2cb", InvalidMessageError),
    ("%1", "File %1!s! is bad. Use %20.", "File {value1} is bad. Use %20."),
    ("<name>", "SchemaV<version> is not <b>new</b>", "SchemaV{version} is not <b>new</b>"),
    ("%name%", "Hi %sender%.", "Hi {sender}."),
    ("none", "{a} %s", "\\{a} %s"),
]


@pytest.mark.parametrize(("style", "message", "expected"), MESSAGES)
def test_every_style(style, message, expected):
    if isinstance(expected, str):
        assert in_registry_spelling(STYLES[style](message)) == expected
    else:
        with pytest.raises(expected):
            STYLES[style](message)


@given(st.lists(st.sampled_from(["{", "}", "{}", "{a}", "\\n", "%s", "a", " "])).map("".join))
def test_text_is_sent_as_it_was_written(text):
    assert fill(in_registry_spelling(STYLES["none"](text)), {"a": "value"}) == text


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("ShelfNotFound", "Shelf not found"),
        ("CART_NOT_FOUND", "Cart not found"),
        ("shop.too_heavy", "Too heavy"),
        ("InvalidURLException", "Invalid URL"),
        ("ErrS3BucketGone", "S3 bucket gone"),
        *((name, None) for name in ("E404-01", "AUTH_ERR_01", "com.shop.expired", "2FA_CONFIRM_WAIT")),
    ],
)
def test_a_title_from_a_name(name, title):
    assert title_from_name(name) == title


def texts(result, name):
    return {slug: entry[name]["en"] for slug, entry in result.entries.items() if name in entry}


def test_only_an_english_title_comes_from_the_name(project):
    bundles = {
        "en.json": {"ShelfNotFound": "No shelf {type}", "E1": "Go from ({a}) to {b}", "E2": "{a}"},
        "ja.json": {"ShelfNotFound": "棚 {type} がありません"},
    }
    result = run_import(project, bundles, "--status=400")
    assert texts(result, "title") == {
        "ShelfNotFound": "Shelf not found",
        "E1": "Go from (…) to …",
        "E2": "E2",
    }
    assert result.entries["ShelfNotFound"]["title"]["ja"] == "棚 … がありません"
    assert result.entries["ShelfNotFound"]["params"] == ["type_value"]
    assert run_import(project, list(bundles)).counts == {"unchanged": 3, "merged": 1}


def test_dates_patterns_and_paths_are_text(project):
    details = {
        "A": "Use %Y-%m-%d",
        "B": "Match ^[0-9]{3}-[0-9]{4}$",
        "C": "Bearer <token>",
        "D": "Set %PATH%",
    }
    table = "code,title,message\n" + "".join(f"{code},T,{text}\n" for code, text in details.items())
    result = run_import(project, {"a.csv": table}, "--status=400")
    assert (texts(result, "detail"), result.findings) == (details, [])
    assert "placeholders" not in result.output


def test_the_whole_file_decides_the_style(project):
    bundle = {"A": "No %s", "B": "No %d in {braces}", "C": "Use %Y-%d", "D": "Only %s"}
    result = run_import(project, {"en.json": bundle}, "--status=400")
    assert texts(result, "detail") == {
        "A": "No {value1}",
        "B": "No {value1} in \\{braces}",
        "D": "Only {value1}",
    }
    assert "  placeholders: `%s`\n" in result.output
    assert [line for line, _ in result.found("message-as-text")] == [4]


def test_a_stray_mark_in_a_long_file_is_reported_and_makes_no_style(project):
    bundle = {f"E{number}": "Plain" for number in range(60)} | {"X": "Do not use ;{}()"}
    result = run_import(project, {"en.json": bundle}, "--status=400", "--only=X")
    assert texts(result, "title") == {"X": "Do not use ;{}()"}
    assert result.found("placeholder-style") == [(1, "what looks like `{}` in 1 message is read as text")]


@pytest.mark.parametrize(("style", "mark"), [("<name>", "<{}>"), ("%name%", "%{}%")])
def test_some_styles_are_taken_only_on_request(project, style, mark):
    files = {"en.json": {"A": "No " + mark.format("table"), "B": "No " + mark.format("column")}}
    assert "is not a style" in refusal(project, files, "--placeholders=angles")
    [finding] = run_import(project, files, "--status=400", "--dry-run").findings
    assert f"--placeholders '{style}'" in finding["hint"]
    result = run_import(project, files, "--status=400", "--placeholders", style)
    assert texts(result, "detail") == {"A": "No {table}", "B": "No {column}"}


def test_a_choice_keeps_its_words_and_quoted_braces_are_text(project):
    seats = "There {0,choice,0#are no seats|1#is one seat|1<are {0} seats} left"
    text = f"seats={seats}\nbraces=Write '{{0}}' for {{1}}\nplain=It isn''t\n"
    result = run_import(project, {"a_en.properties": text}, "--status=400")
    assert texts(result, "title") == {"seats": seats, "braces": "Write {0} for …", "plain": "It isn't"}
    assert [entry["params"] for entry in result.entries.values() if "params" in entry] == [["value2"]]
    assert [(found["line"], found["severity"]) for found in result.findings] == [(1, "warning")]


def test_placeholders_that_differ_between_languages(project):
    bundles = {"ja.json": {"A": "不正です。({} {})"}, "en.json": {"A": "Invalid. ({})"}}
    result = run_import(project, bundles, "--status=400")
    assert result.entries["A"]["title"] == {"en": "Invalid. (…)", "ja": "不正です。(… …)"}
    assert result.entries["A"]["detail"] == {"en": "Invalid. ({value1})"}
    assert "the `ja` message is left out" in result.found("placeholder-mismatch")[0][1]


def test_languages_that_come_one_by_one_are_sent_with_values(project):
    run_import(project, {"ja.json": {"A": "{1} に {0} はありません"}}, "--status=404")
    run_import(project, {"en.json": {"A": "No %s in %s"}})
    succeed(project, "export", "catalog", "--out", "catalog.json")
    problem = Catalog.load(project / "catalog.json").error("A", value1="x", value2="y").problem
    assert (problem.code, problem.message("en"), problem.message("ja")) == (
        "A",
        "No x in y",
        "y に x はありません",
    )
