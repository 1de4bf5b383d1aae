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
_NAMED = 2  # from here on, a range names the format itself

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_WEIGHT = re.compile(r"0(\.[0-9]*)?|\.[0-9]+|1(\.0*)?")  # Java's default header holds `q=.2`


class _Range(NamedTuple):
    media_type: str
    weight: float
    narrowed: bool  # by a parameter that our formats lack


@lru_cache(maxsize=256)
def preferred_format(accept: str, default: Format = "html") -> Format | None:
    """None only if the header refuses the default and accepts nothing else that we have."""
    ranges = list(_ranges(accept))
    html, json = _preference(ranges, _HTML), _preference(ranges, _JSON)
    if html != json and max(html, json)[0] > 0:
        return "html" if html > json else "json"
    return None if (html if default == "html" else json)[0] == 0 else default


def _preference(ranges: list[_Range], covering: tuple[str, ...]) -> tuple[float, bool]:
    """The weight, -1 if no range applies; then, to break a tie, whether the format is asked for by name."""
    # `application/json;version=2` still asks for JSON, but `text/html;level=1;q=0` refuses no page of ours.
    applying = [
        (covering.index(each.media_type), not each.narrowed, each.weight)
        for each in ranges
        if each.media_type in covering and (each.weight or not each.narrowed)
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
