"""Building a document's data from the events of libyaml's parser.

PyYAML can build data too, but it follows YAML 1.1, takes a repeated key in silence, sets no limit on aliases,
and crashes on deep nesting. A `path` here is the keys and indexes that lead to a value.
"""

import re
import sys
from typing import Any, NamedTuple

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from faultbook.common.findings import Finding, Place, error
from faultbook.common.rule_names import Rule
from faultbook.yaml_files.document import DataPath, Document
from faultbook.yaml_files.scalars import MAY_BE_TYPED, typed, without_fold_spaces
from faultbook.yaml_files.typing_slips import TextFields, cut_by_comma, cut_by_comment, key_without_colon
from faultbook.yaml_files.verbatim import STANDARD_TAG, VerbatimScalar, tagged, verbatim_scalar

_HARMLESS_TAGS = {STANDARD_TAG + name for name in ("str", "int", "float", "bool", "null", "map", "seq")}


class Limits(NamedTuple):
    """How large a file may be before it is refused."""

    file_bytes: int = 1024 * 1024
    depth: int = 64
    alias_growth: int = 1_000_000  # Aliases may add this many characters. Each value counts as ten more.


class UnreadableYaml(Exception):
    """Stops the reading of a file, for the reason that `finding` gives."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


class _Anchored(NamedTuple):
    """The value that an anchor names, with the spellings of the scalars in it, by their paths from there."""

    value: Any
    spellings: dict[DataPath, str]


class DataBuilder:
    """Builds the data of one file. Keys are always text.

    `text_fields` is None for a file that was not written for Faultbook, whose valid YAML is taken as meant.
    """

    def __init__(self, document: Document, limits: Limits, text_fields: TextFields | None) -> None:
        self.findings: list[Finding] = []  # These do not stop the reading.
        self._document = document
        self._limits = limits
        self._text_fields = text_fields
        self._has_comments = " #" in document.text
        self._next_event: Any = yaml.CBaseLoader(document.text).get_event
        self._anchors: dict[str, _Anchored | None] = {}  # None stands for a value that has not ended yet.
        self._unused_anchors_on_text: dict[str, Any] = {}
        self._alias_growth = 0
        self._texts: dict[str, str] = {}  # A large file repeats most of its texts, so equal ones are shared.

    def build(self) -> Any:
        """Return the file's data, or None if it is empty. Raise UnreadableYaml or one of PyYAML's errors."""
        try:
            documents = self._documents()
        except yaml.MarkedYAMLError as fault:
            # libyaml looks ahead, and so may reach its own limit before ours.
            if "nesting depth" in str(fault.problem):
                raise self._too_deep(yaml.Event(fault.problem_mark, fault.problem_mark)) from None
            raise
        for name, event in self._unused_anchors_on_text.items():
            message = f"YAML reads `&{name}` as an anchor, so it would be lost from the text"
            hint = "put the text in quotes, or remove the anchor"
            raise self._refusal(Rule.ACCIDENTAL_ANCHOR, event, message, hint)
        if self._document.is_stream:
            return documents
        return documents[0] if documents else None

    def _documents(self) -> list[Any]:
        is_stream = self._document.is_stream
        documents: list[Any] = []
        for event in iter(self._next_event, None):
            if not isinstance(event, yaml.NodeEvent):
                continue
            data = self._value(event, (len(documents),) if is_stream else ())
            if data is None:  # A stray `---` starts no document.
                continue
            if documents and not is_stream:
                hint = "keep one per file: remove the `---` above"
                raise self._refusal(Rule.SEVERAL_DOCUMENTS, event, "a second YAML document starts here", hint)
            documents.append(data)
        return documents

    def _value(self, event: Any, path: DataPath) -> Any:
        """Read the whole value that starts with `event`."""
        kind = type(event)
        if kind is AliasEvent:
            return self._alias(event, path)
        if event.tag:
            self._check_tag(event)
        value = self._scalar(event, path) if kind is ScalarEvent else self._collection(event, path)
        if event.anchor:
            self._remember_anchor(event, value, path)
        return value

    def _scalar(self, event: Any, path: DataPath) -> Any:
        text = event.value
        if not event.style:  # It has no quotes, and is not block text.
            if self._has_comments and self._text_fields:
                self._report(cut_by_comment(self._document, event, path, self._text_fields))
            if text[:1] in MAY_BE_TYPED and (value := typed(text)) is not text:
                if event.tag == STANDARD_TAG + "str":
                    return text
                self._document.spellings[path] = text
                return value
        if not text.isascii() and event.start_mark.line != event.end_mark.line and event.style != "|":
            return without_fold_spaces(text, self._source_lines(event))
        return self._texts.setdefault(text, text)

    def _source_lines(self, event: Any) -> list[str]:
        """Return a scalar's lines as typed, without the last one and without what stands before its text."""
        start = event.start_mark
        lines = self._document.lines[start.line : event.end_mark.line]
        first = lines[0][start.column :]
        while first[:1] in ("&", "!"):  # Skip an anchor or a tag.
            first = first.partition(" ")[2].lstrip()
        return ["" if event.style == ">" else first.removeprefix(event.style or ""), *lines[1:]]

    def _collection(self, start: Any, path: DataPath) -> Any:
        self._check_depth(start, path, 1)
        if start.anchor:
            self._anchors[start.anchor] = None
        return self._mapping(start, path) if type(start) is MappingStartEvent else self._list(start, path)

    def _list(self, start: Any, path: DataPath) -> list[Any]:
        items: list[Any] = []
        scalars_in_brackets = []
        while type(event := self._next_event()) is not SequenceEndEvent:
            items.append(self._value(event, (*path, len(items))))
            if start.flow_style and type(event) is ScalarEvent:
                scalars_in_brackets.append(event)
        if len(scalars_in_brackets) > 1 and self._text_fields:
            self._report(cut_by_comma(self._document, scalars_in_brackets, path, self._text_fields))
        return items

    def _mapping(self, start: Any, path: DataPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        key_events: dict[str, Any] = {}
        while type(event := self._next_event()) is not MappingEndEvent:
            key = self._key(event, path)
            if (first := key_events.setdefault(key, event)) is not event:
                message = f"`{key}` appears twice: also on line {first.start_mark.line + 1}"
                hint = "keep one of the two"
                self.findings.append(error(Rule.DUPLICATE_KEY, self._place(event), message, hint))
            value = self._value(self._next_event(), (*path, key))
            if value is None and start.flow_style and self._text_fields:
                self._report(key_without_colon(self._document, first, is_first=not mapping))
            mapping[key] = value
        if "<<" in key_events:
            self._merge(mapping, key_events["<<"])
        return mapping

    def _key(self, event: Any, mapping_path: DataPath) -> str:
        if type(event) is not ScalarEvent:
            if isinstance(key := self._value(event, (*mapping_path, "")), str):
                return key  # It is an alias of a text.
            hint = "put text that starts with `{` or `[` in quotes"
            raise self._refusal(Rule.SYNTAX, event, "YAML reads this as a key that is not text", hint)
        if event.tag:
            self._check_tag(event)
        text = sys.intern(event.value)  # A registry repeats a few keys in thousands of files.
        if event.anchor:
            self._remember_anchor(event, text, (*mapping_path, text))
        return text

    def _merge(self, mapping: dict[str, Any], key_event: Any) -> None:
        """Replace the key `<<` with the keys that it brings. The mapping's own keys win."""
        sources = mapping.pop("<<")
        for source in sources if isinstance(sources, list) else [sources]:
            if not isinstance(source, dict):
                raise self._refusal(Rule.SYNTAX, key_event, "`<<` merges mappings only", "write `<<: *name`")
            for key, value in source.items():
                mapping.setdefault(key, value)

    def _remember_anchor(self, event: Any, value: Any, path: DataPath) -> None:
        spellings = {}
        # The value was read last, so its spellings are the last ones.
        for scalar_path, text in reversed(self._document.spellings.items()):
            if scalar_path[: len(path)] != path:
                break
            spellings[scalar_path[len(path) :]] = text
        self._anchors[event.anchor] = _Anchored(value, spellings)
        if type(value) is str and not event.style and self._text_fields:
            self._unused_anchors_on_text[event.anchor] = event

    def _alias(self, event: Any, path: DataPath) -> Any:
        if event.anchor not in self._anchors:
            message = f"YAML reads `*{event.anchor}` as an alias, and no such anchor comes before it"
            raise self._refusal(Rule.SYNTAX, event, message, "put text that starts with `*` in quotes")
        if (anchored := self._anchors[event.anchor]) is None:
            raise self._refusal(Rule.LIMIT, event, "this alias refers to itself, without end", "remove it")
        self._unused_anchors_on_text.pop(event.anchor, None)
        size, levels = _size_and_levels(anchored.value)
        self._alias_growth += size
        if self._alias_growth > self._limits.alias_growth:
            message = f"aliases expand past the limit of {self._limits.alias_growth:,} characters"
            raise self._refusal(Rule.LIMIT, event, message, "use fewer aliases inside aliases")
        self._check_depth(event, path, levels)
        self._document.spellings.update({path + below: text for below, text in anchored.spellings.items()})
        return anchored.value

    def _check_depth(self, event: Any, path: DataPath, levels: int) -> None:
        """Refuse a value at `path` that would add too many `levels` of lists and mappings."""
        # The path of a value in a stream starts with its document's index, which is no level.
        if len(path) - self._document.is_stream + levels > self._limits.depth:
            raise self._too_deep(event)

    def _too_deep(self, event: Any) -> UnreadableYaml:
        message = f"nested deeper than the limit of {self._limits.depth} levels"
        return self._refusal(Rule.LIMIT, event, message, "flatten the structure")

    def _check_tag(self, event: Any) -> None:
        if self._text_fields and event.tag not in _HARMLESS_TAGS:
            message = f"YAML reads `{event.tag.replace(STANDARD_TAG, '!!')}` as a tag, which is not supported"
            raise self._refusal(Rule.SYNTAX, event, message, "put text that starts with `!` in quotes")

    def _report(self, finding: Finding | None) -> None:
        if finding and finding.severity == "error":
            raise UnreadableYaml(finding)
        if finding:
            self.findings.append(finding)

    def _refusal(self, rule: str, event: Any, message: str, hint: str) -> UnreadableYaml:
        return UnreadableYaml(error(rule, self._place(event), message, hint))

    def _place(self, event: Any) -> Place:
        return self._document.span(event.start_mark, event.end_mark)


class VerbatimBuilder(DataBuilder):
    """Builds the data of a file that will be written again, with the values that `verbatim.py` describes."""

    def __init__(self, document: Document, limits: Limits, *, is_json: bool) -> None:
        super().__init__(document, limits, text_fields=None)
        self._is_json = is_json
        self._is_yaml_11 = re.search(r"(?m)^%YAML\s+1\.1\b", document.text) is not None

    def _scalar(self, event: Any, path: DataPath) -> Any:
        value = verbatim_scalar(event, self._short_place, is_key=False, is_json=self._is_json)
        if not isinstance(value, str):
            self._document.spellings[path] = event.value
        is_bare = isinstance(value, VerbatimScalar) and value.is_bare
        if self._is_yaml_11 and is_bare and value.count(".") < 2:  # `3.1.0` is always text.
            message = "this value may depend on the line `%YAML 1.1`, which the result cannot keep"
            raise self._refusal(Rule.SYNTAX, event, message, "remove that line: OpenAPI is YAML 1.2")
        return value

    def _key(self, event: Any, mapping_path: DataPath) -> str:
        if type(event) is not ScalarEvent:
            return super()._key(event, mapping_path)
        key: str = verbatim_scalar(event, self._short_place, is_key=True, is_json=self._is_json)
        if event.anchor:
            self._remember_anchor(event, key, (*mapping_path, key))
        return sys.intern(key) if type(key) is str else key

    def _collection(self, start: Any, path: DataPath) -> Any:
        collection = super()._collection(start, path)
        if start.tag in (None, "!", STANDARD_TAG + "map", STANDARD_TAG + "seq"):
            return collection
        return tagged(collection, start.tag, self._short_place(start))

    def _merge(self, mapping: dict[str, Any], key_event: Any) -> None:
        if not getattr(key_event, "style", None):  # In quotes, `<<` is an ordinary key.
            super()._merge(mapping, key_event)

    def _short_place(self, event: Any) -> Place:
        return self._place(event).without_source()


def _size_and_levels(value: Any) -> tuple[int, int]:
    """Measure a value as `Limits.alias_growth` counts it, and count its levels of lists and mappings."""
    if not isinstance(value, dict | list):
        return 10 + (len(value) if isinstance(value, str) else 0), 0
    size, levels = 10, 0
    for child in [*value, *value.values()] if isinstance(value, dict) else value:
        child_size, child_levels = _size_and_levels(child)
        size, levels = size + child_size, max(levels, child_levels)
    return size, levels + 1
