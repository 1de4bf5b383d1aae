"""Reading responses from JSON text, so that each one keeps the line on which it starts."""

import json
import re
from collections.abc import Iterator
from typing import Any

from faultbook.common.findings import Place
from faultbook.recordings.response import LineCounter, RecordedResponse, parsed_body, why_unreadable
from faultbook.recordings.wrappers import from_entry, unwrapped

HAR_START = re.compile(r'\s*\{\s*"log"\s*:\s*\{\s*"(?:version|creator|browser|pages|entries|comment|_)')
# Bodies that people paste come between comments and code fences, so those count as space.
_SPACE = re.compile(r"(?:[\s\ufeff]+|(?:#|//|```).*)*+")
_decode = json.JSONDecoder().raw_decode


class MalformedJson(Exception):
    """The text is not JSON. `why` completes a sentence such as "the recording ...", and quotes nothing."""

    def __init__(self, place: Place, why: str) -> None:
        self.place = place
        self.why = why


def read_json(text: str, file: str, first_line: int = 1) -> Iterator[RecordedResponse]:
    """Read one or more JSON documents in a row. Each is a response, a list of responses or a HAR file."""
    lines, cursor = LineCounter(text, file, first_line), _JsonCursor(text)

    def read_body() -> list[RecordedResponse]:
        response, start = lines.response_at(cursor.offset), cursor.offset
        # orjson parses it again, so that a body means the same in every kind of recording.
        source = text[start : _decode(text, start)[1]]
        cursor.skip(len(source))
        response.body = parsed_body(source)
        if response.body is None and source != "null":
            response.defect = why_unreadable(source)
        return unwrapped(response)

    def read_har() -> Iterator[RecordedResponse]:
        document_start, has_entries = cursor.offset, False
        for _ in cursor.members_named("log", opening="{"):
            for _ in cursor.members_named("entries", opening="["):
                has_entries = True
                for start in cursor.items("[", "]"):
                    yield from from_entry(cursor.read_value(), lines.response_at(start))
        if not has_entries:  # It only starts like a HAR file, as a log's record may.
            cursor.offset = document_start
            yield from read_body()

    try:
        while cursor.offset < len(text):
            if HAR_START.match(text, cursor.offset):
                yield from read_har()
            elif text[cursor.offset] == "{":
                yield from read_body()
            else:
                yield from (response for _ in cursor.items("[", "]") for response in read_body())
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        why = "breaks off in the middle of its JSON" if is_cut else "is not JSON"
        raise MalformedJson(lines.response_at(error.pos).place, why) from None
    except (RecursionError, ValueError):
        why = "is nested too deeply, or has an endless number"
        raise MalformedJson(lines.response_at(cursor.offset).place, why) from None


class _JsonCursor:
    """Steps through JSON text, so that each item of an array is parsed once and its offset is known."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.offset = 0
        self.skip(0)

    def skip(self, length: int) -> None:
        """Move past `length` characters, and past the space after them."""
        space = _SPACE.match(self._text, self.offset + length)
        assert space is not None
        self.offset = space.end()

    def read_value(self) -> Any:
        value, end = _decode(self._text, self.offset)
        self.skip(end - self.offset)
        return value

    def items(self, opening: str, closing: str) -> Iterator[int]:
        """Stop at each item between two brackets, and yield its offset. The caller then reads the item."""
        self._expect(opening)
        while not self._text.startswith(closing, self.offset):
            yield self.offset
            if not self._text.startswith(closing, self.offset):
                self._expect(",")
        self.skip(1)

    def members_named(self, wanted: str, *, opening: str) -> Iterator[int]:
        """Stop at the value of an object's member if it starts with `opening`.

        The caller then reads the value. All other members are skipped.
        """
        for _ in self.items("{", "}"):
            name = self.read_value()
            self._expect(":")
            if name == wanted and self._text.startswith(opening, self.offset):
                yield self.offset
            else:
                self.read_value()

    def _expect(self, mark: str) -> None:
        if not self._text.startswith(mark, self.offset):
            raise json.JSONDecodeError("", self._text, self.offset)
        self.skip(1)
