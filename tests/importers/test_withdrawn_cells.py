"""What a workbook hides or strikes out is reported, and never published."""

import re
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from support.importers import refusal, run_import

A = {"status": 400, "code": "A", "title": {"en": "First"}, "causes": {"en": ["Typo"]}}
B = {"status": 404, "code": "B", "title": {"en": "Second"}, "causes": {"en": ["Lost"]}}


@pytest.fixture
def sheet():
    sheet = openpyxl.Workbook().active
    for row in (
        ["code", "status", "title", "cause"],
        ["A", 400, "First", "Typo"],
        ["B", 404, "Second", "Lost"],
    ):
        sheet.append(row)
    return sheet


def imported(project, sheet):
    sheet.parent.save(project / "a.xlsx")
    return run_import(project, ["a.xlsx"])


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet(project, sheet, state):
    other = sheet.parent.copy_worksheet(sheet)
    other["A2"], other.sheet_state = "INTERNAL", state
    result = imported(project, sheet)
    assert (result.entries, result.counts) == ({"A": A, "B": B}, {"new": 2})
    assert result.found("left-out")[0][1] == "this sheet is hidden, so it is not imported"


def test_a_hidden_row_still_lends_its_merged_cell(project, sheet):
    sheet.row_dimensions[2].hidden = True
    sheet.merge_cells("B2:B3")
    result = imported(project, sheet)
    assert (result.entries, result.counts) == ({"B": B | {"status": 400}}, {"new": 1, "skipped": 1})
    assert result.found("skipped") == [(2, "the row is hidden, or filtered out")]


def test_a_group_of_hidden_columns(project, sheet):
    sheet["E1"], sheet["E2"] = "solution", "Ask Ann"
    sheet.column_dimensions.group("D", "E", hidden=True)
    result = imported(project, sheet)
    assert result.entries["A"] == {"status": 400, "code": "A", "title": {"en": "First"}}
    assert [message[:18] for _, message in result.found("left-out")] == [
        "column 4 is hidden",
        "column 5 is hidden",
    ]


def test_a_refusal_says_that_something_is_hidden(project, sheet):
    sheet.row_dimensions[1].hidden = True
    sheet.parent.save(project / "a.xlsx")
    assert "hidden sheets, rows and columns are not read" in refusal(
        project, {"a.xlsx": (project / "a.xlsx").read_bytes()}
    )


@pytest.mark.parametrize("columns", ["ABCD", "A", "CD"])
def test_a_row_whose_code_or_whole_text_is_struck_out(project, sheet, columns):
    for column in columns:
        sheet[f"{column}2"].font = Font(strike=True)
    result = imported(project, sheet)
    assert (result.entries, result.counts) == ({"B": B}, {"new": 1, "skipped": 1})
    assert result.found("skipped") == [(2, "the row is struck out")]


def test_struck_out_cells_and_words(project, sheet):
    sheet["D2"].font = Font(strike=True)
    sheet["C3"] = CellRichText(
        TextBlock(InlineFont(strike=True), "Old "), "Sec", TextBlock(InlineFont(b=True), "ond")
    )
    result = imported(project, sheet)
    assert result.entries == {"A": {"status": 400, "code": "A", "title": {"en": "First"}}, "B": B}
    assert result.found("left-out") == [
        (2, "struck-out text in column 4 is left out"),
        (3, "struck-out text in column 3 is left out"),
    ]


def test_struck_out_words_in_a_shared_string_as_excel_saves_them(project, sheet):
    sheet["C3"].font = Font(strike=True)  # which the first run inherits
    sheet.parent.save(project / "inline.xlsx")
    with zipfile.ZipFile(project / "inline.xlsx") as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    markup, types = "xl/worksheets/sheet1.xml", "[Content_Types].xml"
    parts[markup] = re.sub('(<c r="C3" s="1").*?</c>', r'\1 t="s"><v>0</v></c>', parts[markup])
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    override = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/>'
    parts[types] = parts[types].replace("</Types>", override + "</Types>")
    parts["xl/sharedStrings.xml"] = (
        '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si>'
        "<r><t>Old </t></r><r><rPr><sz val='11'/></rPr><t>Second</t></r></si></sst>"
    )
    with zipfile.ZipFile(project / "a.xlsx", "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    assert run_import(project, ["a.xlsx"]).entries["B"] == B


def test_a_row_or_column_of_no_size_is_hidden(project, sheet):
    # openpyxl does not write a size of 0.
    sheet.row_dimensions[2].height = sheet.column_dimensions["D"].width = 77
    sheet.parent.save(project / "sized.xlsx")
    with zipfile.ZipFile(project / "sized.xlsx") as sized, zipfile.ZipFile(project / "a.xlsx", "w") as book:
        for name in sized.namelist():
            book.writestr(name, sized.read(name).replace(b'="77"', b'="0"'))
    result = run_import(project, ["a.xlsx"])
    assert result.entries == {"B": {"status": 404, "code": "B", "title": {"en": "Second"}}}
    assert result.found("skipped") == [(2, "the row is hidden, or filtered out")]
    assert result.found("left-out")[0][1] == "column 4 is hidden, so it is not imported"
