"""Where each key and value of a YAML text stands.

An API's description may hold millions of them, so they are kept as numbers in arrays, not as objects.
"""

import sys
from array import array
from typing import Any, NamedTuple

import yaml

Step = str | int
_Children = dict[Step, tuple[int | None, int]]  # the numbers of each key and its value
_Item = tuple[str, int]  # a scalar's text, and the number of its span

_SCALAR, _EMPTY, _LIST, _MAPPING = range(4)
_WIDTH = 7  # a span's numbers: its kind, the line and column of each end, and the range of its items
_FEW = 16


class Span(NamedTuple):
    number: int
    line: int
    column: int
    length: int | None  # None if it goes on to another line
    end: tuple[int, int]
    is_collection: bool


class _Pieces:
    """A text as a stream. libyaml would copy a string whole, and so would `io.StringIO`."""

    def __init__(self, text: str) -> None:
        self._text, self._position = text, 0

    def read(self, size: int = 4096, /) -> str:
        self._position += size
        return self._text[self._position - size : self._position]


class Spans:
    def __init__(self, text: str, *, is_stream: bool) -> None:
        self._spans = array("I")
        self._items = array("I")  # of each collection in turn; a mapping's are key, value, key, value
        self._keys: list[str] = []  # beside `_items`
        self._large: dict[int, _Children] = {}
        # A stray `---` opens nothing.
        documents = [item for item in self._read(text) if self._span(item[1]).length != 0]
        if is_stream:
            documents = [("", self._add(_LIST, (0, 0, 1, 0), documents))]
        self.root = self._span(documents[0][1]) if documents else None

    def child(self, parent: Span, step: Step) -> tuple[Span | None, Span] | None:
        """Its key, unless it is a list's item, and its value."""
        children = self._children(parent.number)
        if not (found := children.get(step) or children.get(str(step))):
            return None
        return None if found[0] is None else self._span(found[0]), self._span(found[1])

    def steps(self, parent: Span) -> list[Step]:
        return list(self._children(parent.number))

    def _read(self, text: str) -> list[_Item]:
        anchors: dict[str, _Item] = {}
        opened: list[tuple[Any, list[_Item]]] = [(None, [])]
        items: list[_Item]
        first: Any
        event: Any
        for event in iter(yaml.CBaseLoader(_Pieces(text)).get_event, None):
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
        if number in self._large:
            return self._large[number]
        kind, *_, start, stop = self._spans[number * _WIDTH : (number + 1) * _WIDTH]
        items = self._items[start:stop]
        children: _Children
        if kind == _MAPPING:
            pairs = zip(items[::2], items[1::2], strict=True)
            children = dict(zip(self._keys[start:stop:2], pairs, strict=True))
        else:
            children = {index: (None, item) for index, item in enumerate(items)}
        if len(children) > _FEW:  # so that finding each of its children does not take quadratic time
            self._large[number] = children
        return children
