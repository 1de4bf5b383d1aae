"""The ways to narrow an index: operations, and groups and tags or else the names' shared prefixes."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from faultbook.registry.model import Entry, Registry
from faultbook.site.assembly.renderer import Renderer

_PREFIX = re.compile(r"[^-_.]+[-_.]")


class Choice(NamedTuple):
    value: str
    label: str
    entries: int


def facets(site: Renderer, registry: Registry, group: str | None) -> dict[str, list[Choice]]:
    """By their names in the URL, which js/index-filter.js knows too."""
    counts = Counter(name for problem in registry.problems for name in operation_names(problem))
    by_path = sorted(_choices(counts, str), key=lambda choice: choice.value.partition(" ")[2])
    return {**_by_name(site, registry, group), "operation": by_path}


def operation_names(entry: Entry) -> list[str]:
    """Two documents may each have an operation of one name."""
    return list(dict.fromkeys(each.name for each in getattr(entry, "operations", ())))


def _by_name(site: Renderer, registry: Registry, group: str | None) -> dict[str, list[Choice]]:
    entries = registry.entries.values()
    groups = Counter(entry.group for entry in entries if entry.group and not group)
    tags = Counter(tag for entry in entries for tag in entry.tags)
    if groups or tags:
        return {
            "group": _choices(groups, lambda name: site.group_title(name).text),
            "tag": _choices(tags, lambda name: site.tag_label(name).text),
        }
    names = (entry.name.rpartition("/")[2] for entry in entries)
    prefixes = Counter(found[0] for name in names if (found := _PREFIX.match(name)))
    shared = Counter({prefix: count for prefix, count in prefixes.items() if 1 < count < len(entries)})
    return {"prefix": _choices(shared, str)}


def _choices(counts: Counter[str], label: Callable[[str], str]) -> list[Choice]:
    return [Choice(value, label(value), count) for value, count in sorted(counts.items())]
