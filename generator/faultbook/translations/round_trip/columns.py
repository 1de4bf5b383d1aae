"""The columns of a translator's workbook or CSV file. They are found by heading, so people may move them."""

import re
from collections.abc import Iterable, Sequence

from faultbook.common.findings import UserError
from faultbook.tables.rows import TableRow
from faultbook.translations.round_trip.rows import TranslationRow

COLUMNS = ("id", "source", "translation", "state", "context", "link", "fingerprints")

_CONVERTED = "the spreadsheet took the text for a date, a time or another value, and lost how it was typed"
_NEEDED = {"id", "translation", "fingerprints"}
_HEADING = re.compile(r"(id|state|fingerprints)|(source|translation|text) *[(（](\S+)[)）]", re.IGNORECASE)
# This matches what a spreadsheet would take for a formula, a number, a date or a boolean, even after
# apostrophes.
_NOT_TEXT = re.compile(r"'*(?:[=+\-@＝＋－＠]|[\W\d]+\Z|(?i:true|false)\Z)")


def guarded(cell: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would take for a formula, a number or a date."""
    return f"'{cell}" if _NOT_TEXT.match(cell) else cell


def _unguarded(cell: str) -> str:
    """Remove the apostrophe that `guarded` added. A workbook may have one too, if it was saved from CSV."""
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell, 1) else cell


def headings(first: str, locale: str) -> list[str]:
    """Return the header. Writers do not translate, so the column that they type in is called `text`."""
    typed = "text" if locale == first else "translation"
    named = {"source": f"source ({first})", "translation": f"{typed} ({locale})"}
    return [named.get(column, column) for column in COLUMNS]


def is_header(line: TableRow) -> bool:
    return _NEEDED.issubset(name for _, name, _ in _known_headings(line))


def no_header(file: str) -> UserError:
    return UserError(
        f"{file} has no row with the headings `id`, `translation (LOCALE)` or `text (LOCALE)`, "
        "and `fingerprints`",
        "import a file that `faultbook translations --export` wrote, with those three columns kept",
    )


def read_rows(lines: Iterable[TableRow]) -> list[TranslationRow] | None:
    """Read the rows of a table, or return None if it has no header.

    A sort may have moved the header anywhere.
    """
    lines = list(lines)
    if (header := next(filter(is_header, lines), None)) is None:
        return None
    columns, locale = {}, ""
    for index, name, its_locale in _known_headings(header):
        if name in columns:
            message = f"{header.place.file}:{header.place.line}: two columns are headed `{name}`"
            raise UserError(message, "rename the one that is not to be imported")
        columns[name] = index
        locale = its_locale if name == "translation" else locale

    def cell(cells: Sequence[str], name: str) -> str:
        return _unguarded(cells[columns[name]]) if columns.get(name, len(cells)) < len(cells) else ""

    return [
        TranslationRow(
            id=cell(line.cells, "id"),
            locale=locale,
            source=cell(line.cells, "source"),
            translation=cell(line.cells, "translation"),
            state=cell(line.cells, "state").lower(),
            fingerprints=cell(line.cells, "fingerprints"),
            damage=_CONVERTED if columns["translation"] in line.converted else "",
            place=line.place,
        )
        for line in lines
        if line.cells != header.cells
        and (cell(line.cells, "translation") or cell(line.cells, "fingerprints"))
    ]


def _known_headings(line: TableRow) -> list[tuple[int, str, str]]:
    """Return the index, the name and the locale of each heading that we know."""
    found = enumerate(map(_HEADING.fullmatch, line.cells))
    known = [(index, (match[1] or match[2]).lower(), match[3]) for index, match in found if match]
    return [(index, "translation" if name == "text" else name, locale) for index, name, locale in known]
