"""A problem's `errors` member has one item for each field that a framework's validation rejects."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote

MAX_ERRORS = 100  # A response lists at most this many rejected fields.
INVALID = "The value is not valid"  # This replaces a message that may quote the input.


class FieldError(NamedTuple):
    """This describes one field that validation rejected."""

    code: str  # This is the framework's name for the failed check.
    detail: str  # This is the framework's message.
    place: Mapping[str, str]  # This has one key: `pointer`, `parameter` or `header`.
    constraints: Mapping[str, Any]  # These say what the field demands, and never what it was given.


def constraints(values: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Pick the named constraints from `values`.

    One that JSON has no type for, such as a date, becomes text.
    """
    present = {name: values[name] for name in names if values.get(name) is not None}
    return {name: value if isinstance(value, int | float) else str(value) for name, value in present.items()}


def pointer(steps: Iterable[object]) -> dict[str, str]:
    """Return the place of a field in the body, as a JSON Pointer in a URI fragment."""
    tokens = (str(step).replace("~", "~0").replace("/", "~1") for step in steps)
    return {"pointer": "#" + "".join("/" + quote(token, safe="~", errors="replace") for token in tokens)}
