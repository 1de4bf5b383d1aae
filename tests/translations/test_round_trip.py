"""`faultbook translations --export` and `--import`."""

import csv
import datetime
import json
import re
import resource
import subprocess
import unicodedata
from pathlib import Path

import openpyxl
import pytest

from faultbook.common.file_sources import DiskFolder
from faultbook.registry.loader.project import load_project
from faultbook.translations.lock import FILE
from faultbook.yaml_files import editor
from support import (
    BIN,
    SAMPLES,
    SETTINGS,
    faultbook,
    make_project,
    missing,
    needs_samples,
    program,
    snapshot,
    succeed,
    write,
)

FORMATS = ("xlsx", "csv", "xlf")
# Debian's php-symfony-translation has a copy of the OASIS schema.
SCHEMAS = Path("/usr/share/php/Symfony/Component/Translation/Resources/schemas")

LOCKED = "registry/problems/locked.yaml"
TITLE, DETAIL, STEPS = (f"problems/locked {name}" for name in ("title", "detail", "resolution"))
FILES = {
    "registry/registry.yaml": SETTINGS + "tags:\n  billing: Billing  # a label\n",
    LOCKED: """\
        # Owned by billing.
        status: 409
        title:
          en: Invoice locked
          ja: 請求書がロック中です  # agreed with support
        detail: {en: "Invoice {id} is locked.", ja: "請求書 {id} はロック中です。"}
        params:
          id: {example: inv_42}
        description:
          en: Call `GET /locks` & read [the RFC](https://rfc.example/a).
          ja: |
            `GET /locks` を呼びます — 例 😀:

            ```sh
            # 一覧
            curl /locks
            ```
        resolution:
          en:
            - Wait.
            - |
              Then:
              1. send it again
          ja:
            - "待ちます。"  # first
            # Then the retry.
            - 再送します。  # second
        """,
    "registry/problems/odd.yaml": """\
        status: 400
        title: {en: "=1+1", ja: "-1 は使えません"}
        detail: {en: "@name is odd", ja: "1.10"}
        description: {en: "'+' is odd", ja: "'=' は使えません"}
        causes: [A sign, A number]
        """,
}


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "project", FILES)


def export(project, kind="csv", *options):
    (file := project.parent / f"texts.{kind}").unlink(missing_ok=True)
    succeed(project, "translations", "--export", file, *options)
    return file


def table(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def save(file, rows, encoding="utf-8", **dialect):
    with file.open("w", encoding=encoding, errors="replace", newline="") as stream:
        csv.writer(stream, **dialect).writerows(rows)


def translate(file, texts, column=2):
    if file.suffix == ".csv":
        save(
            file, [[*row[:column], texts.get(row[0], row[column]), *row[column + 1 :]] for row in table(file)]
        )
    elif file.suffix == ".xlsx":
        book = openpyxl.load_workbook(file)
        for row in book.worksheets[0]:
            row[column].value = texts.get(row[0].value, row[column].value)
        book.save(file)
    else:
        markup = file.read_text("utf-8")
        for name, text in texts.items():
            unit = rf'(?s)(resname="{name}".*?)<target .*?</target>'
            markup = re.sub(unit, rf'\1<target state="translated">{text}</target>', markup, count=1)
        file.write_text(markup, "utf-8")


def refusals(project, file, *options):
    before = snapshot(project)
    result = faultbook(project, "translations", "--import", file, "--format", "json", *options)
    assert (result.returncode, snapshot(project)) == (1, before)
    return [(finding["rule"], finding["message"]) for finding in json.loads(result.stdout)]


def edit(project, old, new):
    write(project, {LOCKED: (project / LOCKED).read_text("utf-8").replace(old, new).encode()})


def entry(project, slug="locked"):
    return load_project(project).registry.entries[slug]


def test_a_row_tells_a_translator_what_they_need(project):
    header, *rows = table(export(project))
    assert header == ["id", "source (en)", "translation (ja)", "state", "context", "link", "fingerprints"]
    rows = {row[0]: row[1:6] for row in rows}
    assert rows[DETAIL] == [
        "Invoice {id} is locked.",
        "請求書 {id} はロック中です。",
        "translated",
        "HTTP 409: Invoice locked\n"
        "The `detail` that a server sends unless it gives its own.\n{id}: e.g. inv_42",
        "https://docs.acme.example/ja/errors/locked/",
    ]
    assert rows[STEPS][0] == "1. Wait.\n2. Then:\n   1. send it again"
    assert rows["settings tags.billing"][:3] == ["Billing", "", "missing"]


@pytest.mark.parametrize("kind", FORMATS)
def test_only_the_edited_texts_change(project, kind):
    before, file = snapshot(project), export(project, kind)
    succeed(project, "translations", "--import", file)
    assert snapshot(project) == before

    edits = {
        TITLE: "請求書が ロック中です",
        DETAIL: "{id} は変更できません。",
        STEPS: "1. 待ちます。\n２．もう一度送ります。",
        "problems/locked description": "説明です。",
        "problems/odd title": "",
        "problems/odd causes": "1. 符号\n2. 数値",
        "settings tags.billing": "請求",
    }
    translate(file, edits)
    shown = succeed(project, "translations", "--import", file, "--dry-run").stdout
    assert f"{TITLE} (ja)\n  - 請求書がロック中です\n  + 請求書が ロック中です\n" in shown
    assert snapshot(project) == before

    assert "6 changed" in succeed(project, "translations", "--import", file).stdout
    expected = before[LOCKED].decode().replace("がロック中です  #", "が ロック中です  #")
    expected = expected.replace("請求書 {id} はロック中です。", "{id} は変更できません。").replace(
        "再送します", "もう一度送ります"
    )
    after = snapshot(project)
    assert after[LOCKED].decode() == re.sub(r"(?s)ja: \|.*```\n", "ja: 説明です。\n", expected)
    assert entry(project, "odd").causes == {"en": ("A sign", "A number"), "ja": ("符号", "数値")}
    assert entry(project, "odd").title["ja"] == "-1 は使えません"
    assert after["registry/registry.yaml"].decode().endswith("    en: Billing  # a label\n    ja: 請求\n")
    assert "Accepted 3 translations" in succeed(project, "translations", "--accept").stdout  # the others

    after = snapshot(project)
    succeed(project, "translations", "--import", file)
    assert snapshot(project) == after


def test_pending_texts_and_confirming_a_stale_one(project):
    succeed(project, "translations", "--accept")
    edit(project, "en: Invoice locked", "en: Invoice is locked")
    file = export(project, "csv", "--pending")
    states = {row[0]: row[3] for row in table(file)[1:]}
    assert states == {"settings tags.billing": "missing", TITLE: "stale", "problems/odd causes": "missing"}
    succeed(project, "translations", "--import", file)
    assert "1 stale" in succeed(project, "translations").stdout
    translate(file, {TITLE: "Reviewed"}, column=3)
    assert "1 accepted unchanged" in succeed(project, "translations", "--import", file).stdout
    assert "1 stale" not in succeed(project, "translations").stdout


@pytest.mark.parametrize(
    ("texts", "change", "rule", "told"),
    [
        ({DETAIL: "{ID} です。"}, None, "placeholder-mismatch", "lacks `{id}` and adds `{ID}`"),
        ({STEPS: "1. 待って、再送します。"}, None, "step-mismatch", "has 2 numbered steps"),
        ({TITLE: "#NAME?"}, None, "damaged-row", "formula"),
        ({TITLE: "新"}, ("Invoice locked", "Frozen"), "source-changed", "`en` text has changed"),
        ({TITLE: "新"}, ("請求書がロック中", "凍結中"), "edited-meanwhile", LOCKED),
        ({DETAIL: "{id}"}, ("detail:", "x-detail:"), "unknown-text", "no such text"),
    ],
)
def test_a_refused_row_stops_the_import_unless_it_is_skipped(project, texts, change, rule, told):
    translate(file := export(project), texts | {"problems/odd title": "奇妙です"})
    if change:
        edit(project, *change)
    [(found, message)] = refusals(project, file)
    assert found == rule and told in message and next(iter(texts)) in message
    before = snapshot(project)
    succeed(project, "translations", "--import", file, "--skip-refused")
    assert {name for name, content in snapshot(project).items() if content != before.get(name)} == {
        "registry/problems/odd.yaml",
        FILE,
    }


def test_an_untouched_row_leaves_a_newer_text_alone(project):
    file = export(project)
    edit(project, "請求書がロック中", "凍結中")
    succeed(project, "translations", "--import", file)
    assert entry(project).title["ja"] == "凍結中です"


def test_decomposed_kana_are_no_edit(project):
    before, file = snapshot(project), export(project)
    file.write_text(unicodedata.normalize("NFD", file.read_text("utf-8")), "utf-8")
    succeed(project, "translations", "--import", file, "--strict")
    assert snapshot(project) == before


def test_a_text_that_an_alias_shares(project):
    write(project, {LOCKED: "status: 409\ntitle: &same {en: Locked, ja: 凍結中}\ndetail: *same\n"})
    translate(file := export(project), {DETAIL: "凍結中です"})
    assert refusals(project, file)[0][0] == "not-editable"


def test_a_lock_file_that_cannot_be_written_takes_the_texts_back(project):
    translate(file := export(project), {TITLE: "凍結中です"})
    # Room for the entry, which is written first, but not for this many records.
    records = "".join(f"settings tags.{number} ja {'0' * 12} {'0' * 12}\n" for number in range(200))
    before = snapshot(write(project, {FILE: f"format 1\n{records}"}))
    result = subprocess.run(
        [BIN / "faultbook", "translations", "--import", file],
        cwd=project,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert (result.returncode, snapshot(project)) == (2, before) and FILE in result.stderr


def test_rows_that_disagree_or_were_torn_apart(project):
    translate(file := export(project), {TITLE: "甲"})
    rows = table(file)
    row = next(cells for cells in rows if cells[0] == TITLE)
    save(file, [*rows, [*row[:2], "乙", *row[3:]]])
    assert refusals(project, file)[0][0] == "repeated-row"
    save(file, [rows[0], [row[0], "Another text", *row[2:]]])
    assert refusals(project, file)[0][0] == "damaged-row"
    translate(file := export(project), {TITLE: "Invoice is locked"}, column=1)
    assert refusals(project, file, "--strict")[0][0] == "source-edited"


def test_a_translation_that_slipped_into_another_row(project):
    translate(file := export(project), {"problems/odd title": "請求書がロック中です"})
    succeed(project, "translations", "--import", file, "--dry-run")  # a copy is no slip
    translate(file, {TITLE: ""})
    assert refusals(project, file) == [
        ("damaged-row", f"`problems/odd title`: the translation has moved here from `{TITLE}`")
    ]
    translate(file, {"problems/odd title": "reviewed"}, column=3)
    assert "1 changed" in succeed(project, "translations", "--import", file).stdout


def test_what_check_would_find_is_told_before_it_is_written(project):
    translate(file := export(project), {"problems/odd description": "[こちら](../nowhere/)"})
    assert refusals(project, file, "--strict")[0][0] == "broken-link"


@pytest.mark.parametrize(
    "written",
    [
        "{en: [A, B], ja: [あ, い]}",
        "{en: [A, B]}",
        "\n  en: [A, B]\n  ja: [あ]  # short",
        "\n  en: [A, B]\n  ja:\n  - あ  # short",
        "\n  en: [A, B]\n  ja:\n  - |\n    あ\n  - >-\n    い",
        "\n  en: |\n    - A\n    - B\n  ja: |\n    - あ\n    - い",
        "\n- A\n- B",
    ],
)
def test_a_list_in_any_spelling(project, written):
    file = "registry/problems/odd.yaml"
    write(project, {file: f"status: 400\ncauses: {written}\ntitle: Odd\n".encode()})
    translate(texts := export(project), {"problems/odd causes": "1. 甲、a, b\n2. 乙\n   1. 丙"})
    succeed(project, "translations", "--import", texts)
    assert entry(project, "odd").causes == {"en": ("A", "B"), "ja": ("甲、a, b", "乙\n1. 丙")}
    assert (project / file).read_text("utf-8").count("#") == written.count("#")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: {a: 1.10, b: 007}", "tags: {a: {en: 1.10, ja: 甲}, b: 007}"),
        ('tags: {a: {en: A, ja: "", fr: ~}}', "tags: {a: {en: A, ja: 甲, fr: ~}}"),
        ("tags: {a: {en: A, ja: null}}", "tags: {a: {en: A, ja: 甲}}"),
        ("tags: {a: {en: A, ja:  # why\n  乙}}", "tags: {a: {en: A, ja: 甲  # why\n                  }}"),
        ("tags: {a: A\n  b  # why\n  }", "tags: {a: {en: A\n  b, ja: 甲}  # why\n  }"),
        ("x-a: &a A\ntags: {a: {en: *a}}", "x-a: &a A\ntags: {a: {en: *a, ja: 甲}}"),
        (
            "x-a: &a {en: A, ja: 乙}\ntags: {a: {<<: *a}}",
            "x-a: &a {en: A, ja: 乙}\ntags: {a: {<<: *a, ja: 甲}}",
        ),
        (
            "tags:\r\n  a: >-  # why\r\n    A # b\r\n",
            "tags:\r\n  a:\r\n    en: >-  # why\r\n      A # b\r\n    ja: 甲\r\n",
        ),
    ],
)
def test_all_around_a_translation_stays_as_it_was_typed(project, before, after):
    settings = re.sub("locales:.*", "locales: [en, ja, fr]", SETTINGS)
    settings = settings.replace("\n", "\r\n") if "\r" in before else settings
    write(project, {"registry/registry.yaml": (settings + before).encode()})
    translate(file := export(project, "csv", "--locale", "ja"), {"settings tags.a": "甲"})
    succeed(project, "translations", "--import", file)
    assert (project / "registry/registry.yaml").read_bytes().decode() == settings + after


def test_a_file_is_not_read_back_for_each_of_its_edits(tmp_path, monkeypatch):
    rows = "".join(f"  a{n}: A  # why\n  b{n}: {{en: B, ja: 乙}}\n" for n in range(100))
    write(tmp_path, {"a.yaml": f"x-c: &c {{en: C}}\ntags:\n{rows}  c: *c\n"})
    subject, readings, read = editor.Editor(DiskFolder(tmp_path), "a.yaml"), [], editor.read_yaml
    monkeypatch.setattr(editor, "read_yaml", lambda *args, **more: readings.append(1) or read(*args, **more))
    fields = {("tags", name): {"ja": "甲"} for name in subject.get(("tags",))}
    assert subject.translate(fields, ["en", "ja"]) == [("tags", "c")]
    assert (subject.content.decode().count("ja: 甲"), subject.content.count(b"# why")) == (200, 100)
    assert len(readings) < 40


def test_export_leaves_a_translators_file_alone(project):
    translate(file := export(project), {TITLE: "凍結中です"})
    before, result = file.read_bytes(), faultbook(project, "translations", "--export", file)
    assert (result.returncode, file.read_bytes()) == (2, before) and "exists" in result.stderr


@pytest.mark.parametrize(
    ("present", "cell", "encoding", "result", "is_warned"),
    [
        ("ロック中 — です", "ロック中 ? です", "cp932", "ロック中 — です", False),
        ("ロック中 — です", "ロック中 ・ です", "cp932", "ロック中 — です", True),
        ("ロック中 — です", "ロック ― です", "cp932", "ロック ― です", True),
        ("ロック中 — です", "ロック中 ・ です", "utf-8", "ロック中 ・ です", False),
        ("ロック中 — です", "ロック中 ? です", "utf-8", "ロック中 — です", False),
        ("ロック中 — です", "ロック ? です", "utf-8", "ロック ? です", True),
        ("Verrouillé", "Verrouille", "ascii", "Verrouillé", True),
    ],
)
def test_a_lost_character_is_never_a_silent_edit(project, present, cell, encoding, result, is_warned):
    edit(project, "請求書がロック中です", present)
    header, *rows = table(export(project))
    save(
        file := project.parent / "saved.csv",
        [header, *([*row[:2], cell, *row[3:]] for row in rows if row[0] == TITLE)],
        encoding,
    )
    told = succeed(project, "translations", "--import", file).stdout
    assert (entry(project).title["ja"], "warning[lost-character]" in told) == (result, is_warned)


def test_a_sorted_cp932_file_with_more_columns(project):
    translate(file := export(project), {TITLE: "①髙額です"})
    rows = [["memo", *row[::-1]] for row in sorted(table(file), reverse=True)]
    save(file, [["Batch 1"], *rows], "cp932", delimiter=";")
    before = entry(project).description
    assert "1 changed" in succeed(project, "translations", "--import", file).stdout
    assert (entry(project).title["ja"], entry(project).description) == ("①髙額です", before)

    translate(file := export(project), {TITLE: "高額です 😀"})
    save(file, table(file), "cp932")
    assert "CP932 lacks" in refusals(project, file)[0][1]


def test_the_workbook_is_ready_to_work_in_and_its_hidden_rows_count(project):
    book = openpyxl.load_workbook(file := export(project, "xlsx"))
    sheet = book["ja"]
    assert (sheet.freeze_panes, sheet["C2"].alignment.wrap_text, sheet["C2"].number_format) == (
        "B2",
        True,
        "@",
    )
    heights = {row[0].value: sheet.row_dimensions[row[0].row].height for row in sheet}
    assert heights["problems/locked description"] > 3 * heights["settings tags.billing"]
    assert sheet["C2"].fill.fgColor != sheet["B2"].fill.fgColor
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}
    sheet["C2"], sheet.row_dimensions[2].hidden, sheet.column_dimensions["G"].hidden = "請求", True, True
    book.save(file)
    succeed(project, "translations", "--import", file)
    assert load_project(project).registry.tags["billing"]["ja"] == "請求"


@pytest.mark.parametrize(
    ("kind", "saved_as"),
    [("xlsx", "xlsx"), ("csv", "xlsx"), ("csv", "csv:Text - txt - csv (StarCalc):44,34,60")],  # 60 is CP932
)
def test_libreoffice_changes_nothing(project, tmp_path, kind, saved_as):
    translate(file := export(project, kind), {TITLE: "凍結中です"})
    command = [program("soffice"), f"-env:UserInstallation={(tmp_path / 'office').as_uri()}", "--headless"]
    command += ["--infilter=CSV:44,34,76"] if kind == "csv" else []
    command += ["--convert-to", saved_as, "--outdir", tmp_path / "saved", file]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    [saved] = (tmp_path / "saved").iterdir()
    told = succeed(project, "translations", "--import", saved).stdout
    assert "1 changed" in told
    assert re.findall(r"warning\[(.*?)\]", told) == (["lost-character"] if saved.suffix == ".csv" else [])


def test_xliff_protects_code_and_comes_back_from_a_tool(project):
    markup = (file := export(project, "xlf")).read_text("utf-8")
    assert '<source>Call <ph id="1">`GET /locks`</ph> &amp; read [the RFC]<ph id="2">(https:' in markup
    assert '請求書 <ph id="1">{id}</ph> は' in markup
    markup = markup.replace('target-language="ja"', 'target-language="ja-JP"')
    file.write_text(markup.replace('"needs-translation"></', '"needs-translation">Billing</', 1), "utf-8")
    translate(file, {DETAIL: '<mrk mtype="seg" mid="1"><x id="1"/> は凍結中です。</mrk>'})
    assert "1 changed" in succeed(project, "translations", "--import", file).stdout
    assert entry(project).detail["ja"] == "{id} は凍結中です。"


def with_target(file, name, target):
    unit = rf'(?s)(resname="{name}".*?)<target .*?</target>'
    file.write_text(re.sub(unit, lambda found: found[1] + target, file.read_text("utf-8"), count=1), "utf-8")


@pytest.mark.parametrize(
    "target",
    [
        '<target state="new">似た文</target>',
        '<target state="needs-review-translation" state-qualifier="fuzzy-match">似た文</target>',
        '<target state="needs-l10n">似た文</target>',
        '<target state="x-draft">似た文</target>',
        '<target state-qualifier="mt-suggestion">似た文</target>',
        "<target>Invoice locked</target>",
    ],
)
def test_an_unfinished_xliff_target_is_reported_and_not_imported(project, target):
    with_target(file := export(project, "xlf"), TITLE, target)
    before = snapshot(project)
    told = succeed(project, "translations", "--import", file).stdout
    assert re.findall(r"warning\[(.*?)\]", told) == ["unfinished-translation"]
    assert snapshot(project) == before


@pytest.mark.parametrize(
    "text",
    [
        '<bpt id="7">&lt;b></bpt><ph id="1">{id}</ph> は<ept id="7">&lt;/b></ept>凍結中です。',
        '<g id="7"><x id="1"/></g> は<bx id="8"/>凍結中<ex id="8"/>です。<it id="9" pos="open">&lt;i></it>',
        '<x id="1"/> は<mrk mtype="x-sdl-deleted">ロック</mrk><mrk mtype="x-sdl-added">凍結</mrk>中です。',
        '<x id="1"/> は<mrk xmlns:mq="MQXliff" mtype="x-mq-tc" mq:tctype="del">ロック</mrk>凍結中です。',
    ],
)
def test_a_tools_markup_and_tracked_deletions_stay_out_of_the_text(project, text):
    translate(file := export(project, "xlf"), {DETAIL: text})
    succeed(project, "translations", "--import", file, "--strict")
    assert entry(project).detail["ja"] == "{id} は凍結中です。"


def test_a_tool_may_turn_every_protected_code_into_an_empty_tag_of_its_own(project):
    translate(file := export(project, "xlf"), {DETAIL: '<ph id="1">{id}</ph> は凍結中です。'})
    markup = re.sub(r'(?s)<ph id="(\d)">.*?</ph>', r'<x id="\1"/>', file.read_text("utf-8"))
    markup = markup.replace('Invoice <x id="1"/>', 'Invoice <x id="a"/>')
    file.write_text(markup.replace('<x id="1"/> は凍結', '<x id="a"/> は凍結'), "utf-8")
    assert "1 changed" in succeed(project, "translations", "--import", file, "--strict").stdout
    assert entry(project).detail["ja"] == "{id} は凍結中です。"


@pytest.mark.parametrize("tag", ['<x id="3"/>', '<ph id="3">&lt;br/></ph>', "<del>古い</del>"])
def test_a_tag_that_is_not_understood_refuses_its_row(project, tag):
    translate(file := export(project, "xlf"), {TITLE: f"凍結{tag}中"})
    reason = f"`{TITLE}`: the target holds a tag that stands for nothing in its source"
    assert refusals(project, file) == [("damaged-row", reason)]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_copy_of_the_source_does_not_replace_a_translation(project, kind):
    translate(file := export(project, kind), {TITLE: "Invoice locked"})
    assert [rule for rule, _ in refusals(project, file)] == ["copied-source"]


@pytest.mark.parametrize(
    ("value", "number_format"),
    [
        (datetime.date(2027, 1, 2), 'm"月"d"日"'),
        (datetime.time(1, 30), "h:mm"),
        (0.5, "0%"),
        (True, "General"),
    ],
)
def test_a_cell_that_the_spreadsheet_converted_is_refused(project, value, number_format):
    book = openpyxl.load_workbook(file := export(project, "xlsx"))
    book["ja"]["C2"], book["ja"]["C2"].number_format = value, number_format
    book.save(file)
    [(rule, message)] = refusals(project, file)
    assert rule == "damaged-row" and "lost how it was typed" in message


def test_xliff_is_valid(project, tmp_path):
    if not SCHEMAS.is_dir():
        missing("php-symfony-translation is not installed")
    schema = (SCHEMAS / "xliff-core-1.2-strict.xsd").read_text("utf-8")
    local = re.sub(r'schemaLocation="[^"]*xml\.xsd"', f'schemaLocation="{SCHEMAS}/xml.xsd"', schema)
    write(tmp_path, {"xliff.xsd": local.encode()})
    command = [program("xmllint"), "--nonet", "--noout", "--schema", tmp_path / "xliff.xsd"]
    result = subprocess.run([*command, export(project, "xlf")], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("arguments", "content", "told"),
    [
        ("--export a.pdf", "", "use .xlsx, .csv or .xlf"),
        ("--export a.csv --locale fr", "", "there is no locale `fr`"),
        ("--dry-run --accept", "", "go with --import"),
        ("--import a.csv", "code,title\nA,B\n", "no row with the headings"),
        ("--import a.csv", "id,translation (fr),fingerprints\na,b,c\n", "is in `fr`"),
        ("--import a.xlsx", "text", "not a readable xlsx"),
        ("--import a.xlf", "<xliff>", "line 1"),
        ("--import a.xlf", '<xliff version="2.0"/>', "not XLIFF 1.2"),
    ],
)
def test_mistakes_are_named(project, arguments, content, told):
    write(project, dict.fromkeys(("a.csv", "a.xlsx", "a.xlf"), content))
    result = faultbook(project, "translations", *arguments.split())
    assert result.returncode == 2 and told in result.stderr


@needs_samples
def test_a_real_registry_goes_out_and_comes_back(tmp_path):
    project = make_project(tmp_path / "project")
    succeed(project, "import", *sorted((SAMPLES / "exastro").glob("*.json")), "--status", "400")
    for kind in FORMATS:
        before = snapshot(project)
        translate(file := export(project, kind), {"problems/000-00000 title": f"成功 {kind}"})
        succeed(project, "translations", "--import", file, "--strict")
        changed = {name for name, content in snapshot(project).items() if content != before.get(name)}
        assert changed == {"registry/problems/000-00000.yaml", FILE}
