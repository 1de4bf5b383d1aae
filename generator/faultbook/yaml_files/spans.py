"""Finding where each key and value of a YAML text stands.

An OpenAPI document may hold millions of them, so they are stored as numbers in arrays, not as objects.
"""

import sys
from array import array
from typing import Any, NamedTuple

import yaml

Step = str | int
_Children = dict[Step, tuple[int | None, int]]  # Each child has the numbers of its key's and value's spans.
_Item = tuple[str, int]  # This is a scalar's text and the number of its span.

_SCALAR, _EMPTY, _LIST, _MAPPING = range(4)
_WIDTH = 7  # A span is stored as its kind, the line and column of both ends, and the range of its items.
_MOST_UNCACHED_CHILDREN = 16


class Span(NamedTuple):
    """Where one key or value starts and ends. Lines and columns count from 0."""

    number: int
    line: int
    column: int
    length: int | None  # It is None if the span goes on to another line.
    end: tuple[int, int]
    is_collection: bool


class _TextInPieces:
    """Hands a text to libyaml in pieces. libyaml would copy a string whole, and so would `io.StringIO`."""

    def __init__(self, text: str) -> None:
        self._text, self._position = text, 0

    def read(self, size: int = 4096, /) -> str:
        self._position += size
        return self._text[self._position - size : self._position]


class Spans:
    """The spans of a whole text, as a tree that starts at `root`."""

    def __init__(self, text: str, *, is_stream: bool) -> None:
        self._spans = array("I")
        # This lists the spans inside each collection in turn. In a mapping, keys and values alternate.
        self._items = array("I")
        self._keys: list[str] = []  # This holds each key's text, at the same index as in `_items`.
        self._cached_children: dict[int, _Children] = {}
        # A stray `---` starts no document.
        documents = [item for item in self._read(text) if self._span(item[1]).length != 0]
        if is_stream:
            documents = [("", self._add(_LIST, (0, 0, 1, 0), documents))]
        self.root = self._span(documents[0][1]) if documents else None

    def child(self, parent: Span, step: Step) -> tuple[Span | None, Span] | None:
        """Return the spans of a child's key and value, or None if there is no such child.

        A list's item has no key.
        """
        children = self._children(parent.number)
        if not (found := children.get(step) or children.get(str(step))):
            return None
        return None if found[0] is None else self._span(found[0]), self._span(found[1])

    def steps(self, parent: Span) -> list[Step]:
        """List the keys of a mapping, or the indexes of a list."""
        return list(self._children(parent.number))

    def _read(self, text: str) -> list[_Item]:
        """Store every span of the text, and return the items that are its YAML documents."""
        anchors: dict[str, _Item] = {}
        opened: list[tuple[Any, list[_Item]]] = [(None, [])]
        items: list[_Item]
        first: Any
        event: Any
        for event in iter(yaml.CBaseLoader(_TextInPieces(text)).get_event, None):
            if isinstance(event, yaml.ScalarEvent):
                first, items, value = event, [], event.value
                kind = _SCALAR if value else _EMPTY
            elif isinstance(event, yaml.CollectionEndEvent):
                (first, items), value = opened.pop(), ""
                kind = _MAPPING if isinstance(event, yaml.MappingEndEvent) else _LIST
            else:
                if isinstance(event, yaml.CollectionStartEvent):
                    opened.append((event, []))
                elif isinstance(event, yaml.AliasEvent):
                    opened[-1][1].append(anchors[str(event.anchor)])
                continue
            start: Any = first.start_mark
            end: Any = event.end_mark
            item = value, self._add(kind, (start.line, start.column, end.line, end.column), items)
            opened[-1][1].append(item)
            if first.anchor:
                anchors[first.anchor] = item
        return opened[0][1]

    def _add(self, kind: int, ends: tuple[int, int, int, int], items: list[_Item]) -> int:
        """Store a span with its items, and return its number."""
        self._spans.extend((kind, *ends, len(self._items), len(self._items) + len(items)))
        for index, (text, number) in enumerate(items):
            self._items.append(number)
            self._keys.append(sys.intern(text) if kind == _MAPPING and index % 2 == 0 else "")
        return len(self._spans) // _WIDTH - 1

    def _span(self, number: int) -> Span:
        kind, line, column, end_line, end_column, _, _ = self._spans[number * _WIDTH : (number + 1) * _WIDTH]
        length = 0 if kind == _EMPTY else end_column - column if line == end_line else None
        return Span(number, line, column, length, (end_line, end_column), kind in (_LIST, _MAPPING))

    def _children(self, number: int) -> _Children:
        if number in self._cached_children:
            return self._cached_children[number]
        kind, *_, start, stop = self._spans[number * _WIDTH : (number + 1) * _WIDTH]
        items = self._items[start:stop]
        children: _Children
        if kind == _MAPPING:
            pairs = zip(items[::2], items[1::2], strict=True)
            children = dict(zip(self._keys[start:stop:2], pairs, strict=True))
        else:
            children = {index: (None, item) for index, item in enumerate(items)}
        # Without the cache, finding every child of a large collection would take quadratic time.
        if len(children) > _MOST_UNCACHED_CHILDREN:
            self._cached_children[number] = children
        return children
