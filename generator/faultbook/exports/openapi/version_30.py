"""Converting JSON Schema 2020-12 to OpenAPI 3.0's Schema Object."""

from faultbook.runtime.core.json_types import stated_types
from faultbook.runtime.server.openapi_schemas import JsonObject

_SAME_IN_BOTH = {
    *("title", "description", "format", "default", "deprecated", "readOnly", "writeOnly", "externalDocs"),
    *("multipleOf", "minimum", "maximum", "minLength", "maxLength", "pattern", "enum"),
    *("minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties"),
}


def as_openapi_30(schema: JsonObject | bool) -> JsonObject:
    """Convert a schema. What 3.0 cannot say is left out, so the result accepts at least the same values."""
    if isinstance(schema, bool):
        return {} if schema else {"not": {}}
    result = {key: value for key, value in schema.items() if key in _SAME_IN_BOTH or key.startswith("x-")}
    result |= _respelled_keywords(schema) | _converted_subschemas(schema)
    types = stated_types(schema)
    typed = [
        _type_keywords(name, "null" in types, result) for name in types if name != "null" or len(types) == 1
    ]
    if len(typed) == 1:
        result = typed[0] | result
    # Leaving out a keyword widens a schema, which would make a `oneOf` or a `not` around it refuse more.
    # So `oneOf` becomes `anyOf`, and `not` is left out.
    unions = [list(map(as_openapi_30, schema[key])) for key in ("anyOf", "oneOf") if key in schema]
    unions += [typed] if len(typed) > 1 else []
    result |= {"anyOf": unions[0]} if unions else {}
    parts = [*map(as_openapi_30, schema.get("allOf", ())), *({"anyOf": union} for union in unions[1:])]
    if "$ref" in schema:
        if not (result or parts):
            return {"$ref": schema["$ref"]}
        parts.insert(0, {"$ref": schema["$ref"]})  # 3.0 ignores keywords beside a `$ref`.
    return result | ({"allOf": parts} if parts else {})


def _type_keywords(name: str, is_nullable: bool, others: JsonObject) -> JsonObject:
    if name == "null":  # 3.0 has no such type, and `nullable` works only beside a type.
        return {"type": "string", "nullable": True, "enum": [None]}
    items = {"items": others.get("items", {})} if name == "array" else {}
    return {"type": name, **items, **({"nullable": True} if is_nullable else {})}


def _respelled_keywords(schema: JsonObject) -> JsonObject:
    """Convert the keywords that 3.0 writes differently, such as `const` and `exclusiveMinimum`."""
    values: JsonObject = {"enum": [schema["const"]]} if "const" in schema else {}
    if schema.get("examples"):
        values["example"] = schema["examples"][0]
    if schema.get("required"):
        values["required"] = schema["required"]
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if exclusive in schema:
            values |= {bound: schema[exclusive], exclusive: True}
    return values


def _converted_subschemas(schema: JsonObject) -> JsonObject:
    children: JsonObject = {}
    if "properties" in schema:
        children["properties"] = {name: as_openapi_30(part) for name, part in schema["properties"].items()}
    # 3.0 lacks `prefixItems` and `patternProperties`. Without them, `items` and `additionalProperties` would
    # apply to more values than they should.
    if "items" in schema and "prefixItems" not in schema:
        children["items"] = as_openapi_30(schema["items"])
    if "additionalProperties" in schema and "patternProperties" not in schema:
        others = schema["additionalProperties"]
        children["additionalProperties"] = others if isinstance(others, bool) else as_openapi_30(others)
    return children
