"""A Go package, from the templates in `templates/exports/go/`."""

import re

from faultbook.common.findings import UserError
from faultbook.common.templating import BUILT_IN
from faultbook.exports import Job
from faultbook.exports.output import FolderExport
from faultbook.exports.template_folder import package_name, render_folder

_RESERVED = """
    break case chan const continue default defer else fallthrough for func go goto if import interface map
    package range return select struct switch type var _
"""


def render(job: Job) -> FolderExport:
    name = package_name(job)
    if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name) or name in _RESERVED.split():
        raise UserError(
            f"`{name}` cannot be the name of a Go package", "add one such as `--package apierrors`"
        )
    return render_folder(BUILT_IN / "exports/go", job)
