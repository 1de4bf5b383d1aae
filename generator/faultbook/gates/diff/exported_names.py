"""The identifiers that programs use, and that the next export would rename or leave out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from faultbook.gates.diff.changes import Change
from faultbook.registry.groups import narrowed
from faultbook.registry.member_schemas.validation import is_member_schema
from faultbook.registry.model import Member, Param, ProblemType, Registry

_DIGEST = re.compile("_[0-9a-f]{8}$")  # Exports add this to identifiers that would collide.


def name_changes(old: Registry, new: Registry, reported: Sequence[Change]) -> list[Change]:
    """List the identifiers that change, once for each entry, param or member.

    An identifier that is gone is skipped if one of the `reported` changes explains why.
    """
    if not old.entries or _naming_inputs(old) == _naming_inputs(new):
        return []
    explained = {
        name
        for change in reported
        if change.can_fail
        for name in (change.old, change.part, re.split(r"[.\[]", change.part)[0])
    }
    first: dict[tuple[str, str], Change] = {}
    exports: dict[tuple[str, str], dict[str, None]] = {}
    for export, change in _identifier_changes(_exportable(old), _exportable(new)):
        # The type of a param is named after its entry.
        follows = (change.key, "") in first and change.old.startswith(first[change.key, ""].old + "_")
        if (change.part and follows) or (not change.new and change.part in explained):
            continue
        first.setdefault((change.key, change.part), change)
        exports.setdefault((change.key, change.part), {})[export] = None
    return [replace(change, cause=_in_words(list(exports[subject]))) for subject, change in first.items()]


def _identifier_changes(
    old: Registry, new: Registry, group: str | None = None
) -> Iterator[tuple[str, Change]]:
    """Yield each old identifier that is not the same any more, with the export that gives it."""
    # The exports are slow to import, and most changes touch only prose.
    from faultbook.exports.public_names import PUBLIC_NAMES

    had_collisions = False
    for export, public_names in PUBLIC_NAMES.items():
        was, now = public_names(old), public_names(new)
        had_collisions = had_collisions or any(_DIGEST.search(name) for name in was.values() if "_" in name)
        for named, name in was.items():
            if name == (renamed := now.get(named, "")) or (named.key and named.key not in new.entries):
                continue
            if named.role == "header" and not renamed:  # The last entry with that header has lost it.
                continue
            # A member has the same identifier in many entries, so it is reported in the settings.
            is_own = named.key and (not named.value or named.value in old.entries[named.key].params)
            at = ("params" if is_own else "members", named.value) if named.value else ()
            kind = "export-renamed" if renamed else "export-removed"
            label = f"{export} `--group {group}`" if group else export
            yield label, Change(kind, named.key if is_own else "", named.value, name, renamed, at)
    # A name that already collided in the whole export may have been free in the export of its own group.
    if had_collisions and group is None:
        for shared in sorted({*old.group_names} & {*new.group_names}):
            yield from _identifier_changes(narrowed(old, shared), narrowed(new, shared), shared)


def _naming_inputs(registry: Registry) -> list[Any]:
    """List all that identifiers depend on, so that an edit of anything else costs no time."""
    return [
        registry.code_member,
        {name: (member.schema, member.common) for name, member in registry.members.items()},
        *(
            (key, entry.renamed_to, {name: param.schema for name, param in entry.params.items()})
            for key, entry in registry.entries.items()
        ),
        *((problem.members, problem.headers) for problem in registry.problems),
    ]


def _exportable(registry: Registry) -> Registry:
    """Return the registry without what the exports cannot read, since a baseline need not pass `check`."""

    def usable(definitions: Mapping[str, Member | Param]) -> dict[str, Any]:
        return {
            name: definition if is_member_schema(definition.schema) else replace(definition, schema={})
            for name, definition in definitions.items()
        }

    entries = []
    for entry in registry.entries.values():
        if (params := usable(entry.params)) != entry.params:
            entry = replace(entry, params=params)
        if isinstance(entry, ProblemType) and entry.members.keys() - registry.members.keys():
            uses = {name: use for name, use in entry.members.items() if name in registry.members}
            entry = replace(entry, members=uses)
        entries.append(entry)
    return replace(registry.with_entries(entries), members=usable(registry.members))


def _in_words(exports: Sequence[str]) -> str:
    """Name the export that gives the identifier as it is shown, and then the others that change too."""
    whole = [export for export in exports if "--group" not in export] or exports
    return f"the {whole[0]} export" + (f" (also affected: {', '.join(whole[1:])})" if whole[1:] else "")
