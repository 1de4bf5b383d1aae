"""Reading responses from JSON text, so that each one keeps the line on which it starts."""

import json
import re
from collections.abc import Iterator
from typing import Any

from faultbook.common.findings import Place
from faultbook.recordings.response import LineCounter, RecordedResponse, parsed_body, why_unreadable
from faultbook.recordings.wrappers import from_entry, unwrapped

HAR_START = re.compile(r'\s*\{\s*"log"\s*:\s*\{\s*"(?:version|creator|browser|pages|entries|comment|_)')
_HAR_ENTRIES = re.compile(r'"entries"\s*:\s*(?=\[)')
# Bodies that people paste come between comments and code fences, so those count as space.
_SPACE = re.compile(r"(?:[\s\ufeff]+|(?:#|//|```).*)*+")
# This finds the start of an object, or of a string that holds an escaped object.
_EMBEDDED_START = re.compile(r'\{\s*"|"(?=[^"]{0,2000}\\")')
# These are a problem's members as logfmt writes them, or as a language prints an object.
_LOOSE_TYPE = re.compile(r"""(?<![\w-])type["']?\s*[:=]\s*["']?([a-z][a-z0-9+.-]*:[^\s"',]+)""")
_LOOSE_STATUS = re.compile(r"""(?<![\w-])status["']?\s*[:=]\s*["']?([45][0-9][0-9])\b""")
_MOST_FALSE_STARTS = 50
_decode = json.JSONDecoder().raw_decode


class MalformedJson(Exception):
    """The text is not JSON. `why` completes a sentence such as "the recording ...", and quotes nothing."""

    def __init__(self, place: Place, why: str) -> None:
        self.place = place
        self.why = why


def read_json(text: str, file: str, first_line: int = 1) -> Iterator[RecordedResponse]:
    """Read one or more JSON documents in a row. Each is a response, a list of responses or a HAR file."""
    lines = LineCounter(text, file, first_line)

    def read_body(_: Any, start: int, end: int) -> list[RecordedResponse]:
        # orjson parses it again, so that a body means the same in every kind of recording.
        response, source = lines.response_at(start), text[start:end]
        response.body = parsed_body(source)
        if response.body is None and source != "null":
            response.defect = why_unreadable(source)
        return unwrapped(response)

    offset = _after_space(text, 0)
    try:
        while offset < len(text):
            if text[offset] == "[":
                items = _Items(text, offset)
                yield from (response for item in items for response in read_body(*item))
                end = items.end
            elif text[offset] != "{":
                raise json.JSONDecodeError("", text, offset)
            else:
                value, end = _decode(text, offset)
                if HAR_START.match(text, offset) and (entries := _HAR_ENTRIES.search(text, offset, end)):
                    for entry, start, _ in _Items(text, entries.end()):
                        yield from from_entry(entry, lines.response_at(start))
                else:
                    yield from read_body(value, offset, end)
            offset = _after_space(text, end)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        why = "breaks off in the middle of its JSON" if is_cut else "is not JSON"
        raise MalformedJson(lines.response_at(error.pos).place, why) from None
    except (RecursionError, ValueError):
        why = "is nested too deeply, or has an endless number"
        raise MalformedJson(lines.response_at(offset).place, why) from None


class _Items:
    """The items of the JSON array that starts at an offset, each with the offsets of its start and end."""

    def __init__(self, text: str, start: int) -> None:
        self._text = text
        self.end = start  # Once every item has been read, this is just after the closing bracket.

    def __iter__(self) -> Iterator[tuple[Any, int, int]]:
        text, offset = self._text, _after_space(self._text, self.end + 1)
        while not text.startswith("]", offset):
            value, end = _decode(text, offset)
            yield value, offset, end
            offset = _after_space(text, end)
            if not text.startswith((",", "]"), offset):
                raise json.JSONDecodeError("", text, offset)
            offset = _after_space(text, offset + text.startswith(",", offset))
        self.end = offset + 1


def _after_space(text: str, offset: int) -> int:
    space = _SPACE.match(text, offset)
    return space.end() if space else offset


def embedded_objects(text: str) -> list[dict[str, Any]]:
    """Find the JSON objects in any text, such as a line of a log.

    An object may be escaped in a string. Where there is none, a `type` and a `status` in another notation
    make one.
    """
    objects = list(_json_objects(text))
    if not objects and (uri := _LOOSE_TYPE.search(text)):
        status = _LOOSE_STATUS.search(text)
        return [{"type": uri[1], **({"status": int(status[1])} if status else {})}]
    return objects


def _json_objects(text: str) -> Iterator[dict[str, Any]]:
    offset = false_starts = 0
    while false_starts < _MOST_FALSE_STARTS and (start := _EMBEDDED_START.search(text, offset)):
        try:
            value, offset = _decode(text, start.start())
        except (ValueError, RecursionError):
            offset, false_starts = start.start() + 1, false_starts + 1
            continue
        yield from _json_objects(value) if isinstance(value, str) else [value]
