"""The lock file, which has a fingerprint of each accepted translation and of its source at that time."""

import re
import sys
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path

from faultbook.common.cjk import is_japanese, joins_without_space
from faultbook.common.file_sources import DiskFolder
from faultbook.common.files import CONFLICT_MARKER, decoded
from faultbook.common.findings import Finding, Place, UserError, warning
from faultbook.common.rule_names import Rule

FILE = "faultbook-translations.lock"
FORMAT = 1

Key = tuple[str, str]  # This is the id of a text, and the locale that it is translated into.
Fingerprints = tuple[str, str]  # The first is the source's, and the second is the translation's.

_HEADING = f"""\
# Written by `faultbook translations --accept`. Commit it.
# Each line: a text, a locale, and fingerprints of the source and of its translation.
format {FORMAT}
"""
_RECORD = re.compile(r"(\S.*) (\S+) ([0-9a-f]{12}) ([0-9a-f]{12})")
_FORMAT_LINE = re.compile(r"format ([0-9]{1,9})")
_QUOTE_MARKS = re.compile(r"^[ \t]*>[ \t>]*", re.MULTILINE)


@dataclass
class TranslationState:
    """The content of the lock file. `is_newer` means that a later Faultbook wrote it, so it was not read."""

    # A merge that kept both sides leaves several records of one translation.
    accepted: dict[Key, list[Fingerprints]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    is_newer: bool = False

    def complain(self, line: int, message: str, hint: str) -> None:
        """Warn about a line of the file.

        Only the first warning is recorded, since the rest would repeat it.
        """
        if not self.findings:
            self.findings.append(warning(Rule.TRANSLATION_STATE, Place(FILE, line), message, hint))


def read_state(root: Path) -> TranslationState | None:
    """Read the lock file. Return None for a project that has never accepted a translation."""
    try:
        content = DiskFolder(root).read(FILE, sys.maxsize)
    except FileNotFoundError:
        return None
    state, version = TranslationState(), None
    for number, line in enumerate(map(str.strip, decoded(content).splitlines()), 1):
        if not line or line[0] == "#":
            continue
        if record := _RECORD.fullmatch(line):
            state.accepted.setdefault((record[1], record[2]), []).append((record[3], record[4]))
        elif format_line := _FORMAT_LINE.fullmatch(line):
            if (version := int(format_line[1])) > FORMAT:
                state = TranslationState(is_newer=True)
                message = f"the file has format {version}, and this Faultbook reads up to {FORMAT}"
                state.complain(number, message, "upgrade Faultbook")
                return state
        elif CONFLICT_MARKER.match(line):
            hint = "delete the marker lines and keep both sides: a repeated text does no harm"
            state.complain(number, "a merge conflict is left in the file", hint)
        else:
            hint = "restore the line from version control, or delete it and accept that translation again"
            state.complain(number, "this line is not a record of an accepted translation", hint)
    if version is None:
        state.complain(1, "the file does not state its format", f"start it with the line `format {FORMAT}`")
    return state


def state_to_update(root: Path) -> TranslationState:
    """Read the lock file in order to write it again. Raises UserError if it has a newer format."""
    state = read_state(root) or TranslationState()
    if state.is_newer:
        raise UserError(f"{FILE}: {state.findings[0].message}", state.findings[0].hint)
    return state


def state_bytes(accepted: Mapping[Key, list[Fingerprints]]) -> bytes:
    """Write the content of the lock file."""
    # The empty lines matter: git takes changes to neighbouring lines for a conflict.
    lines = {
        f"\n{text_id} {locale} {source} {translation}\n"
        for (text_id, locale), records in accepted.items()
        for source, translation in records
    }
    return (_HEADING + "".join(sorted(lines))).encode()


def fingerprint(text: str | tuple[str, ...]) -> str:
    """Return a short hash of a text, which is the same however the text is wrapped or indented."""
    words = _one_line(text) if isinstance(text, str) else "\0".join(map(_one_line, text))
    return blake2b(words.encode(errors="replace"), digest_size=6).hexdigest()


def _one_line(text: str) -> str:
    if ">" in text:  # A block quote repeats its mark on each line.
        text = _QUOTE_MARKS.sub("", text)
    if text.isascii():
        return " ".join(text.split())
    words = unicodedata.normalize("NFC", text).split()
    if is_japanese(text):  # Japanese may be wrapped anywhere, so its spaces mean nothing.
        return "".join(words)
    return "".join(words[:1]) + "".join(
        word if joins_without_space(before[-1], word[0], in_japanese=True) else " " + word
        for before, word in pairwise(words)
    )
