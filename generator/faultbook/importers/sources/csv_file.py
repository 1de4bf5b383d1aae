"""Importing a CSV or TSV file, whose separator is the one that gives the most known column names."""

import csv
import re
from contextlib import suppress
from itertools import islice

from faultbook.common.files import with_newlines
from faultbook.common.findings import UserError
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.table import HEADER_SEARCH_ROWS, read_table, with_header
from faultbook.tables.csv_rows import SEPARATORS, csv_rows
from faultbook.tables.rows import TableRow


def read_csv(text: str, file: str, options: Options) -> Source:
    text = with_newlines(text).rstrip("\x1a")
    separator = max(SEPARATORS, key=lambda candidate: _fit(text[:200_000], candidate, options))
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
    """Tell whether a text has known columns, and rows as wide as its header, whatever its file is called."""
    sample = with_newlines(text[:200_000])
    known, even_rows = max(_fit(sample, separator, options) for separator in SEPARATORS)
    return known >= 2 and even_rows * 4 > min(sample.count("\n"), HEADER_SEARCH_ROWS)


def _fit(text: str, separator: str, options: Options) -> tuple[int, int]:
    """Rate a separator: count the known column names that it gives, then the rows as wide as the header."""
    rows: list[TableRow] = []
    with suppress(UserError):
        rows.extend(islice(csv_rows(text, "", separator), HEADER_SEARCH_ROWS))
    if not rows:
        return 0, 0
    table = with_header(rows, options)
    width = len(table.header.cells)
    return table.score, (width > 1) * (1 + sum(len(row.cells) == width for row in table.rows))
