"""`export go`: a Go package, from the templates in `templates/exports/go/`."""

import re
from functools import cache

from faultbook.common.findings import UserError
from faultbook.common.templating import BUILT_IN
from faultbook.exports import Job
from faultbook.exports.naming import Meaning, identifiers
from faultbook.exports.output import FolderExport
from faultbook.exports.template_folder import naming_rules, package_name, render_folder
from faultbook.registry.model import ProblemType, Registry

_KEYWORDS = """
    break case chan const continue default defer else fallthrough for func go goto if import interface map
    package range return select struct switch type var _
"""


def render(job: Job) -> FolderExport:
    name = package_name(job)
    if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name) or name in _KEYWORDS.split():
        raise UserError(
            f"`{name}` cannot be the name of a Go package", "add one such as `--package apierrors`"
        )
    return render_folder(BUILT_IN / "exports/go", job)


def public_names(registry: Registry) -> dict[Meaning, str]:
    """Return the names of the structs and their fields, by what each stands for."""
    types = identifiers(registry.entries, **naming_rules("go").types)
    names = {Meaning(key): name for key, name in types.items()}
    for key, entry in registry.entries.items():
        kind = "Problem" if isinstance(entry, ProblemType) else "Failure"
        for value, name in _field_names(kind, *registry.definitions(entry)).items():
            names[Meaning(key, value, "field")] = name
    return names


@cache  # Many entries have the same values.
def _field_names(kind: str, *values: str) -> dict[str, str]:
    return identifiers(values, **naming_rules("go").fields[kind])
