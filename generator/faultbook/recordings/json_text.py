"""JSON documents, one or several in a row, walked so that each response keeps its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from faultbook.recordings.har import from_entry, unwrapped
from faultbook.recordings.record import Positions, Recorded, parsed_body, why_unreadable

HAR_START = re.compile(r'\s*\{\s*"log"\s*:\s*\{\s*"(?:version|creator|browser|pages|entries|comment|_)')

# With the comments and code fences that pasted bodies come between.
_SPACE = re.compile(r"(?:[\s\ufeff]+|(?:#|//|```).*)*+")
_decode = json.JSONDecoder().raw_decode


class Malformed(Exception):
    def __init__(self, line: int, column: int, why: str) -> None:
        self.line, self.column, self.why = line, column, why


def read_json(text: str, file: str, first_line: int = 1) -> Iterator[Recorded]:
    walk = _Walk(text, file, first_line)
    try:
        yield from walk.responses()
    except json.JSONDecodeError as fault:
        cut = fault.pos >= len(text.rstrip()) or fault.msg.startswith("Unterminated")
        why = "breaks off in the middle of its JSON" if cut else "is not JSON"
        raise Malformed(first_line + fault.lineno - 1, fault.colno, why) from None
    except (RecursionError, ValueError):
        where = walk.here()
        raise Malformed(where.line, where.column, "is nested too deeply, or has an endless number") from None


class _Walk:
    def __init__(self, text: str, file: str, first_line: int) -> None:
        self.text = text
        self.file = file
        self.offset = 0
        self.positions = Positions(text, first_line)

    def responses(self) -> Iterator[Recorded]:
        while opening := self._peek():
            if HAR_START.match(self.text, self.offset):
                yield from self._entries(("log", "entries"))
            elif opening == "[":
                for _ in self._parts("[]"):
                    yield from self._body()
            elif opening == "{":
                yield from self._body()
            else:
                raise json.JSONDecodeError("", self.text, self.offset)

    def here(self) -> Recorded:
        line, column = self.positions.at(self.offset)
        return Recorded(self.file, line, column=column)

    def _body(self) -> list[Recorded]:
        found, start = self.here(), self.offset
        self._value()
        # Parsed again, so that a body means the same in every kind of recording.
        source = self.text[start : self.offset]
        found.body = parsed_body(source)
        if found.body is None and source != "null":
            found.defect = why_unreadable(source)
        return unwrapped(found)

    def _entries(self, path: tuple[str, ...]) -> Iterator[Recorded]:
        for _ in self._parts("{}" if path else "[]"):
            if not path:
                at = self.here()
                yield from from_entry(self._value(), at)
                continue
            name = self._value()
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

    def _value(self) -> Any:
        value, self.offset = _decode(self.text, self.offset)
        return value

    def _peek(self) -> str:
        space = _SPACE.match(self.text, self.offset)
        assert space is not None
        self.offset = space.end()
        return self.text[self.offset : self.offset + 1]

    def _expect(self, mark: str) -> None:
        if self._peek() != mark:
            raise json.JSONDecodeError("", self.text, self.offset)
        self.offset += 1
        self._peek()
