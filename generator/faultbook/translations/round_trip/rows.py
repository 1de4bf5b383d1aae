"""One text as a translator or a writer sees it. Workbooks, CSV and XLIFF all hold these rows."""

import re
import unicodedata
from dataclasses import dataclass
from hashlib import blake2b

from faultbook.common.files import with_newlines
from faultbook.common.findings import Place
from faultbook.translations.lock import fingerprint

Value = str | tuple[str, ...]

MISSING, STALE, TRANSLATED = "missing", "stale", "translated"
DRAFT = "draft"  # A title has `…` in it, or only stands in.
WRITTEN, OPTIONAL = "written", "optional"  # In a writers' file, these are the cells that need no work.
PENDING = (MISSING, STALE, DRAFT)
UNFINISHED = "unfinished"  # A translation tool says that nobody has confirmed the text. We never export it.
REVIEWED = "reviewed"  # A person sets this to accept a translation as it is. We never export it.

_INDENT = "   "
STEP_NUMBER = re.compile(r"(?m)^\d+(?:\.(?!\d)|．)")


@dataclass(frozen=True, slots=True, kw_only=True)
class TranslationRow:
    """One text and its translation into one locale. `id` is the text's name in the lock file."""

    id: str
    locale: str
    source: str
    translation: str
    state: str
    fingerprints: str  # These are of the source and of the translation, as they were exported.
    context: str = ""
    link: str = ""
    is_prose: bool = False
    choices: tuple[str, ...] = ()  # If there are any, the cell must hold one of them.
    damage: str = ""  # This says why the translation that came back cannot be read as it was typed.
    place: Place = Place("")  # noqa: RUF009  # This is where the row is in the file that came back.


def owner_in(row_id: str) -> str:
    """Return the entry that a row's id names, or `settings`."""
    return row_id.partition(" ")[0]


def as_cell(value: Value) -> str:
    """Write a text as one cell.

    A list becomes numbered steps, so that no filter or sort can separate them.
    """
    if isinstance(value, str):
        return with_newlines(value)
    steps = (re.sub(r"\n(?=.)", "\n" + _INDENT, as_cell(step)) for step in value)
    return "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1)).strip()


def steps_in(cell: str) -> tuple[str, ...]:
    """Split a cell of numbered steps into the list that `as_cell` made it from."""
    steps = (step.replace("\n" + _INDENT, "\n").strip() for step in STEP_NUMBER.split(cell))
    return tuple(filter(None, steps))


def source_mark(source: Value) -> str:
    """Return the source's fingerprint for a row.

    The letter keeps a spreadsheet from reading it as a number.
    """
    return f"s{fingerprint(source)}"


def translation_mark(cell: str) -> str:
    """Return the translation's fingerprint for a row.

    Unlike the lock file's, it is exact, because a space that is added to Japanese is a correction too.
    """
    composed = unicodedata.normalize("NFC", cell)
    return "t" + blake2b(composed.encode(errors="replace"), digest_size=6).hexdigest()
