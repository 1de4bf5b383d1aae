"""Excel's xlsx: every sheet that holds a table of errors."""

import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl  # type: ignore[import-untyped,unused-ignore]
from openpyxl.utils.cell import range_boundaries  # type: ignore[import-untyped,unused-ignore]
from openpyxl.utils.escape import unescape  # type: ignore[import-untyped,unused-ignore]

from faultbook.errors import UserError
from faultbook.findings import Place, note
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.table import MAX_COLUMNS, Row, fault_in_layout, read_table, with_header

MAX_UNPACKED_BYTES = 128 * 1024**2
MAX_CELLS = 5_000_000  # empty ones between others included

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')


def read_workbook(content: bytes, file: str, options: Options) -> Source:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it drops
            sheets = _Workbook(file).sheets(content)
    except UserError:
        raise
    except Exception as fault:  # openpyxl has no error of its own for a damaged file
        hint = "open it in a spreadsheet program, and save it as xlsx or CSV"
        raise UserError(f"{file} is not a readable xlsx workbook ({fault})", hint) from None
    tables = [with_header(rows, options) for rows in sheets if rows]
    if not tables:
        raise UserError(f"{file} is empty")
    faults = [fault_in_layout(table, options) for table in tables]
    source = Source(file, "table")
    if all(faults):  # the most likely sheet says what is wrong
        read_table(max(tables, key=lambda table: (table.score, len(table.rows))), source, options)
    for table, why in zip(tables, faults, strict=True):
        if why:
            message = f"this sheet is not imported: {why}"
            source.findings.append(note("unused-sheet", table.header.place, message, ""))
        else:
            read_table(table, source, options)
    return source


class _Workbook:
    def __init__(self, file: str) -> None:
        self.file = file
        self.cells = 0

    def sheets(self, content: bytes) -> list[list[Row]]:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile unpacks no more than a member says it holds.
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise self._too_large(f"{MAX_UNPACKED_BYTES // 1024**2} MiB unpacked")
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
            # Read-only sheets do not tell their merged cells, and the others make an object of each.
            return [self._rows(sheet, archive.read(sheet._worksheet_path)) for sheet in book.worksheets]

    def _rows(self, sheet: Any, markup: bytes) -> list[Row]:
        sheet.reset_dimensions()  # many writers state them wrongly
        rows: dict[int, list[str]] = {}
        for number, cells in enumerate(sheet.iter_rows(), 1):
            self._count(len(cells) + 1)
            if any(texts := [_text(cell) for cell in cells[:MAX_COLUMNS]]):
                rows[number] = texts
        width = max(map(len, rows.values()), default=0)
        for texts in rows.values():
            texts += [""] * (width - len(texts))
        last = max(rows, default=0)
        for merged in _MERGED.findall(markup):  # a status is often merged down over its codes
            column, top, _, bottom = range_boundaries(merged.decode())
            below = range(top + 1, min(bottom, last) + 1) if top in rows and column <= width else range(0)
            self._count(len(below))
            for number in below:
                if number in rows:
                    rows[number][column - 1] = rows[top][column - 1]
        return [Row(Place(f"{self.file}[{sheet.title}]", number), texts) for number, texts in rows.items()]

    def _count(self, cells: int) -> None:
        self.cells += cells
        if self.cells > MAX_CELLS:
            raise self._too_large(f"{MAX_CELLS:,} cells")

    def _too_large(self, limit: str) -> UserError:
        return UserError(f"{self.file} is larger than the limit of {limit}", "save the errors' sheet as CSV")


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if type(value) is int or (type(value) is float and value.is_integer()):
        # 123 in a cell formatted `00000` is the code 00123.
        shown = cell.number_format or ""
        return str(int(value)).zfill(len(shown) if set(shown) == {"0"} else 0)
    text: str = unescape(str(value))  # `_x000D_`
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n").strip()
