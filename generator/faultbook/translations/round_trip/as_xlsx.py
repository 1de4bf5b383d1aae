"""Writing and reading a translator's rows as an Excel workbook."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import xlsxwriter

from faultbook.common.findings import UserError
from faultbook.tables.xlsx import Workbook, rewritten_xlsx
from faultbook.translations.round_trip.columns import COLUMNS, guarded, headings, no_header, read_rows
from faultbook.translations.round_trip.rows import PENDING, REVIEWED, TranslationRow

_WIDTHS = {
    "id": 32,
    "source": 52,
    "translation": 52,
    "state": 12,
    "context": 46,
    "link": 36,
    "fingerprints": 30,
}
_FONT_SIZES = {"id": 9, "source": 11, "translation": 11, "context": 9}  # These columns set a row's height.
_GUIDE_WIDTH = 110
# These four are Excel's own limits.
_LONGEST_CELL = 32_767
_TALLEST_ROW = 409
_MOST_LINKS = 65_530
_LONGEST_LINK = 2_079


def write(rows: Sequence[TranslationRow], first: str, locale: str, strings: Mapping[str, Any]) -> bytes:
    """Write a sheet of rows from `first` into `locale`, and a sheet of the instructions in `strings`."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:

        def style(**more: object) -> Any:
            # `@` is the Text format: what is typed into such a cell is no formula either.
            plain = {"num_format": "@", "text_wrap": True, "valign": "top", "font_name": strings["font"]}
            return book.add_format(plain | {"border": 1, "border_color": "#D9D9D9"} | more)

        aside = style(font_color="#595959", font_size=9)
        styles = dict.fromkeys(COLUMNS, aside) | {"source": style(), "state": style()}
        styles["translation"] = style(bg_color="#FFF9DB")
        styles["link"] = style(font_color="#0563C1", font_size=9, underline=True)
        sheet = book.add_worksheet(locale[:31])
        for index, (column, heading) in enumerate(zip(COLUMNS, headings(first, locale), strict=True)):
            colour = "#FFD94D" if column == "translation" else "#E7E6E6"
            sheet.set_column(index, index, _WIDTHS[column])
            sheet.write_string(0, index, heading, style(bold=True, bg_color=colour))
        for number, row in enumerate(rows, 1):
            heights = (_height(getattr(row, name), _WIDTHS[name], size) for name, size in _FONT_SIZES.items())
            sheet.set_row(number, max(heights))
            for index, column in enumerate(COLUMNS):
                if len(text := getattr(row, column)) > _LONGEST_CELL:
                    raise UserError(f"`{row.id}` is too long for a cell of a workbook", "export as .xlf")
                if column == "link" and number <= _MOST_LINKS and 0 < len(text) <= _LONGEST_LINK:
                    sheet.write_url(number, index, text, styles[column])
                elif text:
                    # A string cell is never a formula, but import would remove a leading apostrophe.
                    sheet.write_string(
                        number, index, guarded(text) if text[0] == "'" else text, styles[column]
                    )
                else:
                    sheet.write_blank(number, index, None, styles[column])
            if row.choices:
                # Sorting moves the rows but not their lists, so a list must never reject what is typed.
                cell = (number, COLUMNS.index("translation"))
                choices = {"validate": "list", "source": list(row.choices), "show_error": False}
                sheet.data_validation(*cell, *cell, choices)
        _add_aids(sheet, rows, book.add_format({"bg_color": "#FFC7CE"}))

        guide = book.add_worksheet(strings["guide"])
        guide.set_column(0, 0, _GUIDE_WIDTH)
        guide.fit_to_pages(1, 0)
        for number, line in enumerate(strings["for_writers" if locale == first else "instructions"]):
            guide.set_row(number, _height(line, _GUIDE_WIDTH, 11))
            guide.write_string(number, 0, line, style(border=0))
    # XlsxWriter marks every height as the user's own choice, and such a row does not grow with its text.
    return rewritten_xlsx(content.getvalue(), lambda xml: xml.replace(b' customHeight="1">', b">"))


def _height(text: str, width: int, font_size: int) -> int:
    """Estimate the height of a text in a column, because LibreOffice does not fit rows by itself."""
    # Words wrap early, and UTF-8's length stands in for the width of Japanese.
    lengths = (len(line) + len(line.encode()) for line in text.split("\n"))
    lines = sum(1 + length * 6 * font_size // (width * 110) for length in lengths)
    return min(4 + 18 * lines * font_size // 11, _TALLEST_ROW)


def _add_aids(sheet: Any, rows: Sequence[TranslationRow], alert: Any) -> None:
    """Add the frozen header, the filter, the print layout, and the state column's choices and colours."""
    last = max(len(rows), 1)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, last, len(COLUMNS) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    states = (1, COLUMNS.index("state"), last, COLUMNS.index("state"))
    choices = [*sorted({row.state for row in rows} - {REVIEWED}), REVIEWED]
    sheet.data_validation(*states, {"validate": "list", "source": choices})
    for state in PENDING:
        sheet.conditional_format(
            *states, {"type": "cell", "criteria": "==", "value": f'"{state}"', "format": alert}
        )


def read(content: bytes, file: str) -> list[TranslationRow]:
    # A filter that was left on hides rows, and they may have been edited.
    sheets = Workbook(file, with_hidden=True).sheets(content)
    tables = [rows for rows in map(read_rows, sheets.values()) if rows is not None]
    if not tables:
        raise no_header(file)
    return [row for rows in tables for row in rows]
