"""What a YAML scalar means: the type of an unquoted one, and the text of a wrapped one."""

import math
import re
from collections.abc import Iterable

from faultbook.common.cjk import is_japanese, joins_without_space

# Only JSON's spellings are numbers or booleans, so `no`, `0404`, `1:30` and dates stay text.
_WORDS = {"": None, "~": None, "null": None} | {
    spelling: value
    for word, value in (("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_INTEGERS = range(-(2**63), 2**64)

# A scalar that starts with any other character is text, so the reader need not call `typed`.
MAY_BE_TYPED = frozenset("-0123456789~ntTfF") | {""}


def typed(text: str) -> object:
    """Return the number, boolean or None that an unquoted scalar spells, or else the same text."""
    if text in _WORDS:
        return _WORDS[text]
    number = _NUMBER.fullmatch(text) if len(text) < 40 else None
    if number is None:
        return text
    if number.lastindex is None:
        return int(text) if int(text) in _INTEGERS else text
    return float(text) if math.isfinite(float(text)) else text


def without_fold_spaces(value: str, source_lines: Iterable[str]) -> str:
    """Take out the spaces that YAML put where Japanese text was wrapped, and only those."""
    in_japanese = is_japanese(value)
    pieces: list[str] = []
    copied = position = 0
    for line in filter(None, (line.strip(" \t") for line in source_lines)):
        # Escapes make a quoted line differ from its value: then its last plain run marks its end.
        tail = line.replace("''", "\\'").rpartition("\\")[2][1:] if "\\" in line or "''" in line else line
        start = value.find(tail, position, position + len(line) + 80) if tail else -1
        if start < 0:
            continue
        position = start + len(tail)
        if value[position : position + 1] == " " and joins_without_space(
            value[position - 1], value[position + 1 : position + 2], in_japanese=in_japanese
        ):
            pieces.append(value[copied:position])
            copied = position + 1
    return "".join(pieces) + value[copied:]
