"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from faultbook.common.findings import Place, UserError
from faultbook.importers.plain_text import with_newlines
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.rows import Row
from faultbook.importers.sources.table import HEADER_SEARCH_ROWS, read_table, with_header

SEPARATORS = ",\t;|"


def read_csv(text: str, file: str, options: Options) -> Source:
    text = with_newlines(text).rstrip("\x1a")
    separator = max(SEPARATORS, key=lambda each: _fit(text[:200_000], each, options))
    text = re.sub(f'(?<!")" +(?=[{separator}\n]|$)', '"', text)  # a space after a closing quote
    try:
        rows = list(csv_rows(text, file, separator))
    except UserError:
        if separator != "\t":
            raise
        # Excel quotes the cells of a TSV file. Other tools do not, and a cell may start with a quote.
        rows = list(csv_rows(text, file, separator, csv.QUOTE_NONE))
    if not rows:
        raise UserError(f"{file} is empty")
    source = Source(file, "table")
    read_table(with_header(rows, options), source, options)
    return source


def is_table(text: str, options: Options) -> bool:
    """For a file whose name does not say so: it has known columns, and rows as wide as its header."""
    sample = with_newlines(text[:200_000])
    known, even_rows = max(_fit(sample, each, options) for each in SEPARATORS)
    return known >= 2 and even_rows * 4 > min(sample.count("\n"), HEADER_SEARCH_ROWS)


def _fit(text: str, separator: str, options: Options) -> tuple[int, int]:
    """How many known names the separator yields, then how many rows it splits like the header."""
    rows: list[Row] = []
    with suppress(UserError):
        rows.extend(islice(csv_rows(text, "", separator), HEADER_SEARCH_ROWS))
    if not rows:
        return 0, 0
    table = with_header(rows, options)
    width = len(table.header.cells)
    return table.score, (width > 1) * (1 + sum(len(row.cells) == width for row in table.rows))


def csv_rows(text: str, file: str, separator: str, quoting: int = csv.QUOTE_MINIMAL) -> Iterator[Row]:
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
                yield Row(Place(file, line), stripped)
            line = reader.line_num + 1
    except csv.Error as fault:
        hint = 'close the quote; inside a quoted cell, write a quote as `""`'
        raise UserError(f"{file}:{line}: this row is not valid CSV: {fault}", hint) from None
