"""Reading what `curl -i` prints: each response's head and body, with nothing between two responses."""

import json
import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

from faultbook.recordings.response import (
    LineCounter,
    RecordedResponse,
    harmless_headers,
    parsed_body,
    why_unreadable,
)

_HEADER_NAME = r"[!#$%&'*+.^_`|~0-9A-Za-z-]++"
# A body seldom ends its line, so a status line may start anywhere. One that is quoted in a JSON string has
# a `"` after it, and does not match.
RESPONSE_HEAD = re.compile(
    r'HTTP/[0-9](?:\.[0-9])? (?P<status>[1-5][0-9][0-9])(?: [^\n"]{0,200})?(?:\n|\Z)'
    rf"(?P<headers>(?:{_HEADER_NAME}:.*(?:\n|\Z))++|(?=\n)|\Z)"
)


def read_curl(text: str, file: str) -> Iterator[RecordedResponse]:
    """Read each final response. Those that only lead to another, such as redirects, are skipped."""
    lines = LineCounter(text, file)
    for head, next_head in pairwise(chain(RESPONSE_HEAD.finditer(text), [None])):
        assert head is not None
        status = int(head["status"])
        body = text[head.end() : next_head.start() if next_head else None].strip()
        # These are `100 Continue`, a proxy's answer to CONNECT, and redirects that were followed.
        if status < 200 or (next_head and status < 400 and not body and status != 204):
            continue
        headers = harmless_headers(line.partition(":")[::2] for line in head["headers"].split("\n") if line)
        response = lines.response_at(head.start())
        response.status, response.headers, response.body = status, headers, _first_value(body)
        if response.body is None:
            # Without `--compressed`, curl prints the compressed bytes. With `-I` or `-D`, it prints no body.
            is_compressed = "content-encoding" in headers and not body.startswith(("{", "<"))
            response.has_body = not is_compressed if body else headers.get("content-length") == "0"
            if body.startswith("{") and (why := why_unreadable(body)) != "is not JSON":
                response.defect = why
        yield response


def _first_value(body: str) -> Any:
    """Parse the JSON at the start of a body. In a copy of a terminal, the next prompt follows it."""
    value = parsed_body(body)
    if value is None and body.startswith(("{", "[")):
        try:
            return parsed_body(body[: json.JSONDecoder().raw_decode(body)[1]])
        except (ValueError, RecursionError):
            return None
    return value
