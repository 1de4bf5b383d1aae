"""Choosing between an entry's page and its JSON, by the `Accept` header (RFC 9110, 12.5.1)."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

MAX_MEDIA_RANGES = 50

Format = Literal["html", "json"]

# The ranges that cover each format, the most specific last.
_HTML = ("*/*", "text/*", "text/html")
_JSON = ("*/*", "application/*", "application/problem+json", "application/json")
_NAMED = 2  # A range at this position or later names the format itself.

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_WEIGHT = re.compile(r"0(\.[0-9]*)?|\.[0-9]+|1(\.0*)?")  # Java's default header holds `q=.2`


class _Range(NamedTuple):
    media_type: str
    weight: float
    narrowed: bool  # It has a parameter that our formats lack, such as `level=1`.


@lru_cache(maxsize=256)
def preferred_format(accept: str, default: Format = "html") -> Format | None:
    """Choose a format. Return None only if the header refuses `default` and accepts nothing else that we
    have.
    """
    ranges = list(_ranges(accept))
    html, json = _preference(ranges, _HTML), _preference(ranges, _JSON)
    if html != json and max(html, json)[0] > 0:
        return "html" if html > json else "json"
    return None if (html if default == "html" else json)[0] == 0 else default


def _preference(ranges: list[_Range], covering: tuple[str, ...]) -> tuple[float, bool]:
    """Return a format's weight, which is -1 if no range applies, and whether a range names it, which breaks a
    tie.
    """
    # `application/json;version=2` still asks for JSON, but `text/html;level=1;q=0` refuses no page of ours.
    applying = [
        (covering.index(media_range.media_type), not media_range.narrowed, media_range.weight)
        for media_range in ranges
        if media_range.media_type in covering and (media_range.weight or not media_range.narrowed)
    ]
    specificity, _, weight = max(applying, default=(0, False, -1))
    return weight, specificity >= _NAMED


def _ranges(accept: str) -> Iterator[_Range]:
    for item in _QUOTED.sub("", accept.lower()).split(",")[:MAX_MEDIA_RANGES]:
        media_type, *written = item.split(";")
        parameters = {name.strip(): value.strip() for name, _, value in (p.partition("=") for p in written)}
        weight = parameters.get("q", "1")
        if _WEIGHT.fullmatch(weight):
            yield _Range(media_type.strip(), float(weight), bool(parameters.keys() - {"q", "charset", ""}))
