"""The ways to narrow an index: groups, tags and, where there are neither, the names' shared prefixes."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from faultbook.registry.model import Registry
from faultbook.site.assembly.renderer import Renderer

_PREFIX = re.compile(r"[^-_.]+[-_.]")


class Choice(NamedTuple):
    value: str
    label: str
    entries: int


def facets(site: Renderer, registry: Registry, group: str | None) -> dict[str, list[Choice]]:
    """By their names in the URL, which js/index-filter.js knows too."""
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
