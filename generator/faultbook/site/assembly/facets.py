"""The menus that narrow an index, called facets: operation, group, tag, and the prefix of a name.

A new facet also needs its value in `search_data.py`, a line in `FACETS` of `index-filter.js`, and a label in
each locale's `site.toml`. The filters by status and by retry policy are made in `directives.py`.
"""

import re
from collections import Counter

from faultbook.registry.model import Entry, Registry
from faultbook.site.assembly.renderer import Renderer

_PREFIX = re.compile(r"[^-_.]+[-_.]")


def facets(renderer: Renderer, registry: Registry, group: str | None) -> dict[str, dict[str, str]]:
    """Return each facet's values with their labels, by the facet's name in the URL.

    The browser does the counting and the filtering.
    """
    names = {name for problem in registry.problems for name in operation_names(problem)}
    by_path = sorted(names, key=lambda name: (name.partition(" ")[2], name))
    return {**_by_name(renderer, registry, group), "operation": {name: name for name in by_path}}


def operation_names(entry: Entry) -> list[str]:
    """Name the operations that return an entry. A name that two OpenAPI documents share comes once."""
    return list(dict.fromkeys(operation.name for operation in getattr(entry, "operations", ())))


def prefix_of(entry: Entry) -> str:
    """Return the start of an entry's name, up to and including its first `-`, `_` or `.`."""
    found = _PREFIX.match(entry.name.rpartition("/")[2])
    return found[0] if found else ""


def _by_name(renderer: Renderer, registry: Registry, group: str | None) -> dict[str, dict[str, str]]:
    """Offer groups and tags. A registry without either gets the prefixes that some of its names share."""
    entries = registry.entries.values()
    groups, tags = () if group else registry.group_names, registry.tags_in_use
    if groups or tags:
        return {
            "group": {name: renderer.group_title(name).text for name in groups},
            "tag": {name: renderer.tag_label(name).text for name in tags},
        }
    counts = Counter(filter(None, map(prefix_of, entries)))
    return {"prefix": {prefix: prefix for prefix in sorted(counts) if 1 < counts[prefix] < len(entries)}}
