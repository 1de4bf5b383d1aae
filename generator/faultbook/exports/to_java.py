"""`export java`: a Java package, from the templates in `templates/exports/java/`."""

import re
from functools import cache

from faultbook.common.findings import UserError
from faultbook.common.templating import BUILT_IN
from faultbook.exports import Job
from faultbook.exports.naming import Meaning, identifiers
from faultbook.exports.output import FolderExport
from faultbook.exports.template_folder import naming_rules, render_folder
from faultbook.registry.model import ProblemType, Registry

MAX_ENTRIES = 15_000  # Each takes four of the 65,535 constants that the class `Problems` can hold.

_HINT = "add one such as `--package com.acme.errors`"


def render(job: Job) -> FolderExport:
    if not job.package:
        raise UserError("the java export needs the name of its package", _HINT)
    for part in job.package.split("."):
        if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", part) or part in naming_rules("java").keywords:
            raise UserError(f"`{job.package}` cannot be the name of a Java package", _HINT)
    if len(job.load_project().registry.entries) > MAX_ENTRIES:
        raise UserError(
            f"a Java package holds up to {MAX_ENTRIES:,} entries", "export each --group to its own"
        )
    return render_folder(BUILT_IN / "exports/java", job)


def public_names(registry: Registry) -> dict[Meaning, str]:
    """Return the names of the exception classes and their accessors, by what each stands for."""
    classes = identifiers(registry.entries, **naming_rules("java").classes)
    names = {Meaning(key): name for key, name in classes.items()}
    for key, entry in registry.entries.items():
        kind = "Problem" if isinstance(entry, ProblemType) else "Failure"
        # The classes for a renamed entry's names extend each other, so their accessors are named together.
        family_values = (value for alias in registry.families[key] for value in registry.definitions(alias))
        accessors = _accessor_names(kind, *family_values)
        for value in registry.definitions(entry):
            names[Meaning(key, value, "accessor")] = accessors[value]
    return names


@cache  # Many entries have the same values.
def _accessor_names(kind: str, *values: str) -> dict[str, str]:
    return identifiers(values, **naming_rules("java").accessors[kind])
