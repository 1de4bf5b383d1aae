"""What `curl -i` prints: each response's head and body, with nothing between one response and the next."""

import json
import re
from collections.abc import Iterator
from typing import Any

from faultbook.recordings.record import Recorded, harmless_headers, parsed_body, why_unreadable
from faultbook.recordings.window import Window

_NAME = r"[!#$%&'*+.^_`|~0-9A-Za-z-]++"
# A body seldom ends its line, so a status line may start anywhere. One quoted in JSON has a `"` after it.
HEAD = re.compile(
    r'HTTP/[0-9](?:\.[0-9])? ([1-5][0-9][0-9])(?: [^\n"]{0,200})?(?:\n|\Z)'
    rf"((?:{_NAME}:.*(?:\n|\Z))++|(?=\n)|\Z)"
)


def read_curl(window: Window) -> Iterator[Recorded]:
    following = _next_head(window)
    while head := following:
        status = int(head[1])
        line, column = window.position(head.start())
        window.offset = head.end()
        following = _next_head(window)
        body = window.text[window.offset : following.start() if following else None].strip()
        # `100 Continue`, a proxy's answer to CONNECT, and redirects that were followed.
        if status < 200 or (following and status < 400 and not body and status != 204):
            continue
        headers = harmless_headers(line.partition(":")[::2] for line in head[2].split("\n") if line)
        response = Recorded(window.file, line, _first_value(body), column, status, headers)
        if response.body is None:
            # Without `--compressed`, curl prints the packed bytes. With `-I` or `-D`, it prints none.
            is_packed = "content-encoding" in headers and not body.startswith(("{", "<"))
            response.has_body = not is_packed if body else headers.get("content-length") == "0"
            if body.startswith("{") and (why := why_unreadable(body)) != "is not JSON":
                response.defect = why
        yield response


def _next_head(window: Window) -> re.Match[str] | None:
    while True:
        head = HEAD.search(window.text, window.offset)
        if not window.grows_past(head.end() if head else len(window.text)):
            return head


def _first_value(body: str) -> Any:
    """In a copy of a terminal, the next prompt follows the body."""
    value = parsed_body(body)
    if value is None and body.startswith(("{", "[")):
        try:
            return parsed_body(body[: json.JSONDecoder().raw_decode(body)[1]])
        except (ValueError, RecursionError):
            return None
    return value
