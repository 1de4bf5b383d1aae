"""Checking the project as it would be, before anything is written."""

from collections.abc import Sequence
from dataclasses import replace

from faultbook.common.findings import Finding, FindingsError
from faultbook.importers.merge.changes import Change, as_edited
from faultbook.registry.check import check
from faultbook.registry.loader.project import Project, load_project


def require_no_new_errors(before: Project, changes: Sequence[Change]) -> None:
    """An error that was there before, as in a guide, may stay."""
    if errors := _errors(load_project(as_edited(before.files, changes), like=before)):
        old = _errors(before)
        if new := [finding for key, finding in errors.items() if key not in old]:
            raise FindingsError(replace(each, message=f"after this import, {each.message}") for each in new)


def _errors(project: Project) -> dict[tuple[str, str, str], Finding]:
    errors = (finding for finding in check(project).findings if finding.severity == "error")
    return {(finding.place.file, finding.rule, finding.message): finding for finding in errors}
