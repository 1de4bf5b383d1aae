"""The values of a document that is read in order to be written again, as YAML or as JSON.

YAML 1.1 and 1.2 disagree on scalars such as `no`, `0755` and `1e3`, and a float rounds a long decimal.
So such a scalar is kept as it was spelled, and so is every tag.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from faultbook.common.findings import Place

STANDARD_TAG = "tag:yaml.org,2002:"

# YAML 1.1 or 1.2 may read these as a number, a date, a boolean, null or a merge.
NOT_TEXT = re.compile(
    r"(?i)|~|=|<<|null|true|false|yes|no|on|off|y|n|[-+]?\.(inf|nan)|[-+]?0[box][0-9a-f_]+"
    r"|[-+]?[0-9.][0-9_.:]*(e[-+]?[0-9]+)?|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([t \t].*)?"
)
# The spellings below are those of YAML 1.2's core schema.
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_DECIMAL = re.compile(r"(?:\+|(-))?(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?([eE][-+]?[0-9]+)?")
_OTHER_BASE = re.compile("0o[0-7]+|0x[0-9a-fA-F]+")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_SMALL_INTEGER = re.compile("0|-?[1-9][0-9]{0,17}")
_PYTHONS_JSON = {"Infinity": ".inf", "-Infinity": "-.inf", "NaN": ".nan"}


class Verbatim:
    """A value that remembers its tag and its place in the file."""

    place: Place
    tag = ""


class VerbatimScalar(Verbatim, str):
    """A scalar as it was spelled, whatever type it stands for."""

    is_bare = False  # It has no quotes, and they could change its meaning.


class TaggedList(Verbatim, list[Any]):
    pass


class TaggedMapping(Verbatim, dict[str, Any]):
    pass


def verbatim_scalar(event: Any, place: Callable[[Any], Place], *, is_key: bool, is_json: bool) -> Any:
    """Return the value of one of PyYAML's events. It is an ordinary value where all readers agree on it."""
    text = _json_as_yaml(event.value) if is_json and not event.style else event.value
    is_bare = not event.style and NOT_TEXT.fullmatch(text) is not None
    if not event.tag:
        if not is_bare:
            return text
        if not is_key and text in _WORDS:
            return _WORDS[text]
        if not is_key and _SMALL_INTEGER.fullmatch(text):
            return int(text)
    scalar = VerbatimScalar(text)
    scalar.place, scalar.tag, scalar.is_bare = place(event), event.tag or "", is_bare
    return scalar


def _json_as_yaml(text: str) -> str:
    """Spell a number of JSON so that YAML 1.1 reads it too, which needs `1.0e+3` for `1e3`."""
    if number := re.fullmatch(r"(-?[0-9]+)(\.[0-9]+)?[eE]([-+])?([0-9]+)", text):
        return f"{number[1]}{number[2] or '.0'}e{number[3] or '+'}{number[4]}"
    return _PYTHONS_JSON.get(text, text)


def tagged(collection: Any, tag: str, place: Place) -> Any:
    """Return a copy of a list or a mapping that has the tag."""
    copy = TaggedList(collection) if isinstance(collection, list) else TaggedMapping(collection)
    copy.tag, copy.place = tag, place
    return copy


def as_json(value: Any, number: Callable[[str], object], unfit: list[Verbatim]) -> Any:
    """Convert by YAML 1.2's core schema, and add to `unfit` each value that JSON cannot hold.

    `number` gets each number that was kept as text, in JSON's spelling. A key is text, as OpenAPI requires.
    """
    if isinstance(value, VerbatimScalar):
        return _scalar_as_json(value, number, unfit)
    if isinstance(value, Verbatim):
        unfit.append(value)
    if isinstance(value, dict):
        unfit += (key for key in value if isinstance(key, Verbatim) and not _has_core_tag(key))
        return {str(key): as_json(item, number, unfit) for key, item in value.items()}
    return [as_json(item, number, unfit) for item in value] if isinstance(value, list) else value


def _has_core_tag(value: Verbatim) -> bool:
    return value.tag.removeprefix(STANDARD_TAG) in ("", "!", "str", "int", "float", "bool", "null")


def _scalar_as_json(scalar: VerbatimScalar, number: Callable[[str], object], unfit: list[Verbatim]) -> Any:
    text, tag = str(scalar), scalar.tag.removeprefix(STANDARD_TAG)
    if text in _WORDS and tag in ("", "null" if _WORDS[text] is None else "bool"):
        return _WORDS[text]
    if tag in ("", "int", "float"):
        if _OTHER_BASE.fullmatch(text):
            return number(str(Decimal(int(text, 0))))  # An `int` refuses to print thousands of digits.
        if decimal := _DECIMAL.fullmatch(text):
            sign, whole, fraction, exponent = decimal.groups("")
            point = f".{fraction or 0}" if "." in text else ""
            return number(f"{sign}{whole.lstrip('0') or 0}{point}{exponent}")
    if tag not in ("!", "str") and (tag or _NOT_FINITE.fullmatch(text)):
        unfit.append(scalar)
    return text
