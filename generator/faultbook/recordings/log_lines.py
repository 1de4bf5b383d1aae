"""Cutting a log into records, and finding the bodies and the statuses in them.

The site's `logs.js` and `bodies.js` do the same, and tests/explain/logs.json holds the cases for both.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from faultbook.recordings.response import RecordedResponse, harmless_headers, parsed_body
from faultbook.recordings.wrappers import unwrapped
from faultbook.runtime.core.statuses import PHRASES

_MOST_FALSE_STARTS = 50
_MOST_LEVELS = 4  # A log adds a level of escapes for each string that it nests.

# A record is a line, or a response's head with its body. It goes on over the further lines of an object.
_RECORD = re.compile(
    r"(?:(?P<head>HTTP/[0-9][0-9.]* (?P<status>[0-9]{3}).*(?:\n[\w-]+:.*|\n+\* .*)*+)"
    r"(?:(?:\n+(?=\{)|\n\n+(?!HTTP/|\n)).*)?|.+)(?:(?<=[{\[,:])\n+.*|\n\s*[}\],].*)*+"
)
_BEFORE_HEAD = re.compile(r'(?<=.)(?=HTTP/[0-9][0-9.]* [0-9]{3}[^"\n]{0,200}\n[\w-]+:)')
_CURL_MARK = re.compile(r"(?m)^<(?: |$)")  # `curl -v` puts this before each line of a response's head.
# A number from 400 to 599 is a status if the lead comes before it, or the tail or its phrase after it.
_STATUS = re.compile(r"(?a)(?<![\w./-])[45]\d\d(?![\w-]|\.\d)")
_STATUS_LEAD = re.compile(
    r"(?i)(?:HTTP(?:/[0-9.]+)?|status(?:[ _]?code)?|(?:HTTP|client|server|returned) ?error"
    r"""|response(?: code)?|too many|ステータス(?:コード)?)[ "':=\[(]{0,4}\Z"""
)
_STATUS_TAIL = re.compile(r"(?i) ?(?:(?:client|server) error|エラー)")
_OBJECT_START = re.compile(r'\{\s*"')
_ESCAPE = re.compile(r"""(?i)((?:\\x[0-9a-f]{2})+)|\\(?:u([0-9a-f]{4})|[nrt]|(["'\\/]))""")
# A word is decoded only if it has an escaped slash or quote, because a plain URI has escapes of its own.
_ENCODED_WORD = re.compile(r"(?i)(?<!\S)\S*?%2[2f]\S*")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# This is a member as logfmt writes it, as a language prints an object, or in JSON that is cut off.
_LOOSE_MEMBER = re.compile(
    r"""(?<![\w-])(type|code|status)(?:["']?\s*[:=]\s*(?:"([^"]*)"|'([^']*)'|([0-9]{1,18})\b(?![.-]))"""
    r"""|=([^\s"',]+))"""
)
_URI_START = re.compile(r"(?i)[a-z][\w+.-]*:|[./#]")
_decode = json.JSONDecoder().raw_decode


class LogRecord(NamedTuple):
    """One line of a log, or several lines that belong together."""

    text: str  # This lacks the response's head, if there is one.
    has_head: bool
    responses: list[RecordedResponse]
    characters_after: int

    @property
    def plain_text(self) -> str:
        """Return the text with its escapes undone, and in normal width."""
        text = self.text
        for _ in range(_MOST_LEVELS - 1):
            if text == (text := _unescaped(text)):
                break
        return unicodedata.normalize("NFKC", text)


def log_records(log: str) -> Iterator[LogRecord]:
    """Cut any text into records, each with the responses or the bodies that it holds."""
    log = _BEFORE_HEAD.sub("\n", _CURL_MARK.sub("", "\n".join(map(str.rstrip, log.split("\n")))))
    for record in _RECORD.finditer(log):
        head = record["head"] or ""
        text = record[0][len(head) :]
        whole = parsed_body(text)
        bodies = [whole] if isinstance(whole, dict) else embedded_objects(text)
        if head:
            headers = harmless_headers(line.partition(":")[::2] for line in head.split("\n")[1:])
            body = bodies[0] if bodies else None
            responses = [RecordedResponse("", 1, body, status=int(record["status"]), headers=headers)]
        else:
            responses = [response for body in bodies for response in unwrapped(RecordedResponse("", 1, body))]
        yield LogRecord(text, bool(head), responses, len(log) - record.end())


def statuses_in(text: str) -> list[int]:
    """List the error statuses that a text states in a usual form, such as `429 Client Error`."""

    def is_status(number: re.Match[str]) -> bool:
        start, end = number.span()
        phrase = PHRASES.get(int(number[0]))
        return bool(
            _STATUS_LEAD.search(text, max(0, start - 30), start)
            or _STATUS_TAIL.match(text, end)
            or (phrase and re.match(r"\W{0,3}" + phrase, text[end : end + 50]))
        )

    return [int(number[0]) for number in _STATUS.finditer(text) if is_status(number)]


def embedded_objects(text: str) -> list[dict[str, Any]]:
    """Return the JSON objects in a text, however they are escaped.

    If they have no `type` or `code`, one more object holds such members that are in another notation.
    """
    objects: list[dict[str, Any]] = []
    for _ in range(_MOST_LEVELS):
        found = list(_json_objects(text))
        objects += (body for body, _ in found)
        if any('"type"' in source or '"code"' in source for _, source in found):
            return objects
        if text == (text := _unescaped(text)):
            break
    return objects + list(filter(None, [_loose_members(text)]))


def _json_objects(text: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Yield each object that is not inside another, with its text."""
    offset = false_starts = 0
    while false_starts < _MOST_FALSE_STARTS and (start := _OBJECT_START.search(text, offset)):
        try:
            body, offset = _decode(text, start.start())
        except (ValueError, RecursionError):
            offset, false_starts = start.end(), false_starts + 1
        else:
            yield body, text[start.start() : offset]


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        in_bytes, code_point, itself = escape.groups()
        if in_bytes:
            return unquote(re.sub(r"\\[xX]", "%", in_bytes))
        return chr(int(code_point, 16)) if code_point else itself or " "

    text = _ENCODED_WORD.sub(lambda word: unquote(word[0]), _ESCAPE.sub(character, text))
    return _COLOUR.sub("", text)


def _loose_members(text: str) -> dict[str, Any]:
    """Take the first `code` and `status`, and the first `type` that is a URI. A status alone is no error."""
    members: dict[str, Any] = {}
    for name, *spellings in _LOOSE_MEMBER.findall(text):
        value = "".join(spellings)
        if name != "type" or _URI_START.match(value):
            members.setdefault(name, int(value) if spellings[2] else value)
    return members if members.keys() - {"status"} else {}
