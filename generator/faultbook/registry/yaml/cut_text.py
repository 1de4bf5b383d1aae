"""Unquoted text that YAML cuts at a `#` or a comma."""

import re
from itertools import pairwise
from typing import Any

from faultbook.common.findings import Finding, error, warning
from faultbook.registry.rule_names import Rule
from faultbook.registry.yaml.document import DataPath, Document
from faultbook.registry.yaml.writer import is_word

_PROSE = {"name", "title", "detail", "description", "causes", "resolution", "next_action", "note", "guidance"}
# These hold anything from a name to a sentence, so `# why` after them is an ordinary comment.
_FREE_VALUES = {"example", "examples", "enum", "const", "default", "pattern", "tags", "reason"}
_HASH_WORD = re.compile(r" #[^\s#]")


def cut_by_comment(document: Document, path: DataPath, scalar: Any) -> Finding | None:
    """After unquoted prose, a comment needs two spaces before it. One space may be part of a sentence."""
    line, column = scalar.end_mark.line, scalar.end_mark.column
    # A slice of fixed length, since one line may hold thousands of values.
    rest = document.lines[line][column : column + 80] if line < len(document.lines) else ""
    if not rest.lstrip().startswith("#"):
        return None
    place = document.at(line, column + rest.index("#"))
    if not scalar.value and rest.lstrip().startswith("#/"):
        message = "`#` starts a comment here, so the value is empty"
        return error(Rule.ACCIDENTAL_COMMENT, place, message, "put the value in quotes")
    is_hash_word = _HASH_WORD.match(rest) is not None
    if not rest.startswith(" #") or not _is_under(path, _PROSE | _FREE_VALUES if is_hash_word else _PROSE):
        return None
    # `Error #5` can hardly be a comment, while `Gone # check this` may well be one.
    finding = error if is_hash_word and scalar.value[-1:].isalpha() else warning
    hint = "put the text in quotes; if this is a comment, put two spaces before `#`"
    return finding(
        Rule.ACCIDENTAL_COMMENT, place, "`#` starts a comment here, so the text is cut short", hint
    )


def cut_by_comma(document: Document, path: DataPath, items: list[Any]) -> Finding | None:
    """Between `[` and `]`, prose of more than one word needs quotes, or its commas would split it."""
    for before, after in pairwise(items) if _is_under(path, _PROSE) else ():
        if not (before.style or after.style or (is_word(before.value) and is_word(after.value))):
            message = "inside `[ ]` a comma ends the item, so this text is split here"
            hint = "put each item in quotes, or on its own line after `- `"
            return warning(
                Rule.FLOW_COMMA, document.at(before.end_mark.line, before.end_mark.column, 1), message, hint
            )
    return None


def _is_under(path: DataPath, fields: set[str]) -> bool:
    # A member or a property may have any name, such as `title`.
    return any(
        step in fields and parent not in ("members", "properties") for parent, step in pairwise(("", *path))
    )
