"""The project as the gates need it."""

from itertools import chain
from pathlib import Path

from faultbook.findings import FindingsError
from faultbook.loader.discover import FOLDER
from faultbook.loader.project import Project, load_project
from faultbook.rules import apply_rules


def with_sound_registry(root: Path = Path()) -> Project:
    """Raises FindingsError on errors in the registry. A broken link in a guide stops only the site."""
    project = load_project(root)
    errors = {
        finding
        for finding in chain(project.findings, apply_rules(project))
        if finding.severity == "error" and finding.place.file.startswith(f"{FOLDER}/")
    }
    if errors:
        raise FindingsError(sorted(errors))
    return project
