"""YAML bytes to a document within limits, or to findings that say why not. Keys are always text.

The data is built in a loop, because libyaml's own composer recurses in C and would crash on deep nesting.
"""

import json
import re
import sys
from dataclasses import dataclass
from typing import Any

import yaml
from yaml import (
    AliasEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)

from faultbook.common.file_sources import FileSource
from faultbook.common.findings import Finding, Place, error
from faultbook.common.rule_names import Rule
from faultbook.yaml_files.document import DataPath, Document
from faultbook.yaml_files.plain import read_plain
from faultbook.yaml_files.scalars import MAY_BE_TYPED, typed, without_fold_spaces
from faultbook.yaml_files.typing_slips import (
    BRACES,
    cut_by_comma,
    cut_by_comment,
    explain_syntax_error,
    find_slips,
)
from faultbook.yaml_files.verbatim import STANDARD_TAG, VerbatimScalar, tagged, verbatim_scalar

_HARMLESS_TAGS = {STANDARD_TAG + name for name in ("str", "int", "float", "bool", "null", "map", "seq")}
JSON_START = re.compile(r'\s*(?:\[\s*)*\{\s*"')
# What JSON allows in a string and YAML does not. An escaped backslash is matched only to step over it.
_JSON_ONLY = re.compile(
    r"(?i)\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})|([\x7f-\x9f\u2028\u2029\ufffe\uffff])"
)


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 1024 * 1024
    depth: int = 64
    alias_growth: int = 1_000_000  # characters that aliases may add, each value counting ten more


REGISTRY_LIMITS = Limits()
FOREIGN_LIMITS = Limits(file_bytes=64 * 1024**2, depth=128, alias_growth=20_000_000)


class Refused(Exception):
    def __init__(self, finding: Finding) -> None:
        self.finding = finding


@dataclass(frozen=True, slots=True)
class _Anchored:
    value: Any
    size: int
    height: int
    spellings: dict[DataPath, str]


class _Open:
    """A mapping or list whose end has not come yet."""

    __slots__ = ("deepest", "event", "key", "key_events", "scalars", "size_before", "value")

    def __init__(self, event: Any, value: Any, size_before: int, depth: int) -> None:
        self.event = event
        self.value = value
        self.size_before = size_before
        self.deepest = depth
        self.key: str | None = None
        self.key_events: dict[str, Any] | None = {} if isinstance(value, dict) else None
        self.scalars: list[Any] = []  # the events of a list's items, between `[` and `]`


class Builder:
    def __init__(self, document: Document, limits: Limits, *, foreign: bool) -> None:
        self.foreign = foreign
        self.document = document
        self.limits = limits
        self.findings: list[Finding] = []
        self.stack = [_Open(None, [], 0, 0)]
        self.anchors: dict[str, _Anchored] = {}
        self.unused_anchors: dict[str, Any] = {}  # those on text
        self.texts: dict[str, str] = {}  # a large file repeats most of its values, and each is kept once
        self.size = 0
        self.alias_growth = 0
        self.has_comments = not foreign and " #" in document.text

    def build(self) -> Any:
        try:
            return self._build()
        except yaml.MarkedYAMLError as fault:
            # libyaml looks ahead, and so may reach its own limit before ours.
            if "nesting depth" in str(fault.problem):
                self._check_depth(yaml.Event(fault.problem_mark, fault.problem_mark), self.limits.depth + 1)
            raise

    def _build(self) -> Any:
        stack = self.stack
        documents = top = stack[0]
        for event in iter(yaml.CBaseLoader(self.document.text).get_event, None):
            kind = type(event)
            if kind is ScalarEvent:
                value = self._scalar(event, is_key=top.key is None and top.key_events is not None)
                if top.key_events is None and top is not documents and top.event.flow_style:
                    top.scalars.append(event)
            elif kind is MappingStartEvent or kind is SequenceStartEvent:
                top = self._open(event, {} if kind is MappingStartEvent else [])
                continue
            elif kind is MappingEndEvent or kind is SequenceEndEvent:
                event, value = top.event, self._close()
                top = stack[-1]
            elif kind is AliasEvent:
                value = self._alias(event)
            else:
                continue
            if top.key_events is None:
                top.value.append(value)
                if top is documents:
                    self._refuse_second_document(event)
            elif top.key is None:
                top.key = self._key(event, value, top.key_events)
            else:
                if value is None and top.event.flow_style and not self.foreign:
                    self._check_colon(top.key_events[top.key], is_first=not top.value)
                top.value[top.key] = value
                top.key = None
        for name, event in self.unused_anchors.items():
            message = f"YAML reads `&{name}` as an anchor, so it would be lost from the text"
            raise self._refuse(
                Rule.ACCIDENTAL_ANCHOR, event, message, "put the text in quotes, or remove the anchor"
            )
        if self.document.is_stream:
            return documents.value
        return documents.value[0] if documents.value else None

    def _refuse_second_document(self, event: Any) -> None:
        documents = self.stack[0].value
        if documents[-1] is None:  # a stray `---` opens nothing
            documents.pop()
        elif len(documents) > 1 and not self.document.is_stream:
            message = "a second YAML document starts here"
            raise self._refuse(
                Rule.SEVERAL_DOCUMENTS, event, message, "keep one per file: remove the `---` above"
            )

    def _scalar(self, event: Any, *, is_key: bool) -> Any:
        text = self.texts.setdefault(event.value, event.value)
        value: Any = text
        self.size += len(text) + 10
        if event.tag:
            self._check_tag(event)
        if self.has_comments and not is_key and not event.style:
            self._report(cut_by_comment(self.document, self._path(), event))
        if is_key:
            pass
        elif not event.style and text[:1] in MAY_BE_TYPED and (meant := typed(text)) is not text:
            if event.tag != STANDARD_TAG + "str":
                value = meant
                self.document.spellings[self._path()] = text
        elif event.start_mark.line != event.end_mark.line and event.style != "|" and not text.isascii():
            value = without_fold_spaces(text, self._source_lines(event))
        if event.anchor:
            spellings: dict[DataPath, str] = {} if value is text or type(value) is str else {(): text}
            if type(value) is str and not event.style and not self.foreign:
                self.unused_anchors[event.anchor] = event
            self.anchors[event.anchor] = _Anchored(value, len(text) + 10, 0, spellings)
        return value

    def _source_lines(self, event: Any) -> list[str]:
        start = event.start_mark
        lines = self.document.lines[start.line : event.end_mark.line]
        first = lines[0][start.column :]
        while first[:1] in ("&", "!"):  # an anchor or tag
            first = first.partition(" ")[2].lstrip()
        return ["" if event.style == ">" else first.removeprefix(event.style or ""), *lines[1:]]

    def _open(self, event: Any, value: Any) -> _Open:
        if event.tag:
            self._check_tag(event)
        self._check_depth(event, len(self.stack))
        self.anchors.pop(event.anchor, None)
        opened = _Open(event, value, self.size, len(self.stack))
        self.size += 10
        self.stack.append(opened)
        return opened

    def _close(self) -> Any:
        closed = self.stack.pop()
        parent = self.stack[-1]
        parent.deepest = max(parent.deepest, closed.deepest)
        if len(closed.scalars) > 1 and not self.foreign:
            self._report(cut_by_comma(self.document, self._path(), closed.scalars))
        if closed.key_events and "<<" in closed.key_events:
            self._merge(closed, closed.key_events["<<"])
        if closed.event.anchor:
            height = closed.deepest - len(self.stack) + 1
            spellings = self._spellings_below(self._path())
            self.anchors[closed.event.anchor] = _Anchored(
                closed.value, self.size - closed.size_before, height, spellings
            )
        return closed.value

    def _spellings_below(self, path: DataPath) -> dict[DataPath, str]:
        below = {}
        for place, text in reversed(self.document.spellings.items()):
            if place[: len(path)] != path:
                break
            below[place[len(path) :]] = text
        return below

    def _merge(self, mapping: _Open, event: Any) -> None:
        sources = mapping.value.pop("<<")
        for source in sources if isinstance(sources, list) else [sources]:
            if not isinstance(source, dict):
                raise self._refuse(Rule.SYNTAX, event, "`<<` merges mappings only", "write `<<: *name`")
            for key, value in source.items():
                mapping.value.setdefault(key, value)

    def _alias(self, event: Any) -> Any:
        anchored = self.anchors.get(event.anchor)
        if anchored is None:
            if any(opened.event.anchor == event.anchor for opened in self.stack[1:]):
                raise self._refuse(Rule.LIMIT, event, "this alias refers to itself, without end", "remove it")
            message = f"YAML reads `*{event.anchor}` as an alias, and no such anchor comes before it"
            raise self._refuse(Rule.SYNTAX, event, message, "put text that starts with `*` in quotes")
        self.unused_anchors.pop(event.anchor, None)
        self.size += anchored.size
        self.alias_growth += anchored.size
        if self.alias_growth > self.limits.alias_growth:
            message = f"aliases expand past the limit of {self.limits.alias_growth:,} characters"
            raise self._refuse(Rule.LIMIT, event, message, "use fewer aliases inside aliases")
        top = self.stack[-1]
        top.deepest = max(top.deepest, len(self.stack) - 1 + anchored.height)
        self._check_depth(event, top.deepest)
        path = self._path()
        self.document.spellings.update({path + below: text for below, text in anchored.spellings.items()})
        return anchored.value

    def _key(self, event: Any, key: Any, seen: dict[str, Any]) -> str:
        if not isinstance(key, str):
            hint = "put text that starts with `{` or `[` in quotes"
            raise self._refuse(Rule.SYNTAX, event, "YAML reads this as a key that is not text", hint)
        first = seen.setdefault(key, event)
        if first is not event:
            message = f"`{key}` appears twice: also on line {first.start_mark.line + 1}"
            self.findings.append(
                self._refuse(Rule.DUPLICATE_KEY, event, message, "keep one of the two").finding
            )
        return sys.intern(key) if type(key) is str else key  # a large file repeats a few keys

    def _path(self) -> DataPath:
        opened = self.stack if self.document.is_stream else self.stack[1:]
        return tuple(len(each.value) if each.key is None else each.key for each in opened)

    def _check_depth(self, event: Any, depth: int) -> None:
        if depth > self.limits.depth:
            message = f"nested deeper than the limit of {self.limits.depth} levels"
            raise self._refuse(Rule.LIMIT, event, message, "flatten the structure")

    def _check_colon(self, key: Any, *, is_first: bool) -> None:
        """Inside `{ }`, YAML takes bare text for a key without a value."""
        if not self.document.lines[key.end_mark.line][key.end_mark.column :].lstrip().startswith(":"):
            if is_first:
                raise self._refuse(Rule.BRACES, key, BRACES, "put the text in quotes")
            message = "inside `{ }` a comma ends the text, so these words would be lost"
            raise self._refuse(Rule.FLOW_COMMA, key, message, "put the text in quotes")

    def _check_tag(self, event: Any) -> None:
        if not self.foreign and event.tag not in _HARMLESS_TAGS:
            message = f"YAML reads `{event.tag.replace(STANDARD_TAG, '!!')}` as a tag, which is not supported"
            raise self._refuse(Rule.SYNTAX, event, message, "put text that starts with `!` in quotes")

    def _report(self, finding: Finding | None) -> None:
        if finding and finding.severity == "error":
            raise Refused(finding)
        if finding:
            self.findings.append(finding)

    def _refuse(self, rule: str, event: Any, message: str, hint: str) -> Refused:
        return Refused(error(rule, self.document.span(event.start_mark, event.end_mark), message, hint))


class _VerbatimBuilder(Builder):
    """Reads a foreign document that will be written again, without the registry's rules for values."""

    def __init__(self, document: Document, limits: Limits) -> None:
        super().__init__(document, limits, foreign=True)
        self._is_json = bool(JSON_START.match(document.text)) and not document.file.endswith(
            (".yaml", ".yml")
        )
        self._is_yaml_11 = re.search(r"(?m)^%YAML\s+1\.1\b", document.text) is not None

    def _scalar(self, event: Any, *, is_key: bool) -> Any:
        value = verbatim_scalar(event, self._place, is_key=is_key, is_json=self._is_json)
        if not isinstance(value, str):
            self.document.spellings[self._path()] = event.value
        is_bare_value = not is_key and isinstance(value, VerbatimScalar) and value.is_bare
        if self._is_yaml_11 and is_bare_value and value.count(".") < 2:  # `3.1.0` is always text.
            message = "this value may depend on the line `%YAML 1.1`, which the result cannot keep"
            raise self._refuse(Rule.SYNTAX, event, message, "remove that line: OpenAPI is YAML 1.2")
        self.size += (size := len(event.value) + 10)
        if event.anchor:
            self.anchors[event.anchor] = _Anchored(value, size, 0, {})
        return value

    def _open(self, event: Any, value: Any) -> _Open:
        if event.tag not in (None, "!", STANDARD_TAG + "map", STANDARD_TAG + "seq"):
            value = tagged(value, event.tag, self._place(event))
        return super()._open(event, value)

    def _merge(self, mapping: _Open, event: Any) -> None:
        if not getattr(event, "style", None):  # In quotes, `<<` is an ordinary key.
            super()._merge(mapping, event)

    def _place(self, event: Any) -> Place:
        return self.document.span(event.start_mark, event.end_mark).without_source()


def read_yaml_file(
    files: FileSource,
    file: str,
    limits: Limits = REGISTRY_LIMITS,
    *,
    foreign: bool = False,
    verbatim: bool = False,
) -> Document:
    try:
        content = files.read(file, limits.file_bytes)
    except OSError as fault:
        hint = "check the file's permissions, and its target if it is a link"
        return Document.unread(Rule.UNREADABLE_FILE, Place(file), f"{fault.strerror}", hint)
    return read_yaml(content, file, limits, foreign=foreign, verbatim=verbatim)


def read_yaml(
    content: bytes,
    file: str,
    limits: Limits = REGISTRY_LIMITS,
    *,
    foreign: bool = False,
    verbatim: bool = False,
) -> Document:
    """If it could not be read, its `data` is None and its last finding says why.

    A `foreign` file is not a registry's: its tags are passed over, and valid YAML is taken as meant.
    With `verbatim` too, it keeps its tags and its spellings, as `verbatim.py` describes.
    """
    if len(content) > limits.file_bytes:
        message = f"the file is larger than the limit of {limits.file_bytes // 1024**2} MiB"
        return Document.unread(Rule.LIMIT, Place(file), message, "split it, or move long text out")
    try:
        # YAML tells UTF-8, UTF-16 and UTF-32 apart by the same rule as JSON.
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as fault:
        place = Place(file, content.count(b"\n", 0, fault.start) + 1)
        return Document.unread(Rule.ENCODING, place, "the file is not UTF-8", "save it as UTF-8")
    return read_yaml_text(text, file, limits, foreign=foreign, verbatim=verbatim)


def read_yaml_text(
    text: str, file: str, limits: Limits, *, foreign: bool, is_stream: bool = False, verbatim: bool = False
) -> Document:
    if foreign and JSON_START.match(text):
        text = _JSON_ONLY.sub(_as_yaml_escape, text)
    document = Document(file, text.replace("\r\n", "\n").replace("\r", "\n"), is_stream=is_stream)
    if not (foreign or is_stream) and (plain := read_plain(document.text)) and not find_slips(document):
        document.data, document.spellings = plain
    else:
        document.findings = tuple(read_in_full(document, limits, foreign=foreign, verbatim=verbatim))
    return document


def read_in_full(
    document: Document, limits: Limits, *, foreign: bool, verbatim: bool = False
) -> list[Finding]:
    builder = _VerbatimBuilder(document, limits) if verbatim else Builder(document, limits, foreign=foreign)
    try:
        data = builder.build()
    except Refused as refusal:
        causes = [] if foreign or refusal.finding.rule == Rule.LIMIT else find_slips(document)
        return builder.findings + (causes or [refusal.finding])
    except yaml.YAMLError as fault:
        causes = [] if foreign else find_slips(document)
        return builder.findings + (causes or [explain_syntax_error(document, fault)])
    if data is None:
        message = "the file is empty" + (" apart from comments" if "#" in document.text else "")
        return [error(Rule.EMPTY_FILE, Place(document.file), message, "fill it in, or delete it")]
    slips = [] if foreign else find_slips(document)
    if not slips:  # else the data is not what was meant, and would only draw misleading findings
        document.data = data
    return builder.findings + slips


def _as_yaml_escape(match: re.Match[str]) -> str:
    if match[1]:
        return bytes.fromhex(match[1] + match[2]).decode("utf-16-be")
    return f"\\u{ord(match[3]):04x}" if match[3] else match[0]
