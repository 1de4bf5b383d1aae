"""This module checks a value against the `type` of a JSON Schema."""

from collections.abc import Mapping
from typing import Any

# These are JSON Schema's names for the Python types that parsed JSON has.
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
    """Return a JSON Schema's `type` as a list. The schema may state one name, several or none."""
    stated = schema.get("type", ())
    return [stated] if isinstance(stated, str) else list(stated)


def has_type(value: object, schema: Mapping[str, Any]) -> bool:
    """Tell whether a JSON value has the schema's `type`. The rest of the schema is not checked."""
    actual = JSON_TYPES.get(type(value))
    if actual == schema.get("type") or not (allowed := stated_types(schema)):
        return True
    whole = type(value) is int or (type(value) is float and value.is_integer())
    return actual in allowed or (whole and "integer" in allowed)
