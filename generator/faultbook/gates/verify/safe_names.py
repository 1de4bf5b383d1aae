"""Deciding whether an unregistered type or code may be printed, since a recording can hold a secret anywhere.

A name is safe if it is made of plain words, or differs from a registered code only in its digits.
"""

import re
from collections.abc import Iterable

from faultbook.registry.model import Entry, ProblemType, Registry

_LONGEST = 200
# A word is in lower case, upper case or camel case, and may end in a short number.
_WORD = re.compile("(?:[A-Z]{0,16}|[a-z]{0,16}(?:[A-Z]{1,4}[a-z]{2,15})*)[0-9]{0,4}")
_NUMBER = re.compile("[0-9]+")
_DIGIT = re.compile("[0-9]")
_HOST = re.compile("https?://([^/#]*)")
_BETWEEN_PARTS = re.compile("[/:#]")


class SafeNames:
    """Tells the names that may be printed. Those of the `withheld` entries never are."""

    def __init__(self, registry: Registry, withheld: Iterable[Entry] = ()) -> None:
        self._base_uri = registry.base_uri
        self._code_shapes = {_DIGIT.sub("0", code) for code in registry.by_code}
        # Words with dots between them may be a person's name, unless this API names its errors so.
        has_dots = any("." in name for name in (*registry.entries, *registry.by_code, *registry.field_errors))
        self._between_words = re.compile("[-_.]" if has_dots else "[-_]")
        self._withheld = {
            _BETWEEN_PARTS.split(name.rstrip("/"))[-1]
            for entry in withheld
            for name in (entry.code, entry.type if isinstance(entry, ProblemType) else None)
            if name
        }

    def shown(self, name: str) -> str:
        """Return a type URI or a code if it is safe to print, and otherwise an empty text."""
        if len(name) > _LONGEST:
            return ""
        path = name.removeprefix(self._base_uri)
        if host := _HOST.match(path):
            path = host[1].replace(".", "/") + path[host.end() :]
        parts = _BETWEEN_PARTS.split(path.rstrip("/"))
        if parts[-1] in self._withheld:
            return ""
        is_words = len(_NUMBER.findall(path)) <= 2 and all(
            _WORD.fullmatch(word) for part in parts for word in self._between_words.split(part)
        )
        return name if is_words or _DIGIT.sub("0", path) in self._code_shapes else ""
