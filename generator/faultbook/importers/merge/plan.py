"""From sources to the files that an import would write, with every record accounted for."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse

from faultbook.common.file_changes import FileChange
from faultbook.common.findings import Finding, FindingsError, Place, fails, note, warning
from faultbook.common.mappings import lists_by_key
from faultbook.common.progress import progress
from faultbook.common.report import counted
from faultbook.common.suggest import listed
from faultbook.importers.merge.codes import drop_unusable_codes
from faultbook.importers.merge.compare import Comparison, compare_entry
from faultbook.importers.merge.entries import drop_unfit_examples, edit_entry, new_entry
from faultbook.importers.merge.grouping import Names, as_tag, combine
from faultbook.importers.merge.messages import read_messages, settle_messages
from faultbook.importers.merge.renames import follow_renames
from faultbook.importers.merge.settings import SettingsEditor, united_member
from faultbook.importers.records import MemberDefinition, SourceRecord, definition_from_value, excerpt
from faultbook.importers.saved_sources import Batch
from faultbook.importers.sources.gettext import idle_translations
from faultbook.importers.titles import NO_TITLE
from faultbook.registry.check import findings_after
from faultbook.registry.import_options import ImportOptions
from faultbook.registry.loader.discover import EntryFile
from faultbook.registry.loader.project import Project
from faultbook.registry.model import ASYNC_PREFIX, Entry, ProblemType, Registry
from faultbook.yaml_files.writer import dump_yaml

# What becomes of a record. It is "differing" if its entry still disagrees with it after the import,
# and "merged" if an earlier record describes the same error.
OUTCOMES = ("new", "updated", "differing", "unchanged", "merged", "skipped", "excluded")


@dataclass
class ImportPlan:
    changes: list[FileChange] = field(default_factory=list)  # They are in the order to write them.
    findings: list[Finding] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    # One for each error that the sources describe, even for one that is skipped for lack of a status.
    comparisons: list[Comparison] = field(default_factory=list)
    batch_of: dict[str, Batch] = field(default_factory=dict)  # By key, the first batch that has the error.


def plan_import(
    project: Project,
    batches: Sequence[Batch],
    selection: ImportOptions,
    *,
    update: bool = False,
    to_save: ImportOptions | None = None,
) -> ImportPlan:
    """Plan to create the missing entries and fill absent fields, and with `update` to take differences."""
    plan, settings = compare_sources(project, batches, selection)
    if to_save:
        settings.save_source(to_save)
    plan.changes += filter(None, [settings.change])
    for comparison in progress(plan.comparisons, "making entries"):
        _plan_edit(comparison, settings.project, plan, update=update)
    missing = (comparison.record for comparison in plan.comparisons if not comparison.document)
    _plan_new_entries(list(filterfalse(lacks_status, missing)), settings.project.registry, plan)
    if fails(new := findings_after(project, plan.changes)):
        raise FindingsError(new)
    plan.findings += new
    return plan


def compare_sources(
    project: Project, batches: Sequence[Batch], selection: ImportOptions
) -> tuple[ImportPlan, SettingsEditor]:
    """Compare each error with its entry, under the settings as an import would leave them.

    The `only` and `exclude` of `selection` choose among the errors of all batches, also by an entry's key.
    """
    plan = ImportPlan()
    sources = [source for batch in batches for source in batch.sources]
    read_messages(sources, project.registry)
    plan.findings += idle_translations(sources)
    wanted = [(record, batch) for batch in batches for record in _wanted(batch, selection, project, plan)]
    settings = SettingsEditor(project, plan.findings)
    for source in sources:
        if source.catalog:
            settings.take_values(source.catalog, Place(source.file))
    Names(settings.project).give_keys([record for record, _ in wanted])
    plan.batch_of = {record.key: batch for record, batch in reversed(wanted)}
    groups = lists_by_key((record.key, record) for record, _ in wanted)
    groups = _selected(groups, selection, project, plan)
    settings.described = groups.keys()
    for source in sources:
        if source.catalog:
            follow_renames(source, groups.keys() | project.documents.keys())
            settings.take_tables(source.catalog, Place(source.file))
        plan.findings += source.findings
    errors = _combined_records(groups, settings.project, plan)
    _add_locales_and_members(errors, [record for error in errors for record in groups[error.key]], settings)
    registry = settings.project.registry
    drop_unusable_codes(errors, registry, plan.findings)
    for record in progress(errors, "comparing entries"):
        if record.kind == "problem" and not record.is_native:
            settle_messages(record, registry.entries.get(record.key), registry, plan.findings)
        drop_unfit_examples(record, registry, plan.findings)
        plan.comparisons.append(compare_entry(record, settings.project))
    return plan, settings


def lacks_status(record: SourceRecord) -> bool:
    """Tell whether a record would need a status to become a new entry."""
    return record.kind == "problem" and not record.statuses and not record.is_earlier_name


def names_of(entry: Entry) -> list[str]:
    """List what `--only` and `--exclude` know an entry by: its file's name, its code and its type."""
    return list(filter(None, (entry.key.rpartition("/")[2], entry.code, getattr(entry, "type", None))))


def _wanted(batch: Batch, selection: ImportOptions, project: Project, plan: ImportPlan) -> list[SourceRecord]:
    """Apply a batch's `only` and `exclude`, also to its skipped rows, and return the records that remain."""
    options, sources = batch.options, batch.sources
    records = [record for source in sources for record in source.records]
    wanted = [record for record in records if options.takes(record.identities)]
    plan.counts["excluded"] += len(records) - len(wanted)
    names = [name for record in records for name in record.identities]
    for source in sources:
        for skip in source.skipped:
            names += (own := source.skipped_names.get(skip, ()))
            is_wanted = not own or (options.takes(own) and selection.takes(own))
            plan.findings += [skip] * is_wanted
            plan.counts["skipped" if is_wanted else "excluded"] += 1
    plan.findings += _idle_patterns(options, names, project, Place(sources[0].file))
    return wanted


def _selected(
    groups: dict[str, list[SourceRecord]], selection: ImportOptions, project: Project, plan: ImportPlan
) -> dict[str, list[SourceRecord]]:
    """Keep the errors that `selection` takes, each with all of its records."""
    if not selection.only and not selection.exclude:
        return groups
    names = {key: [key, *(name for record in groups[key] for name in record.identities)] for key in groups}
    plan.counts["excluded"] += sum(len(groups[key]) for key in groups if not selection.takes(names[key]))
    all_names = [name for known_as in names.values() for name in known_as]
    plan.findings += _idle_patterns(selection, all_names, project, Place(project.settings.file))
    return {key: group for key, group in groups.items() if selection.takes(names[key])}


def _idle_patterns(
    options: ImportOptions, names: Sequence[str], project: Project, place: Place
) -> Iterator[Finding]:
    """Report each pattern that matches nothing. One of `exclude` may match an entry that no source has."""
    matching = options.patterns_matching(names)
    idle = [("--only", pattern) for pattern in options.only if pattern not in matching]
    if not matching.issuperset(options.exclude):
        entries = project.registry.entries.values()
        matching |= options.patterns_matching(name for entry in entries for name in names_of(entry))
        idle += [("--exclude", pattern) for pattern in options.exclude if pattern not in matching]
    for option, pattern in idle:
        hint = f"a pattern must match a whole name, code or type, such as {listed(names[:3])}"
        yield warning("no-match", place, f"{option} {excerpt(pattern)} matches no record", hint * bool(names))


def _combined_records(
    groups: Mapping[str, list[SourceRecord]], project: Project, plan: ImportPlan
) -> list[SourceRecord]:
    """Make one record of each error's records. Skip a new problem type that has no status."""
    errors = []
    for key, group in groups.items():
        if isinstance(entry := project.registry.entries.get(key), ProblemType):
            for record in group:  # In a body, an entry's params and code look like members.
                record.drop_members([*entry.params, *project.registry.fixed_members(entry)])
        record = combine(group, plan.findings)
        if lacks_status(record) and not entry:
            if (status := plan.batch_of[key].options.status) is None:
                plan.findings += map(_no_status, group)
                plan.counts["skipped"] += len(group)
                plan.comparisons.append(Comparison(record, None))
                continue
            record.statuses = (status,)
        if record.resolved_retry and not record.is_earlier_name and (record.statuses or entry):
            known = getattr(entry, "retry", None) or project.registry.policy_for(record.statuses[0])
            if record.resolved_retry != known:
                record.data.setdefault("retry", record.resolved_retry)
        if record.name and record.key_prefix + record.name != key and not entry:
            record.add_tags([as_tag(record.name)])
        plan.counts["merged"] += len(group) - 1
        errors.append(record)
    return errors


def _no_status(record: SourceRecord) -> Finding:
    hint = "give these records a status with --status N, or take it from the code with --status-from"
    if re.fullmatch("[45][0-9][0-9]", record.name or ""):
        hint = "if the codes are HTTP statuses, add --map status=COLUMN; else --status N"
    return warning("no-status", record.place, f"{record.label} has no status", hint)


def _add_locales_and_members(
    errors: Sequence[SourceRecord], records: Sequence[SourceRecord], settings: SettingsEditor
) -> None:
    registry = settings.project.registry
    locales = [locale for error in errors for locale in (*error.locales, *error.spare_titles)]
    definitions: dict[str, list[MemberDefinition]] = {}
    places: dict[str, Place] = {}
    for record in records:
        for name, definition in record.definitions.items():
            # A whole number proves that the code is an integer. Any other member may be 30.5 the next time.
            if name == registry.code_member and definition == definition_from_value(0):
                definition = replace(definition, schema={"type": "integer"})
            definitions.setdefault(name, []).append(definition)
            places.setdefault(name, record.place)
            locales += definition.description
    settings.add_locales(locales)
    rows = {
        name: (united_member(uses, is_known=name in registry.members), places[name])
        for name, uses in definitions.items()
    }
    settings.add_rows("members", rows)


def _plan_edit(comparison: Comparison, project: Project, plan: ImportPlan, *, update: bool) -> None:
    """Fill what an existing entry lacks. Report any other difference, or with `update` take it."""
    record, document = comparison.record, comparison.document
    if document is None:
        return
    taken = []
    for difference in comparison.differences:
        if not difference.obstacle and (update or difference.is_absent):
            taken.append(difference)
        else:
            hint = "to take what the source has, add --update"
            plan.findings.append(difference.as_finding(document, record.place, hint))
    if change := taken and edit_entry(record, taken, project, plan.findings):
        plan.changes.append(change)
    remaining = len(comparison.differences) - (len(taken) if change else 0)
    plan.counts["differing" if remaining else "updated" if change else "unchanged"] += 1


def _plan_new_entries(records: Sequence[SourceRecord], registry: Registry, plan: ImportPlan) -> None:
    untitled = []
    for record in records:
        name = record.key.removeprefix(ASYNC_PREFIX)
        text = dump_yaml(new_entry(record, name, registry))
        plan.changes.append(FileChange(EntryFile.new(record.kind, name).file, text.encode()))
        plan.counts["new"] += 1
        if f"# {NO_TITLE}\n" in text:
            untitled.append(record)
        if record.name and record.key_prefix + record.name != record.key:
            message = f"{record.label} is taken or cannot be a file's name, so its entry is `{name}`"
            plan.findings.append(note("renamed", record.place, message))
    if untitled:
        shown = listed((record.name or record.type for record in untitled), most=10)
        entries = counted(len(untitled), "entry", "entries")
        message = f"the name stands in for the `{registry.locales[0]}` title of {entries}: {shown}"
        hint = f"search the registry for `{NO_TITLE}`; importing a title later replaces it"
        plan.findings.append(warning("no-title", untitled[0].place, message, hint))
