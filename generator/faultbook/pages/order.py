"""The order of the entries in an index."""

import re

from faultbook.registry.model import Entry

IndexOrder = tuple[int, str, str]

_NUMBER = re.compile(r"[0-9]+")


def index_order(entry: Entry) -> IndexOrder:
    """Return the key that sorts entries by status and then by code or name, with E2 before E10.

    Asynchronous errors come last, and a group's entries of one status stay together.
    """
    folder, slash, name = entry.name.rpartition("/")
    padded = _NUMBER.sub(lambda number: number[0].zfill(20), folder + slash + (entry.code or name))
    return getattr(entry, "status", 600), padded, entry.name
