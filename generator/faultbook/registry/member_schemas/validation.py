"""Checking a value against a member's schema, and saying in plain words how it fails."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import jsonschema_rs

from faultbook.common.suggest import listed

# A validator follows every reference anew, so parts that each refer twice to the next double its work.
MAX_EXPANSION = 10_000
TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
    "null": "empty",
}


Mismatch = tuple[tuple[str | int, ...], str]  # This is a path inside a value, and what is wrong there.


class Defect(NamedTuple):
    """Where a member's schema is itself broken, and how to mend it."""

    path: tuple[str | int, ...]
    hint: str


def schema_mismatch(member_schema: Mapping[str, Any], value: object) -> Mismatch | None:
    """Say how a value fails a member's schema, or return None if it fits. Any value fits a broken schema."""
    compiled = _compiled(_as_text(member_schema))
    return None if isinstance(compiled, Defect) else mismatch(compiled, value)


def is_member_schema(candidate: Mapping[str, Any]) -> bool:
    """Say whether a schema is one that a member may have."""
    return schema_defect(candidate) is None


def schema_defect(member_schema: Mapping[str, Any]) -> Defect | None:
    """Say what makes a member's schema unusable, or return None if it is usable."""
    compiled = _compiled(_as_text(member_schema))
    return compiled if isinstance(compiled, Defect) else None


def _as_text(member_schema: Mapping[str, Any]) -> str:
    # Nearly every param has this schema, and writing it takes longer than checking a value.
    return '{"type": "string"}' if member_schema == {"type": "string"} else json.dumps(member_schema)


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
    # AttributeError and TypeError come from a reference to something that is no schema.
    except (ValueError, jsonschema_rs.ReferencingError, AttributeError, TypeError):
        hint = "each `$ref` must point inside this schema, and each `pattern` must be a regular expression"
        return Defect((), hint)


def _expands_too_far(schema_text: str) -> bool:
    if '"$ref"' not in schema_text and '"$dynamicRef"' not in schema_text:
        return False
    # This is imported late, because it is slow and most registries have no references.
    from faultbook.registry.member_schemas.parts import expansion

    return expansion(json.loads(schema_text)) > MAX_EXPANSION


def _refuse_retrieval(uri: str) -> Any:
    raise ValueError(f"{uri} is outside the schema")


def type_names(types: Iterable[str]) -> str:
    """Name JSON types as findings do, as in "text or a list"."""
    return " or ".join(TYPE_NAMES[name] for name in types)


def shown(value: object) -> str:
    """Describe a value for a finding: a short quotation of a scalar, or the kind of a collection."""
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    text = value if isinstance(value, str) else json.dumps(value)
    return f"`{text[:60]}…`" if len(text) > 60 else f"`{text}`"


def mismatch(validator: Any, value: object) -> Mismatch | None:
    """Say where and how a value first fails a validator. The words never quote the value."""
    try:
        validator.validate(value)  # `iter_errors` would find every fault before it gave the first.
    except jsonschema_rs.ValidationError as fault:
        return tuple(fault.instance_path), _how(fault)
    return None


def _how(fault: jsonschema_rs.ValidationError) -> str:
    keyword, details = fault.kind.name, fault.kind.as_dict()
    if keyword == "type":
        return f"must be {type_names(sorted(details['types']))}"
    if keyword == "required":
        return f"lacks `{details['property']}`"
    if keyword == "enum":
        return f"must be one of {listed(details['options'])}"
    return f"does not meet its schema's `{keyword}`"
