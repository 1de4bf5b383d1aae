"""The JSON Schemas: the one definition of the registry's files and of the catalog."""

import json
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

import jsonschema_rs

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


def member_validator(member_schema: Mapping[str, Any]) -> jsonschema_rs.Draft202012Validator:
    """For a schema that a user wrote. Raises ValueError if it is invalid or refers outside itself."""
    return _compiled(json.dumps(member_schema))


def is_member_schema(candidate: Mapping[str, Any]) -> bool:
    try:
        member_validator(candidate)
    except (ValueError, jsonschema_rs.ReferencingError):
        return False
    return True


@lru_cache(maxsize=4096)
def _compiled(schema_text: str) -> jsonschema_rs.Draft202012Validator:
    return jsonschema_rs.Draft202012Validator(json.loads(schema_text), retriever=_refuse_retrieval)


def _refuse_retrieval(uri: str) -> Any:
    raise ValueError(f"{uri} is outside the schema")
