"""One API's part of a registry, for `--group`."""

from dataclasses import replace

from faultbook.common.findings import UserError
from faultbook.common.suggest import did_you_mean, listed
from faultbook.registry.model import Entry, Registry


def narrowed(registry: Registry, group: str | None) -> Registry:
    """The group's entries and the ungrouped ones, with nothing that only other groups use. None means all."""
    if group is None:
        return registry
    if group not in (names := registry.group_names):
        otherwise = (
            f"use one of {listed(names)}" if names else "a group is a sub-folder of registry/problems/"
        )
        raise UserError(f"there is no group `{group}`", did_you_mean(group, names, otherwise))
    kept = {key: entry for key, entry in registry.entries.items() if entry.group in (group, None)}
    part = registry.with_entries([_linking_within(entry, kept) for entry in kept.values()])
    members = {registry.code_member, *(name for problem in part.problems for name in problem.members)}
    tags = {tag for entry in kept.values() for tag in entry.tags}
    return replace(
        part,
        members={name: each for name, each in registry.members.items() if each.common or name in members},
        groups={name: each for name, each in registry.groups.items() if name == group},
        tags={name: label for name, label in registry.tags.items() if name in tags},
    )


def _linking_within(entry: Entry, kept: dict[str, Entry]) -> Entry:
    deprecated = entry.deprecated
    if deprecated and deprecated.replaced_by not in kept:
        deprecated = replace(deprecated, replaced_by=None, renamed=False)
    return replace(entry, related=tuple(key for key in entry.related if key in kept), deprecated=deprecated)
