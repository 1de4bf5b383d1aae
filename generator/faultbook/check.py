"""Load, then apply every rule: the step before any output."""

from dataclasses import replace
from pathlib import Path

from faultbook.findings import FindingsError, fails
from faultbook.loader.project import Project, load_project
from faultbook.rules import apply_rules


def check(project: Project) -> Project:
    """The project, with all of its findings in the order of their places."""
    return replace(project, findings=tuple(sorted({*project.findings, *apply_rules(project)})))


def require_sound(project: Project) -> Project:
    if fails(project.findings):
        raise FindingsError(finding for finding in project.findings if finding.severity == "error")
    return project


def sound_project(root: Path = Path()) -> Project:
    """The checked project at `root`. Raises FindingsError if it has errors."""
    return require_sound(check(load_project(root)))
