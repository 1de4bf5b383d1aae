"""Checks that each entry has its own URI and code, and that `related` and `replaced_by` lead somewhere."""

from collections.abc import Iterator
from datetime import date

from faultbook.common.findings import Finding, error, warning
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import did_you_mean
from faultbook.registry.groups import hints_among
from faultbook.registry.loader.project import Project
from faultbook.registry.member_schemas.validation import schema_mismatch
from faultbook.registry.model import Entry, ProblemType
from faultbook.runtime.core.identity import URI_SCHEME
from faultbook.yaml_files.document import DataPath


def duplicate_uris(project: Project) -> Iterator[Finding]:
    documents = project.documents
    owners: dict[str, str] = {}
    # Entries without `type` come first, so that the finding points at a line that can be changed.
    for problem in sorted(
        project.registry.problems, key=lambda problem: "type" in documents[problem.key].data
    ):
        owner = owners.setdefault(problem.type, problem.key)
        if owner != problem.key:
            message = f"`{problem.type}` is also the type of {documents[owner].file}"
            hint = "clients branch on the URI: give each entry its own"
            yield error(Rule.DUPLICATE_URI, documents[problem.key].place("type"), message, hint)


def unusable_uris(project: Project) -> Iterator[Finding]:
    for problem in project.registry.problems:
        document = project.documents[problem.key]
        if problem.type == "about:blank":
            message = "`about:blank` means that a problem has no type of its own"
            yield error(
                Rule.INVALID_TYPE,
                document.place("type"),
                message,
                "describe the status under `statuses` instead",
            )
        elif not URI_SCHEME.match(problem.type):
            message = f"`{problem.type}` is relative, so clients resolve it against each request's URL"
            yield warning(Rule.RELATIVE_TYPE, document.place("type"), message, "prefer an absolute URI")


def unknown_targets(project: Project) -> Iterator[Finding]:
    keys = project.listing.entry_keys()
    hidden = {key for key, entry in project.registry.entries.items() if entry.internal}
    hint_for = hints_among(keys - hidden, "name a file in registry/problems/ or registry/async/")
    for entry, document in project.entries():
        targets: list[tuple[DataPath, str]] = [
            (("related", index), key) for index, key in enumerate(entry.related)
        ]
        if entry.deprecated and entry.deprecated.replaced_by:
            targets.append((("deprecated", "replaced_by"), entry.deprecated.replaced_by))
        for path, key in targets:
            if key not in keys:
                message = f"there is no entry `{key}`"
                yield error(Rule.UNKNOWN_TARGET, document.place(*path), message, hint_for(key))


def replacement_cycles(project: Project) -> Iterator[Finding]:
    successors = {
        key: entry.deprecated.replaced_by
        for key, entry in project.registry.entries.items()
        if entry.deprecated and entry.deprecated.replaced_by
    }
    for start in list(successors):
        chain, key = [], start
        while key in successors:
            chain.append(key)
            key = successors.pop(key)
        if key in chain:
            circle = " → ".join([*chain[chain.index(key) :], key])
            place = project.documents[key].place("deprecated", "replaced_by")
            hint = "end the chain at an entry that is not deprecated"
            yield error(Rule.REPLACEMENT_CYCLE, place, f"the replacements go in a circle: {circle}", hint)


def duplicate_codes(project: Project) -> Iterator[Finding]:
    for code, entries in project.registry.by_code.items():
        # An ungrouped entry belongs to every group. The finding points at a `code` line where it can.
        owners: dict[str | None, Entry] = {}
        for entry in sorted(
            entries, key=lambda entry: (entry.group is not None, isinstance(entry, ProblemType))
        ):
            if (owner := owners.get(None) or owners.setdefault(entry.group, entry)) is not entry:
                message = f"`{code}` is also the code of {project.documents[owner.key].file}"
                hint = "a code is unique among a group's entries and the ungrouped ones"
                yield error(Rule.DUPLICATE_CODE, project.documents[entry.key].place("code"), message, hint)


def unfit_codes(project: Project) -> Iterator[Finding]:
    """Report codes that do not fit the schema of the member in which they are sent."""
    registry = project.registry
    if not (member := registry.members.get(registry.code_member)):
        return
    for problem in registry.problems:
        document = project.documents[problem.key]
        if not problem.code or "code" not in document.data:  # A renamed entry has its successor's code.
            continue
        if found := schema_mismatch(member.schema, registry.wire_code(problem.code)):
            message = f"the code `{problem.code}` is sent in `{registry.code_member}`, which {found[1]}"
            hint = "correct the code or the schema; an integer has no leading zero, and up to 15 digits"
            yield error(Rule.INVALID_CODE, document.place("code"), message, hint)


def deprecations(project: Project) -> Iterator[Finding]:
    """Report an entry that is renamed to another kind of entry, and a `sunset` that is past or is no date."""
    entries = project.registry.entries
    for entry, document in project.entries():
        if (successor := entries.get(entry.renamed_to or "")) and type(successor) is not type(entry):
            message = f"`{successor.key}` is another kind of entry, so this one cannot be its earlier name"
            yield error(
                Rule.MISSING_FIELD, document.place("deprecated"), message, "give it a `title` of its own"
            )
        if not (sunset := entry.deprecated and entry.deprecated.sunset):
            continue
        place = document.place("deprecated", "sunset")
        try:
            if date.fromisoformat(sunset) < date.today():
                hint = "once no server sends it, remove `sunset` and keep the entry: clients hold its URI"
                yield warning(Rule.SUNSET_PASSED, place, f"the sunset of `{entry.name}` has passed", hint)
        except ValueError:
            yield error(
                Rule.INVALID_VALUE, place, f"there is no date `{sunset}`", "write it as year-month-day"
            )


def unknown_groups(project: Project) -> Iterator[Finding]:
    folders = project.listing.groups()
    for name in project.registry.groups.keys() - folders:
        hint = did_you_mean(name, folders, f"put its entries into registry/problems/{name}/")
        place = project.settings.place("groups", name, key=True)
        yield warning(Rule.UNKNOWN_GROUP, place, f"the group `{name}` has no entry", hint)
