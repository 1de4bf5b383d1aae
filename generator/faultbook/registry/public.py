"""Leaving out what is internal. This is the one filter between a loaded project and every output."""

from dataclasses import replace

from faultbook.common.mappings import lists_by_key
from faultbook.registry.groups import linking_within
from faultbook.registry.loader.operations import InternalRoute
from faultbook.registry.loader.project import Project, read_entry_file
from faultbook.registry.loader.resolve import is_marked_internal
from faultbook.registry.model import Entry, Operation, ProblemType, Registry, by_status

INTERNAL_MARKER = ".faultbook-internal"  # The site of `build --internal` has this file.


def public_project(project: Project) -> Project:
    """Return the project as if its internal entries had no files. The result's `whole` is the project."""
    registry = public_registry(project.registry)
    hidden = project.registry.entries.keys() - registry.entries.keys()
    sources = [source for source in project.listing.entries if source.key not in hidden]
    return replace(
        project,
        registry=registry,
        listing=replace(project.listing, entries=sources),
        documents={key: document for key, document in project.documents.items() if key not in hidden},
        unfiltered=project,
    )


def internal_files(project: Project) -> set[str]:
    return {document.file for entry, document in project.entries() if entry.internal}


def without_internal_groups(project: Project) -> Project:
    """Drop the groups that have no public entry from a project whose entries have not been read yet.

    The site's engine starts this early, and it makes a page for each group. Only the files of a group up to
    its first public entry are read.
    """
    by_group = lists_by_key((source.group, source) for source in project.listing.entries if source.group)
    hidden = {
        group
        for group, sources in by_group.items()
        if all(is_marked_internal(read_entry_file(project.files, source)) for source in sources)
    }
    sources = [source for source in project.listing.entries if source.group not in hidden]
    return replace(project, listing=replace(project.listing, entries=sources), unfiltered=project)


def public_registry(whole: Registry) -> Registry:
    """Return the registry without internal entries, internal operations and notes.

    A member, status, group or tag that only internal entries use is left out too.
    """
    kept = {key: entry for key, entry in whole.entries.items() if not entry.internal}
    public = whole.with_entries([_public_entry(entry, kept) for entry in kept.values()])
    operations = _masked_operations(whole)
    if len(kept) == len(whole.entries):
        return replace(public, operations=operations)
    members = _members_in_use(whole) - _members_in_use(public) - {whole.code_member}
    statuses = by_status(whole.problems).keys() - by_status(public.problems).keys()
    groups = set(whole.group_names).difference(public.group_names)
    tags = set(whole.tags_in_use).difference(public.tags_in_use)
    return replace(
        public,
        operations=operations,
        members={name: row for name, row in whole.members.items() if row.common or name not in members},
        # A stated retry policy also governs the responses that have no type, so it is part of the contract.
        statuses={
            status: replace(row, guidance={}) if status in statuses else row
            for status, row in whole.statuses.items()
            if row.retry_stated or status not in statuses
        },
        groups={name: row for name, row in whole.groups.items() if name not in groups},
        tags={name: row for name, row in whole.tags.items() if name not in tags},
    )


def _public_entry(entry: Entry, kept: dict[str, Entry]) -> Entry:
    """Return the entry without anything private. If it has nothing private, it is the same object."""
    entry = linking_within(entry, kept)
    if isinstance(entry, ProblemType) and any(operation.internal for operation in entry.operations):
        operations = tuple(operation for operation in entry.operations if not operation.internal)
        entry = replace(entry, operations=operations)
    return replace(entry, notes={}) if entry.notes else entry


def _masked_operations(whole: Registry) -> tuple[Operation, ...]:
    """Reduce each internal operation to its route, which `verify` needs to tell whose request it sees."""
    groups = lists_by_key(
        (operation, problem.group)
        for problem in whole.problems
        if problem.group
        for operation in problem.operations
        if operation.internal
    )
    return tuple(
        InternalRoute(
            method=operation.method, path=operation.path, groups=frozenset(groups.get(operation, ()))
        )
        if operation.internal
        else operation
        for operation in whole.operations
    )


def _members_in_use(registry: Registry) -> set[str]:
    return {name for problem in registry.problems for name in problem.members}
