"""Correcting the OpenAPI document that FastAPI generates, so that it describes the problems that are sent."""

import json
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from ..catalog import Catalog
from ..core.entries import ProblemEntry
from ..core.problems import BLANK, MEDIA_TYPE, STANDARD_MEMBERS
from ..core.statuses import phrase
from .framework_types import VALIDATION, FrameworkError

PROBLEM_TYPES = "x-problem-types"

Record = dict[str, Any]

_SCHEMAS = "#/components/schemas/"
METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
# Pydantic puts no dot in a model's name, so ours never collide with the application's.
_ANY_PROBLEM = "Any.Problem"


def describe_problems(
    document: Record, catalog: Catalog, types: Mapping[FrameworkError, ProblemEntry], *, validates: bool
) -> None:
    """In place, and harmless to repeat. `validates` is false if the application answers invalid requests."""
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
            sent += _refusals(operation, types)
        by_status: dict[int, list[ProblemEntry | None]] = {}
        for status, entry in dict.fromkeys(sent):
            by_status.setdefault(status, []).append(entry)
        for status, entries in by_status.items():
            _describe(responses.setdefault(str(status), {}), status, entries)
            schemas.setdefault(_ANY_PROBLEM, {"type": "object", "properties": _standard_members()})
            for entry in entries:
                if _name(entry) not in schemas:
                    schemas[_name(entry)] = _schema(catalog, entry)
        operation["responses"] = dict(sorted(responses.items()))
        if slugs := list(dict.fromkeys(entry.slug for _, entry in sent if entry)):
            operation[PROBLEM_TYPES] = slugs
    for name in ("HTTPValidationError", "ValidationError"):  # the first refers to the second
        if f'"{_SCHEMAS}{name}"' not in json.dumps(document, default=str):
            schemas.pop(name, None)


def _operations(document: Record) -> Iterator[Record]:
    for item in document.get("paths", {}).values():
        yield from (item[method] for method in METHODS if method in item)


def _refusals(
    operation: Record, types: Mapping[FrameworkError, ProblemEntry]
) -> Iterator[tuple[int, ProblemEntry | None]]:
    """What an invalid request gets, in place of FastAPI's 422."""
    responses = operation["responses"]
    stock = f'"{_SCHEMAS}HTTPValidationError"' in json.dumps(responses.get("422"), default=str)
    if stock:
        del responses["422"]
    # FastAPI leaves its 422 out if the route declares one.
    if stock or operation.get("parameters") or "requestBody" in operation:
        entry = types.get(VALIDATION)
        yield entry.status if entry else 422, entry
    if "requestBody" in operation:
        yield 400, types.get(400)  # the body cannot be parsed


def _describe(response: Record, status: int, entries: Sequence[ProblemEntry | None]) -> None:
    """What the application wrote itself stays."""
    if "$ref" in response:
        return
    if response.get("description", phrase(status)) == phrase(status):
        response["description"] = " / ".join(entry.title() if entry else phrase(status) for entry in entries)
    types = [entry.type if entry else BLANK for entry in entries]
    content: Record = {"schema": these_or_another(types, list(map(_name, entries)), _ANY_PROBLEM)}
    for entry in filter(None, entries):
        bodies = (body for body in entry.record.get("examples", ()) if body["status"] == status)
        if body := next(bodies, None):
            content.setdefault("examples", {})[entry.slug] = {
                "summary": entry.title(),
                "value": deepcopy(body),
            }
        for name in entry.record.get("headers", ()):
            response.setdefault("headers", {}).setdefault(name, {"schema": {"type": "string"}})
    response.setdefault("content", {}).setdefault(MEDIA_TYPE, content)


def these_or_another(types: list[str], schemas: Sequence[str], any_problem: str) -> Record:
    """A client that is generated from the document must read a type that is added later."""
    listed = {"required": ["type"], "properties": {"type": {"enum": types}}}
    another = {"allOf": [{"$ref": _SCHEMAS + any_problem}], "not": listed}
    return {"oneOf": [*({"$ref": _SCHEMAS + name} for name in schemas), another]}


def _standard_members() -> Record:
    return {name: {"type": "integer" if name == "status" else "string"} for name in STANDARD_MEMBERS}


def _name(entry: ProblemEntry | None) -> str:
    return "Problem." + entry.slug.replace("/", ".") if entry else "about.blank"


def _schema(catalog: Catalog, entry: ProblemEntry | None) -> Record:
    properties = _standard_members()
    properties["type"]["const"] = entry.type if entry else BLANK
    required = ["type", "title", "status"]
    schema: Record = {"type": "object", "required": required}
    if entry is None:
        properties["errors"] = {"type": "array", "items": {"type": "object"}}
    else:
        code = catalog.sent_code(entry)
        properties["status"]["enum"] = list(entry.statuses)
        properties |= catalog.schemas(entry)
        for name, value in code.items():
            properties[name] = {"type": "string" if isinstance(value, str) else "integer", "const": value}
        required += dict.fromkeys([*code, *entry.value_names])
        schema |= {"description": entry.title(), "externalDocs": {"url": entry.page()}}
        if entry.deprecated:
            schema["deprecated"] = True
    home = f"{_SCHEMAS}{_name(entry)}/properties/"
    return schema | {"properties": {name: _moved(part, home + name) for name, part in properties.items()}}


def _moved(schema: Any, address: str) -> Any:
    """A copy whose references to its own parts still hold at `address`."""
    if isinstance(schema, list):
        return [_moved(part, address) for part in schema]
    if not isinstance(schema, Mapping):
        return schema
    if isinstance(schema.get("$id"), str):  # its references are relative to that
        return deepcopy(schema)
    return {
        key: address + part[1:]
        if key == "$ref" and isinstance(part, str) and part.partition("/")[0] == "#"
        else _moved(part, address)
        for key, part in schema.items()
    }
