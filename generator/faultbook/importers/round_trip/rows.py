"""One text as a translator sees it. Each file format is a view of these rows."""

import re
import unicodedata
from dataclasses import dataclass
from hashlib import blake2b

from faultbook.common.findings import Place
from faultbook.importers.plain_text import with_newlines
from faultbook.registry.loader.translation_state import fingerprint

Value = str | tuple[str, ...]

MISSING, STALE, TRANSLATED = "missing", "stale", "translated"
UNFINISHED = "unfinished"  # never exported: a translation tool says that nobody has confirmed the text
REVIEWED = "reviewed"  # never exported: a person sets it, to accept a translation as it is

_INDENT = "   "
_STEP_NUMBER = re.compile(r"(?m)^\d+(?:\.(?!\d)|．)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    id: str
    locale: str
    source: str
    translation: str
    state: str
    fingerprints: str  # of the source and the translation, as they were exported
    context: str = ""
    link: str = ""
    is_prose: bool = False
    damage: str = ""  # why the translation that came back cannot be read as it was typed
    place: Place = Place("")  # noqa: RUF009  # in the file that came back


def as_cell(value: Value) -> str:
    """A list is one cell with numbered steps, so that no filter or sort can part them."""
    if isinstance(value, str):
        return with_newlines(value)
    steps = (re.sub(r"\n(?=.)", "\n" + _INDENT, as_cell(step)) for step in value)
    return "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1)).strip()


def steps_in(cell: str) -> tuple[str, ...]:
    steps = (step.replace("\n" + _INDENT, "\n").strip() for step in _STEP_NUMBER.split(cell))
    return tuple(filter(None, steps))


def source_mark(source: Value) -> str:
    # The letter keeps a spreadsheet from reading the marks as a number.
    return f"s{fingerprint(source)}"


def translation_mark(cell: str) -> str:
    """Exact, unlike the lock file's fingerprint: a space added in Japanese is a correction."""
    composed = unicodedata.normalize("NFC", cell)
    return "t" + blake2b(composed.encode(errors="replace"), digest_size=6).hexdigest()
