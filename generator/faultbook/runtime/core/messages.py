"""This module fills values into messages such as `Invoice {invoice_id} was not found.`

A name in braces is a placeholder. `\\{name}` is the text `{name}`, `\\\\{name}` is a backslash and then the
value, and all other braces and backslashes are text as they are.
"""

import json
import re
from collections.abc import Container, Iterator, Mapping
from typing import Any

NAME = "[A-Za-z_][A-Za-z0-9_]*"  # A placeholder's name matches this pattern.

_PLACEHOLDER = re.compile(rf"(\\{{0,2}})\{{({NAME})\}}")


def placeholders(message: str) -> list[str]:
    """Return the names of a message's placeholders, in order."""
    return [name for escape, name in _PLACEHOLDER.findall(message) if escape != "\\"]


def pieces(message: str, names: Container[str]) -> Iterator[tuple[str, str | None]]:
    """Yield each run of text with the name of the placeholder after it, which is None for the last run.

    A placeholder that is not among `names` counts as text.
    """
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
    """Replace the placeholders with their values. Braces inside a value are never read as placeholders."""
    return "".join(text + as_text(values[name]) if name else text for text, name in pieces(message, values))


def as_text(value: Any) -> str:
    """Write a JSON value for use in a sentence. A list's items are joined with `, `, and 2.0 becomes `2`."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
