"""Writing and reading a translator's rows as CSV."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress

from faultbook.common.findings import UserError
from faultbook.tables.csv_rows import SEPARATORS, csv_rows
from faultbook.translations.round_trip.columns import (
    COLUMNS,
    guarded,
    headings,
    is_header,
    no_header,
    read_rows,
)
from faultbook.translations.round_trip.rows import TranslationRow


def write(rows: Sequence[TranslationRow], first: str, locale: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)  # In some regions, a bare `;` would start a cell.
    writer.writerow(headings(first, locale))
    writer.writerows([guarded(getattr(row, column)) for column in COLUMNS] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Without the BOM, Japanese Excel reads it as CP932.


def read(text: str, file: str) -> list[TranslationRow]:
    text = re.sub(r"\r+\n?", "\n", text)
    return read_rows(csv_rows(text, file, _separator(text, file))) or []


def _separator(text: str, file: str) -> str:
    """Find the separator with which some line is the header. A spreadsheet saves with its region's."""
    for separator in SEPARATORS:
        for line in re.finditer(r"(?im)^(?=.*fingerprints).*", text):
            with suppress(UserError):
                if any(map(is_header, csv_rows(line[0], file, separator))):
                    return separator
    raise no_header(file)
