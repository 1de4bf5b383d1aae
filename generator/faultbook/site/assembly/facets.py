"""The ways to narrow an index: operations, and groups and tags or else the names' shared prefixes."""

import re
from collections import Counter

from faultbook.registry.model import Entry, Registry
from faultbook.site.assembly.renderer import Renderer

_PREFIX = re.compile(r"[^-_.]+[-_.]")


def facets(site: Renderer, registry: Registry, group: str | None) -> dict[str, dict[str, str]]:
    """Each one's values and their labels, by its name in the URL. js/index-filter.js counts and filters."""
    names = {name for problem in registry.problems for name in operation_names(problem)}
    by_path = sorted(names, key=lambda name: (name.partition(" ")[2], name))
    return {**_by_name(site, registry, group), "operation": {name: name for name in by_path}}


def operation_names(entry: Entry) -> list[str]:
    """Two documents may each have an operation of one name."""
    return list(dict.fromkeys(each.name for each in getattr(entry, "operations", ())))


def prefix_of(entry: Entry) -> str:
    found = _PREFIX.match(entry.name.rpartition("/")[2])
    return found[0] if found else ""


def _by_name(site: Renderer, registry: Registry, group: str | None) -> dict[str, dict[str, str]]:
    entries = registry.entries.values()
    groups, tags = () if group else registry.group_names, registry.tags_in_use
    if groups or tags:
        return {
            "group": {name: site.group_title(name).text for name in groups},
            "tag": {name: site.tag_label(name).text for name in tags},
        }
    counts = Counter(filter(None, map(prefix_of, entries)))
    return {"prefix": {prefix: prefix for prefix in sorted(counts) if 1 < counts[prefix] < len(entries)}}
