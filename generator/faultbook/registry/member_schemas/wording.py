"""Plain words for values and for how they miss a schema."""

import json
from typing import Any

import jsonschema_rs

from faultbook.common.suggest import listed

TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
    "null": "empty",
}


def type_names(types: str | list[str]) -> str:
    return " or ".join(TYPE_NAMES[name] for name in ([types] if isinstance(types, str) else types))


def shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    text = value if isinstance(value, str) else json.dumps(value)
    return f"`{text[:60]}…`" if len(text) > 60 else f"`{text}`"


def mismatch(validator: Any, value: object) -> tuple[tuple[str | int, ...], str] | None:
    """Where inside `value` a member's schema is first missed, and how. It never quotes the value."""
    try:
        validator.validate(value)  # `iter_errors` would find every fault before it gave the first
    except jsonschema_rs.ValidationError as fault:
        return tuple(fault.instance_path), _how(fault)
    return None


def _how(fault: jsonschema_rs.ValidationError) -> str:
    keyword, details = fault.kind.name, fault.kind.as_dict()
    if keyword == "type":
        how = f"must be {type_names(sorted(details['types']))}"
    elif keyword == "required":
        how = f"lacks `{details['property']}`"
    elif keyword == "enum":
        how = f"must be one of {listed(details['options'])}"
    else:
        how = f"does not meet its schema's `{keyword}`"
    return how
