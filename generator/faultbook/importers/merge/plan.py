"""From sources to the files that an import would write, with every record accounted for."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from faultbook.common.findings import Finding, FindingsError, Place, fails, note, warning
from faultbook.common.mappings import lists_by_key
from faultbook.common.report import counted
from faultbook.common.suggest import listed
from faultbook.importers.merge.changes import Change
from faultbook.importers.merge.codes import drop_unusable_codes
from faultbook.importers.merge.entries import NO_TITLE, Completion, new_entry
from faultbook.importers.merge.grouping import Names, as_tag, combine
from faultbook.importers.merge.messages import read_messages, settle_messages
from faultbook.importers.merge.renames import follow_renames
from faultbook.importers.merge.settings import Settings, united_member
from faultbook.importers.progress import progress
from faultbook.importers.records import Definition, Record, Source, definition_from_value, excerpt
from faultbook.registry.check import new_findings
from faultbook.registry.loader.discover import EntryFile
from faultbook.registry.loader.project import Project
from faultbook.registry.model import ASYNC_PREFIX, ProblemType
from faultbook.registry.rule_names import Rule
from faultbook.registry.yaml.writer import dump_yaml

# What becomes of a record. "merged" is each further record of an error.
OUTCOMES = ("new", "updated", "unchanged", "merged", "skipped", "excluded")
# These are for `faultbook translations` to report.
_OF_COVERAGE = (Rule.MISSING_TRANSLATION, Rule.STALE_TRANSLATION)


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)  # in the order to write them
    findings: list[Finding] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


def plan_import(
    project: Project,
    sources: Sequence[Source],
    *,
    status: int | None,
    is_wanted: Callable[[Record], bool],
    update: bool = False,
) -> Plan:
    plan = Plan()
    read_messages(sources, project.registry)
    records = [record for source in sources for record in source.records if is_wanted(record)]
    settings = Settings(project, plan.findings)
    for source in sources:
        if source.catalog:
            settings.take_values(source.catalog, Place(source.file))
    Names(settings.whole_project()).give_keys(records)
    groups = lists_by_key((record.key, record) for record in records)
    settings.bystanders = [problem for problem in project.registry.problems if problem.key not in groups]
    for source in sources:
        if source.catalog:
            follow_renames(source, groups.keys() | project.documents.keys())
            settings.take_tables(source.catalog, Place(source.file))
        plan.findings += source.findings + source.skipped
        plan.counts.update(skipped=len(source.skipped), excluded=sum(not each.key for each in source.records))
    errors = _whole_errors(groups, project, status, plan)
    members: dict[str, list[tuple[Definition, Place]]] = {}
    for record in (record for key in errors for record in groups[key]):
        for name, definition in record.definitions.items():
            # Any other member that was seen as 30 may be 30.5 the next time.
            if name == project.registry.code_member and definition == definition_from_value(0):
                definition = replace(definition, schema={"type": "integer"})
            members.setdefault(name, []).append((definition, record.place))
    used = [locale for record in errors.values() for locale in record.locales]
    used += [locale for record in errors.values() for locale in record.spare_titles]
    settings.add_locales(
        used + [locale for uses in members.values() for each, _ in uses for locale in each.description]
    )
    known = settings.project.registry.members
    settings.add_rows(
        "members",
        {
            name: (united_member([each for each, _ in uses], is_known=name in known), uses[0][1])
            for name, uses in members.items()
        },
    )
    plan.changes = settings.changes()
    updated = settings.whole_project()
    drop_unusable_codes(errors, updated.registry, plan.findings)
    _add_entry_changes(errors, updated, plan)
    if fails(new := findings_after(project, plan.changes)):
        raise FindingsError(new)
    plan.findings += new
    return plan


def _whole_errors(
    groups: dict[str, list[Record]], project: Project, status: int | None, plan: Plan
) -> dict[str, Record]:
    errors = {}
    for key, group in groups.items():
        if isinstance(entry := project.registry.entries.get(key), ProblemType):
            own_values = [*entry.params, *project.registry.fixed_members(entry)]
            for each in group:  # in a body, they look like members
                each.drop_members(own_values)
        record = combine(group, plan.findings)
        if record.kind == "problem" and not (
            record.statuses or record.is_earlier_name or key in project.documents
        ):
            if status is None:
                hint = (
                    "give these records a status with --status N, or take it from the code with --status-from"
                )
                if re.fullmatch("[45][0-9][0-9]", record.name or ""):
                    hint = "if the codes are HTTP statuses, add --map status=COLUMN; else --status N"
                plan.findings += (
                    warning("no-status", each.place, f"{each.label} has no status", hint) for each in group
                )
                plan.counts["skipped"] += len(group)
                continue
            record.statuses = (status,)
        if record.name and record.key_prefix + record.name != key and key not in project.documents:
            record.add_tags([as_tag(record.name)])
        plan.counts["merged"] += len(group) - 1
        errors[key] = record
    return errors


def _add_entry_changes(errors: dict[str, Record], project: Project, plan: Plan) -> None:
    untitled = []
    for key, record in progress(errors.items(), "making entries"):
        if record.kind == "problem" and not record.is_native:
            settle_messages(record, project.registry.entries.get(key), project.registry, plan.findings)
        if key in project.documents:
            change = Completion(record, key, project, plan.findings).change()
            plan.counts["updated" if change else "unchanged"] += 1
        else:
            name = key.removeprefix(ASYNC_PREFIX)
            source = EntryFile.new(record.kind, name)
            text = dump_yaml(new_entry(record, name, project.registry, plan.findings))
            change = Change(source.file, text.encode())
            plan.counts["new"] += 1
            untitled += [record] if f"# {NO_TITLE}\n" in text else []
            if record.name and record.key_prefix + record.name != key:
                message = f"{record.label} is taken or cannot be a file's name, so its entry is `{name}`"
                plan.findings.append(note("renamed", record.place, message))
        if change:
            plan.changes.append(change)
    if untitled:
        shown = listed((record.name or record.type for record in untitled), most=10)
        locale = excerpt(project.registry.locales[0])
        entries = counted(len(untitled), "entry", "entries")
        message = f"the name stands in for the {locale} title of {entries}: {shown}"
        hint = f"search the registry for `{NO_TITLE}`; importing a title later replaces it"
        plan.findings.append(warning("no-title", untitled[0].place, message, hint))


def findings_after(before: Project, changes: Sequence[Change]) -> list[Finding]:
    edits = {change.file: change.content for change in changes}
    found = new_findings(before, edits, lambda each: each.rule not in _OF_COVERAGE) if edits else []
    return [replace(each, message=f"after this import, {each.message}") for each in found]
