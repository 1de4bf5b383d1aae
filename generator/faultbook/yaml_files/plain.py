"""A short cut for the plainest YAML, which is most of a large registry: one key or item on each line.

It reports nothing. Whatever might be a finding, or might mean something else, is left to `reader.py`,
and a property test holds the two to the same values.
"""

import re
import sys
from typing import Any

from faultbook.yaml_files.document import DataPath
from faultbook.yaml_files.scalars import MAY_BE_TYPED, typed

# The indentation, a key or an item's dash, and the rest.
_LINE = re.compile(r"^( *)(?:([A-Za-z0-9_][A-Za-z0-9_-]{0,99}):(?: |$)|(- ))?(.*)", re.MULTILINE)
_SYMBOLS = frozenset("-?:,[]{}#&*!|>'\"%@` ")  # YAML may give these a meaning at a value's start
_QUOTED = re.compile(r'"[^"\\]*"')
_NAMES = re.compile(r"\[[a-z][a-z0-9_./-]*(?:, [a-z][a-z0-9_./-]*)*\]")
_DEEPEST = 8


def read_plain(text: str) -> tuple[dict[str, Any], dict[DataPath, str]] | None:
    """A document's data and spellings, or None if the text is not that plain."""
    if not text.replace("\n", "").isprintable():
        return None
    data: dict[str, Any] = {}
    spellings: dict[DataPath, str] = {}
    # The open mapping or list, and the same of each one around it.
    top: Any = data
    top_indent = ""
    path: DataPath = ()
    around: list[tuple[Any, str, DataPath]] = []
    opening = ""  # a key whose value is on the following lines
    for indent, key, dash, rest in _LINE.findall(text):
        if not (key or dash):
            if rest and rest[0] != "#":
                return None
            continue
        if opening:
            if indent <= top_indent or len(path) == _DEEPEST:
                return None
            around.append((top, top_indent, path))
            top[opening] = [] if dash else {}
            top, top_indent, path, opening = top[opening], indent, (*path, opening), ""
        while indent < top_indent:
            top, top_indent, path = around.pop()
        if indent != top_indent or type(top) is not (list if dash else dict) or (key and key in top):
            return None
        key = sys.intern(key)
        if not rest:
            if not (opening := key):
                return None
            continue
        if (value := _value(rest)) is None:
            return None
        if not isinstance(value, str | list):
            spellings[(*path, key or len(top))] = rest
        if isinstance(top, dict):
            top[key] = value
        else:
            top.append(value)
    return (data, spellings) if data and not opening else None


def _value(text: str) -> object:
    """None if it is null, or needs the full reader."""
    if text[0] not in _SYMBOLS:
        if ": " in text or " #" in text or text[-1] in ": ":
            return None
        return typed(text) if text[0] in MAY_BE_TYPED else text
    if _QUOTED.fullmatch(text):
        return text[1:-1]
    if _NAMES.fullmatch(text):
        names = text[1:-1].split(", ")
        return names if all(typed(name) is name for name in names) else None
    return None
