"""Applying every rule to a project, which is the step before any output. A sound project has no errors."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from faultbook.common.file_changes import FileChange
from faultbook.common.file_sources import Edited
from faultbook.common.findings import Finding, FindingsError, error, fails
from faultbook.common.rule_names import Rule
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.project import Project, load_project
from faultbook.registry.public import internal_files, public_project
from faultbook.registry.rules import (
    guides,
    identities,
    levels,
    links,
    locales,
    members,
    messages,
    notes,
    operations,
    site_paths,
)
from faultbook.registry.rules.internal import Check, as_published, internal_successors, marks_without_effect

# These rules report only on the guides and the navigation, which an export or a gate does not need.
GUIDE_CHECKS = (
    as_published(guides.directives),
    guides.files_in_docs,
    guides.unlisted_locales,
    guides.locale_suffixes,
    guides.unreadable_guides,
    as_published(links.links_in_guides),
    as_published(links.links_in_navigation),
)
REGISTRY_CHECKS = (
    identities.deprecations,
    identities.duplicate_codes,
    identities.duplicate_uris,
    identities.replacement_cycles,
    identities.unfit_codes,
    identities.unknown_groups,
    identities.unknown_targets,
    identities.unusable_uris,
    internal_successors,
    marks_without_effect,
    levels.chosen_levels,
    as_published(links.links_in_entries),
    members.entry_examples,
    members.fields_sent_as_text,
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


def check(project: Project, *more_rules: Check, internal: bool = False) -> Project:
    """Apply every rule, and return the project with its findings, in order and at the team's levels.

    Of the findings about internal entries, and about settings that only they use, only the errors are kept
    unless `internal` is given.
    """
    rules = (*REGISTRY_CHECKS, *GUIDE_CHECKS, *more_rules)
    found = _findings(project, rules)
    if hidden := set() if internal else internal_files(project):
        lesser = {finding for finding in found if finding.severity != "error"}
        private = {finding for finding in lesser if finding.place.file in hidden}
        if of_settings := {finding for finding in lesser if finding.place.file == project.settings.file}:
            private |= of_settings.difference(_findings(public_project(project), rules))
        found = [finding for finding in found if finding not in private]
    return replace(project, findings=tuple(sorted(levels.with_levels(found, project.registry))))


def _findings(project: Project, rules: Iterable[Check]) -> list[Finding]:
    """List what the loader and these rules find, each at its rule's usual level."""
    return sorted({*project.findings, *(finding for rule in rules for finding in rule(project))})


def require_sound(project: Project, *, internal: bool = False) -> Project:
    """Return the public part of a checked project, or all of it with `internal`.

    Raises FindingsError if any part has errors. Every output gets its project from here.
    """
    if fails(project.findings):
        raise FindingsError(finding for finding in project.findings if finding.severity == "error")
    return project if internal else public_project(project)


def load_sound_project(root: Path = Path()) -> Project:
    """Load and check the project at `root`. Raise FindingsError if it has errors."""
    return require_sound(check(load_project(root)))


def load_sound_registry(root: Path = Path(), *, internal: bool = False) -> Project:
    """Load the project at `root`, and raise FindingsError only for errors in its registry folder.

    A broken link in a guide, for example, stops the site but not an export. Neither does a rule that the
    team has raised to an error, since `coverage` or `translations` may be needed to mend what it reports.
    """
    project = load_project(root)
    findings = _findings(project, REGISTRY_CHECKS)
    in_registry = (finding for finding in findings if finding.place.file.startswith(f"{FOLDER}/"))
    return require_sound(replace(project, findings=tuple(in_registry)), internal=internal)


def new_findings(
    before: Project, edits: Mapping[str, bytes], matters: Callable[[Finding], bool]
) -> list[Finding]:
    """List the findings that writing these files would add, among those for which `matters` is true."""

    def findings(project: Project) -> dict[tuple[str, str, str], Finding]:
        return {
            (found.place.file, found.rule, found.message): found
            for found in _findings(project, (*REGISTRY_CHECKS, *GUIDE_CHECKS))
            if matters(found)
        }

    edited = load_project(Edited(before.files, edits), like=before)
    after = findings(edited)
    old = findings(before) if after else {}
    return [
        *(finding for key, finding in after.items() if key not in old),
        *_redirected_references(before, edited),
    ]


def _redirected_references(before: Project, after: Project) -> Iterator[Finding]:
    """Report each reference that a new entry would take over.

    That can happen because a reference may leave out its group or `async/`.
    """
    for key, entry in after.registry.entries.items():
        for lost in before.registry.entries.get(key, entry).linked_keys:
            if lost not in entry.linked_keys and lost in before.documents:
                message = f"what means `{lost}` in {after.documents[key].file} would mean a new entry"
                place = after.documents[key].place_of_text(lost.rpartition("/")[2])
                yield error(Rule.UNKNOWN_TARGET, place, message, f"write `{lost}` in full")


def findings_after(before: Project, changes: Sequence[FileChange]) -> list[Finding]:
    """List the findings that an import's changes would add.

    An error outside the registry becomes a warning.
    """
    edits = {change.file: change.content for change in changes}
    if not edits:
        return []
    findings = []
    # A missing translation is for `faultbook translations` to report.
    added = new_findings(before, edits, lambda found: found.rule != Rule.MISSING_TRANSLATION)
    for found in levels.with_levels(added, before.registry):
        is_of_site = found.rule == Rule.BASE_URI_OUTSIDE_SITE or not found.place.file.startswith(f"{FOLDER}/")
        severity = "warning" if is_of_site and found.severity == "error" else found.severity
        findings.append(replace(found, severity=severity, message=f"after this import, {found.message}"))
    return findings
