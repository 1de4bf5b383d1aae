import pytest

from support import snapshot
from support.importers import run_import


def titles(result):
    return {name: entry["title"] for name, entry in result.entries.items()}


@pytest.mark.parametrize(
    "names",
    [("API_EN.json", "API_JA.json"), ("en-US/errors.json", "ja_JP/errors.json"), ("a.json", "b.json")],
)
def test_bundles_are_merged_by_code(project, names):
    bundles = dict(zip(names, [{"001": "Bad {} 😀", "002": "Only"}, {"001": "{}が不正です"}], strict=True))
    result = run_import(project, bundles, "--status=400")
    assert titles(result) == {"001": {"en": "Bad … 😀", "ja": "…が不正です"}, "002": {"en": "Only"}}
    assert result.counts == {"new": 2, "merged": 1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0404: No\n1.10: On\n", {"0404": {"en": "No"}, "1.10": {"en": "On"}}),
        (
            "auth: {title: Login, failed: Failed, late: Late}\n",
            {"auth.title": {"en": "Login"}, "auth.failed": {"en": "Failed"}, "auth.late": {"en": "Late"}},
        ),
        ("errors: {A: a, pay: {B: b}}\n", {"A": {"en": "a"}, "pay.B": {"en": "b"}}),
        ("en: {errors: {A: a}}\nja: {errors: {A: あ}}\n", {"A": {"en": "a", "ja": "あ"}}),
        ("A: {en: a, ja: あ}\n", {"A": {"en": "a", "ja": "あ"}}),
        (
            "A: {message: a, severity: low}\nB: {message: b, severity: low}\n",
            {"A": {"en": "a"}, "B": {"en": "b"}},
        ),
        ("version: 2\nerrors:\n- {code: 1.10, title: {en: a, ja: あ}}\n", {"1.10": {"en": "a", "ja": "あ"}}),
        ("- {category: pay, errors: [{code: A, message: a}]}\n", {"A": {"en": "a"}}),
        ("Not found: Not here\n", {"Not-found": {"en": "Not here"}}),
    ],
)
def test_shapes_of_bundles_and_lists(project, text, expected):
    assert titles(run_import(project, {"errors.yaml": text}, "--status=400")) == expected


@pytest.mark.parametrize(
    "data",
    [
        {"A": {"status_code": 404, "message": "a"}},
        {"404": {"A": "a"}},
        [{"errorCode": "A", "httpStatus": "404", "errorMessage": "a"}],
    ],
)
def test_statuses_in_json(project, data):
    assert run_import(project, {"a.json": data}).entries == {
        "A": {"status": 404, "code": "A", "title": {"en": "a"}}
    }


def test_a_list_of_problem_types_keeps_its_prose(project):
    row = {"type": "urn:x:a", "title": "A", "status": 400, "description": "Why", "causes": ["One", "Two"]}
    entry = run_import(project, {"a.json": [row]}).entries["a"]
    assert (entry["description"], entry["causes"]) == ({"en": "Why"}, {"en": ["One", "Two"]})


def test_without_any_status_nothing_is_written_and_each_record_is_named(project):
    result = run_import(project, {"en.json": {"A": "a", "B": "b"}}, code=1)
    assert result.found("no-status") == [(2, "`A` has no status"), (3, "`B` has no status")]
    assert list(snapshot(project / "registry")) == ["registry.yaml"]


def test_what_is_no_message_is_reported(project):
    text = '{\n"@@locale": "en",\n"A": "first",\n"A": "second",\n"B": 3\n}'
    result = run_import(project, {"en.json": text}, "--status=400")
    assert titles(result) == {"A": {"en": "second"}}
    assert sorted(line for line, _ in result.found("skipped")) == [2, 4, 5]


def test_patterns_give_each_group_of_codes_its_status(project):
    bundle = {"en.json": {"000-1": "Done", "401-1": "Who?", "499-1": "Odd"}}
    assert run_import(project, bundle, "--only=401-*", "--status=401").counts == {"new": 1, "excluded": 2}
    result = run_import(project, bundle, "--exclude=000-*", "--status=400")
    assert {name: entry["status"] for name, entry in result.entries.items()} == {"401-1": 401, "499-1": 400}
    assert result.found("conflict") == []


def test_languages_may_come_in_any_order(project):
    run_import(project, {"ja.json": {"A": "あ"}}, "--status=400")
    run_import(project, {"en.json": {"A": "a"}})
    result = run_import(project, {"x.json": {"A": "ä"}}, "--locale=de")
    assert (project / "registry/problems/A.yaml").read_text(encoding="utf-8") == (
        "status: 400\ncode: A\ntitle:\n  en: a\n  ja: あ\n  de: ä\n"
    )
    assert result.settings["locales"] == ["en", "ja", "de"]


def test_yaml_with_a_reused_anchor_and_a_stray_marker(project):
    text = "A: &x a\nB: &x b\nC: *x\n---\n"
    assert titles(run_import(project, {"en.yaml": text}, "--status=400"))["C"] == {"en": "b"}


def test_keys_may_be_the_statuses(project):
    result = run_import(project, {"a.json": {"404": "Lost"}}, "--map=status=key")
    assert result.entries == {"404": {"status": 404, "title": {"en": "Lost"}}}
