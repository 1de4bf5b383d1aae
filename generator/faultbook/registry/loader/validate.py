"""Holding a document to its schema, and leaving what is sound for the later rules."""

from typing import Any

from faultbook.common.findings import Finding
from faultbook.registry import schemas
from faultbook.registry.loader.conform import Conformer
from faultbook.registry.model import FileKind
from faultbook.registry.yaml.document import DataPath, Document


def validate(document: Document, kind: FileKind) -> list[Finding]:
    """Afterwards `document.data` fits the schema, except that a required field may be absent.

    Faulty parts are dropped, not the whole file, so that one run can report everything else too.
    """
    screen = schemas.validator(kind)
    if document.data is None or screen.is_valid(document.data):
        return []
    schema = schemas.schema(kind)
    document.data = Conformer(schema, document.spellings, lenient=True).conform(document.data, schema)
    if screen.is_valid(document.data):
        return []

    from faultbook.registry.loader.schema_faults import schema_faults

    faults = list(dict.fromkeys(schema_faults(document, schema)))
    if isinstance(document.data, dict):
        for path, _ in faults:
            _drop(document.data, path, kind)
    else:
        document.data = {}
    return [finding for _, finding in faults]


def _drop(data: dict[str, Any], path: DataPath, kind: FileKind) -> None:
    field = str(path[0])
    if kind == "settings" and field == "members" and len(path) > 1:
        data[field][path[1]] = {}  # still declared, so that entries which list it are not blamed
    else:
        data.pop(field, None)
