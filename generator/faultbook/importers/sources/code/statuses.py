"""The names that libraries give to HTTP statuses."""

import re
from functools import lru_cache
from http import HTTPStatus

from faultbook.runtime.core.statuses import PHRASES

_NAMES = {
    **{name: status.value for name, status in HTTPStatus.__members__.items()},
    **{phrase: status for status, phrase in PHRASES.items()},
    "Payload Too Large": 413,
    "Teapot": 418,
    "I Am A Teapot": 418,
    "Internal Error": 500,
}
_BY_LETTERS = {re.sub("[^a-z]", "", name.lower()): status for name, status in _NAMES.items()}
_STATUS_NAME = re.compile(r"(?:(?:http|status|sc_)_?)*([1-5][0-9][0-9](?![0-9]))?(.*?)(?:exception)?")


@lru_cache(maxsize=1024)
def status_named(dotted_name: str) -> int | None:
    """Return the status that a name such as `HttpStatus.NOT_FOUND` or `Status404NotFound` stands for."""
    qualifier, _, name = dotted_name.lower().rpartition(".")
    found = _STATUS_NAME.fullmatch(name)
    if not found or re.search("err.*code", qualifier):  # `ErrorCode.NOT_FOUND` is the team's own code
        return None
    return int(found[1]) if found[1] else _BY_LETTERS.get(found[2].replace("_", ""))
