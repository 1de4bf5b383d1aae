"""One recorded response. Cookies, credentials, query strings and requests' headers never get into it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import orjson

from faultbook.common.findings import Place

_HARMLESS_HEADERS = frozenset(
    ("allow", "content-encoding", "content-language", "content-length", "content-type", "date", "retry-after")
)
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class Recorded:
    file: str
    line: int
    body: Any = None  # parsed JSON; None if it is anything else
    column: int = 1
    status: int | None = None  # the HTTP status; None where only the body was recorded
    # By lower-case name. The value is empty unless it is known to hold no secret.
    headers: Mapping[str, str] | None = None
    url: str | None = None  # without credentials, query and fragment
    has_body: bool = True  # False where the recording left the body out
    defect: str = ""  # why this part of the file could not be read

    @property
    def place(self) -> Place:
        return Place(self.file, self.line, self.column)

    @property
    def path(self) -> str | None:
        return self.url if self.url is None or self.url[0] == "/" else "/" + self.url.split("/", 3)[3]


def harmless_headers(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    named = ((name.strip().lower(), value) for name, value in headers)
    return {name: value.strip() if name in _HARMLESS_HEADERS else "" for name, value in named}


def harmless_url(url: object) -> str | None:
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


def parsed_body(content: str | bytes) -> Any:
    mark = "\ufeff" if isinstance(content, str) else b"\xef\xbb\xbf"
    try:
        return orjson.loads(content[len(mark) :] if content[: len(mark)] == mark else content)
    except orjson.JSONDecodeError:
        return None


def why_unreadable(text: str) -> str:
    """Never a quotation: the text may hold a secret."""
    return "is not UTF-8" if _SURROGATE.search(text) else "is not JSON"
