"""An extension member's schema in an OpenAPI description, made to stand alone as JSON Schema."""

from itertools import islice
from typing import Any

from faultbook.importers.sources.openapi.references import Node, References
from faultbook.registry.member_schemas.validation import is_member_schema

# Past these, and where a schema holds itself, any value is allowed.
MAX_SCHEMA_DEPTH = 12
MAX_SCHEMA_PARTS = 500

_DEEPEST_EXAMPLE = 2
_WIDEST_EXAMPLE = 20
_COPIED = (
    *("type", "format", "description", "const", "enum", "default", "pattern", "minLength", "maxLength"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minItems", "maxItems", "uniqueItems", "required"),
)


def standalone_schema(node: Node, references: References) -> dict[str, Any]:
    return _Inliner(references).schema(node, ())


def shown_value(node: Node, references: References, depth: int = 0) -> Any:
    """The schema's example, or one put together from those of its items and properties."""
    target = references.resolve(node)
    shown = [
        node.get("example"),
        target.get("example"),
        *(each.value for _, each in target.children("examples")),
    ]
    value = next((each for each in shown if each is not None), None)
    if value is not None or depth == _DEEPEST_EXAMPLE:
        return value
    if target.get("items"):
        item = shown_value(target.child("items"), references, depth + 1)
        return None if item is None else [item]
    properties = islice(target.children("properties"), _WIDEST_EXAMPLE)
    values = {name: shown_value(each, references, depth + 1) for name, each in properties}
    return {name: each for name, each in values.items() if each is not None} or None


class _Inliner:
    def __init__(self, references: References) -> None:
        self.references = references
        self.parts = 0

    def schema(self, node: Node, above: tuple[int, ...]) -> dict[str, Any]:
        self.parts += 1
        target = self.references.resolve(node)
        is_endless = (
            id(target.value) in above or len(above) >= MAX_SCHEMA_DEPTH or self.parts > MAX_SCHEMA_PARTS
        )
        if is_endless or not isinstance(target.value, dict):
            return {}
        above = (*above, id(target.value))
        schema = _own_keywords(target.value | node.value)
        if properties := {name: self.schema(each, above) for name, each in target.children("properties")}:
            schema["properties"] = properties
        for keyword in ("items", "additionalProperties"):
            if isinstance(target.get(keyword), dict):
                schema[keyword] = self.schema(target.child(keyword), above)
        for keyword in ("allOf", "anyOf", "oneOf"):
            if choices := [self.schema(each, above) for _, each in target.children(keyword)]:
                # With a part cut short, "exactly one" may no longer hold.
                schema["allOf" if keyword == "allOf" else "anyOf"] = choices
        return schema


def _own_keywords(written: dict[str, Any]) -> dict[str, Any]:
    schema = {keyword: written[keyword] for keyword in _COPIED if keyword in written}
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if schema.get(exclusive) is True and bound in schema:  # before OpenAPI 3.1
            schema[exclusive] = schema.pop(bound)
    if (written.get("nullable") or written.get("x-nullable")) and isinstance(schema.get("type"), str):
        schema["type"] = [schema["type"], "null"]
    if is_member_schema(schema):
        return schema
    return {keyword: value for keyword, value in schema.items() if is_member_schema({keyword: value})}
