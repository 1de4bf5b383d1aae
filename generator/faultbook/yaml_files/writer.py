"""Writing YAML as a person does, with keys in the given order, literal Japanese, block text and no anchors.

PyYAML's emitters escape emoji, leave lists unindented or are slow, and write unquoted text that our reader
takes for a typing slip. Lines are never wrapped, because a wrap in Japanese would gain a space.
"""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from faultbook.yaml_files.verbatim import NOT_TEXT, STANDARD_TAG, Verbatim, VerbatimScalar

_UNPRINTABLE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
_NEEDS_ESCAPE = re.compile(f"[{_UNPRINTABLE}]")
_NEEDS_QUOTES = re.compile(
    rf"""^[-?:,\[\]{{}}#&*!|>'"%@`\s]|^\.\.\.|[:\s]\Z|: | #|[A-Za-z0-9_] ?：|[\t\n{_UNPRINTABLE}]"""
)
_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9_./-]*")
_LONGEST_SIMPLE_KEY = 250  # YAML allows 1,024 characters, but libyaml counts bytes.
_LONGEST_FLOW_LIST = 70


class Commented(str):
    """One line of text with a comment after it."""

    comment = ""


def commented(text: str, comment: str) -> Commented:
    """Mark a text so that it is written with a comment after it."""
    value = Commented(text)
    value.comment = comment
    return value


def dump_yaml(data: object) -> str:
    """Return the text of a YAML file that holds `data`."""
    is_untagged = _is_collection(data) and not isinstance(data, Verbatim)
    return _block(data, "") if is_untagged else after_key(data, "").removeprefix(" ")


def after_key(value: Any, indent: str) -> str:
    """Write all that follows the colon of a key at `indent`, up to and including the last line break."""
    if isinstance(value, VerbatimScalar):
        return f" {_verbatim(value)}\n"
    if isinstance(value, Verbatim):
        return f" {_tag(value.tag)}{_untagged_after_key(value, indent)}"
    return _untagged_after_key(value, indent)


def _untagged_after_key(value: Any, indent: str) -> str:
    if isinstance(value, list | tuple) and value and _fits_one_line(value):
        return f" {flow(value)}\n"
    if _is_collection(value):
        return "\n" + _block(value, indent + "  ")
    if isinstance(value, str) and _suits_block(value):
        lines = value.removesuffix("\n").split("\n")
        body = "".join(f"{indent}  {line}\n" if line else "\n" for line in lines)
        return (" |\n" if value.endswith("\n") else " |-\n") + body
    return (
        f" {_scalar(value)}  # {value.comment}\n" if isinstance(value, Commented) else f" {_scalar(value)}\n"
    )


def flow(value: Any) -> str:
    """Write a value on one line, as it may stand between brackets or braces."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_one_of_several if len(value) > 1 else flow, value)) + "]"
    if isinstance(value, str) and re.search(r"[,\[\]{}:?]", value):
        return _quoted(value)
    return _scalar(value)


def _is_word(text: str) -> bool:
    """Say whether `text` is beyond doubt one item between brackets, even without quotes."""
    return _WORD.fullmatch(text) is not None


def _one_of_several(item: Any) -> str:
    return _quoted(item) if isinstance(item, str) and not _is_word(item) else flow(item)


def _block(collection: Any, indent: str) -> str:
    if isinstance(collection, Mapping):
        lines = []  # A comprehension would be one more call for each level of a deep document.
        for key, item in collection.items():
            lines.append(f"{_key(key, indent)}:{after_key(item, indent)}")
        return "".join(lines)
    return "".join(
        f"{indent}- {_block(item, indent + '  ')[len(indent) + 2 :]}"
        if _is_collection(item) and not isinstance(item, Verbatim)
        else f"{indent}-{after_key(item, indent)}"
        for item in collection
    )


def _key(key: Any, indent: str) -> str:
    text = _verbatim(key) if isinstance(key, VerbatimScalar) else _ordinary_key(key)
    return f"{indent}? {text}\n{indent}" if len(text) > _LONGEST_SIMPLE_KEY else indent + text


@lru_cache(maxsize=4096, typed=True)
def _ordinary_key(key: Any) -> str:
    return _quoted(key) if isinstance(key, str) and re.search(":(?!//)", key) else _scalar(key)


def _verbatim(scalar: VerbatimScalar) -> str:
    if not scalar.tag:
        return str(scalar) or "null"
    return f"{_tag(scalar.tag)} {scalar if scalar.is_bare else _text(str(scalar))}"


def _tag(tag: str) -> str:
    short = re.sub(f"^{re.escape(STANDARD_TAG)}", "!!", tag)
    return short if re.fullmatch("!!?[A-Za-z0-9_.:/-]*", short) else f"!<{quote(tag, safe='!:/,')}>"


def _scalar(value: Any) -> str:
    if isinstance(value, str):
        return _text(value)
    text = json.dumps(value)
    # YAML 1.1 wants a point in every float.
    return text.replace("e", ".0e") if isinstance(value, float) and "." not in text else text


@lru_cache(maxsize=4096)  # A large document repeats most of its keys and values.
def _text(text: str) -> str:
    return _quoted(text) if _NEEDS_QUOTES.search(text) or NOT_TEXT.fullmatch(text) else str(text)


def _quoted(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def _is_collection(value: Any) -> bool:
    return not isinstance(value, str) and isinstance(value, dict | list | tuple | Mapping) and len(value) > 0


def _fits_one_line(items: list[Any] | tuple[Any, ...]) -> bool:
    are_words = all(type(item) is int or (type(item) is str and _is_word(item)) for item in items)
    return are_words and len(flow(items)) <= _LONGEST_FLOW_LIST


def _suits_block(text: str) -> bool:
    return (
        "\n" in text
        and not text[0].isspace()
        and not text.endswith("\n\n")
        and not _NEEDS_ESCAPE.search(text)
    )
