"""The published JSON Schemas, which `reference.py` writes. Run by itself, this writes only those."""

import json
from pathlib import Path
from typing import Any

from faultbook.registry.fields import defined
from faultbook.registry.model import RECORD_CLASSES
from faultbook.registry.schemas import schema

FOLDER = Path(__file__).resolve().parent.parent / "generator/faultbook/schemas"


def published() -> dict[str, Any]:
    files: dict[str, Any] = {kind: dict(schema(kind)) for kind in RECORD_CLASSES}
    for each in files.values():
        dialect, shared = each.pop("$schema"), each.pop("$defs")
    any_file = {
        "$schema": dialect,
        "title": "Faultbook registry file",
        "description": "Any file of a Faultbook registry. "
        "`faultbook export schema` writes one schema per kind of file.",
        "anyOf": list(map(defined, files)),
        "$defs": files | shared,
    }
    return {"registry.schema.json": any_file, "catalog.schema.json": schema("catalog")}


if __name__ == "__main__":
    for name, content in published().items():
        (FOLDER / name).write_bytes(json.dumps(content, indent=2).encode() + b"\n")
