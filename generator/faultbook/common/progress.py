"""Showing on standard error that a long import moves."""

import sys
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

MANY = 3000
_LOGGED_STEP = 50_000

Item = TypeVar("Item")


def progress(items: Iterable[Item], label: str) -> Iterable[Item]:
    if isinstance(items, Sized) and len(items) < MANY:
        return items
    if not sys.stderr.isatty():
        return _logged(items, label)
    from tqdm import tqdm  # type: ignore[import-untyped,unused-ignore]

    bar: Iterable[Item] = tqdm(items, label, unit="", leave=False, delay=0 if isinstance(items, Sized) else 1)
    return bar


def _logged(items: Iterable[Item], label: str) -> Iterator[Item]:
    """A log gets a few lines, not a bar."""
    if isinstance(items, Sized):
        print(f"{label}: {len(items):,}", file=sys.stderr, flush=True)
    for count, item in enumerate(items, 1):
        if count % _LOGGED_STEP == 0:
            print(f"{label}: {count:,} so far", file=sys.stderr, flush=True)
        yield item
