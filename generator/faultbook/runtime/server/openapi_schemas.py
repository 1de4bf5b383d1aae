"""The OpenAPI 3.1 schemas that describe problems.

`faultbook export openapi` and the FastAPI adapter both build their schemas here, from plain data, so a
problem type has the same shape in both documents.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

JsonObject = dict[str, Any]  # This is a schema, or any other object of an OpenAPI document.

STRING: JsonObject = {"type": "string"}  # This is the schema of any text.
_URI = {"type": "string", "format": "uri-reference"}
# These are the schemas of the members that RFC 9457 defines.
STANDARD_PROPERTIES: JsonObject = {
    "type": {**_URI, "description": "Identifies the problem type. Branch on this."},
    "title": {**STRING, "description": "A short summary of the problem type, for people."},
    "status": {"type": "integer", "minimum": 100, "maximum": 599, "description": "The HTTP status."},
    "detail": {**STRING, "description": "What went wrong this time, for people."},
    "instance": {**_URI, "description": "Identifies this occurrence."},
}


def component_address(section: str, name: str) -> str:
    """Return the value of a `$ref` to a component, such as `#/components/schemas/Problem`."""
    return f"#/components/{section}/{name}"


def reference(section: str, name: str) -> JsonObject:
    """Return an object that is only a `$ref` to a component."""
    return {"$ref": component_address(section, name)}


def any_problem_schema(common_members: JsonObject) -> JsonObject:
    """Describe a problem of any type. `common_members` has the schemas of members that all types may have."""
    return {
        "description": "Any RFC 9457 problem, of a listed type or not.",
        "type": "object",
        "properties": STANDARD_PROPERTIES | common_members,
    }


def problem_schema(
    *,
    type_uri: str,
    title: str,
    statuses: Sequence[int],
    code: Mapping[str, str | int],
    members: JsonObject,
    params: JsonObject,
    required: Iterable[str],
) -> JsonObject:
    """Describe the body of one problem type.

    `code` maps the name of the code member to the type's code, and is empty if the type has none. `members`
    and `params` hold a schema for each name, and `required` names those that every occurrence has.
    """
    status = {"const": statuses[0]} if len(statuses) == 1 else {"enum": list(statuses)}
    # The standard members are repeated, because some generators drop a schema that inherits with `allOf`.
    properties = STANDARD_PROPERTIES | {
        "type": {**STRING, "const": type_uri},
        "title": {**STRING, "examples": [title]},  # A title varies by language, so it is not a `const`.
        "status": {"type": "integer", **status},
        **members,
    }
    for name, value in code.items():
        properties[name] = {"type": "string" if isinstance(value, str) else "integer", "const": value}
    return object_schema(properties | params, ["type", "title", "status", *required, *code])


def object_schema(properties: JsonObject, required: Iterable[str]) -> JsonObject:
    """Describe an object that has these properties, and may have others."""
    return {"type": "object", "required": list(dict.fromkeys(required)), "properties": properties}


def documented(schema: JsonObject, *, description: str, page: str, deprecated: bool) -> JsonObject:
    """Return an entry's schema with its description, its deprecation and the URL of its page."""
    return {
        **({"description": description} if description else {}),
        **({"deprecated": True} if deprecated else {}),
        "externalDocs": {"url": page},
        **schema,
    }


def listed_or_any_problem(schema_names: Mapping[str, str], any_problem: str) -> JsonObject:
    """Describe a response that is a problem of a listed type, or of any other.

    `schema_names` maps each listed type URI to the name of its schema, and `any_problem` names the schema
    for the others. With that last choice, a generated client can read a type that is added later.
    """
    is_listed = {"required": ["type"], "properties": {"type": {"enum": list(schema_names)}}}
    unlisted = {"allOf": [reference("schemas", any_problem)], "not": is_listed}
    return {"oneOf": [*(reference("schemas", name) for name in schema_names.values()), unlisted]}
