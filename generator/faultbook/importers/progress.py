"""Showing on standard error that a long import moves."""

import sys
from collections.abc import Collection, Iterable
from typing import TypeVar

MANY = 3000

Item = TypeVar("Item")


def progress(items: Collection[Item], label: str) -> Iterable[Item]:
    if len(items) < MANY:
        return items
    if not sys.stderr.isatty():  # a log gets a line a step, not a bar
        print(f"{label}: {len(items):,}", file=sys.stderr, flush=True)
        return items
    from tqdm import tqdm  # type: ignore[import-untyped,unused-ignore]

    bar: Iterable[Item] = tqdm(items, desc=label, unit="", leave=False)
    return bar
