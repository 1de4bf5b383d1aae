"""The round trip with the first locale as its target, and internal entries in any round trip."""

import json

import openpyxl
import pytest

from faultbook.registry.loader.project import load_project
from faultbook.translations.lock import FILE
from support import SETTINGS, faultbook, make_project, snapshot, succeed, write

LOCKED, SLOW = "registry/problems/billing/locked.yaml", "registry/problems/slow.yaml"
FILES = {
    "registry/registry.yaml": SETTINGS + "statuses:\n  503: {retry: backoff}\n",
    LOCKED: """\
        # Owned by billing.
        status: 409
        code: E1
        title:
          en: Invoice … is locked  # from the import
          ja: 請求書 … はロック中です
        detail: Invoice {id} is locked.
        params: [id]
        """,
    SLOW: "status: 503\ntitle: {en: Slow, ja: 遅い}\ndescription: Busy.\nresolution:\n  - Wait.  # a while\n",
    "registry/async/crashed.yaml": "title: {en: Crashed, ja: 異常終了}\ncauses: {ja: [故障]}\n",
    "registry/problems/retired.yaml": "status: 410\ntitle: {en: Retired, ja: 廃止}\ndeprecated: true\n",
    "registry/problems/hush.yaml": "status: 400\ninternal: true\ntitle: {en: Hush, ja: 内緒}\n"
    "detail: '{x}'\n",  # A warning about this must not stop an import with --strict.
}


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "project", FILES)


def export(project, *options, locale="en"):
    (file := project.parent / f"{locale}.xlsx").unlink(missing_ok=True)
    succeed(project, "translations", "--export", file, "--locale", locale, *options)
    return file


def name_of(row):
    return row[0].value.rpartition("/")[2]


def rows(file):
    sheet = openpyxl.load_workbook(file).worksheets[0]
    return {name_of(row): [cell.value for cell in row] for row in sheet.iter_rows(min_row=2)}


def fill(file, texts):
    book = openpyxl.load_workbook(file)
    for row in book.worksheets[0]:
        row[2].value = texts.get(name_of(row), row[2].value)
    book.save(file)
    return file


def text(project, file):
    return (project / file).read_text("utf-8")


def test_a_writer_gets_what_is_lacking_and_the_facts_to_write_from(project):
    pending = rows(file := export(project, "--pending"))
    assert {name: row[3] for name, row in pending.items()} == {
        "locked title": "draft",
        **{f"locked {name}": "missing" for name in ("description", "causes", "resolution", "retry")},
        **{f"crashed {name}": "missing" for name in ("causes", "resolution")},
    }
    assert all(fact in pending["locked causes"][4] for fact in ("409", "E1", "billing", "Invoice {id}"))
    assert "故障" in pending["crashed causes"][4]
    lists = openpyxl.load_workbook(file).worksheets[0].data_validations.dataValidation
    assert any("C6" in choices.sqref and "if-safe" in choices.formula1 for choices in lists)

    before, everything = snapshot(project), rows(file := export(project))
    assert [everything[f"slow {name}"][2:4] for name in ("retry", "causes")] == [
        ["backoff", "written"],
        [None, "optional"],
    ]
    succeed(project, "translations", "--import", file, "--strict")
    assert snapshot(project) == before


def test_additions_and_corrections_are_written_and_go_on_to_the_translators(project):
    texts = {
        "locked title": "Invoice locked",
        "locked description": "See `/locks/{id}`.",
        "locked causes": "Someone edits it.\nIt is being paid.",
        "locked resolution": "1. Wait.\n2. Send it again.",
        "locked detail": "The invoice {id} is locked.",
        "locked retry": "Never",
        "slow resolution": "1. Wait longer.",
        "slow retry": "after-delay",
        "crashed causes": "- A fault\n- A bug",
    }
    file, before = fill(export(project), texts), snapshot(project)
    assert "+ Invoice locked" in succeed(project, "translations", "--import", file, "--dry-run").stdout
    assert snapshot(project) == before
    succeed(project, "translations", "--import", file, "--strict")
    assert text(project, LOCKED).splitlines() == [
        *["# Owned by billing.", "status: 409", "code: E1"],
        *["title:", "  en: Invoice locked  # from the import", "  ja: 請求書 … はロック中です"],
        *["description:", "  en: See `/locks/{id}`."],
        *["causes:", "  en:", "    - Someone edits it.", "    - It is being paid."],
        *["resolution:", "  en:", "    - Wait.", "    - Send it again."],
        *["detail: The invoice {id} is locked.", "params: [id]", "retry: never"],
    ]
    assert text(project, SLOW).endswith("resolution:\n  - Wait longer.  # a while\nretry: after-delay\n")
    assert "en: [A fault, A bug]" in text(project, "registry/async/crashed.yaml").replace('"', "")
    assert "0 changed" in succeed(project, "translations", "--import", file).stdout
    pending = rows(export(project, "--pending", "--group", "billing", locale="ja"))
    assert [pending[f"locked {name}"][3] for name in ("title", "causes")] == ["stale", "missing"]


@pytest.mark.parametrize(
    ("texts", "meanwhile", "rule", "told"),
    [
        ({"locked retry": "sometimes"}, "", "invalid-value", "`after-change`"),
        ({"locked retry": "never"}, "retry: backoff\n", "edited-meanwhile", LOCKED),
        ({"locked description": "Mine."}, "description: Theirs.\n", "edited-meanwhile", LOCKED),
        ({"locked detail": "It is locked."}, "", "placeholder-mismatch", "lacks `{id}`"),
        ({"locked title": "Invoice {id}"}, "", "placeholder-mismatch", "never varies"),
        ({"locked causes": "1."}, "", "step-mismatch", "no text"),
        ({"locked resolution": "Do this:\n1. Wait."}, "", "step-mismatch", "before the list"),
        ({"locked causes": "#NAME?"}, "", "damaged-row", ""),
        ({"hush title": "Quiet"}, "", "internal-text", "--internal"),
    ],
)
def test_a_writer_has_the_protections_of_a_translator(project, texts, meanwhile, rule, told):
    file = fill(export(project, "--internal"), texts | {"slow description": "Very busy."})
    before = snapshot(write(project, {LOCKED: text(project, LOCKED) + meanwhile}))
    result = faultbook(project, "translations", "--import", file, "--format", "json")
    [finding] = json.loads(result.stdout)
    assert (result.returncode, snapshot(project), finding["rule"]) == (1, before, rule)
    assert told in finding["message"] + finding["hint"]
    succeed(project, "translations", "--import", file, "--skip-refused")
    assert {name for name, content in snapshot(project).items() if content != before.get(name)} == {SLOW}


@pytest.mark.parametrize(
    ("locales", "title", "written"),
    [
        ("[en, ja]", "written", "  en: 題\n#   ja: Card declined  # translate this\nretry: never\n"),
        ("[ja]", "draft", "  ja: 題\nretry: never\n"),
    ],
)
def test_an_entry_that_new_started(tmp_path, locales, title, written):
    project = make_project(tmp_path / "a", {"registry/registry.yaml": SETTINGS.replace("[en, ja]", locales)})
    succeed(project, "new", "card-declined", "--status", "402")
    file = export(project, locale=locales[1:3])
    assert rows(file)["card-declined title"][3] == title
    fill(file, {"card-declined title": "題", "card-declined retry": "never"})
    succeed(project, "translations", "--import", file)
    assert written in text(project, "registry/problems/card-declined.yaml")


def test_internal_entries_keep_their_records_and_come_back_when_asked_for(project):
    succeed(project, "translations", "--accept", "--internal")
    [line] = [line for line in text(project, FILE).splitlines() if "hush" in line]
    file = fill(export(project, locale="ja"), {"slow title": "低速"})
    for job in (["--accept"], ["--import", file, "--strict"], []):
        assert "hush" not in succeed(project, "translations", *job).stdout
        assert line in text(project, FILE)
    assert "hush title" not in rows(export(project))
    file = fill(export(project, "--internal"), {"hush title": "Quiet"})
    assert (
        "1 translation now stale" in succeed(project, "translations", "--import", file, "--internal").stdout
    )


@pytest.mark.parametrize("cell", ["• 甲\n• 乙", "①甲\n②乙", "・甲\n・乙", "甲\n乙", "(1) 甲\n(2) 乙"])
def test_writers_and_translators_type_a_list_in_the_same_ways(project, cell):
    for locale in ("en", "ja"):
        succeed(
            project, "translations", "--import", fill(export(project, locale=locale), {"locked causes": cell})
        )
    assert load_project(project).registry.entries["billing/locked"].causes == dict.fromkeys(
        ("en", "ja"), ("甲", "乙")
    )
