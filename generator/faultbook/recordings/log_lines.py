"""Finding an error's body in any text, such as a line of a log.

The site's `pasted.js` does the same. The cases under `explain.logs` in tests/runtime/cases.json test both.
"""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

_MOST_FALSE_STARTS = 50
_MOST_LEVELS = 4  # A log adds a level of escapes for each string that it nests.

_OBJECT_START = re.compile(r'\{\s*"')
_ESCAPE = re.compile(r"""(?i)((?:\\x[0-9a-f]{2})+)|\\(?:u([0-9a-f]{4})|[nrt]|(["'\\/]))""")
# A word is decoded only if it has an escaped slash or quote, because a plain URI has escapes of its own.
_ENCODED_WORD = re.compile(r"(?i)(?<!\S)\S*?%2[2f]\S*")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# This is a member as logfmt writes it, as a language prints an object, or in JSON that is cut off.
_LOOSE_MEMBER = re.compile(
    r"""(?<![\w-])(type|code|status)(?:["']?\s*[:=]\s*(?:"([^"]*)"|'([^']*)'|([0-9]{1,18})\b(?![.-]))"""
    r"""|=([^\s"',]+))"""
)
_URI_START = re.compile(r"(?i)[a-z][\w+.-]*:|[./#]")
_decode = json.JSONDecoder().raw_decode


def embedded_objects(text: str) -> list[dict[str, Any]]:
    """Return the JSON objects in a text, however they are escaped.

    If they have no `type` or `code`, one more object holds such members that are in another notation.
    """
    objects: list[dict[str, Any]] = []
    for _ in range(_MOST_LEVELS):
        found = list(_json_objects(text))
        objects += (body for body, _ in found)
        if any('"type"' in source or '"code"' in source for _, source in found):
            return objects
        if text == (text := _unescaped(text)):
            break
    return objects + list(filter(None, [_loose_members(text)]))


def _json_objects(text: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Yield each object that is not inside another, with its text."""
    offset = false_starts = 0
    while false_starts < _MOST_FALSE_STARTS and (start := _OBJECT_START.search(text, offset)):
        try:
            body, offset = _decode(text, start.start())
        except (ValueError, RecursionError):
            offset, false_starts = start.end(), false_starts + 1
        else:
            yield body, text[start.start() : offset]


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        in_bytes, code_point, itself = escape.groups()
        if in_bytes:
            return unquote(re.sub(r"\\[xX]", "%", in_bytes))
        return chr(int(code_point, 16)) if code_point else itself or " "

    text = _ENCODED_WORD.sub(lambda word: unquote(word[0]), _ESCAPE.sub(character, text))
    return _COLOUR.sub("", text)


def _loose_members(text: str) -> dict[str, Any]:
    """Take the first `code` and `status`, and the first `type` that is a URI. A status alone is no error."""
    members: dict[str, Any] = {}
    for name, *spellings in _LOOSE_MEMBER.findall(text):
        value = "".join(spellings)
        if name != "type" or _URI_START.match(value):
            members.setdefault(name, int(value) if spellings[2] else value)
    return members if members.keys() - {"status"} else {}
