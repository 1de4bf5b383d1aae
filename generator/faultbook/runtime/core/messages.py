"""Messages with values: `Invoice {invoice_id} was not found.`

A name in braces is a placeholder. `\\{name}` is the text `{name}`, `\\\\{name}` is a backslash and then the
value, and all other braces and backslashes are text as they are.
"""

import json
import re
from collections.abc import Container, Iterator, Mapping
from typing import Any

NAME = "[A-Za-z_][A-Za-z0-9_]*"

_PLACEHOLDER = re.compile(rf"(\\{{0,2}})\{{({NAME})\}}")


def placeholders(message: str) -> list[str]:
    return [name for escape, name in _PLACEHOLDER.findall(message) if escape != "\\"]


def pieces(message: str, names: Container[str]) -> Iterator[tuple[str, str | None]]:
    """Each run of text, with the placeholder that follows it. One that is not among `names` is text."""
    text, end = "", 0
    for found in _PLACEHOLDER.finditer(message):
        escape, name = found.groups()
        text, end = text + message[end : found.start()] + escape[1:], found.end()
        if escape != "\\" and name in names:
            yield text, name
            text = ""
        else:
            text += f"{{{name}}}"
    yield text + message[end:], None


def fill(message: str, values: Mapping[str, Any]) -> str:
    """Each value is inserted once, as text: braces in it are never read."""
    return "".join(text + as_text(values[name]) if name else text for text, name in pieces(message, values))


def as_text(value: Any) -> str:
    """A JSON value in a sentence. A list's items are joined with `, `, and 2.0 is `2`."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
