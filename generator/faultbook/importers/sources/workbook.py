"""Excel's xlsx: every sheet that holds a table of errors, without what is hidden or struck out."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import openpyxl  # type: ignore[import-untyped,unused-ignore]
from openpyxl.cell.read_only import ReadOnlyCell  # type: ignore[import-untyped,unused-ignore]
from openpyxl.utils.escape import unescape  # type: ignore[import-untyped,unused-ignore]
from openpyxl.worksheet._reader import WorkSheetParser  # type: ignore[import-untyped,unused-ignore]

from faultbook.common.findings import Finding, Place, UserError, warning
from faultbook.importers.plain_text import with_newlines
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.documents import replaced_in_xlsx
from faultbook.importers.sources.rows import Row
from faultbook.importers.sources.table import MAX_COLUMNS, read_tables, with_header

MAX_UNPACKED_BYTES = 128 * 1024**2
MAX_CELLS = 5_000_000  # empty ones between others included

# openpyxl deletes this wherever it stands, and a literal `_x0041_` would then be read as `A`.
_ESCAPED_UNDERSCORE, _DISGUISED = "x005F_", "x005F\ufdd0_"
_DIGITS_FORMAT = re.compile(r'((?:"[^"]*"|\\.)*)(0+(?:\.(0+))?)(?:_.)?')


class _Cell(NamedTuple):
    text: str = ""  # without what is struck out
    is_struck: bool = False  # wholly or in part


_EMPTY = _Cell()


def read_workbook(content: bytes, file: str, options: Options) -> Source:
    book = Workbook(file)
    sheets = book.sheets(content)
    source = Source(file, "table", findings=book.findings)
    tables = [replace(with_header(rows, options), name=name) for name, rows in sheets.items() if rows]
    try:
        if not tables:
            raise UserError(f"{file} is empty")
        read_tables(tables, source, options, noun="sheet")
    except UserError as fault:
        if not book.hides_something:
            raise
        raise UserError(f"{fault} (hidden sheets, rows and columns are not read)", fault.hint) from None
    return source


class Workbook:
    def __init__(self, file: str, *, with_hidden: bool = False) -> None:
        self.file = file
        self.with_hidden = with_hidden
        self.cells = 0
        self.findings: list[Finding] = []
        self.hides_something = False

    def sheets(self, content: bytes) -> dict[str, list[Row]]:
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it drops
                return self._sheets(content)
        except UserError:
            raise
        except Exception as fault:  # openpyxl has no error of its own for a damaged file
            hint = "open it in a spreadsheet program, and save it as xlsx or CSV"
            raise UserError(f"{self.file} is not a readable xlsx workbook ({fault})", hint) from None

    def _sheets(self, content: bytes) -> dict[str, list[Row]]:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile unpacks no more than a member says it holds.
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise self._too_large(f"{MAX_UNPACKED_BYTES // 1024**2} MiB unpacked")
        content = replaced_in_xlsx(content, _ESCAPED_UNDERSCORE.encode(), _DISGUISED.encode())
        book = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True, keep_links=False, rich_text=True
        )
        return {sheet.title: self._rows(sheet) for sheet in book.worksheets}

    def _rows(self, sheet: Any) -> list[Row]:
        name = f"{self.file}[{sheet.title}]"
        if sheet.sheet_state != "visible" and not self.with_hidden:
            self._leave_out(name, "this sheet is hidden, so it is not imported")
            return []
        grid, layout = self._parse(sheet)
        width = max(map(len, grid.values()), default=0)
        for cells in grid.values():
            cells += [_EMPTY] * (width - len(cells))
        self._fill_merged(grid, width, layout.merged_cells.mergeCell if layout.merged_cells else ())
        for index in () if self.with_hidden else _hidden_columns(layout, width):
            if any(cells[index].text for cells in grid.values()):
                self._leave_out(name, f"column {index + 1} is hidden, so it is not imported")
            for cells in grid.values():
                cells[index] = _EMPTY
        rows = []
        for number, cells in grid.items():
            place = Place(name, number)
            if not self.with_hidden and _is_hidden(layout.row_dimensions.get(str(number), {}), "ht"):
                self.hides_something = True
                rows.append(Row(place, (), "the row is hidden, or filtered out"))
            elif any(cell != _EMPTY for cell in cells):
                struck = [index for index, cell in enumerate(cells) if cell.is_struck]
                rows.append(Row(place, [cell.text for cell in cells], struck=struck))
        return rows

    def _parse(self, sheet: Any) -> tuple[dict[int, list[_Cell]], Any]:
        """The rows that hold anything, by number, and the parser, which then knows the sheet's layout.

        A read-only sheet does not tell what is merged or hidden, and the other kind makes an object of
        each merged cell. The parser behind both does neither.
        """
        book = sheet.parent
        grid = {}
        with sheet._get_source() as markup:
            parser = WorkSheetParser(
                markup,
                sheet._shared_strings,
                data_only=True,
                epoch=book.epoch,
                date_formats=book._date_formats,
                timedelta_formats=book._timedelta_formats,
                rich_text=True,
            )
            for number, found in parser.parse():
                self._count(max((each["column"] for each in found), default=0) + 1)
                cells = {
                    each["column"]: cell
                    for each in found
                    if each["column"] <= MAX_COLUMNS
                    and (cell := _cell(ReadOnlyCell(sheet, **each))) != _EMPTY
                }
                if cells:
                    grid[number] = [cells.get(column, _EMPTY) for column in range(1, max(cells) + 1)]
        return grid, parser

    def _fill_merged(self, grid: dict[int, list[_Cell]], width: int, ranges: Iterable[Any]) -> None:
        """A status is often merged down over its codes."""
        last = max(grid, default=0)
        for column, top, _, bottom in (merged.bounds for merged in ranges):
            below = range(top + 1, min(bottom, last) + 1) if top in grid and column <= width else range(0)
            self._count(len(below))
            for number in below:
                if number in grid:
                    grid[number][column - 1] = grid[top][column - 1]

    def _leave_out(self, sheet: str, message: str) -> None:
        self.hides_something = True
        self.findings.append(warning("left-out", Place(sheet), message, "to import it, unhide it"))

    def _count(self, cells: int) -> None:
        self.cells += cells
        if self.cells > MAX_CELLS:
            raise self._too_large(f"{MAX_CELLS:,} cells")

    def _too_large(self, limit: str) -> UserError:
        return UserError(f"{self.file} is larger than the limit of {limit}", "save the errors' sheet as CSV")


def _hidden_columns(layout: Any, width: int) -> set[int]:
    return {
        index
        for span in layout.column_dimensions.values()
        if _is_hidden(span, "width")
        for index in range(int(span["min"]) - 1, min(int(span.get("max", span["min"])), width))
    }


def _is_hidden(attributes: Mapping[str, str], size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0


def _cell(cell: Any) -> _Cell:
    if cell.value is None:
        return _EMPTY
    if not isinstance(cell.value, list):
        text = _text(cell.value, cell)
        return _Cell("", bool(text)) if cell.font.strike else _Cell(text)
    # A run of rich text has its own font, or else the cell's.
    runs = [(str(run), getattr(run, "font", cell.font).strike) for run in cell.value]
    kept = "".join(text for text, is_struck in runs if not is_struck)
    return _Cell(_text(kept, cell), any(is_struck and text.strip() for text, is_struck in runs))


def _text(value: object, cell: Any) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        # A code is what the cell shows: 123 formatted `"E"00000` is E00123, and 1.1 formatted `0.00` is 1.10.
        if shown := _DIGITS_FORMAT.fullmatch(cell.number_format or ""):
            prefix, digits, decimals = shown.groups("")
            return re.sub(r'["\\]', "", prefix) + f"{value:0{len(digits)}.{len(decimals)}f}"
        if float(value).is_integer():
            return str(int(value))
    text: str = unescape(str(value).replace(_DISGUISED, _ESCAPED_UNDERSCORE))  # `_x000D_`
    return with_newlines(text.encode(errors="replace").decode()).strip()
