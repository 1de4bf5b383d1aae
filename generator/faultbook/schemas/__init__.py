"""The JSON Schemas: the one definition of the registry's files and of the catalog."""

import json
from functools import cache
from pathlib import Path
from typing import Any, Literal

import jsonschema_rs

from faultbook.schemas.members import is_member_schema as is_member_schema
from faultbook.schemas.members import member_validator as member_validator

FileKind = Literal["settings", "problem", "async-error"]
FILE_KINDS: tuple[FileKind, ...] = ("settings", "problem", "async-error")


@cache
def schema(kind: FileKind | Literal["catalog"]) -> dict[str, Any]:
    """A schema that stands alone, as editors and other validators want it."""
    source = "catalog" if kind == "catalog" else "registry"
    whole: dict[str, Any] = json.loads(Path(__file__).with_name(f"{source}.schema.json").read_bytes())
    if kind == "catalog":
        return whole
    shared = {name: part for name, part in whole["$defs"].items() if name not in FILE_KINDS}
    return {"$schema": whole["$schema"], **whole["$defs"][kind], "$defs": shared}


@cache
def validator(kind: FileKind | Literal["catalog"]) -> jsonschema_rs.Draft202012Validator:
    return jsonschema_rs.Draft202012Validator(schema(kind))
