"""Opening a recording, and telling its kind from how it starts."""

import io
import json
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import BinaryIO, TextIO

import orjson

from faultbook.common.findings import UserError
from faultbook.recordings.curl import HEAD, read_curl
from faultbook.recordings.har import unwrapped
from faultbook.recordings.json_text import HAR_START, Malformed, read_json
from faultbook.recordings.record import Recorded, async_errors, is_problem, parsed_body
from faultbook.recordings.window import Window

STDIN = "-"

# The characters read at a time. A longer line comes in pieces.
_PIECE = 256 * 1024
_OPENING_LINES = 50
_SAMPLED_RESPONSES = 200
_KINDS = "give a HAR file, the output of `curl -i`, or response bodies as JSON or JSON Lines"


def read_recording(name: str | Path) -> Iterator[Recorded]:
    """The responses in a file, or on standard input for `-`. Raises UserError if it is no recording."""
    if name == STDIN:
        if sys.stdin is None:
            raise UserError("standard input is closed", hint="name a file")
        yield from _read(sys.stdin.buffer, "<stdin>")
    else:
        with open(name, "rb") as stream:
            yield from _read(stream, Path(name).as_posix())


def read_content(content: bytes, file: str) -> Iterator[Recorded]:
    """The same, for bytes already read. `file` names them in places and errors."""
    return _read(io.BufferedReader(io.BytesIO(content)), file)


def is_recording(content: bytes) -> bool:
    """Whether this is HAR or `curl -i` output, or JSON whose values read like error responses."""
    try:
        return any(
            response.status is not None or _is_error_body(response)
            for response in islice(read_content(content, ""), _SAMPLED_RESPONSES)
        )
    except UserError:
        return False


def _is_error_body(response: Recorded) -> bool:
    # Stricter than `verify`: a table's row has a status too, and an API's description quotes whole bodies.
    body = response.body
    if not isinstance(body, dict):
        return False
    if is_problem(response):
        return "type" in body or "instance" in body
    return body.get("status") == "failed" and any(async_errors(response))


def _read(stream: BinaryIO, file: str) -> Iterator[Recorded]:
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    # PowerShell's `>` writes UTF-16. Bytes that do not decode are kept: a body may be an image.
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)[:4]), "surrogateescape")
    try:
        yield from _responses(text, file)
    except Malformed as fault:
        raise UserError(f"{file}:{fault.line}:{fault.column}: the recording {fault.why}", _KINDS) from None
    except UnicodeError:
        raise UserError(f"{file} is not text", _KINDS) from None
    finally:
        if not text.closed:
            text.detach()


def _responses(text: TextIO, file: str) -> Iterator[Recorded]:
    lines = iter(partial(text.readline, _PIECE), "")
    opening: list[str] = []
    for line in islice(lines, _OPENING_LINES):
        opening.append(line)
        if _is_cut(line):
            break
    if _is_json_lines(opening):
        return _read_lines(chain(opening, lines), file)
    window = Window(chain(opening, iter(partial(text.read, _PIECE), "")), file)
    return read_curl(window) if HEAD.search("".join(opening)) else read_json(window)


def _is_cut(line: str) -> bool:
    return len(line) == _PIECE and line[-1] != "\n"


def _is_json_lines(opening: list[str]) -> bool:
    filled = [line for line in opening if not line.isspace()]
    if not filled or HAR_START.match(filled[0]):
        return False
    whole = [
        line.lstrip().startswith("{") and (_is_cut(line) or parsed_body(line) is not None) for line in filled
    ]
    # A log that was cut, or given a heading, starts with a line that is not JSON.
    has_run = any(first and second for first, second in pairwise(whole))
    return whole[0] or (has_run and not HEAD.search("".join(opening)))


def _read_lines(lines: Iterator[str], file: str) -> Iterator[Recorded]:
    for number, line in enumerate(lines, 1):
        try:
            body = orjson.loads(line) if len(line) < _PIECE else None
        except orjson.JSONDecodeError:
            body = None
        if type(body) is not dict:
            yield from _odd_line(_pieces_of(line, lines), file, number)
        elif "title" in body:  # most lines, which `unwrapped` would only hand back
            yield Recorded(file, number, body)
        else:
            yield from unwrapped(Recorded(file, number, body))


def _pieces_of(line: str, following: Iterator[str]) -> Iterator[str]:
    yield line
    while _is_cut(line) and (line := next(following, "")):
        yield line


def _odd_line(pieces: Iterator[str], file: str, number: int) -> Iterator[Recorded]:
    try:
        yield from read_json(Window(pieces, file, number))
    except Malformed as fault:
        yield Recorded(file, number, defect=fault.why)
        for _ in pieces:  # the rest of the line is no line of its own
            pass
