"""The gate of `import --check`: where the sources and the registry disagree, and what mends each place."""

import glob
from collections.abc import Iterator, Sequence
from dataclasses import replace

from faultbook.common.findings import Finding, Place, error, note, warning
from faultbook.importers.merge.compare import Comparison, Difference
from faultbook.importers.merge.plan import ImportPlan, compare_sources, lacks_status, names_of
from faultbook.importers.records import SourceRecord, excerpt, where
from faultbook.importers.saved_sources import Batch, import_command
from faultbook.registry.import_options import ImportOptions
from faultbook.registry.loader.project import Project
from faultbook.registry.model import MESSAGE_FIELDS, Entry
from faultbook.yaml_files.document import Document
from faultbook.yaml_files.writer import flow

# The fields that are compared, each with its rule. All other fields belong to the writers.
_ERRORS = {
    "status": "status-differs",
    "code": "code-differs",
    "params": "params-differ",
    "internal": "internal-in-source",
}
_WARNINGS = dict.fromkeys(("title", *MESSAGE_FIELDS), "message-changed") | {
    "deprecated": "deprecated-in-source"
}
# These tell a first import what it did, or are reported here in other words.
_ONLY_FOR_IMPORT = ("unused-column", "base-class", "conflict", "no-status")


def find_drift(project: Project, batches: Sequence[Batch], selection: ImportOptions) -> list[Finding]:
    """Compare the sources with the registry. `selection` may narrow that to some of the errors."""
    plan, _ = compare_sources(project, batches, selection)
    findings = list(_unread_parts(plan, batches))
    for comparison in plan.comparisons:
        batch = plan.batch_of[comparison.record.key]
        if comparison.document is None:
            findings.append(_missing_entry(comparison.record, batch))
        else:
            findings += _changed_fields(comparison, comparison.document, batch)
    if project.registry.sources and not batches[0].is_saved:
        message = "removed errors are not looked for, because other saved sources may define them"
        hint = "run `faultbook import --check` without files"
        findings.append(note("partial-check", project.settings.place("sources", key=True), message, hint))
    else:
        findings += _removed_errors(project, batches, selection)
    return list(dict.fromkeys(findings))


def _unread_parts(plan: ImportPlan, batches: Sequence[Batch]) -> Iterator[Finding]:
    """Pass on what reading found. A syntax error, or an error that was skipped by name, fails the gate."""
    skipped = {
        finding: (names[0], batch)
        for batch in batches
        for source in batch.sources
        for finding, names in source.skipped_names.items()
    }
    for finding in plan.findings:
        if finding in skipped:
            name, batch = skipped[finding]
            options = replace(batch.options, exclude=(*batch.options.exclude, glob.escape(name)))
            command = import_command(options, "--save" if batch.is_saved else "--check")
            yield replace(finding, severity="error", hint=f"if it is not an error, run `{command}`")
        elif finding.rule == "syntax":
            yield replace(finding, severity="error")
        elif finding.rule not in _ONLY_FOR_IMPORT:
            yield finding


def _missing_entry(record: SourceRecord, batch: Batch) -> Finding:
    message = f"{record.label} has no entry in the registry"
    if lacks_status(record):
        command = import_command(replace(batch.options, status=400), *["--save"] * batch.is_saved)
        hint = f"run `{command}`, with the status that it is sent with"
        return error("missing-entry", record.place, f"{message}, and no status here", hint)
    command = import_command(ImportOptions() if batch.is_saved else batch.options)
    return error("missing-entry", record.place, message, f"run `{command}`")


def _changed_fields(comparison: Comparison, document: Document, batch: Batch) -> Iterator[Finding]:
    record = comparison.record
    compared = [difference for difference in comparison.differences if _is_drift(difference, record)]
    changes_params = any(difference.path == ("params",) for difference in compared)
    for difference in compared:
        field = difference.path[0]
        if changes_params and field in MESSAGE_FIELDS:  # The params' finding and its hint cover the message.
            continue
        ours, theirs = difference.shown_values
        message = f"`{difference.label}` is {ours} here, but {theirs} at {where(record.place)}"
        place, hint = _place(difference, document), _how_to_mend(difference, comparison, compared, batch)
        if field == "title" and not difference.is_absent:  # A writer may have reworded it.
            hint += "; or keep the title, and write the source's text as `detail`"
        if field in _ERRORS:
            yield error(_ERRORS[field], place, message, hint)
        else:
            yield warning(_WARNINGS[field], place, message, hint)


def _is_drift(difference: Difference, record: SourceRecord) -> bool:
    field = difference.path[0]
    if field == "title":  # A title that import would make up is not the source's message.
        return difference.path[1] in record.data.get("title", {})
    if field == "deprecated":  # Its date and its note belong to the writers.
        return not difference.in_registry and len(difference.path) == 1
    return field in _ERRORS or field in _WARNINGS


def _place(difference: Difference, document: Document) -> Place:
    return document.place(*difference.path) if difference.path[0] in document.data else Place(document.file)


def _how_to_mend(
    difference: Difference, comparison: Comparison, compared: Sequence[Difference], batch: Batch
) -> str:
    """Name the command that takes the source's side. Name an edit if that would undo a writer's work."""
    record = comparison.record
    if difference.obstacle:
        return difference.obstacle
    if batch.is_saved:
        options = ImportOptions(only=(record.key,))
    else:
        options = replace(batch.options, only=tuple(map(glob.escape, record.identities)))
    if difference.is_absent:
        return f"run `{import_command(options)}`"
    # `--update` takes every difference of the entry, such as a description or a title that was reworded.
    field = difference.path[0]
    together = ("params", *MESSAGE_FIELDS) if field == "params" else (field,)
    edits = [other for other in compared if other.path[0] in together]
    if all(other in edits or other.is_absent or other.path[0] in _ERRORS for other in comparison.differences):
        return f"run `{import_command(options, '--update')}`"
    return "in this file, set " + " and ".join(map(_as_edit, edits))


def _as_edit(difference: Difference) -> str:
    if difference.path != ("status",):
        return f"`{difference.label}` to `{flow(difference.in_source)}`"
    status, *others = difference.in_source
    return f"`status` to `{status}`" + (f" and `other_statuses` to `{flow(others)}`" if others else "")


def _removed_errors(
    project: Project, batches: Sequence[Batch], selection: ImportOptions
) -> Iterator[Finding]:
    """Find the entries with a code that the sources of their group should define, and do not."""
    registry = project.registry
    keys, names = set(), set()
    readers: dict[str, list[ImportOptions]] = {}  # By the start of a key, such as `billing/`.
    unsure = set()
    for batch in batches:
        # A gettext file may keep the translation of an error that is gone, so it defines nothing.
        sources = [source for source in batch.sources if not source.translations]
        records = [record for source in sources for record in source.records]
        own_prefix = f"{batch.options.group}/" if batch.options.group else ""
        prefixes = {record.key_prefix for record in records} | ({own_prefix} if sources else set())
        for prefix in prefixes:
            readers.setdefault(prefix, []).append(batch.options)
        if any(finding.rule == "syntax" for source in sources for finding in source.findings):
            unsure |= prefixes  # The gate fails already, and the error may only be unreadable.
        # An error that was excluded or skipped is still defined.
        keys |= {record.key for record in records}
        names |= {(record.key_prefix, name) for record in records for name in record.identities}
        skipped = (found for source in sources for found in source.skipped_names.values())
        names |= {(own_prefix, name) for found in skipped for name in found}
    keys |= {registry.renamed(registry.entries[key]).key for key in keys if key in registry.entries}
    for entry, document in project.entries():
        if not entry.code or entry.deprecated or entry.key in keys:
            continue
        prefix, known_as = entry.key.removesuffix(entry.key.rpartition("/")[2]), names_of(entry)
        is_expected = any(options.takes(known_as) for options in readers.get(prefix, ()))
        is_defined = any((prefix, name) in names for name in known_as)
        if (
            is_expected
            and not is_defined
            and prefix not in unsure
            and selection.takes([entry.key, *known_as])
        ):
            yield _removed_error(entry, document)


def _removed_error(entry: Entry, document: Document) -> Finding:
    message = f"no source defines the code {excerpt(entry.code)}, and its entry is not deprecated"
    hint = "in this file, set `deprecated` to `true`; or, if it is still sent, add it to the source's exclude"
    return error("not-in-source", document.place("code"), message, hint)
