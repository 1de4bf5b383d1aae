"""JSON Schema 2020-12 as OpenAPI 3.0's Schema Object.

What 3.0 cannot say is left out, so the result accepts at least the same values.
"""

from typing import Any

from faultbook.runtime.core.json_types import stated_types

Record = dict[str, Any]

_KEPT = {
    *("title", "description", "format", "default", "deprecated", "readOnly", "writeOnly", "externalDocs"),
    *("multipleOf", "minimum", "maximum", "minLength", "maxLength", "pattern", "enum"),
    *("minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties"),
}


def as_openapi_30(schema: Record | bool) -> Record:
    if isinstance(schema, bool):
        return {} if schema else {"not": {}}
    result = {key: value for key, value in schema.items() if key in _KEPT or key.startswith("x-")}
    result |= _values(schema) | _children(schema)
    types = stated_types(schema)
    typed = [_typed(name, "null" in types, result) for name in types if name != "null" or len(types) == 1]
    if len(typed) == 1:
        result = typed[0] | result
    # Once a keyword is left out, two alternatives may overlap. For the same reason there is no `not`.
    unions = [list(map(as_openapi_30, schema[key])) for key in ("anyOf", "oneOf") if key in schema]
    unions += [typed] if len(typed) > 1 else []
    result |= {"anyOf": unions[0]} if unions else {}
    parts = [*map(as_openapi_30, schema.get("allOf", ())), *({"anyOf": each} for each in unions[1:])]
    if "$ref" in schema:
        if not (result or parts):
            return {"$ref": schema["$ref"]}
        parts.insert(0, {"$ref": schema["$ref"]})  # beside it, keywords would be ignored
    return result | ({"allOf": parts} if parts else {})


def _typed(name: str, is_nullable: bool, others: Record) -> Record:
    if name == "null":  # `nullable` needs some type
        return {"type": "string", "nullable": True, "enum": [None]}
    items = {"items": others.get("items", {})} if name == "array" else {}
    return {"type": name, **items, **({"nullable": True} if is_nullable else {})}


def _values(schema: Record) -> Record:
    values: Record = {"enum": [schema["const"]]} if "const" in schema else {}
    if schema.get("examples"):
        values["example"] = schema["examples"][0]
    if schema.get("required"):
        values["required"] = schema["required"]
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if exclusive in schema:
            values |= {bound: schema[exclusive], exclusive: True}
    return values


def _children(schema: Record) -> Record:
    children: Record = {}
    if "properties" in schema:
        children["properties"] = {name: as_openapi_30(each) for name, each in schema["properties"].items()}
    # Each of these two covers only what its neighbour leaves over.
    if "items" in schema and "prefixItems" not in schema:
        children["items"] = as_openapi_30(schema["items"])
    if "additionalProperties" in schema and "patternProperties" not in schema:
        others = schema["additionalProperties"]
        children["additionalProperties"] = others if isinstance(others, bool) else as_openapi_30(others)
    return children
