"""Checking a value against the `type` of a JSON Schema."""

from collections.abc import Mapping
from typing import Any

JSON_TYPES: Mapping[type, str] = {
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}


def stated_types(schema: Mapping[str, Any]) -> list[str]:
    """A JSON Schema's `type`, which may be one name, several or none."""
    stated = schema.get("type", ())
    return [stated] if isinstance(stated, str) else list(stated)


def has_type(value: object, schema: Mapping[str, Any]) -> bool:
    """Whether a JSON value has the schema's `type`. Nothing else of the schema is checked."""
    if not (allowed := stated_types(schema)):
        return True
    actual = JSON_TYPES.get(type(value))
    whole = type(value) is int or (type(value) is float and value.is_integer())
    return actual in allowed or (whole and "integer" in allowed)
