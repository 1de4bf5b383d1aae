"""One JSON Schema per kind of registry file, for completion and checks in an editor."""

from faultbook.exports import Job
from faultbook.exports.output import FolderExport
from faultbook.registry import schemas
from faultbook.registry.catalog import json_bytes
from faultbook.registry.model import RECORD_CLASSES


def render(job: Job) -> FolderExport:
    return schema_folder()


def schema_folder() -> FolderExport:
    files = {schemas.file_name(kind): json_bytes(schemas.schema(kind)) for kind in RECORD_CLASSES}
    return FolderExport("schema", files)
