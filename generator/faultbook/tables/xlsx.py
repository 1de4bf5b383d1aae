"""Reading Excel's xlsx: the rows of each sheet, without what is hidden or struck out."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime, time
from typing import Any, NamedTuple

import openpyxl  # type: ignore[import-untyped,unused-ignore]
from openpyxl.utils import range_boundaries  # type: ignore[import-untyped,unused-ignore]
from openpyxl.utils.escape import unescape  # type: ignore[import-untyped,unused-ignore]

from faultbook.common.files import with_newlines
from faultbook.common.findings import Finding, Place, UserError, warning
from faultbook.tables.rows import MAX_COLUMNS, TableRow

MAX_UNPACKED_BYTES = 128 * 1024**2
MAX_CELLS = 5_000_000  # Merged cells, and empty ones between others, count too.

# openpyxl deletes `x005F_` wherever it stands, so the literal text `_x0041_` would be read as `A`.
_ESCAPED_UNDERSCORE, _DISGUISED_UNDERSCORE = "x005F_", "x005F\ufdd0_"
_EMPTY_CELL_TAG = re.compile(rb"<(?:\w+:)?c r=[^<>]*/>")
_MERGED_RANGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z0-9:]+)""")
# This matches a number format that shows a literal prefix and then digits, such as `"E"00000` or `0.00`.
_DIGITS_FORMAT = re.compile(r'((?:"[^"]*"|\\.)*)(0+(?:\.(0+))?)(?:_.)?')


class _Cell(NamedTuple):
    text: str = ""  # Struck-out text is left out of it.
    is_struck: bool = False  # True if all or a part of the cell is struck out.
    is_converted: bool = False  # True if the spreadsheet made a date, a percentage or the like of it.


class Workbook:
    """Reads one xlsx file. What is hidden is left out and reported, unless `with_hidden` is true."""

    def __init__(self, file: str, *, with_hidden: bool = False) -> None:
        self.findings: list[Finding] = []
        self.hides_something = False
        self._file = file
        self._with_hidden = with_hidden
        self._cell_count = 0

    def sheets(self, content: bytes) -> dict[str, list[TableRow]]:
        """Return the rows of each sheet, by the sheet's name. Raises UserError if the file is damaged."""
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                # zipfile never unpacks more than a member says that it holds.
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise self._too_large(f"{MAX_UNPACKED_BYTES // 1024**2} MiB unpacked")
            prepared = io.BytesIO(rewritten_xlsx(content, self._prepared))
            # openpyxl warns about the styles and extensions that it drops.
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(prepared, data_only=True, keep_links=False, rich_text=True)
            return {sheet.title: list(self._rows(sheet)) for sheet in book.worksheets}
        except UserError:
            raise
        except Exception as error:  # openpyxl has no exception of its own for a damaged file.
            hint = "open it in a spreadsheet program, and save it as xlsx or CSV"
            raise UserError(f"{self._file} is not a readable xlsx workbook ({error})", hint) from None

    def _prepared(self, xml: bytes) -> bytes:
        """Make one XML part of the file safe to load.

        openpyxl makes an object of every merged cell, so those are counted first. Cells that have only a
        style are removed, because one in the last row would make the sheet a million rows long.
        """
        for merged_range in _MERGED_RANGE.findall(xml):
            left, top, right, bottom = range_boundaries(merged_range.decode())
            self._count_cells((right - left + 1) * (bottom - top + 1))
        xml = _EMPTY_CELL_TAG.sub(b"", xml)
        return xml.replace(_ESCAPED_UNDERSCORE.encode(), _DISGUISED_UNDERSCORE.encode())

    def _rows(self, sheet: Any) -> Iterator[TableRow]:
        name = f"{self._file}[{sheet.title}]"
        if sheet.sheet_state != "visible" and not self._with_hidden:
            self._leave_out(name, "this sheet is hidden, so it is not imported")
            return
        grid = self._grid(sheet)
        if not self._with_hidden:
            self._blank_hidden_columns(sheet, name, grid)
        for number, cells in grid.items():
            dimensions = sheet.row_dimensions.get(number)
            if not self._with_hidden and dimensions is not None and (dimensions.hidden or dimensions.ht == 0):
                self.hides_something = True
                yield TableRow(Place(name, number), (), "the row is hidden, or filtered out")
            elif any(cell != _Cell() for cell in cells):
                yield TableRow(
                    Place(name, number),
                    [cell.text for cell in cells],
                    struck=[index for index, cell in enumerate(cells) if cell.is_struck],
                    converted=[index for index, cell in enumerate(cells) if cell.is_converted],
                )

    def _grid(self, sheet: Any) -> dict[int, list[_Cell]]:
        """Return the cells of each row that holds anything, by the row's number."""
        width = min(sheet.max_column, MAX_COLUMNS)
        self._count_cells(width * sheet.max_row)
        grid = {
            number: list(map(_read_cell, cells))
            for number, cells in enumerate(sheet.iter_rows(max_col=width), 1)
            if any(cell.value is not None for cell in cells)
        }
        # A status is often merged down over its codes, so each of those rows gets the value.
        for column, top, _, bottom in (merged.bounds for merged in sheet.merged_cells.ranges):
            if top in grid and column <= width:
                for number in grid.keys() & range(top + 1, bottom + 1):
                    grid[number][column - 1] = grid[top][column - 1]
        return grid

    def _blank_hidden_columns(self, sheet: Any, name: str, grid: dict[int, list[_Cell]]) -> None:
        width = max(map(len, grid.values()), default=0)
        for columns in sheet.column_dimensions.values():
            if columns.hidden or columns.width == 0:
                for index in range(columns.min - 1, min(columns.max, width)):
                    if any(cells[index].text for cells in grid.values()):
                        self._leave_out(name, f"column {index + 1} is hidden, so it is not imported")
                    for cells in grid.values():
                        cells[index] = _Cell()

    def _leave_out(self, sheet_name: str, message: str) -> None:
        self.hides_something = True
        self.findings.append(warning("left-out", Place(sheet_name), message, "to import it, unhide it"))

    def _count_cells(self, count: int) -> None:
        self._cell_count += count
        if self._cell_count > MAX_CELLS:
            raise self._too_large(f"{MAX_CELLS:,} cells")

    def _too_large(self, limit: str) -> UserError:
        return UserError(f"{self._file} is larger than the limit of {limit}", "save the errors' sheet as CSV")


def _read_cell(cell: Any) -> _Cell:
    if cell.value is None:
        return _Cell()
    if isinstance(cell.value, list):  # This is rich text. Each run has its own font, or else the cell's.
        runs = [(str(run), getattr(run, "font", cell.font).strike) for run in cell.value]
        standing = "".join(text for text, is_struck in runs if not is_struck)
        return _Cell(_plain_text(standing), any(is_struck and text.strip() for text, is_struck in runs))
    text, is_converted = _shown_text(cell.value, cell.number_format)
    return _Cell("", bool(text)) if cell.font.strike else _Cell(text, False, is_converted)


def _shown_text(value: object, number_format: str) -> tuple[str, bool]:
    """Return a cell's value as text, and whether that may differ from what someone typed and saw."""
    if isinstance(value, str):
        return _plain_text(value), False
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat(), True
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value), True
    # A code is what the cell shows: 123 formatted `"E"00000` is E00123, and 1.1 formatted `0.00` is 1.10.
    if digits_format := _DIGITS_FORMAT.fullmatch(number_format):
        prefix, digits, decimals = digits_format.groups("")
        return re.sub(r'["\\]', "", prefix) + f"{value:0{len(digits)}.{len(decimals)}f}", False
    return str(int(value) if float(value).is_integer() else value), number_format not in ("General", "@")


def _plain_text(stored: str) -> str:
    """Undo the file format's escapes, such as `_x000D_` for a carriage return."""
    text: str = unescape(stored.replace(_DISGUISED_UNDERSCORE, _ESCAPED_UNDERSCORE))
    return with_newlines(text.encode(errors="replace").decode()).strip()


def rewritten_xlsx(content: bytes, rewrite: Callable[[bytes], bytes]) -> bytes:
    """Return a copy of a workbook with each XML part rewritten. Pictures and other parts are left out."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(result, "w") as copy:
        for member in source.infolist():
            if member.filename.lower().endswith((".xml", ".rels")):
                copy.writestr(member, rewrite(source.read(member)))
    return result.getvalue()
