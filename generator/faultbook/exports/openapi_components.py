"""The registry as OpenAPI's `components`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from faultbook.common.prose import escaped
from faultbook.exports import prose
from faultbook.exports.naming import distinct, identifier, named_schemas, registry_names
from faultbook.registry.model import AsyncError, Entry, ProblemType, Registry
from faultbook.runtime.problems import ASYNC_MEMBERS, MEDIA_TYPE
from faultbook.runtime.statuses import ERROR_STATUSES, phrase

Record = dict[str, Any]

_RESERVED = {"Problem", "AsyncError", *(f"Status{status}" for status in ERROR_STATUSES)}
_STRING = {"type": "string"}
_URI = {"type": "string", "format": "uri-reference"}
_STANDARD_PROPERTIES = {
    "type": {**_URI, "description": "Identifies the problem type. Branch on this."},
    "title": {**_STRING, "description": "A short summary of the problem type, for people."},
    "status": {"type": "integer", "minimum": 100, "maximum": 599, "description": "The HTTP status."},
    "detail": {**_STRING, "description": "What went wrong this time, for people."},
    "instance": {**_URI, "description": "Identifies this occurrence."},
}


class Components:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.names = registry_names(registry, _RESERVED)
        headers = {name.lower(): name for problem in registry.problems for name in problem.headers}
        self.header_spellings = dict(sorted(headers.items()))
        self.header_names = distinct({name: identifier(name, "Header") for name in self.header_spellings})

    def as_record(self) -> Record:
        sections = {
            "schemas": self._schemas(),
            "responses": self._responses(),
            "headers": {name: {"required": True, "schema": _STRING} for name in self.header_names.values()},
            "parameters": self._parameters(),
            "examples": {
                name: {"summary": prose.first_text(self.registry, entry.title), "value": body}
                for entry in self.registry.entries.values()
                for name, body in zip(self._example_names(entry), entry.examples, strict=True)
            },
        }
        return {name: section for name, section in sections.items() if section}

    def _schemas(self) -> Record:
        registry, names = self.registry, self.names
        common = {name: self._member(name) for name, member in registry.members.items() if member.common}
        schemas: Record = {
            "Problem": {
                "description": "Any RFC 9457 problem, of a listed type or not.",
                "type": "object",
                "properties": _STANDARD_PROPERTIES | common,
            }
        }
        schemas |= {names.entries[problem.key]: self._problem(problem) for problem in registry.problems}
        if registry.async_errors:
            schemas["AsyncError"] = {
                "description": "The `error` of a failed resource, with a listed code or not.",
                "type": "object",
                "required": ["code"],
                "properties": dict.fromkeys(ASYNC_MEMBERS, _STRING),
            }
        schemas |= {names.entries[error.key]: self._async_error(error) for error in registry.async_errors}
        for name, member in registry.members.items():
            parts = named_schemas(names.members[name], member.schema, _address("schemas", ""))
            if member.description:
                parts[names.members[name]]["description"] = prose.first_text(registry, member.description)
            if member.example is not None:
                parts[names.members[name]]["examples"] = [member.example]
            schemas |= parts
        return schemas

    def _problem(self, problem: ProblemType) -> Record:
        status = {"enum": list(problem.statuses)} if problem.other_statuses else {"const": problem.status}
        required = [name for name, is_required in problem.members.items() if is_required]
        properties = {
            "type": {**_STRING, "const": problem.type},
            # Not `const`: a title varies by language.
            "title": {**_STRING, "examples": [prose.first_text(self.registry, problem.title)]},
            "status": {"type": "integer", **status},
            **{name: self._member(name) for name in problem.members},
        }
        schema = self._entry(problem, "Problem", ["type", "title", "status", *required], properties)
        return schema | {"x-retry": problem.retry}

    def _async_error(self, error: AsyncError) -> Record:
        return self._entry(error, "AsyncError", ["code"], {"code": {**_STRING, "const": error.code}})

    def _entry(self, entry: Entry, base: str, required: list[str], properties: Record) -> Record:
        paragraphs = (prose.description(self.registry, entry), prose.deprecation(entry, self.names.entries))
        return {
            **({"description": "\n\n".join(filter(None, paragraphs))} if any(paragraphs) else {}),
            **({"deprecated": True} if entry.deprecated else {}),
            "externalDocs": {"url": prose.page(self.registry, entry)},
            "allOf": [_reference("schemas", base)],
            "type": "object",
            "required": required,
            "properties": properties,
        }

    def _member(self, name: str) -> Record:
        return _reference("schemas", self.names.members[name])

    def _responses(self) -> Record:
        registry = self.registry
        responses = {"Problem": self._response("Any problem.", [])}
        by_status: dict[int, list[ProblemType]] = {status: [] for status in registry.statuses}
        for problem in registry.problems:
            title = escaped(prose.first_text(registry, problem.title), also="_]&")
            responses[self.names.entries[problem.key]] = self._response(title, [problem])
            for status in problem.statuses:
                by_status.setdefault(status, []).append(problem)
        # An operation has one response per status, so types that share a status need one that holds them all.
        for status, problems in sorted(by_status.items()):
            row = registry.statuses.get(status)
            guidance = prose.first_text(registry, row.guidance) if row else ""
            responses[f"Status{status}"] = self._response(guidance or phrase(status), problems, status)
        return responses

    def _response(self, description: str, problems: Sequence[ProblemType], status: int = 0) -> Record:
        examples = {
            name: _reference("examples", name)
            for problem in problems
            for name, body in zip(self._example_names(problem), problem.examples, strict=True)
            if status in (0, body["status"])
        }
        content = {"schema": self._one_of(problems), **({"examples": examples} if examples else {})}
        uses = Counter(name for problem in problems for name in sorted({*map(str.lower, problem.headers)}))
        headers = {
            self.header_spellings[name]: _reference("headers", self.header_names[name])
            if count == len(problems)
            else {"schema": _STRING}
            for name, count in uses.items()
        }
        return {
            "description": description,
            **({"headers": headers} if headers else {}),
            "content": {MEDIA_TYPE: content},
        }

    def _one_of(self, problems: Sequence[ProblemType]) -> Record:
        mapping = {problem.type: _address("schemas", self.names.entries[problem.key]) for problem in problems}
        choices = [{"$ref": address} for address in mapping.values()]
        if len(choices) > 1:
            return {"oneOf": choices, "discriminator": {"propertyName": "type", "mapping": mapping}}
        return choices[0] if choices else _reference("schemas", "Problem")

    def _example_names(self, entry: Entry) -> list[str]:
        name = self.names.entries[entry.key]
        return [name, *(f"{name}-{number}" for number in range(2, len(entry.examples) + 1))]

    def _parameters(self) -> Record:
        if not (header := self.registry.idempotency_header):
            return {}
        description = "Makes the request safe to repeat. Send the same key and the same body on every retry."
        return {
            "IdempotencyKey": {"name": header, "in": "header", "description": description, "schema": _STRING}
        }


def _address(section: str, name: str) -> str:
    return f"#/components/{section}/{name}"


def _reference(section: str, name: str) -> Record:
    return {"$ref": _address(section, name)}
