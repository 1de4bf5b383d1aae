"""One recorded response. Cookies, credentials, query strings and requests' headers never get into it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import orjson

from faultbook.common.findings import Place

_HARMLESS_HEADERS = frozenset(
    ("allow", "content-encoding", "content-language", "content-length", "content-type", "date", "retry-after")
)
_SURROGATE = re.compile("[\ud800-\udfff]")
HTTP_STATUSES = range(100, 600)

_STATUS_NAMES = ("status", "status_code", "statusCode")
_NUMBER = re.compile(r"(-?[0-9]{1,3})(?:\.0)?")
# Any other state may name an error, as `error`, `NOT_FOUND` and `rejected` do.
_STATE_OF_SUCCESS = re.compile("(?i)queued|pending|running|processing|succeeded|completed|done|success|ok")


@dataclass(slots=True)
class RecordedResponse:
    """A response as a recording has it. Often only the body is known."""

    file: str
    line: int
    body: Any = None  # parsed JSON; None if it is anything else
    column: int = 1
    status: int | None = None  # the HTTP status; None where only the body was recorded
    # By lower-case name. The value is empty unless it is known to hold no secret.
    headers: Mapping[str, str] | None = None
    url: str | None = None  # without credentials, query and fragment
    method: str | None = None  # the request's
    has_body: bool = True  # False where the recording left the body out
    defect: str = ""  # why this part of the file could not be read

    @property
    def place(self) -> Place:
        return Place(self.file, self.line, self.column)

    @property
    def path(self) -> str | None:
        """The path of the request's URL, if the recording has one."""
        return self.url if self.url is None or self.url[0] == "/" else "/" + self.url.split("/", 3)[3]


class LineCounter:
    """Turns offsets in a text into lines and columns. It counts each part of the text once."""

    def __init__(self, text: str, file: str, first_line: int = 1) -> None:
        self._text = text
        self._file = file
        self._line = first_line
        self._counted = self._line_start = 0

    def response_at(self, offset: int) -> RecordedResponse:
        """Return an empty response that starts at `offset`. Offsets must be given in rising order."""
        if breaks := self._text.count("\n", self._counted, offset):
            self._line += breaks
            self._line_start = self._text.rindex("\n", self._counted, offset) + 1
        self._counted = offset
        return RecordedResponse(self._file, self._line, column=max(1, offset - self._line_start + 1))


def harmless_headers(headers: Iterable[tuple[object, object]]) -> dict[str, str]:
    """Return the headers by lower-case name, with an empty value for any that may hold a secret."""
    harmless = {}
    for written, value in headers:
        if isinstance(written, str):
            name = written.strip().lower()
            harmless[name] = _header_text(value) if name in _HARMLESS_HEADERS else ""
    return harmless


def _header_text(value: object) -> str:
    """Return a header's value as text. A log may hold a number, or a list of which the last value counts."""
    last = value[-1] if isinstance(value, list) and value else value
    return str(last).strip() if isinstance(last, (str, int)) else ""


def harmless_url(url: object) -> str | None:
    """Return a URL or a path without its credentials, query and fragment, or None if it is neither."""
    if not isinstance(url, str):
        return None
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    # `;jsessionid=` and its kin are queries by another spelling.
    path = "/" + parts.path.partition(";")[0].lstrip("/")
    host = parts.netloc.rpartition("@")[2]
    if parts.scheme in ("http", "https") and host:
        return f"{parts.scheme}://{host}{path}"
    return None if parts.scheme else path


def method_name(written: object) -> str | None:
    return written.upper() if isinstance(written, str) else None


def parsed_body(content: str | bytes) -> Any:
    """Parse a body as JSON, with or without a BOM. Return None if it is not JSON."""
    mark = "\ufeff" if isinstance(content, str) else b"\xef\xbb\xbf"
    try:
        return orjson.loads(content[len(mark) :] if content[: len(mark)] == mark else content)
    except orjson.JSONDecodeError:
        return None


def why_unreadable(text: str) -> str:
    """Say why a text could not be parsed, without quoting it, because it may hold a secret."""
    return "is not UTF-8" if _SURROGATE.search(text) else "is not JSON"


def stated_statuses(record: dict[str, Any]) -> list[Any]:
    """Return the values that an object has under any of the usual names for a status."""
    return [record[name] for name in _STATUS_NAMES if name in record]


def status_number(written: object) -> int | None:
    """Read a status that is written as a number or as text. Return None for anything else."""
    if type(written) is int and written in HTTP_STATUSES:
        return written
    number = _NUMBER.fullmatch(str(written)) if type(written) in (int, float, str) else None
    return int(number[1]) if number else None


def is_success(response: RecordedResponse) -> bool:
    """Say whether the status is below 400 or, if it is unknown, the body states that nothing failed."""
    body = response.body
    if response.status is not None:
        return response.status < 400 and not (type(body) is dict and _says_it_failed(body))
    if type(body) is not dict or body.get("error") or not body.keys().isdisjoint(("body", "response")):
        return False  # a log record's own state says nothing of the response that it holds
    statuses = [value for name, value in body.items() if "status" in name.lower()]
    return bool(statuses) and all(map(_is_no_failure, statuses))


def _says_it_failed(body: dict[str, Any]) -> bool:
    """Say whether the body of a successful response is a failed resource, or a problem all the same."""
    status = body.get("status")
    if type(status) is str and status.lower() in ("failed", "error"):
        return bool(body.get("error"))
    # A site's own `<slug>.json` has a type and a status too.
    return "type" in body and "slug" not in body and (status_number(status) or 0) >= 400


def _is_no_failure(status: object) -> bool:
    if type(status) is str and _STATE_OF_SUCCESS.fullmatch(status):
        return True
    return 100 <= ((status if type(status) is int else status_number(status)) or 0) < 400


def is_problem(response: RecordedResponse) -> bool:
    """Say whether the response is an HTTP error or, if its status is unknown, has a problem's body."""
    if response.status is not None:
        return response.status >= 400
    body = response.body
    if type(body) is not dict:
        return False
    status = body.get("status")
    if type(status) is int or type(status) is float:
        if 400 <= status <= 599:
            return True
    elif type(status) is str and status != "error":
        # A resource's state, unless it is a number in quotes.
        return len(status) == 3 and status.isdecimal() and status[0] in "45"
    kind = body.get("type")
    if type(kind) is str:
        return ":" in kind or (
            "title" in body and (kind.startswith("/") or "detail" in body or status == "error")
        )
    return "title" in body and "detail" in body and "code" not in body


def async_errors(response: RecordedResponse) -> Iterator[Any]:
    """Find the `error` of each failed resource in the body, at any depth, since a list may hold several."""
    body = response.body
    if response.status is None and _is_bare_error(body):
        yield body
        return
    pending = [body] if type(body) in (dict, list) else []
    while pending:
        value = pending.pop()
        if type(value) is dict:
            if value.get("status") == "failed" and "error" in value:
                yield value["error"]
                continue
            value = value.values()
        pending += reversed([child for child in value if type(child) in (dict, list)])


def _is_bare_error(body: Any) -> bool:
    """Say whether the body is an asynchronous error that was recorded without its resource."""
    if type(body) is not dict or "code" not in body or "title" not in body or "status" in body:
        return False
    return "detail" in body or "next_action" in body or len(body) == 2  # A product has a code too.
