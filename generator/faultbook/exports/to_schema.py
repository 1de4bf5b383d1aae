"""One JSON Schema per kind of registry file, for completion and checks in an editor."""

from pathlib import Path

from faultbook import schemas
from faultbook.catalog import json_bytes
from faultbook.exports import Job
from faultbook.exports.output import Folder, write


def render(job: Job) -> Folder:
    return schema_folder()


def schema_folder() -> Folder:
    files = {schema_file_name(kind): json_bytes(schemas.schema(kind)) for kind in schemas.FILE_KINDS}
    return Folder("schema", files)


def schema_file_name(kind: schemas.FileKind) -> str:
    return f"{kind}.schema.json"


def write_schemas(out: Path) -> None:
    """What `faultbook export schema --out OUT` does."""
    write(schema_folder(), out)
