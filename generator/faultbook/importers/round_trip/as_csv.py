"""Rows as CSV."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from faultbook.common.findings import UserError
from faultbook.importers.round_trip.rows import Row
from faultbook.importers.round_trip.table import COLUMNS, headings, is_header, no_header, read_rows
from faultbook.importers.sources.csv_file import SEPARATORS, csv_rows

# What a spreadsheet would take for a formula, a number, a date or a boolean, after any guards.
_NOT_TEXT = re.compile(r"'*(?:[=+\-@＝＋－＠]|[\W\d]+\Z|(?i:true|false)\Z)")


def write(rows: Sequence[Row], first: str, locale: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)  # or a `;` would start a cell in some regions
    writer.writerow(headings(first, locale))
    writer.writerows([_guarded(getattr(row, column)) for column in COLUMNS] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the BOM, Japanese Excel reads CP932


def read(text: str, file: str) -> list[Row]:
    text = re.sub(r"\r+\n?", "\n", text)
    lines = csv_rows(text, file, _separator(text, file))
    rows = read_rows(replace(line, cells=list(map(_unguarded, line.cells))) for line in lines)
    return rows or []


def _separator(text: str, file: str) -> str:
    for separator in SEPARATORS:
        for line in re.finditer(r"(?im)^(?=.*fingerprints).*", text):
            with suppress(UserError):
                if any(map(is_header, csv_rows(line[0], file, separator))):
                    return separator
    raise no_header(file)


def _guarded(cell: str) -> str:
    return f"'{cell}" if _NOT_TEXT.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell, 1) else cell
