"""Ordering the versions and dates that entries give in `added` and `deprecated.since`."""

import re

_DATE = re.compile("[0-9]{4}-[0-9]{1,2}(?![0-9])")
# The groups are the words before the number, the number, and a pre-release. A build after `+` is ignored.
_VERSION = re.compile(r"([^0-9]*)((?:[0-9]+(?:\.[0-9]+)*)?)([^+]*)")


def is_date(release: str) -> bool:
    """Say whether a release is named by its date, as `2027-01-31` and `2027-01` are."""
    return bool(_DATE.match(release))


def release_order(release: str | None) -> tuple[object, ...]:
    """Return a key that sorts releases from old to new: None first, then the dates, then the versions.

    Spellings of one version, such as `v2` and `2.0`, get the same key. `2.0-rc.1` comes before them.
    """
    if release is None:
        return (0,)
    if is_date(release):
        return 1, _natural(release)
    name, number, pre_release = _VERSION.findall(release.lower())[0]
    return (
        2,
        name.removesuffix("v").strip(),
        _natural(re.sub(r"(\.0+)+$", "", number)),
        not pre_release,
        _natural(pre_release),
    )


def _natural(text: str) -> tuple[tuple[int, str], ...]:
    """Split text into words and numbers, so that 10 sorts after 9 and `rc.1` equals `rc1`."""
    return tuple(
        (len(number), number) if number else (0, word)
        for number, word in re.findall(r"0*([0-9]+)|([^\W\d_]+)", text)
    )
