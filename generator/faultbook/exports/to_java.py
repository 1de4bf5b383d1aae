"""A Java package, from the templates in `templates/exports/java/`."""

import re

from faultbook.common.findings import UserError
from faultbook.common.templating import BUILT_IN
from faultbook.exports import Job
from faultbook.exports.output import FolderExport
from faultbook.exports.template_folder import render_folder

_RESERVED = """
    abstract assert boolean break byte case catch char class const continue default do double else enum
    extends false final finally float for goto if implements import instanceof int interface long native new
    null package private protected public return short static strictfp super switch synchronized this throw
    throws transient true try void volatile while _
"""
MAX_ENTRIES = 15_000  # each takes four of the 65,535 constants that the class `Problems` can hold

_HINT = "add one such as `--package com.acme.errors`"


def render(job: Job) -> FolderExport:
    if not job.package:
        raise UserError("the java export needs the name of its package", _HINT)
    for part in job.package.split("."):
        if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", part) or part in _RESERVED.split():
            raise UserError(f"`{job.package}` cannot be the name of a Java package", _HINT)
    if len(job.load_project().registry.entries) > MAX_ENTRIES:
        raise UserError(
            f"a Java package holds up to {MAX_ENTRIES:,} entries", "export each --group to its own"
        )
    return render_folder(BUILT_IN / "exports/java", job)
