"""`export template`: whatever the user's own folder of Jinja templates writes."""

from faultbook.common.findings import UserError
from faultbook.exports import Job
from faultbook.exports.output import FolderExport
from faultbook.exports.template_folder import render_folder


def render(job: Job) -> FolderExport:
    if job.templates is None:
        raise UserError("the folder of templates is missing", "write `export template TEMPLATES --out DIR`")
    return render_folder(job.templates, job)
