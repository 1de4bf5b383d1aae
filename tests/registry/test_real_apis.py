"""Codes, messages with values, groups, field errors and renames, from the registry to the catalog and back."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultbook.runtime.core.messages import fill, placeholders
from support import SETTINGS, faultbook, make_project, succeed
from support.registry import catalog, findings

BASE = "https://docs.acme.example/errors/"
ENGLISH = SETTINGS.replace("[en, ja]", "[en]")
INVOICE = """\
    status: 404
    code: 0042
    title: {en: Invoice not found, ja: 請求書が見つかりません}
    detail:
      en: Invoice {invoice_id} of {year} was not found.
      ja: "{year} 年の請求書 {invoice_id} が見つかりません。"
    params:
      invoice_id: {example: 17, x-source: HUSH}
      year: {schema: {type: integer}, example: 2026, description: {en: The year., ja: 年です。}}
    related: [card-declined, async/export_failed]
    tags: [invoices]
    x-owner: {team: HUSH}
    """
FILES = {
    "registry/registry.yaml": SETTINGS
    + "x-wiki: HUSH\n"
    + "groups: {billing: {title: {en: Billing, ja: 請求}, x-lead: HUSH}}\n"
    + "tags: {invoices: {en: Invoices, ja: 請求書}}\n"
    + 'field_errors: {too_long: {en: "At most {max_length}.", ja: "{max_length} 以内です。"}}\n',
    "registry/problems/billing/invoice-not-found.yaml": INVOICE,
    "registry/problems/billing/card-declined.yaml": "status: 402\ntitle: {en: Declined, ja: 拒否}\n",
    "registry/problems/mail/card-declined.yaml": "status: 402\ncode: '0042'\ntitle: {en: No card, ja: なし}\n",
    "registry/problems/no-invoice.yaml": "deprecated: {replaced_by: billing/invoice-not-found}\n",
    "registry/problems/first-name.yaml": "deprecated: {replaced_by: no-invoice, sunset: 2999-01-01}\n",
    "registry/async/billing/export_failed.yaml": """\
        title: {en: Export failed, ja: 失敗しました}
        next_action: {en: 'Export {file} to \\{dir} again.', ja: "{file} を再度出力してください。"}
        params: [file]
        """,
}


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    return make_project(tmp_path_factory.mktemp("real"), FILES)


def test_the_catalog_holds_codes_params_and_groups(real):
    assert findings(real, "--strict") == []
    record = catalog(real)
    invoice = next(each for each in record["problems"] if each["slug"] == "billing/invoice-not-found")
    assert (invoice["group"], invoice["code"], invoice["params"]["invoice_id"]) == (
        "billing",
        "0042",
        {"schema": {"type": "string"}, "description": {}, "example": "17"},
    )
    assert invoice["related"] == ["billing/card-declined", "async/billing/export_failed"]
    assert invoice["examples"] == [
        {
            "type": BASE + "billing/invoice-not-found",
            "title": "Invoice not found",
            "status": 404,
            "code": "0042",
            "detail": "Invoice 17 of 2026 was not found.",
            "invoice_id": "17",
            "year": 2026,
        }
    ]
    [export] = record["async_errors"]
    assert (export["group"], export["code"]) == ("billing", "export_failed")
    assert export["examples"][0]["next_action"] == "Export <file> to {dir} again."
    assert record["tags"]["invoices"]["ja"] == "請求書"
    assert "HUSH" not in json.dumps(record)


def test_an_earlier_name_takes_its_fields_from_the_end_of_the_chain(real):
    problems = {each["slug"]: each for each in catalog(real)["problems"]}
    old, new = problems["first-name"], problems["billing/invoice-not-found"]
    assert (old["type"], old["deprecated"]["renamed"], old["related"]) == (BASE + "first-name", True, [])
    for name in ("status", "title", "detail", "params", "code"):
        assert old[name] == new[name]


def test_a_catalog_comes_back_whole_and_without_copies(real, tmp_path):
    succeed(real, "export", "catalog", "--out", tmp_path / "catalog.json")
    succeed(tmp_path, "init", "copy", "--site-url", "https://docs.acme.example/")
    succeed(tmp_path / "copy", "import", "../catalog.json", "--strict")
    succeed(tmp_path / "copy", "export", "catalog", "--out", "../catalog.json", "--check")
    stub = (tmp_path / "copy/registry/problems/no-invoice.yaml").read_text("utf-8")
    assert stub == "deprecated:\n  replaced_by: billing/invoice-not-found\n"
    assert "6 unchanged" in succeed(tmp_path / "copy", "import", "../catalog.json", "--strict").stdout


def test_the_new_texts_are_translated_once(real):
    assert "ja: 100% (entries 7/7, settings 3/3" in succeed(real, "translations").stdout
    assert "3 texts" in succeed(real, "translations", "billing/invoice-not-found").stdout


def entry(text, status=400):
    return f"status: {status}\ntitle: T\n{text}\n"


@pytest.mark.parametrize(
    ("settings", "files", "expected"),
    [
        ("", {"a": entry("detail: Use {} and {0} and {'a': {'b': 1}} and \\{id}".replace("': ", "':"))}, []),
        ("", {"a": entry("detail: No {user}.")}, ["warning unknown-placeholder"]),
        ("", {"a": "status: 400\ntitle: No {user}\nparams: [user]\n"}, ["warning unknown-placeholder"]),
        ("members: {limit: {}}", {"a": entry("detail: Over {limit}\nmembers: {limit: required}")}, []),
        ("members: {limit: {}}", {"a": entry("detail: Over {limit}\nmembers: [limit]")}, ["warning unknown-placeholder"]),
        ("members: {limit: {common: true}}", {"a": entry("params: [limit]")}, ["error reserved-member"]),
        ("", {"a": entry("detail: No {user}.\nparams: {user: {exmaple: x}}")}, ["error unknown-field"]),
        ("", {"a": entry("detail: No {user}.\nparams: [user]"), "b": "deprecated: {replaced_by: a}\nparams: [name]"}, ["warning unknown-placeholder"]),
        ("", {"a": entry("params: [status]")}, ["error reserved-member"]),
        ("", {"a": entry("params: [code]")}, ["error reserved-member"]),
        ("", {"a": entry("params: [user-id]")}, ["error invalid-value"]),
        ("", {"a": entry("params: {num: {schema: {type: integer}, example: x}}")}, ["error example-mismatch"]),
        ("", {"a": entry("params: {num: {schema: {type: int}}}")}, ["warning incomplete-example", "error invalid-schema"]),
        ("", {"a": entry("code: 7\nexamples: [{code: 7}]")}, []),
        ("", {"a": entry("code: 7\nexamples: [{code: 8}]")}, ["error example-mismatch"]),
        ("", {"a": entry("code: E1"), "b": entry("code: E1")}, ["error duplicate-code"]),
        ("", {"a": entry("code: E1"), "g/b": entry("code: E1")}, ["error duplicate-code"]),
        ("", {"g/a": entry("code: E1"), "g/b": entry("code: E1")}, ["error duplicate-code"]),
        ("", {"g/a": entry("code: E1"), "../async/E1": "title: T"}, ["error duplicate-code"]),
        ("", {"g/a": entry("code: E1"), "h/a": entry("code: E1")}, []),
        ("members: {code: {schema: {type: integer}}}", {"a": entry("code: 1001")}, []),
        ("members: {code: {schema: {type: integer}}}", {"a": entry("code: 0042")}, ["error invalid-code"]),
        ("code_member: title", {"a": entry("")}, ["error reserved-member"]),
        ("field_errors: {short: 'Not {input}'}", {}, ["error input-placeholder"]),
        ("groups: {biling: {}}", {"billing/a": entry("")}, ["warning unknown-group"]),
        ("", {"g/h/a": entry("")}, ["error stray-file"]),
        ("", {"g": entry(""), "g/a": entry("")}, ["error slug-collision"]),
        ("", {"g": entry(""), "../async/g/a": "title: T"}, ["error reserved-slug"]),
        ("", {"async/a": entry("")}, ["error reserved-slug"]),
        ("", {"g/index": entry("")}, ["error reserved-slug"]),
        ("", {"a": entry("deprecated: {sunset: 2020-01-01}")}, ["warning sunset-passed"]),
        ("", {"a": entry("deprecated: {sunset: 2999-02-30}")}, ["error invalid-value"]),
        ("", {"a": "deprecated: {replaced_by: b}", "../async/b": "title: T"}, ["error missing-field"]),
        ("", {"a": "deprecated: {replaced_by: b}", "b": "deprecated: {replaced_by: a}"}, ["error replacement-cycle"]),
        ("", {"a": "deprecated: {replaced_by: b}"}, ["error unknown-target"]),
        ("", {"a": "deprecated: true"}, ["error missing-field"] * 2),
    ],
)  # fmt: skip
def test_findings(tmp_path, settings, files, expected):
    entries = {f"registry/problems/{name}.yaml": text for name, text in files.items()}
    project = make_project(tmp_path, {"registry/registry.yaml": ENGLISH + settings, **entries})
    assert [f"{each['severity']} {each['rule']}" for each in findings(project)] == expected


def test_a_translation_needs_its_sources_placeholders(tmp_path):
    project = make_project(tmp_path, {"registry/problems/a.yaml": INVOICE.replace("{year} 年", "今年")})
    [found] = (each for each in findings(project) if each["rule"] == "placeholder-mismatch")
    assert (found["line"], found["severity"], found["message"]) == (
        6,
        "error",
        "the `ja` text lacks `{year}`",
    )


def test_new_makes_an_entry_in_a_group_and_refuses_a_code_in_use(tmp_path):
    project = make_project(tmp_path, FILES)
    succeed(project, "new", "mail/bounced", "--status", "422", "--code", "007")
    assert [each["code"] for each in catalog(project)["problems"] if each["slug"] == "mail/bounced"] == [
        "007"
    ]
    for words, cause in (
        (["mail/other", "--code", "007"], "also the code of registry/problems/mail/bounced.yaml"),
        (["other", "--code", "007"], "also the code of registry/problems/mail/bounced.yaml"),
        (["other", "--code", ""], "--code is blank"),
        (["Mail/other"], "differs only in case from `mail`"),
        (["billing"], "collides"),
        (["a/b/c"], "cannot be a slug"),
    ):
        result = faultbook(project, "new", *words, "--status", "400")
        assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
    assert [(each["file"], each["rule"]) for each in findings(project)] == [
        ("registry/problems/mail/bounced.yaml", "missing-translation")
    ]


def test_a_name_without_its_group_is_offered_every_group(tmp_path):
    project = make_project(tmp_path, {**FILES, "registry/problems/a.yaml": entry("related: [card-declined]")})
    [hint] = (each["hint"] for each in findings(project) if each["rule"] == "unknown-target")
    assert hint == "did you mean `billing/card-declined`, `mail/card-declined`?"


def test_a_group_may_use_the_code_of_an_earlier_name_that_left_for_another(real):
    def coded(group):
        problems = json.loads(succeed(real, "export", "catalog", "--group", group).stdout)["problems"]
        return [each["slug"] for each in problems if each["code"] == "0042"]

    assert coded("mail") == ["mail/card-declined"]
    assert coded("billing") == ["billing/invoice-not-found", "first-name", "no-invoice"]


@given(st.lists(st.sampled_from(["{a}", "{b}", "{", "}", "x", " "])).map("".join), st.text("{}ab\\"))
def test_a_value_is_inserted_once(message, value):
    marked = fill(message, {"a": "\0", "b": "\1"})
    assert fill(message, {"a": value, "b": "B"}) == marked.replace("\1", "B").replace("\0", value)
    assert marked.count("\0") == placeholders(message).count("a")
