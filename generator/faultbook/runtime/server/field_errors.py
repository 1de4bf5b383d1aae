"""The items of `errors`: one for each field that a framework's validation rejects."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote

MAX_ERRORS = 100
INVALID = "The value is not valid"  # in place of a message that may quote the input


class FieldError(NamedTuple):
    code: str
    detail: str  # the framework's message
    place: Mapping[str, str]  # a `pointer`, a `parameter` or a `header`
    constraints: Mapping[str, Any]  # what the field demands, and never what it was given


def constraints(values: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """A bound may be a date or a decimal, which JSON has no type for."""
    present = {name: values[name] for name in names if values.get(name) is not None}
    return {name: value if isinstance(value, int | float) else str(value) for name, value in present.items()}


def pointer(steps: Iterable[object]) -> dict[str, str]:
    tokens = (str(step).replace("~", "~0").replace("/", "~1") for step in steps)
    return {"pointer": "#" + "".join("/" + quote(token, safe="~", errors="replace") for token in tokens)}
