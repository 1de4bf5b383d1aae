"""Opening a recording, and telling its kind from how it starts.

JSON Lines are read one line at a time, so a log may be of any length. Every other kind is loaded whole.
"""

import io
import json
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import BinaryIO, TextIO

import orjson

from faultbook.common.findings import UserError
from faultbook.recordings.curl import RESPONSE_HEAD, read_curl
from faultbook.recordings.json_text import HAR_START, MalformedJson, read_json
from faultbook.recordings.response import RecordedResponse, async_errors, is_problem, parsed_body
from faultbook.recordings.wrappers import unwrapped

STDIN = "-"
MAX_CHARACTERS = 512 * 1024**2  # This limits one line of JSON Lines, and the whole of any other recording.
_OPENING_LINES = 50
_SAMPLED_RESPONSES = 200
_HINT = "give a HAR file, the output of `curl -i`, or response bodies as JSON or JSON Lines"


def read_recording(name: str | Path) -> Iterator[RecordedResponse]:
    """Read the responses in a file, or on standard input for `-`. Raises UserError if it is no recording."""
    if name == STDIN:
        if sys.stdin is None:
            raise UserError("standard input is closed", hint="name a file")
        yield from _read(sys.stdin.buffer, "<stdin>")
    else:
        with open(name, "rb") as stream:
            yield from _read(stream, Path(name).as_posix())


def read_content(content: bytes, file: str) -> Iterator[RecordedResponse]:
    """Read the responses in bytes, as `read_recording` does. `file` names them in findings and errors."""
    return _read(io.BufferedReader(io.BytesIO(content)), file)


def is_recording(content: bytes) -> bool:
    """Say whether this is HAR, the output of `curl -i`, or JSON whose values read like error responses."""
    try:
        responses = islice(read_content(content, ""), _SAMPLED_RESPONSES)
        return any(response.status is not None or _is_surely_an_error(response) for response in responses)
    except UserError:
        return False


def _is_surely_an_error(response: RecordedResponse) -> bool:
    """This is stricter than `verify`, because a row of a table has a status and a title too."""
    body = response.body
    if not isinstance(body, dict):
        return False
    if is_problem(response):
        return "type" in body or "instance" in body
    return body.get("status") == "failed" and any(async_errors(response))


def _read(stream: BinaryIO, file: str) -> Iterator[RecordedResponse]:
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    # PowerShell's `>` writes UTF-16. Bytes that do not decode are no error, because a body may be an image.
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)[:4]), "surrogateescape")
    try:
        yield from _read_text(text, file)
    except MalformedJson as error:
        place = error.place
        raise UserError(f"{file}:{place.line}:{place.column}: the recording {error.why}", _HINT) from None
    except UnicodeError:
        raise UserError(f"{file} is not text", _HINT) from None
    finally:
        if not text.closed:
            text.detach()  # Otherwise the wrapper would close standard input.


def _read_text(text: TextIO, file: str) -> Iterator[RecordedResponse]:
    lines = iter(partial(text.readline, MAX_CHARACTERS + 1), "")
    opening = [_within_limit(line, file) for line in islice(lines, _OPENING_LINES)]
    has_response_head = RESPONSE_HEAD.search("".join(opening)) is not None
    if _is_json_lines(opening, has_response_head):
        return _read_lines(chain(opening, lines), file)
    whole = _within_limit("".join(opening) + text.read(MAX_CHARACTERS + 1), file)
    return read_curl(whole, file) if has_response_head else read_json(whole, file, 1)


def _is_json_lines(opening: list[str], has_response_head: bool) -> bool:
    """Say whether the first line is a whole object.

    In a log that was cut or has a heading, any two in a row will do.
    """
    filled = [line for line in opening if not line.isspace()]
    if not filled or HAR_START.match(filled[0]):
        return False
    are_objects = [line.lstrip().startswith("{") and parsed_body(line) is not None for line in filled]
    return are_objects[0] or (not has_response_head and any(map(all, pairwise(are_objects))))


def _read_lines(lines: Iterable[str], file: str) -> Iterator[RecordedResponse]:
    for number, line in enumerate(lines, 1):
        try:
            body = orjson.loads(line)
        except orjson.JSONDecodeError:
            body = None
        if type(body) is not dict:
            try:
                yield from read_json(_within_limit(line, file), file, number)
            except MalformedJson as error:
                yield RecordedResponse(file, number, defect=error.why)
        elif "title" in body:  # Most lines are plain bodies, and `unwrapped` would return them as they are.
            yield RecordedResponse(file, number, body)
        else:
            yield from unwrapped(RecordedResponse(file, number, body))


def _within_limit(text: str, file: str) -> str:
    if len(text) > MAX_CHARACTERS:
        message = f"{file} is larger than the limit of {MAX_CHARACTERS // 1024**2} MiB"
        raise UserError(message, "split it, or record JSON Lines, where the limit holds for each line")
    return text
