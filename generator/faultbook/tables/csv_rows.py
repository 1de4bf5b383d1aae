"""Splitting CSV text into rows."""

import csv
import io
from collections.abc import Iterator

from faultbook.common.findings import Place, UserError
from faultbook.tables.rows import TableRow

SEPARATORS = ",\t;|"


def csv_rows(text: str, file: str, separator: str, quoting: int = csv.QUOTE_MINIMAL) -> Iterator[TableRow]:
    """Yield each row that holds anything. Raises UserError if the text is not valid CSV."""
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=quoting,  # type: ignore[arg-type,unused-ignore]
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield TableRow(Place(file, line), stripped)
            line = reader.line_num + 1
    except csv.Error as fault:
        hint = 'close the quote; inside a quoted cell, write a quote as `""`'
        raise UserError(f"{file}:{line}: this row is not valid CSV: {fault}", hint) from None
