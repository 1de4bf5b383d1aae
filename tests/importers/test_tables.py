import datetime
import io
import re
import shlex
import zipfile

import openpyxl
import pytest
import xlsxwriter

from support import snapshot
from support.importers import refusal, run_import

CLEAN = """\
エラーコード,HTTPステータス,メッセージ,原因,対処
00123,404,髙橋さんが見つかりません,"IDが違う, または削除済みです",IDを確認してください
E002,429,リクエストが多すぎます,上限①を超えました,待ってください
"""
EXPECTED = {
    "00123": {
        "status": 404,
        "code": "00123",
        "title": {"en": "00123", "ja": "髙橋さんが見つかりません"},
        "causes": {"ja": ["IDが違う, または削除済みです"]},
        "resolution": {"ja": ["IDを確認してください"]},
    },
    "E002": {
        "status": 429,
        "code": "E002",
        "title": {"en": "E002", "ja": "リクエストが多すぎます"},
        "causes": {"ja": ["上限①を超えました"]},
        "resolution": {"ja": ["待ってください"]},
    },
}


def separated(separator):
    return re.sub(",(?! )", separator, CLEAN)


def workbook(sheets, prepare=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    prepare(book)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


SAVED = {
    "clean": CLEAN.encode(),
    "cp932": CLEAN.replace("\n", "\r\n").encode("cp932"),
    "utf-16 with tabs": separated("\t").encode("utf-16"),
    "bom": CLEAN.encode("utf-8-sig"),
    "semicolons": ("sep=;\n" + separated(";")).encode(),
    "title and empty rows": (
        "エラー一覧,,,,\n\n,,,,\n" + CLEAN.replace("\nE", "\n,,,,\nE") + "\n\n"
    ).encode(),
    "full-width": CLEAN.replace("00123,404", "００１２３,４０４").replace("HTTP", "ＨＴＴＰ ").encode(),
    "statuses": CLEAN.replace("404", "404.0").replace("429", "429 Too Many Requests").encode(),
    "exponent": CLEAN.replace("404", "4.04E+02").replace("00123", '"=""00123"""').encode(),
    "english headers": (
        "ERROR CODE,Http_Status,MESSAGE,Cause,solution\n" + CLEAN.partition("\n")[2]
    ).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_gives_the_same_entries_however_it_was_saved(project, form):
    result = run_import(project, {"エラー 一覧.csv": SAVED[form]})
    assert result.entries == EXPECTED
    assert result.counts == {"new": 2}


def test_accents_are_not_read_as_kana(project):
    text = "code,status,message\nA,400,Luë Lövö-Siçdülé\n"
    assert run_import(project, {"a.csv": text.encode()}).entries["A"]["title"] == {"en": "Luë Lövö-Siçdülé"}


def test_a_new_file_reads_like_a_hand_written_one(project):
    table = """\
        Solution,Description (EN),title_ja,title_en,Status,Code,説明(日本語)
        "1. Wait.
        2. Retry with <id>.","No *.csv or *.tsv.
        Sorry.",混雑 😀,Busy: wait,503 / 429,busy,混んでいます。
        """
    run_import(project, {"a.csv": table})
    assert (project / "registry/problems/busy.yaml").read_text(encoding="utf-8") == (
        "status: 503\n"
        "other_statuses: [429]\n"
        "code: busy\n"
        "title:\n"
        '  en: "Busy: wait"\n'
        "  ja: 混雑 😀\n"
        "description:\n"
        "  en: |-\n"
        "    No \\*.csv or \\*.tsv.\\\n"
        "    Sorry.\n"
        "  ja: 混んでいます。\n"
        "resolution:\n"
        "  en:\n"
        "    - Wait.\n"
        "    - Retry with <id>.\n"
    )


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "name,codes,description\nA_B,400 403,Bad",
            {"status": 400, "other_statuses": [403], "title": {"en": "Bad"}},
        ),
        ("code,error\n404,A_B", {"status": 404, "title": {"en": "A_B"}}),
        (
            "code,status,title,message\nA_B,400,Bad,Is bad",
            {"status": 400, "title": {"en": "Bad"}, "detail": {"en": "Is bad"}},
        ),
        (
            "No.,コード,HTTP,英語,日本語\n1,A_B,410,Gone,なし",
            {"status": 410, "title": {"en": "Gone", "ja": "なし"}},
        ),
        (
            "code,constant,http,status,text\nA_B,GONE,410,draft,Gone",
            {"status": 410, "title": {"en": "Gone"}, "tags": ["GONE"]},
        ),
        (
            "type,status,title\nurn:x:A_B,400,Bad",
            {"type": "urn:x:A_B", "status": 400, "title": {"en": "Bad"}},
        ),
        ('code\tstatus\tmessage\nA_B\t400\t"id" is bad', {"status": 400, "title": {"en": '"id" is bad'}}),
    ],
)
def test_columns_are_told_by_name_and_content(project, table, expected):
    code = {} if "type" in expected else {"code": "A_B"}
    assert run_import(project, {"a.txt": table}).entries == {"A_B": expected | code}


def test_an_unknown_layout_shows_its_columns_and_the_options_that_read_it(project):
    table = {"a.csv": "Fehler Nr;Meldung;HTTP\nF1;Kaputt;500\n"}
    message = refusal(project, table)
    assert "The columns are `Fehler Nr`, `Meldung`, `HTTP`" in message
    options = shlex.split(re.search("`(--map .*?)`", message)[1])
    assert run_import(project, table, *options).entries == {
        "F1": {"status": 500, "code": "F1", "title": {"en": "Kaputt"}}
    }


def test_columns_are_mapped_by_number_without_a_header(project):
    result = run_import(
        project, {"a.csv": "404,Lost\n410,Gone\n"}, "--map=code=1", "--map=status=1", "--map=title=2"
    )
    assert result.entries["404"] == {"status": 404, "code": "404", "title": {"en": "Lost"}}
    assert result.counts == {"new": 2}


def test_each_skipped_row_has_its_line_and_reason(project):
    table = """\
        code,status,message,owner
        A,400,"Two
        lines",ann
        Billing errors,,,
        B,303,Moved,
        C,,No status,
        ,400,No code,
        code,status,message,owner
        D,400,One, two,bob
        E,400-499,Range,
        A,409,Other,
        """
    result = run_import(project, {"a.csv": table})
    assert result.found("skipped") == [
        (4, "`Billing errors` stands alone in its row, like a heading or a remark"),
        (5, "`B`: `303` is not an HTTP error status, 400 to 599"),
        (7, "the record has no code"),
        (8, "the row repeats the header"),
        (9, "the row has more cells than the header: put text that holds the separator in quotes"),
        (10, "`E`: `400-499` is not an HTTP error status, 400 to 599"),
    ]
    assert result.found("no-status") == [(6, "`C` has no status")]
    assert result.found("contradiction") == [
        (11, "`A`: `title.en` here is `Other`; `Two lines` is kept, from a.csv:2"),
        (11, "`A`: the status here is `409`, and `400` at a.csv:2; the entry gets them all"),
    ]
    assert result.found("unused-column") == [(1, "these columns are not imported: `owner`")]
    assert result.counts == {"new": 1, "merged": 1, "skipped": 7}
    statuses = {
        name: entry["status"]
        for name, entry in run_import(project, ["a.csv"], "--status=422").entries.items()
    }
    assert statuses == {"A": 400, "C": 422}


def test_a_workbook_keeps_zeros_merged_cells_and_every_sheet(project):
    def prepare(book):
        book["API"]["B3"].number_format = "00000"
        book["API"].merge_cells("C3:C4")

    sheets = {
        "表紙": [["設計書"], ["版", "日付"], [1, "2027"]],
        "API": [
            ["一覧"],
            [None, "Code", "Status", "Message"],
            [None, 123, 404.0, "Lost"],
            [None, "B", None, "Gone"],
        ],
        "Batch": [["code", "status", "message"], ["C", "500", "a_x000D_\nb"]],
    }
    result = run_import(project, {"a.xlsx": workbook(sheets, prepare)})
    assert result.entries == {
        "00123": {"status": 404, "code": "00123", "title": {"en": "Lost"}},
        "B": {"status": 404, "code": "B", "title": {"en": "Gone"}},
        "C": {"status": 500, "code": "C", "title": {"en": "a b"}},
    }
    assert [each["file"] for each in result.findings if each["rule"] == "unused-sheet"] == ["a.xlsx[表紙]"]


def zipped(size):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(size))
    return stream.getvalue()


def far_apart(book):
    book.active.cell(20_000, 16384, "x")


def all_merged(book):
    book.active.merged_cells.add("A1:XFD1048576")


def test_a_date_is_read_without_a_time_and_a_far_cell_with_only_a_style_is_ignored(project):
    def prepare(book):
        book.active["E2"] = datetime.date(2027, 1, 2)
        book.active["Z1048576"].number_format = "@"

    rows = [["code", "status", "title", "owner", "description"], ["A", 400, "Late"]]
    run_import(project, {"a.xlsx": workbook({"a": rows}, prepare)})
    assert (
        "2027-01-02" in (text := (project / "registry/problems/A.yaml").read_text()) and "00:00" not in text
    )


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.xlsx", lambda: zipped(129 * 1024**2), "the limit of 128 MiB unpacked"),
        ("a.xlsx", lambda: workbook({"a": []}, far_apart), "the limit of 5,000,000 cells"),
        ("a.xlsx", lambda: workbook({"a": []}, all_merged), "the limit of 5,000,000 cells"),
        ("a.xlsx", lambda: zipped(10), "a.xlsx is not a readable xlsx workbook"),
        ("a.xls", lambda: b"\xd0\xcf\x11\xe0", "save it as plain xlsx"),
        ("a.csv", lambda: b"x" * (64 * 1024**2 + 1), "the limit of 64 MiB"),
        (
            "a.csv",
            lambda: 'code,status,message\nA,400,"open\nB,400,b\n',
            "a.csv:2: this row is not valid CSV",
        ),
        ("a.csv", lambda: "code,status,message\n", "a.csv has a header and no rows"),
        ("a.csv", lambda: "", "a.csv is empty"),
        ("a.json", lambda: "[" * 500, "nested deeper than the limit of 128"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(project, name, content, expected):
    assert expected in refusal(project, {name: content()})


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("--map=titel=message", "did you mean `title`?"),
        ("--map=title=Text", "--map names `Text`, which is not a column"),
        ("--map=title", "is not FIELD=COLUMN"),
        ("--group=async", "cannot be a group's name"),
        ("--group=../x", "cannot be a group's name"),
        ("--status=200", "not an HTTP error status"),
        ("--locale=../x", "not a language tag"),
    ],
)
def test_a_wrong_option_is_named(project, option, expected):
    assert expected in refusal(project, {"a.csv": "code,status,message\nA,400,a\n"}, option)


def test_names_are_distinct_stable_and_inside_the_registry(tmp_path, project):
    codes = [
        "TIMEOUT",
        "Timeout",
        "../../x",
        "/etc/y",
        "a b",
        "a/b",
        "認証",
        "catalog",
        "async",
        "q",
        "q.json",
        "x" * 300,
    ]
    rows = [f"{code},400,Title {index}" for index, code in enumerate(codes)]
    first = run_import(project, {"a.csv": "\n".join(["code,status,message", *rows])})
    names = {entry["title"]["en"]: name for name, entry in first.entries.items()}
    assert len({name.lower() for name in names.values()}) == len(codes)
    assert (names["Title 0"], names["Title 4"], names["Title 9"]) == ("TIMEOUT", "a-b", "q")
    assert first.entries[names["Title 1"]]["tags"] == ["Timeout"]
    written = snapshot(project / "registry")
    assert len(snapshot(tmp_path)) == len(codes) + 3

    backwards = {"a.csv": "\n".join(["code,status,message", *reversed(rows)])}
    assert run_import(project, backwards).counts == {"unchanged": len(codes)}
    for path in sorted((project / "registry/problems").iterdir())[::2]:
        path.unlink()
    run_import(project, backwards)
    assert snapshot(project / "registry") == written


def test_a_workbooks_escapes_are_undone_once(project):
    with xlsxwriter.Workbook(project / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["code", "status", "title", "description"])
        sheet.write_row(1, 0, ["A", 400, "No Due_x0020_Date, _x005F_ or x005F_", "One\r\n\r\nTwo"])
    entry = run_import(project, ["a.xlsx"]).entries["A"]
    assert (entry["title"]["en"], entry["description"]["en"]) == (
        "No Due_x0020_Date, _x005F_ or x005F_",
        "One\n\nTwo",
    )
