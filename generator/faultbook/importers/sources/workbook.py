"""Importing the sheets of an Excel workbook."""

from dataclasses import replace

from faultbook.common.findings import UserError
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.table import read_tables, with_header
from faultbook.tables.xlsx import Workbook


def read_workbook(content: bytes, file: str, options: Options) -> Source:
    """Read every sheet that holds a table of errors."""
    book = Workbook(file)
    sheets = book.sheets(content)
    source = Source(file, "table", findings=book.findings)
    tables = [replace(with_header(rows, options), name=name) for name, rows in sheets.items() if rows]
    try:
        if not tables:
            raise UserError(f"{file} is empty")
        read_tables(tables, source, options, noun="sheet")
    except UserError as error:
        if not book.hides_something:
            raise
        raise UserError(f"{error} (hidden sheets, rows and columns are not read)", error.hint) from None
    return source
