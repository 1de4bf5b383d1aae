"""Pydantic's validation errors as the `errors` of RFC 9457, without the rejected input."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

MAX_ERRORS = 100

_WITHHELD = "The value is not valid"
# How Pydantic's own messages start. They state the rule, and quote input only in `_QUOTING` parts.
_RULE = re.compile(
    r"(Input|String|Data|Date|Datetime|Decimal input|Dictionary|Frozenset|List|Set|Tuple|URL|Value) should "
    r"|Field required$|Extra inputs are not permitted$"
)
_QUOTING = ("error", "encoding_error")


def field_errors(errors: Sequence[Mapping[str, Any]], body: object) -> list[dict[str, str]]:
    items = ({"detail": _message(error), **_place(error, body)} for error in errors[:MAX_ERRORS])
    return list({tuple(item.items()): item for item in items}.values())


def _place(error: Mapping[str, Any], body: object) -> dict[str, str]:
    location: Sequence[Any] = error.get("loc") or ("body",)
    source, *steps = location
    if source in ("query", "path", "cookie", "header"):
        return {"header" if source == "header" else "parameter": str(steps[0])} if steps else {}
    if source != "body":  # a model's own errors, raised again by the application
        steps.insert(0, source)
    if body is not None:
        steps = list(_steps_in(body, steps, missing=error.get("type") == "missing"))
    tokens = (str(step).replace("~", "~0").replace("/", "~1") for step in steps)
    return {"pointer": "#" + "".join("/" + quote(token, safe="~", errors="replace") for token in tokens)}


def _steps_in(value: Any, steps: Sequence[Any], *, missing: bool) -> Iterator[object]:
    """Pydantic also names the arm of a union that it tried, which is no place in the body."""
    for index, step in enumerate(steps, start=1):
        in_list = isinstance(value, list) and isinstance(step, int) and step < len(value)
        if in_list or (isinstance(value, Mapping) and step in value):
            value = value[step]
            yield step
        elif missing and index == len(steps):
            yield step


def _message(error: Mapping[str, Any]) -> str:
    message = str(error.get("msg", _WITHHELD))
    context = error.get("ctx") or {}
    if error.get("type") == "union_tag_invalid":
        return f"{context.get('discriminator')} should be one of {context.get('expected_tags')}"
    if _RULE.match(message):
        for name in _QUOTING & context.keys():
            message = message.removesuffix(str(context[name])).rstrip(",: ")
        return message
    message = message.removeprefix("Value error, ").removeprefix("Assertion failed, ")
    return _WITHHELD if _quotes(message, error.get("input")) else message


def _quotes(message: str, rejected: object) -> bool:
    """Whether a validator's own message repeats a value of the input, or a part of one."""
    message = message.casefold()
    words = set(re.findall(r"\w+", message))
    parts = {word for word in words if not _is_short(word)} | set(
        re.findall(r"""['"`]([^'"`]+)['"`]""", message)
    )
    pending = [rejected]
    while pending:
        value = pending.pop()
        if isinstance(value, Mapping | list):
            pending.extend(value.values() if isinstance(value, Mapping) else value)
        elif text := str(value).casefold().strip():
            whole = text in words if _is_short(text) else text in message
            if whole or any(part in text for part in parts):
                return True
    return False


def _is_short(text: str) -> bool:
    """So short that any English sentence holds it by chance."""
    return len(text) < 4 and text.isascii() and text.isalnum()
