"""Correcting the OpenAPI document that FastAPI generates, so that it describes the problems that are sent.

In this module, an entry of None stands for an `about:blank` problem.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from ..catalog import Catalog
from ..core.entries import ProblemEntry
from ..core.problems import BLANK, MEDIA_TYPE
from ..core.statuses import phrase
from .framework_types import VALIDATION, FrameworkError
from .openapi_schemas import (
    STANDARD_PROPERTIES,
    STRING,
    JsonObject,
    any_problem_schema,
    component_address,
    documented,
    listed_or_any_problem,
    object_schema,
    problem_schema,
)

PROBLEM_TYPES = "x-problem-types"  # This field of an operation lists the slugs that it may return.
# These keys of a path item are operations.
METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")

# Pydantic puts no dot in a model's name, so a name with a dot never collides with the application's schemas.
_ANY_PROBLEM = "Any.Problem"


def describe_problems(
    document: JsonObject, catalog: Catalog, types: Mapping[FrameworkError, ProblemEntry], *, validates: bool
) -> None:
    """Add each operation's problems to the document, in place. A second call changes nothing.

    `types` has the problem type for each of the framework's own errors. `validates` is false if the
    application has its own handler for invalid requests, and FastAPI's description of a 422 then stays.
    """
    schemas = document.setdefault("components", {}).setdefault("schemas", {})
    for operation in _operations(document):
        responses = operation.setdefault("responses", {})
        slugs = list(operation.get(PROBLEM_TYPES, ()))
        for response in responses.values():
            slugs += response.pop(PROBLEM_TYPES, ())
        sent: list[tuple[int, ProblemEntry | None]] = [
            (status, entry) for entry in map(catalog.problem_entry, slugs) for status in entry.statuses
        ]
        if validates:
            sent += _replace_validation_response(operation, types)
        by_status: dict[int, list[ProblemEntry | None]] = {}
        for status, entry in dict.fromkeys(sent):
            by_status.setdefault(status, []).append(entry)
        for status, entries in by_status.items():
            _complete_response(responses.setdefault(str(status), {}), status, entries)
            _add_schemas(schemas, catalog, entries)
        operation["responses"] = dict(sorted(responses.items()))
        if slugs := list(dict.fromkeys(entry.slug for _, entry in sent if entry)):
            operation[PROBLEM_TYPES] = slugs
    for name in ("HTTPValidationError", "ValidationError"):  # The first refers to the second.
        if not _refers_to(document, name):
            schemas.pop(name, None)


def _operations(document: JsonObject) -> Iterator[JsonObject]:
    for path_item in document.get("paths", {}).values():
        yield from (path_item[method] for method in METHODS if method in path_item)


def _refers_to(part: Any, schema_name: str) -> bool:
    return f'"{component_address("schemas", schema_name)}"' in json.dumps(part, default=str)


def _replace_validation_response(
    operation: JsonObject, types: Mapping[FrameworkError, ProblemEntry]
) -> Iterator[tuple[int, ProblemEntry | None]]:
    """Remove FastAPI's own 422, and yield each status and entry that an invalid request gets instead."""
    responses = operation["responses"]
    has_default_422 = _refers_to(responses.get("422"), "HTTPValidationError")
    if has_default_422:
        del responses["422"]
    # FastAPI leaves its 422 out if the route declares one, although it still validates the request.
    if has_default_422 or operation.get("parameters") or "requestBody" in operation:
        entry = types.get(VALIDATION)
        yield entry.status if entry else 422, entry
    if "requestBody" in operation:
        yield 400, types.get(400)  # This answers a body that cannot be parsed.


def _complete_response(response: JsonObject, status: int, entries: Sequence[ProblemEntry | None]) -> None:
    """Add the entries' titles, schemas, examples and headers, but replace nothing that the route declares."""
    if "$ref" in response:
        return
    if response.get("description", phrase(status)) == phrase(status):
        response["description"] = " / ".join(entry.title() if entry else phrase(status) for entry in entries)
    schema_names = {entry.type if entry else BLANK: _schema_name(entry) for entry in entries}
    content: JsonObject = {"schema": listed_or_any_problem(schema_names, _ANY_PROBLEM)}
    for entry in filter(None, entries):
        bodies = (body for body in entry.record.get("examples", ()) if body["status"] == status)
        if body := next(bodies, None):
            example = {"summary": entry.title(), "value": deepcopy(body)}
            content.setdefault("examples", {})[entry.slug] = example
        for name in entry.record.get("headers", ()):
            response.setdefault("headers", {}).setdefault(name, {"schema": dict(STRING)})
    response.setdefault("content", {}).setdefault(MEDIA_TYPE, content)


def _add_schemas(schemas: JsonObject, catalog: Catalog, entries: Sequence[ProblemEntry | None]) -> None:
    """Add the schemas that a response with these entries refers to, as copies that the caller may edit."""
    if _ANY_PROBLEM not in schemas:
        schemas[_ANY_PROBLEM] = deepcopy(any_problem_schema({}))
    for entry in entries:
        if (name := _schema_name(entry)) not in schemas:
            schemas[name] = deepcopy(_entry_schema(catalog, entry) if entry else _blank_schema())


def _schema_name(entry: ProblemEntry | None) -> str:
    return "Problem." + entry.slug.replace("/", ".") if entry else "about.blank"


def _entry_schema(catalog: Catalog, entry: ProblemEntry) -> JsonObject:
    address = component_address("schemas", _schema_name(entry))
    values = {
        name: _moved_to(f"{address}/properties/{name}", schema)
        for name, schema in catalog.schemas(entry).items()
    }
    schema = problem_schema(
        type_uri=entry.type,
        title=entry.title(),
        statuses=entry.statuses,
        code=catalog.sent_code(entry),
        members={name: values[name] for name in entry.members},
        params={name: values[name] for name in entry.params},
        required=entry.value_names,
    )
    return documented(schema, description=entry.title(), page=entry.page(), deprecated=bool(entry.deprecated))


def _blank_schema() -> JsonObject:
    properties = {
        "type": {**STRING, "const": BLANK},
        "errors": {"type": "array", "items": {"type": "object"}},
    }
    return object_schema(STANDARD_PROPERTIES | properties, ["type", "title", "status"])


def _moved_to(address: str, schema: Any) -> Any:
    """Return a schema whose references to its own parts still work when it stands at `address`."""
    if isinstance(schema, list):
        return [_moved_to(address, part) for part in schema]
    # References inside a schema that has an `$id` are relative to that id, so they work anywhere.
    if not isinstance(schema, Mapping) or isinstance(schema.get("$id"), str):
        return schema
    moved = {keyword: _moved_to(address, part) for keyword, part in schema.items()}
    if isinstance(target := schema.get("$ref"), str) and target.partition("/")[0] == "#":
        moved["$ref"] = address + target[1:]
    return moved
