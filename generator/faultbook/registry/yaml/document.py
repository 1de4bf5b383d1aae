"""One file that was read, and the way back from a value to its line."""

import re
import sys
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import yaml

from faultbook.common.findings import Finding, Place

Step = str | int
DataPath = tuple[Step, ...]

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")  # as libyaml counts lines


class _Span(NamedTuple):
    """Where a value or a key stands. A tree of these is half the size of PyYAML's own."""

    line: int
    column: int
    length: int | None  # None if it goes on to another line
    children: "dict[Step, tuple[_Span | None, _Span]] | None" = None  # each with its key
    end: tuple[int, int] | None = None  # the line and column, where there is no length


@dataclass
class Document:
    file: str
    text: str
    data: Any = None
    # How each number, boolean or null was typed, for where text turns out to be meant: `1.10`.
    spellings: dict[DataPath, str] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()  # of reading and validating it
    is_stream: bool = False  # `data` is then the list of the file's YAML documents

    def __reduce__(self) -> tuple[Any, ...]:
        # What is cached is not worth sending to another process.
        return Document, (self.file, self.text, self.data, self.spellings, self.findings)

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_BREAK.split(self.text)

    def place(self, *path: Step, key: bool = False) -> Place:
        """Where the value at `path` (or its key) stands; failing that, its nearest parent's key."""
        span, key_span = self._root, None
        for step in path:
            children = span.children or {} if span else {}
            if not (child := children.get(step) or children.get(str(step))):
                key = True
                break
            key_span, span = child
        if key_span and span and (key or span.children is not None or span.length == 0):
            span = key_span
        return self.at(span.line, span.column, span.length) if span else self.at(0, 0)

    def end(self, *path: Step) -> tuple[int, int]:
        """The row and the column, from 0, just after the value at `path`."""
        span: Any = self._root
        for step in path:
            span = span.children[step][1]
        return span.end or (span.line, span.column + span.length)

    def place_of_text(self, needle: str, *path: Step) -> Place:
        """Where `needle` stands within the value at `path`, as far as can be told."""
        start = self.place(*path)
        for index in range(start.line - 1, len(self.lines)):
            if needle and (column := self.lines[index].find(needle)) >= 0:
                return self.at(index, column, len(needle))
        return start

    def span(self, start: Any, end: Any) -> Place:
        """The place between two of PyYAML's marks, cut at the first line's end."""
        on_one_line = start.line == end.line
        return self.at(start.line, start.column, end.column - start.column if on_one_line else None)

    def at_offset(self, offset: int, length: int) -> Place:
        index = bisect_right(self._line_starts, offset) - 1
        return self.at(index, offset - self._line_starts[index], length)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_BREAK.finditer(self.text))]

    def at(self, line_index: int, column_index: int, length: int | None = None) -> Place:
        source = self.lines[line_index] if line_index < len(self.lines) else ""
        if length is None:
            length = len(source) - column_index
        return Place(self.file, line_index + 1, column_index + 1, max(1, length), source)

    @cached_property
    def _root(self) -> _Span | None:
        # Parsed again only when a finding needs a position. The first reading enforced the limits.
        if self.data is None:
            return None
        documents = [span for span in _spans(self.text) if span.length != 0]  # a stray `---` opens nothing
        if self.is_stream:
            return _Span(0, 0, None, {index: (None, span) for index, span in enumerate(documents)})
        return documents[0] if documents else None


def _spans(text: str) -> list[_Span]:
    """One for each YAML document."""
    anchors: dict[str, tuple[str, _Span]] = {}
    opened: list[tuple[Any, list[tuple[str, _Span]]]] = [(None, [])]
    event: Any
    for event in iter(yaml.CBaseLoader(text).get_event, None):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event, []))
        elif isinstance(event, yaml.AliasEvent):
            opened[-1][1].append(anchors[str(event.anchor)])
        elif isinstance(event, yaml.ScalarEvent | yaml.CollectionEndEvent):
            first, items = (event, []) if isinstance(event, yaml.ScalarEvent) else opened.pop()
            item = sys.intern(getattr(event, "value", "")), _span(first, event, items)
            opened[-1][1].append(item)
            if first.anchor:
                anchors[first.anchor] = item
    return [span for _, span in opened[0][1]]


def _span(first: Any, last: Any, items: list[tuple[str, _Span]]) -> _Span:
    start, end = first.start_mark, last.end_mark
    length = end.column - start.column if start.line == end.line else None
    far_end = (end.line, end.column) if length is None else None
    if first is last:
        return _Span(start.line, start.column, length if first.value else 0, end=far_end)
    children: dict[Step, tuple[_Span | None, _Span]]
    if isinstance(first, yaml.MappingStartEvent):
        children = {name: (key, span) for (name, key), (_, span) in zip(items[::2], items[1::2], strict=True)}
    else:
        children = {index: (None, span) for index, (_, span) in enumerate(items)}
    return _Span(start.line, start.column, length, children, far_end)
