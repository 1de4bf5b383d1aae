"""Finding typing slips: text that YAML misreads, silently or with an error that hides the cause."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import yaml

from faultbook.common.findings import Finding, error, warning
from faultbook.common.rule_names import Rule
from faultbook.yaml_files.document import DataPath, Document


@dataclass(frozen=True)
class TextFields:
    """Tells from a value's path whether a file holds text there, which YAML may have cut short."""

    is_text: Callable[[DataPath], bool]  # Any text may stand here, so a `#` may be a part of it.
    is_prose: Callable[[DataPath], bool] = lambda path: False  # Sentences stand here, with their commas.


NO_TEXT_FIELDS = TextFields(is_text=lambda path: False)


@dataclass(frozen=True)
class _Slip:
    """A kind of typing slip that can be seen in a single line."""

    rule: str
    clue: str  # A file without this text is not searched for the pattern.
    pattern: re.Pattern[str]  # It is matched against each line, and its first group is the slip.
    message: str
    hint: str


_BRACES = "YAML reads text that starts with `{` as a mapping"

_SLIPS = (
    _Slip(
        Rule.FULL_WIDTH_COLON,
        "：",
        re.compile(r"^(?: *|[^#'\"]*\{ *)(?:[a-z][a-z0-9_]*(?:-[A-Za-z0-9]+)*|[0-9]{3}) ?(：)"),
        "a full-width colon does not end a key",
        "type `:` and a space in half-width; if this is text, put it in quotes",
    ),
    _Slip(
        Rule.FULL_WIDTH_SPACE,
        "\u3000",
        re.compile(r"^ *(?:-|[\w-]+:)?(\u3000+)(?=\S)"),
        "a full-width space (U+3000) is neither indentation nor a separator in YAML",
        "replace it with ordinary spaces",
    ),
    _Slip(
        Rule.MISSING_SPACE,
        "\xa0",
        re.compile(r"^ *(?:-|[\w-]+:)?(\xa0+)"),
        "a no-break space (U+00A0), as in text copied from a web page, is no space in YAML",
        "replace it with ordinary spaces",
    ),
    _Slip(
        Rule.MISSING_SPACE,
        ":",
        re.compile(r"^ +[a-z]{2}(?:-[A-Za-z]{2,4})?(:)[^\s/:]"),
        "a key needs a space after its colon",
        "add the space; if this is text, put it in quotes",
    ),
    _Slip(
        Rule.FULL_WIDTH_COMMA,
        "{",
        re.compile(r"^[^#{]*\{.*?([、，]) ?[a-z]{2,3}(?:-\w+)?: "),
        "a full-width comma does not separate fields",
        "type `,` in half-width",
    ),
    _Slip(
        Rule.BULLET,
        "",
        re.compile(r"^ +([・•]|-(?=[^\s0-9-]))"),
        "this starts no list item, so YAML would join the lines",
        "start each item with `-` and a space; if this is text, put it in quotes",
    ),
    _Slip(
        Rule.BRACES,
        "{",
        re.compile(r"^ *(?:- +)*(?:[\w-]+: +|- +)(\{+[^\s:{}][^:：{}]*\}+)"),
        _BRACES,
        "put the text in quotes",
    ),
)
# This one cheap search rules out most files, so it must match wherever a slip above does. Each alternative
# starts with a fixed character, which lets `re` skip ahead.
_ANY_SLIP = re.compile(
    r"：|\u3000|\xa0|\{(?<=[ :-] \{)\{*[^:{}\n]+\}|、 ?[a-z]{2,3}(?:-\w+)?: |， ?[a-z]{2,3}(?:-\w+)?: "
    r"|\n ++(?:[・•]|-\S|[a-z]{2}(?:-\w+)?:\S)"
)

_SYNTAX_HINTS = {
    "mapping values are not allowed": "put text that holds `: ` in quotes, and check the indentation",
    "cannot start any token": "quote text that starts with a backtick, `@` or `%`; indent with spaces",
    "tab character": "indent with spaces, not tabs",
    "quoted scalar": "close the quote; inside double quotes, write a backslash as `\\\\`",
    "an alias": "put text that starts with `*` in quotes",
    "could not find expected ':'": "write `key: value`, with a space after the colon",
}
_GENERAL_HINT = "check the indentation, and put text that starts with a symbol or a quote in quotes"


def find_slips(document: Document) -> list[Finding]:
    """Report the slips that can be seen in single lines, such as a full-width colon after a key."""
    if not _ANY_SLIP.search(document.text):
        return []
    slips = [slip for slip in _SLIPS if slip.clue in document.text]
    suspects = [
        (index, match, slip)
        for index, line in enumerate(document.lines)
        for slip in slips
        if (match := slip.pattern.match(line))
    ]
    quoted = _quoted_columns(document) if suspects else {}
    return [
        error(slip.rule, document.at(index, match.start(1), len(match[1])), slip.message, slip.hint)
        for index, match, slip in suspects
        if not any(match.start(1) in columns for columns in quoted.get(index, ()))
    ]


def _quoted_columns(document: Document) -> dict[int, list[range]]:
    """Return each line's columns that lie inside quotes or block text, where anything may be typed."""
    columns: dict[int, list[range]] = {}
    for event in _scalars_before_any_error(document.text):
        start, end = event.start_mark, event.end_mark
        for index in range(start.line, end.line + 1) if event.style else ():
            first = start.column if index == start.line else 0
            columns.setdefault(index, []).append(range(first, end.column if index == end.line else 2**31))
    return columns


def _scalars_before_any_error(text: str) -> Iterator[Any]:
    with suppress(yaml.YAMLError):
        yield from (
            event for event in yaml.parse(text, yaml.CBaseLoader) if isinstance(event, yaml.ScalarEvent)
        )


def explain_syntax_error(document: Document, fault: yaml.YAMLError) -> Finding:
    """Turn one of PyYAML's errors into a finding, with a hint at its usual cause."""
    if isinstance(fault, yaml.MarkedYAMLError) and fault.problem_mark:
        told = f"{fault.problem} {fault.context or ''}".strip()
        unfinished = "end of stream" in told or "expected ':'" in told
        mark = fault.context_mark if unfinished and fault.context_mark else fault.problem_mark
        hint = next((hint for clue, hint in _SYNTAX_HINTS.items() if clue in told), _GENERAL_HINT)
        if document.text.lstrip().startswith("```"):
            hint = "remove the lines of the Markdown code fence around it"
        return error(
            Rule.SYNTAX, document.at(mark.line, mark.column, 1), f"this is not valid YAML: {told}", hint
        )
    found = yaml.reader.Reader.NON_PRINTABLE.search(document.text)
    place = document.place_of_text(found[0] if found else "")
    return error(Rule.SYNTAX, place, "YAML does not allow this control character", "delete it")


def cut_by_comment(document: Document, scalar: Any, path: DataPath, fields: TextFields) -> Finding | None:
    """Report a `#` one space after unquoted prose, or after other unquoted text if it starts a word.

    `scalar` is PyYAML's event for the text.
    """
    line, column = scalar.end_mark.line, scalar.end_mark.column
    # The slice has a fixed length, since one line may hold thousands of values.
    rest = document.lines[line][column : column + 80] if line < len(document.lines) else ""
    if not scalar.value and rest.lstrip().startswith("#/"):  # This is a JSON Pointer.
        place = document.at(line, column + rest.index("#"))
        message = "`#` starts a comment here, so the value is empty"
        return error(Rule.ACCIDENTAL_COMMENT, place, message, "put the value in quotes")
    starts_word = re.match(r" #[^\s#]", rest) is not None
    if not (rest.startswith(" #") and (fields.is_text if starts_word else fields.is_prose)(path)):
        return None
    # `Error #5` can hardly be a comment, while `Gone # check this` may well be one.
    finding = error if scalar.value[-1:].isalpha() and starts_word else warning
    message = "`#` starts a comment here, so the text is cut short"
    hint = "put the text in quotes; if this is a comment, put two spaces before `#`"
    return finding(Rule.ACCIDENTAL_COMMENT, document.at(line, column + 1), message, hint)


def cut_by_comma(document: Document, items: list[Any], path: DataPath, fields: TextFields) -> Finding | None:
    """Report a comma between `[` and `]` that ends an item, but reads as part of a number or a sentence.

    `items` are PyYAML's events for the list's scalars.
    """
    for before, after in pairwise(items) if fields.is_prose(path) else ():
        in_number = before.value[-1:].isdigit() and after.start_mark.index == before.end_mark.index + 1
        in_sentence = items[0].value[:1].isupper() and after.value[:1].islower()
        if not (before.style or after.style) and (in_number or in_sentence):
            place = document.at(before.end_mark.line, before.end_mark.column, 1)
            message = "inside `[ ]` a comma ends the item, so this text is split here"
            hint = "put each item in quotes, or on its own line after `- `"
            return warning(Rule.FLOW_COMMA, place, message, hint)
    return None


def key_without_colon(document: Document, key: Any, *, is_first: bool) -> Finding | None:
    """Report bare text between `{` and `}`, which YAML takes for a key without a value.

    `key` is PyYAML's event for that text.
    """
    if document.lines[key.end_mark.line][key.end_mark.column :].lstrip().startswith(":"):
        return None
    place, hint = document.span(key.start_mark, key.end_mark), "put the text in quotes"
    if is_first:
        return error(Rule.BRACES, place, _BRACES, hint)
    message = "inside `{ }` a comma ends the text, so these words would be lost"
    return error(Rule.FLOW_COMMA, place, message, hint)
