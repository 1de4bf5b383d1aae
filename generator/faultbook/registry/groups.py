"""Narrowing a registry to one group for `--group`, and suggesting the group that a name lacks."""

from collections.abc import Callable, Collection
from dataclasses import replace

from faultbook.common.findings import UserError
from faultbook.common.mappings import lists_by_key
from faultbook.common.suggest import NameSearch, did_you_mean, listed
from faultbook.registry.loader.operations import InternalRoute
from faultbook.registry.model import Entry, Operation, Registry


def narrowed(registry: Registry, group: str | None, also: Collection[str] = ()) -> Registry:
    """Return the registry with only one group's entries and the ungrouped ones, or whole if `group` is None.

    Members, tags and operations that only other groups use are left out too. The entries whose keys are in
    `also` stay, whatever their group.
    """
    if group is None:
        return registry
    if group not in (names := registry.group_names):
        otherwise = (
            f"use one of {listed(names)}" if names else "a group is a sub-folder of registry/problems/"
        )
        raise UserError(f"there is no group `{group}`", did_you_mean(group, names, otherwise))
    included = {
        key: entry for key, entry in registry.entries.items() if entry.group in (group, None) or key in also
    }
    # An entry that moved to another group took its code along. If this group has used that code again,
    # the earlier name is left out.
    own_codes = {entry.code for entry in included.values() if entry.code and not entry.renamed_to}
    within = registry.with_entries(list(included.values()))
    included = {
        key: entry
        for key, entry in included.items()
        if key in also or entry.code not in own_codes or not within.renamed(entry).renamed_to
    }
    part = registry.with_entries([linking_within(entry, included) for entry in included.values()])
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
        members={
            name: member for name, member in registry.members.items() if member.common or name in members
        },
        groups={name: texts for name, texts in registry.groups.items() if name == group},
        tags={name: label for name, label in registry.tags.items() if name in tags},
    )


def _grouped_operations(registry: Registry) -> set[Operation]:
    """Return the operations that declare a type of some group, and so belong to that group's API."""
    return {operation for problem in registry.problems if problem.group for operation in problem.operations}


def _without_operations(registry: Registry, others: set[Operation]) -> Registry:
    def own(operations: tuple[Operation, ...]) -> tuple[Operation, ...]:
        return tuple(operation for operation in operations if operation not in others)

    problems = tuple(replace(problem, operations=own(problem.operations)) for problem in registry.problems)
    return replace(registry, problems=problems, operations=own(registry.operations))


def linking_within(entry: Entry, included: dict[str, Entry]) -> Entry:
    """Return the entry without its references to entries that are not `included`."""
    deprecated = entry.deprecated
    if all(key in included for key in entry.linked_keys):
        return entry
    if deprecated and deprecated.replaced_by not in included:
        deprecated = replace(deprecated, replaced_by=None, renamed=False)
    return replace(
        entry, related=tuple(key for key in entry.related if key in included), deprecated=deprecated
    )


def hints_among(keys: Collection[str], otherwise: str) -> Callable[[str], str]:
    """Make a function that gives the hint for an unknown entry's name.

    The hint offers the entries of that name in any group, or else the nearest name, or else says `otherwise`.
    """
    namesakes = lists_by_key((key.rpartition("/")[2], key) for key in sorted(keys))

    search = NameSearch(keys)

    def hint(name: str) -> str:
        found = namesakes.get(name.rpartition("/")[2])
        return (
            f"did you mean {listed(found[:5])}?" if found else did_you_mean(name, search.choices(), otherwise)
        )

    return hint
