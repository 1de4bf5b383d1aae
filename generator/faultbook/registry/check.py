"""Load, then apply every rule: the step before any output."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from faultbook.common.file_changes import FileChange
from faultbook.common.file_sources import Edited
from faultbook.common.findings import Finding, FindingsError, error, fails
from faultbook.common.rule_names import Rule
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.project import Project, load_project
from faultbook.registry.rules import (
    guides,
    identities,
    links,
    locales,
    members,
    messages,
    notes,
    operations,
    site_paths,
)

CHECKS = (
    guides.directives,
    guides.files_in_docs,
    guides.unlisted_locales,
    guides.unreadable_guides,
    identities.deprecations,
    identities.duplicate_codes,
    identities.duplicate_uris,
    identities.replacement_cycles,
    identities.unfit_codes,
    identities.unknown_groups,
    identities.unknown_targets,
    identities.unusable_uris,
    links.links_in_entries,
    links.links_in_guides,
    links.links_in_navigation,
    members.entry_examples,
    members.idempotency_methods_without_header,
    members.member_names,
    members.member_schemas,
    members.param_names,
    members.unknown_members,
    messages.placeholders_in_entries,
    messages.placeholders_in_field_errors,
    notes.keys_in_data,
    notes.rows_of_tables,
    operations.api_documents,
    site_paths.base_uri_in_site,
    site_paths.names_that_windows_refuses,
    site_paths.site_configuration,
    site_paths.slugs_on_site_paths,
    locales.locales_of_fields,
    locales.locales_that_collide,
)


def check(project: Project, *more_rules: Callable[[Project], Iterator[Finding]]) -> Project:
    """Apply every rule, and return the project with all of its findings in the order of their places."""
    found = (finding for rule in (*CHECKS, *more_rules) for finding in rule(project))
    return replace(project, findings=tuple(sorted({*project.findings, *found})))


def require_sound(project: Project) -> Project:
    if fails(project.findings):
        raise FindingsError(finding for finding in project.findings if finding.severity == "error")
    return project


def sound_project(root: Path = Path()) -> Project:
    """The checked project at `root`. Raises FindingsError if it has errors."""
    return require_sound(check(load_project(root)))


def with_sound_registry(root: Path = Path()) -> Project:
    """Raises FindingsError on errors in the registry. A broken link in a guide stops only the site."""
    project = load_project(root)
    in_registry = (each for each in check(project).findings if each.place.file.startswith(f"{FOLDER}/"))
    require_sound(replace(project, findings=tuple(in_registry)))
    return project


def new_findings(
    before: Project, edits: Mapping[str, bytes], matters: Callable[[Finding], bool]
) -> list[Finding]:
    """What `check` would find once these files are written. What was there before may stay."""

    def findings(project: Project) -> dict[tuple[str, str, str], Finding]:
        return {
            (each.place.file, each.rule, each.message): each
            for each in check(project).findings
            if matters(each)
        }

    edited = load_project(Edited(before.files, edits), like=before)
    after = findings(edited)
    old = findings(before) if after else {}
    return [*(finding for key, finding in after.items() if key not in old), *_diverted(before, edited)]


def _diverted(before: Project, after: Project) -> Iterator[Finding]:
    """A reference may leave out its group or `async/`, and a new entry of that name would then take it."""
    for key, entry in after.registry.entries.items():
        for lost in before.registry.entries.get(key, entry).linked_keys:
            if lost not in entry.linked_keys and lost in before.documents:
                message = f"what means `{lost}` in {after.documents[key].file} would mean a new entry"
                place = after.documents[key].place_of_text(lost.rpartition("/")[2])
                yield error(Rule.UNKNOWN_TARGET, place, message, f"write `{lost}` in full")


def findings_after(before: Project, changes: Sequence[FileChange]) -> list[Finding]:
    """List what `check` would newly find. What must be mended outside the registry stops no import."""
    edits = {change.file: change.content for change in changes}
    findings = []
    if not edits:
        return []
    # A missing translation is for `faultbook translations` to report.
    for found in new_findings(before, edits, lambda found: found.rule != Rule.MISSING_TRANSLATION):
        is_of_site = found.rule == Rule.BASE_URI_OUTSIDE_SITE or not found.place.file.startswith(f"{FOLDER}/")
        severity = "warning" if is_of_site and found.severity == "error" else found.severity
        findings.append(replace(found, severity=severity, message=f"after this import, {found.message}"))
    return findings
