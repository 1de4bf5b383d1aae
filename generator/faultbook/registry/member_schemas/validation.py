"""The JSON Schemas that users write for their members."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import jsonschema_rs

from faultbook.common.suggest import listed
from faultbook.registry.member_schemas.wording import TYPE_NAMES

# A validator follows every reference anew, so parts that each refer twice to the next double its work.
MAX_EXPANSION = 10_000


class Defect(NamedTuple):
    path: tuple[str | int, ...]  # where the schema is broken
    hint: str


def member_validator(member_schema: Mapping[str, Any]) -> jsonschema_rs.Draft202012Validator:
    """For a schema that a user wrote. Raises ValueError if it has a defect."""
    compiled = _compiled(json.dumps(member_schema))
    if isinstance(compiled, Defect):
        raise ValueError(compiled.hint)
    return compiled


def is_member_schema(candidate: Mapping[str, Any]) -> bool:
    return schema_defect(candidate) is None


def schema_defect(member_schema: Mapping[str, Any]) -> Defect | None:
    compiled = _compiled(json.dumps(member_schema))
    return compiled if isinstance(compiled, Defect) else None


@lru_cache(maxsize=4096)
def _compiled(schema_text: str) -> jsonschema_rs.Draft202012Validator | Defect:
    schema = json.loads(schema_text)
    try:
        jsonschema_rs.meta.validate({key: value for key, value in schema.items() if key != "$schema"})
    except jsonschema_rs.ValidationError as fault:
        path = tuple(fault.instance_path)
        if path[-1:] == ("type",):
            return Defect(path, f"`type` is one of {listed(TYPE_NAMES)}")
        return Defect(path, f"see what JSON Schema 2020-12 allows for `{path[-1] if path else 'a schema'}`")
    except ValueError as fault:
        return Defect((), str(fault))
    try:
        if _expands_too_far(schema_text):
            return Defect((), f"its references expand past {MAX_EXPANSION:,} parts: refer to each part once")
        return jsonschema_rs.Draft202012Validator(schema, retriever=_refuse_retrieval)
    # The last two come from a reference to something that is no schema.
    except (ValueError, jsonschema_rs.ReferencingError, AttributeError, TypeError):
        hint = "each `$ref` must point inside this schema, and each `pattern` must be a regular expression"
        return Defect((), hint)


def _expands_too_far(schema_text: str) -> bool:
    if '"$ref"' not in schema_text and '"$dynamicRef"' not in schema_text:
        return False
    # Imported late: most registries have no references.
    from faultbook.registry.member_schemas.parts import expansion

    return expansion(json.loads(schema_text)) > MAX_EXPANSION


def _refuse_retrieval(uri: str) -> Any:
    raise ValueError(f"{uri} is outside the schema")
