"""One API's part of a registry, for `--group`, and names that lack their group."""

from collections.abc import Callable, Collection
from dataclasses import replace

from faultbook.common.findings import UserError
from faultbook.common.mappings import lists_by_key
from faultbook.common.suggest import NameSearch, did_you_mean, listed
from faultbook.registry.loader.operations import InternalRoute
from faultbook.registry.model import Entry, Operation, Registry


def narrowed(registry: Registry, group: str | None, also: Collection[str] = ()) -> Registry:
    """The group's entries and the ungrouped ones, with nothing that only other groups use. None means all.

    The entries whose keys are in `also` are kept, whatever their group.
    """
    if group is None:
        return registry
    if group not in (names := registry.group_names):
        otherwise = (
            f"use one of {listed(names)}" if names else "a group is a sub-folder of registry/problems/"
        )
        raise UserError(f"there is no group `{group}`", did_you_mean(group, names, otherwise))
    kept = {
        key: entry for key, entry in registry.entries.items() if entry.group in (group, None) or key in also
    }
    # An earlier name's code went to another group with its successor, so this one may use it again.
    own_codes = {entry.code for entry in kept.values() if entry.code and not entry.renamed_to}
    within = registry.with_entries(list(kept.values()))
    kept = {
        key: each
        for key, each in kept.items()
        if key in also or each.code not in own_codes or not within.renamed(each).renamed_to
    }
    part = registry.with_entries([_linking_within(entry, kept) for entry in kept.values()])
    others = _grouped_operations(registry) - _grouped_operations(part)
    others |= {
        route
        for route in registry.operations
        if isinstance(route, InternalRoute) and route.groups and group not in route.groups
    }
    if others:
        part = _without_operations(part, others)
    members = {registry.code_member, *(name for problem in part.problems for name in problem.members)}
    tags = set(part.tags_in_use)
    return replace(
        part,
        members={name: each for name, each in registry.members.items() if each.common or name in members},
        groups={name: each for name, each in registry.groups.items() if name == group},
        tags={name: label for name, label in registry.tags.items() if name in tags},
    )


def _grouped_operations(registry: Registry) -> set[Operation]:
    """Those that declare a type of some group, and so belong to that API."""
    return {operation for each in registry.problems if each.group for operation in each.operations}


def _without_operations(registry: Registry, others: set[Operation]) -> Registry:
    def own(operations: tuple[Operation, ...]) -> tuple[Operation, ...]:
        return tuple(each for each in operations if each not in others)

    problems = tuple(replace(each, operations=own(each.operations)) for each in registry.problems)
    return replace(registry, problems=problems, operations=own(registry.operations))


def _linking_within(entry: Entry, kept: dict[str, Entry]) -> Entry:
    deprecated = entry.deprecated
    if not (deprecated or entry.related):
        return entry
    if deprecated and deprecated.replaced_by not in kept:
        deprecated = replace(deprecated, replaced_by=None, renamed=False)
    return replace(entry, related=tuple(key for key in entry.related if key in kept), deprecated=deprecated)


def hints_among(keys: Collection[str], otherwise: str) -> Callable[[str], str]:
    """From an unknown name to a hint: the entries of that name in any group, or else the nearest."""
    namesakes = lists_by_key((key.rpartition("/")[2], key) for key in sorted(keys))

    search = NameSearch(keys)

    def hint(name: str) -> str:
        found = namesakes.get(name.rpartition("/")[2])
        return (
            f"did you mean {listed(found[:5])}?" if found else did_you_mean(name, search.choices(), otherwise)
        )

    return hint
