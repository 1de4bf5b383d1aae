"""One file that was read, and the way back from a value to its line."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import yaml

from faultbook.common.findings import Finding, Place

Step = str | int
DataPath = tuple[Step, ...]

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")  # as libyaml counts lines


@dataclass
class Document:
    file: str
    text: str
    data: Any = None
    # How each number, boolean or null was typed, for where text turns out to be meant: `1.10`.
    spellings: dict[DataPath, str] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()  # of reading and validating it
    is_stream: bool = False  # `data` is then the list of the file's YAML documents
    _children: dict[int, dict[str, tuple[yaml.Node, yaml.Node]]] = field(default_factory=dict, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        # libyaml's marks, in the cached nodes, cannot be sent to another process.
        return Document, (self.file, self.text, self.data, self.spellings, self.findings)

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_BREAK.split(self.text)

    def place(self, *path: Step, key: bool = False) -> Place:
        """Where the value at `path` (or its key) stands; failing that, its nearest parent's key."""
        node, key_node = self._root, None
        for step in path:
            child = self._child(node, step)
            if child is None:
                key = True
                break
            key_node, node = child
        if key_node is not None and (key or not isinstance(node, yaml.ScalarNode) or not node.value):
            node = key_node
        return self.span(node.start_mark, node.end_mark) if node else self.at(0, 0)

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
    def _root(self) -> yaml.Node | None:
        # Parsed again only when a finding needs a position. The first reading enforced the limits.
        try:
            nodes = [] if self.data is None else list(yaml.compose_all(self.text, yaml.CBaseLoader))
        except yaml.YAMLError:  # PyYAML's composer refuses an anchor that is used again, which YAML allows
            return None
        filled = [node for node in nodes if node.value != ""]  # a stray `---` opens nothing
        if filled and self.is_stream:
            return yaml.SequenceNode("", filled, filled[0].start_mark, filled[-1].end_mark)
        return filled[0] if filled else None

    def _child(self, node: yaml.Node | None, step: Step) -> tuple[yaml.Node | None, yaml.Node] | None:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            return None, node.value[step]
        if isinstance(node, yaml.MappingNode):
            if id(node) not in self._children:
                self._children[id(node)] = {str(pair[0].value): pair for pair in node.value}
            return self._children[id(node)].get(str(step))
        return None
