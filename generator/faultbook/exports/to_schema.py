"""`export schema`: a JSON Schema for each kind of registry file, for completion and checks in editors."""

from faultbook.exports import Job
from faultbook.exports.output import FolderExport
from faultbook.registry import schemas
from faultbook.registry.catalog import json_bytes
from faultbook.registry.model import RECORD_CLASSES


def render(job: Job) -> FolderExport:
    return schema_folder()


def schema_folder() -> FolderExport:
    """Return the schemas. `init` writes them too."""
    files = {schemas.file_name(kind): json_bytes(schemas.schema(kind)) for kind in RECORD_CLASSES}
    return FolderExport("schema", files)
