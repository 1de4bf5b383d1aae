"""A file that was read, and the way back from each of its values to the line where it stands."""

import re
from array import array
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

from faultbook.common.findings import Finding, Place, error
from faultbook.yaml_files.spans import Span, Spans, Step

DataPath = tuple[Step, ...]

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")  # libyaml starts a new line at each of these.


@dataclass
class Document:
    """A file's text and data. A `path` is the keys and indexes that lead to one of its values."""

    file: str
    text: str
    data: Any = None
    # This holds how each number, boolean or null was typed, in case text was meant, as in `title: 1.10`.
    spellings: dict[DataPath, str] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()  # These come from reading and validating the file.
    is_stream: bool = False  # If so, `data` is the list of the file's YAML documents.

    @classmethod
    def unread(cls, rule: str, place: Place, message: str, hint: str) -> "Document":
        """Make the document of a file that could not be read, with the error that says why."""
        return cls(place.file, "", findings=(error(rule, place, message, hint),))

    def __reduce__(self) -> tuple[Any, ...]:
        # What is cached is not worth sending to another process.
        return Document, (self.file, self.text, self.data, self.spellings, self.findings)

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_BREAK.split(self.text)

    def place(self, *path: Step, key: bool = False) -> Place:
        """Return the place of the value at `path`, or with `key` the place of its key.

        A list, a mapping and an empty value are shown by their key. A value that is missing is shown by the
        key of its nearest parent.
        """
        # The first reading enforced the limits, so only a text that passed it is parsed again.
        if self.data is None or (span := self._spans.root) is None:
            return self.at(0, 0)
        key_span = None
        for step in path:
            if not (child := self._spans.child(span, step)):
                key = True
                break
            key_span, span = child
        if key_span and (key or span.is_collection or span.length == 0):
            span = key_span
        return self.at(span.line, span.column, span.length)

    def end(self, *path: Step) -> tuple[int, int]:
        """Return the line and the column just after the value at `path`. Both count from 0."""
        return self._span_at(path).end

    def keys(self, *path: Step) -> list[Step]:
        """List the keys of the mapping at `path` as they are written: `<<`, and not what it merges in."""
        return self._spans.steps(self._span_at(path))

    def _span_at(self, path: DataPath) -> Span:
        span = self._spans.root
        for step in path:
            span = found[1] if span and (found := self._spans.child(span, step)) else None
        if span is None:
            raise KeyError(path)
        return span

    def place_of_text(self, needle: str, *path: Step) -> Place:
        """Find `needle` on or after the line of the value at `path`, or else return that value's place."""
        start = self.place(*path)
        for index in range(start.line - 1, len(self.lines)):
            if needle and (column := self.lines[index].find(needle)) >= 0:
                return self.at(index, column, len(needle))
        return start

    def span(self, start: Any, end: Any) -> Place:
        """Return the place between two of PyYAML's marks, cut at the end of the first line."""
        on_one_line = start.line == end.line
        return self.at(start.line, start.column, end.column - start.column if on_one_line else None)

    def at_offset(self, offset: int, length: int) -> Place:
        """Return the place of `length` characters from an offset in the text."""
        index = bisect_right(self._line_starts, offset) - 1
        return self.at(index, offset - self._line_starts[index], length)

    @cached_property
    def _line_starts(self) -> "array[int]":
        """The offset at which each line starts, and at which one more line would start."""
        starts = (match.end() for match in _LINE_BREAK.finditer(self.text))
        return array("I", chain([0], starts, [len(self.text) + 1]))

    def at(self, line_index: int, column_index: int, length: int | None = None) -> Place:
        """Return the place at a line and a column that count from 0. By default it runs to the line's end."""
        source = self._line(line_index)
        if length is None:
            length = len(source) - column_index
        return Place(self.file, line_index + 1, column_index + 1, max(1, length), source)

    def _line(self, index: int) -> str:
        """Return a line's text, or nothing past the end of the file.

        Each line is cut out only once, because it may be a whole minified file with many places.
        """
        if index not in self._cut_lines:
            ends = self._line_starts[index : index + 2]
            self._cut_lines[index] = self.text[ends[0] : ends[1] - 1] if len(ends) == 2 else ""
        return self._cut_lines[index]

    @cached_property
    def _cut_lines(self) -> dict[int, str]:
        return {}

    @cached_property
    def _spans(self) -> Spans:
        return Spans(self.text, is_stream=self.is_stream)
