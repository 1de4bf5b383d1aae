"""Typing that YAML misreads, silently or with an error that hides the cause."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import yaml

from faultbook.common.findings import Finding, error, warning
from faultbook.common.rule_names import Rule
from faultbook.registry.fields import localised_names
from faultbook.registry.model import Registry
from faultbook.yaml_files.document import DataPath, Document

_PROSE = {"name", *localised_names(Registry)} - {"tags"}  # an entry's are names; the settings' are labels
# These hold anything from a name to a sentence, so `# why` after them is an ordinary comment.
_FREE_VALUES = {"example", "examples", "enum", "const", "default", "pattern", "tags", "reason"}
# These never hold a sentence, even in an example.
_WORD_FIELDS = {(name,) for name in ("status", "retry", "common", "required", "base_uri", "type")}
# How a sentence goes on after `#` as a word, and how no comment starts.
_CONTINUATION = re.compile(
    r" #(?: *$| (?:[0-9{<をはがでとのにかや]"
    r"|(?:of|is|are|was|were|has|have|must|may|can|cannot|does|not|and|or|in"
    r"|at|to|already|exceeds|characters?|signs?|symbols?)\b))"
)
_HASH_WORD = re.compile(r" #[^\s#]")


@dataclass(frozen=True)
class _Slip:
    rule: str
    clue: str  # text that must be present, to spare most files the pattern
    pattern: re.Pattern[str]  # matched against a line; group 1 is the slip
    message: str
    hint: str


BRACES = "YAML reads text that starts with `{` as a mapping"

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
        BRACES,
        "put the text in quotes",
    ),
)
# One cheap search that most files fail. It must match wherever a slip above does. Each choice starts with
# one fixed character, which lets `re` skip to the next of those.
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
    if not _ANY_SLIP.search(document.text):
        return []
    slips = [slip for slip in _SLIPS if slip.clue in document.text]
    suspects = [
        (index, match, slip)
        for index, line in enumerate(document.lines)
        for slip in slips
        if (match := slip.pattern.match(line))
    ]
    verbatim = _verbatim_columns(document) if suspects else {}
    return [
        error(slip.rule, document.at(index, match.start(1), len(match[1])), slip.message, slip.hint)
        for index, match, slip in suspects
        if not any(match.start(1) in columns for columns in verbatim.get(index, ()))
    ]


def _verbatim_columns(document: Document) -> dict[int, list[range]]:
    """Per line, the columns inside quotes or block text, where anything may be typed."""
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


def cut_by_comment(document: Document, path: DataPath, scalar: Any) -> Finding | None:
    """A `#` one space after unquoted prose, where what follows it carries the sentence on."""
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
    if not (is_hash_word or _CONTINUATION.match(rest)) or not _is_under(
        path, _PROSE | _FREE_VALUES if is_hash_word else _PROSE
    ):
        return None
    # `Error #5` can hardly be a comment, while `Gone # check this` may well be one.
    finding = (
        error if is_hash_word and scalar.value[-1:].isalpha() and path[-1:] not in _WORD_FIELDS else warning
    )
    hint = "put the text in quotes; if this is a comment, put two spaces before `#`"
    return finding(
        Rule.ACCIDENTAL_COMMENT, place, "`#` starts a comment here, so the text is cut short", hint
    )


def cut_by_comma(document: Document, path: DataPath, items: list[Any]) -> Finding | None:
    """Between `[` and `]`, a comma that reads as part of a number or a sentence still ends the item."""
    for before, after in pairwise(items) if _is_under(path, _PROSE) else ():
        in_number = before.value[-1:].isdigit() and after.start_mark.index == before.end_mark.index + 1
        in_sentence = items[0].value[:1].isupper() and after.value[:1].islower()
        if not (before.style or after.style) and (in_number or in_sentence):
            message = "inside `[ ]` a comma ends the item, so this text is split here"
            hint = "put each item in quotes, or on its own line after `- `"
            return warning(
                Rule.FLOW_COMMA, document.at(before.end_mark.line, before.end_mark.column, 1), message, hint
            )
    return None


def _is_under(path: DataPath, fields: set[str]) -> bool:
    # A member, a param or a property may have any name, such as `title`.
    steps = {
        step for parent, step in pairwise(("", *path)) if parent not in ("members", "params", "properties")
    }
    is_label = path[:1] == ("tags",) and len(path) > 1 and isinstance(path[1], str)
    return is_label or not fields.isdisjoint(steps)
