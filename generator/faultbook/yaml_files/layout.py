"""Where the keys, values and comments of a YAML file are, as offsets into its text."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import Any, NamedTuple

import yaml

from faultbook.yaml_files.document import Document

KeyPath = tuple[Any, ...]  # keys, and indexes of lists

_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")  # as libyaml counts lines
_COMMENT = re.compile("[ \t]*#[^\r\n\x85\u2028\u2029]*")
_ALIAS = re.compile(r"\s*\*[\w-]+")


class Key(NamedTuple):
    """Where a key stands. In a block list, an item's dash counts as its key and its colon."""

    start: int
    colon: int  # just after it
    indent: str
    is_in_flow: bool  # between braces or brackets


class Layout:
    """Finds offsets in a file's own text, with its own line breaks, for the editor to splice at."""

    def __init__(self, text: str, document: Document) -> None:
        self.text = text  # unlike the document's, with the file's own line breaks
        self.document = document
        self._line_starts = [0, *(line_break.end() for line_break in _LINE_BREAK.finditer(text)), len(text)]

    def key(self, path: KeyPath) -> Key:
        place = self.document.place(*path, key=True)
        line, column = self._line_starts[place.line - 1], place.column - 1
        is_in_flow = bisect_right(self._flow_bounds, line + column) % 2 == 1
        if isinstance(path[-1], str):
            colon = place.source.find(":", column + place.length) + 1
        elif is_in_flow:
            colon = column
        else:
            column = place.source.find("-")
            colon = column + 1
        return Key(line + column, line + colon, " " * column, is_in_flow)

    def end(self, path: KeyPath) -> int:
        """Return the offset just after the value at `path`. In a block, that is after its last line."""
        key = self.key(path)
        if key.is_in_flow:
            row, column = self.document.end(*path)  # of an alias, that is its anchor's
            alias = _ALIAS.match(self.text, key.colon)
            return alias.end() if alias else self._line_starts[row] + column
        end, lines = bisect_right(self._line_starts, key.start), self.document.lines
        column, continuations = len(key.indent), "" if isinstance(path[-1], int) else "-]}"
        for row in range(end, len(lines)):
            text = lines[row].lstrip(" ")
            indent = len(lines[row]) - len(text)
            if text.strip() and (indent > column or (indent == column and text[0] in continuations)):
                end = row + 1
            elif text.strip() and not text.startswith("#"):
                break
        return self._line_starts[end]

    def next_line(self, offset: int) -> int:
        found = _LINE_BREAK.search(self.text, offset)
        return found.end() if found else len(self.text)

    def comments(self, start: int, end: int) -> list[str]:
        """Return the comments between two offsets, each with the spaces before it."""
        if self.text.find("#", start, end) < 0:
            return []
        first, last = (bisect_left(self._comments, offset, key=re.Match.start) for offset in (start, end))
        return [comment[0] for comment in self._comments[first:last]]

    @cached_property
    def _comments(self) -> list[re.Match[str]]:
        """All comments of the file. A `#` starts one only outside YAML's tokens."""
        found: list[re.Match[str]] = []
        done = 0
        for token in self._tokens:
            start = self._offset(token.start_mark)
            if getattr(token, "style", "") in ("|", ">"):  # its first line may end in a comment
                start = self.next_line(start)
            found += _COMMENT.finditer(self.text, done, start)
            done = self._offset(token.end_mark)
        return found

    @cached_property
    def _flow_bounds(self) -> list[int]:
        """The offsets at which the inside of each outermost pair of braces or brackets starts and ends."""
        bounds, depth = [], 0
        for token in self._tokens if "{" in self.text or "[" in self.text else ():
            was_inside = depth > 0
            depth += (token.id in ("{", "[")) - (token.id in ("}", "]"))
            if was_inside != (depth > 0):
                bounds.append(self._offset(token.end_mark))
        return bounds

    @cached_property
    def _tokens(self) -> list[Any]:
        return list(yaml.scan(self.document.text, yaml.CBaseLoader))

    def _offset(self, mark: Any) -> int:
        return int(self._line_starts[mark.line] + mark.column)
