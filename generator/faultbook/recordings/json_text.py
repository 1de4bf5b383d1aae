"""JSON documents, one or several in a row, walked so that each response keeps its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from faultbook.recordings.har import from_entry, unwrapped
from faultbook.recordings.record import Recorded, parsed_body, why_unreadable
from faultbook.recordings.window import Window

HAR_START = re.compile(r'\s*\{\s*"log"\s*:\s*\{\s*"(?:version|creator|browser|pages|entries|comment|_)')

# With the comments and code fences that pasted bodies come between.
_SPACE = re.compile(r"(?:[\s\ufeff]+|(?:#|//|```).*)*+")
_decode = json.JSONDecoder().raw_decode


class Malformed(Exception):
    def __init__(self, line: int, column: int, why: str) -> None:
        self.line, self.column, self.why = line, column, why


def read_json(window: Window) -> Iterator[Recorded]:
    walk = _Walk(window)
    try:
        yield from walk.responses()
    except json.JSONDecodeError as fault:
        cut = fault.pos >= len(window.text.rstrip()) or _is_in_open_string(fault)
        why = "breaks off in the middle of its JSON" if cut else "is not JSON"
        raise Malformed(*window.position(fault.pos), why) from None
    except (RecursionError, ValueError):
        where = walk.here()
        raise Malformed(where.line, where.column, "is nested too deeply, or has an endless number") from None


def _is_in_open_string(fault: json.JSONDecodeError) -> bool:
    return fault.msg.startswith("Unterminated")


class _Walk:
    def __init__(self, window: Window) -> None:
        self.window = window

    def responses(self) -> Iterator[Recorded]:
        while opening := self._peek():
            if HAR_START.match(self.window.text, self.window.offset):
                yield from self._entries(("log", "entries"))
            elif opening == "[":
                for _ in self._parts("[]"):
                    yield from self._body()
            elif opening == "{":
                yield from self._body()
            else:
                raise self._unexpected()

    def here(self) -> Recorded:
        line, column = self.window.position(self.window.offset)
        return Recorded(self.window.file, line, column=column)

    def _body(self) -> list[Recorded]:
        found = self.here()
        _, start = self._value()
        # Parsed again, so that a body means the same in every kind of recording.
        source = self.window.text[start : self.window.offset]
        found.body = parsed_body(source)
        if found.body is None and source != "null":
            found.defect = why_unreadable(source)
        return unwrapped(found)

    def _entries(self, path: tuple[str, ...]) -> Iterator[Recorded]:
        for _ in self._parts("{}" if path else "[]"):
            if not path:
                at = self.here()
                yield from from_entry(self._value()[0], at)
                continue
            name, _ = self._value()
            self._expect(":")
            if name == path[0]:
                yield from self._entries(path[1:])
            else:
                self._value()

    def _parts(self, brackets: str) -> Iterator[None]:
        """Stops before each item or member, which the caller then reads."""
        self._expect(brackets[0])
        if self._peek() != brackets[1]:
            yield None
            while self._peek() == ",":
                self._expect(",")
                yield None
        self._expect(brackets[1])

    def _value(self) -> tuple[Any, int]:
        """The next value, and the offset at which it starts."""
        window = self.window
        while True:
            try:
                value, end = _decode(window.text, window.offset)
            except json.JSONDecodeError as fault:
                if not window.grows_past(len(window.text) if _is_in_open_string(fault) else fault.pos):
                    raise
            else:
                if not window.grows_past(end):
                    start, window.offset = window.offset, end
                    return value, start

    def _peek(self) -> str:
        window = self.window
        while True:
            space = _SPACE.match(window.text, window.offset)
            assert space is not None
            if not window.grows_past(space.end()):
                window.offset = space.end()
                return window.text[window.offset : window.offset + 1]

    def _expect(self, mark: str) -> None:
        if self._peek() != mark:
            raise self._unexpected()
        self.window.offset += 1
        self._peek()

    def _unexpected(self) -> json.JSONDecodeError:
        return json.JSONDecodeError("", self.window.text, self.window.offset)
