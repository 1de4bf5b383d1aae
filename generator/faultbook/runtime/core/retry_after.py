"""This module reads how long a server asks a client to wait.

The headers are `Retry-After` (RFC 9110, 10.2.3 and 5.6.7) and the IETF's draft `RateLimit`.
"""

import re
import time
from collections.abc import Mapping

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_WEEKDAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
_LONG_WEEKDAY = "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_TIME = "(?P<hour>[01][0-9]|2[0-3]):(?P<minute>[0-5][0-9]):(?P<second>[0-5][0-9]|60)"
# These are HTTP's three forms of date. They are compiled on first use, as most programs never meet one.
_DATES = (
    f"{_WEEKDAY}, (?P<day>[0-9]{{2}}) {_MONTH} (?P<year>[0-9]{{4}}) {_TIME} GMT",
    f"{_LONG_WEEKDAY}, (?P<day>[0-9]{{2}})-{_MONTH}-(?P<year>[0-9]{{2}}) {_TIME} GMT",
    f"{_WEEKDAY} {_MONTH} (?P<day>[ 0-9][0-9]) {_TIME} (?P<year>[0-9]{{4}})",
)


def retry_after(headers: Mapping[str, str], now: float | None = None) -> float | None:
    """Return the seconds that `Retry-After` asks for, or None if the header is absent or malformed.

    `headers` has lower-case names. `now` is a Unix time to use instead of the clock.
    """
    value = headers.get("retry-after", "").strip(" \t")
    if not value:
        return None
    # A header sent twice, as when a proxy adds its own, arrives as a list. The longest wait satisfies all.
    numbers = value.split(", ")
    # The grammar has no fractions, but servers send them, and ignoring one would retry too early.
    if all(re.fullmatch(r"[0-9]+(\.[0-9]+)?", number) for number in numbers):
        return max(map(float, numbers))
    now = time.time() if now is None else now
    moment = _timestamp(value, now)
    if moment is None:
        return None
    # The wait counts from the response's `Date` if it has one, so a fast clock here cannot shorten it.
    sent = _timestamp(headers.get("date", "").strip(" \t"), now)
    return max(0.0, moment - (now if sent is None else sent))


def rate_limit_reset(headers: Mapping[str, str]) -> float | None:
    """Return the seconds until the limit with the fewest requests left resets. In a tie, the longest counts.

    The header is `limit=9, remaining=0, reset=30` up to the seventh draft, and then `"name";r=0;t=30`. A
    later spelling has `a` for `r` and `w` for `t`.
    """
    # The quoted names are removed first, because they may hold commas and semicolons.
    value = re.sub(r'"(?:[^"\\]|\\.)*"?', "", headers.get("ratelimit", ""))
    limits = [(_number(item, "r", "a") or 0, _number(item, "t", "w")) for item in value.split(",")]
    timed = [(-left, reset) for left, reset in limits if reset is not None]
    reset = _number(value, "reset")
    return max(timed)[1] if timed and reset is None else reset


def _number(text: str, *keys: str) -> float | None:
    """Return the value of the first of `keys` that is set to a whole number."""
    for key in keys:
        if found := re.search(rf"(?:^|[;,])[ \t]*{key}=([0-9]{{1,15}})[ \t]*(?:[;,]|\Z)", text):
            return float(found[1])
    return None


def _timestamp(text: str, now: float) -> float | None:
    """Return an HTTP date as a Unix time, or None if it is malformed."""
    from datetime import UTC, datetime

    match = next(filter(None, (re.fullmatch(form, text) for form in _DATES)), None)
    if match is None:
        return None
    year = int(match["year"])
    if len(match["year"]) == 2:
        latest = time.gmtime(now).tm_year + 50
        year = latest - (latest - year) % 100
    try:
        midnight = datetime(year, _MONTHS.index(match["month"]) + 1, int(match["day"]), tzinfo=UTC)
    except ValueError:
        return None
    return midnight.timestamp() + int(match["hour"]) * 3600 + int(match["minute"]) * 60 + int(match["second"])
