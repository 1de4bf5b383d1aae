"""The registry as OpenAPI's `components`."""

from collections import Counter
from collections.abc import Sequence

from faultbook.exports.naming import distinct, identifier
from faultbook.exports.openapi.schemas import SchemaWriter, as_markdown
from faultbook.exports.openapi.version_30 import as_openapi_30
from faultbook.registry.model import Entry, ProblemType, Registry, by_status
from faultbook.runtime.core.problems import MEDIA_TYPE
from faultbook.runtime.core.statuses import phrase
from faultbook.runtime.server.openapi_schemas import STRING, JsonObject, listed_or_any_problem, reference


class ComponentWriter:
    """Writes a document's `components`, for the OpenAPI `version` that is either `3.0` or `3.1`."""

    def __init__(self, registry: Registry, version: str, locale: str) -> None:
        self.registry = registry
        self.version = version
        self.schemas = SchemaWriter(registry, locale)
        self.names = self.schemas.names.entries
        headers = {name.lower(): name for problem in registry.problems for name in problem.headers}
        self.header_spellings = dict(sorted(headers.items()))
        self.header_names = distinct({name: identifier(name, "Header") for name in self.header_spellings})

    def sections(self) -> JsonObject:
        """Return each section that is not empty, such as `schemas` and `responses`, by its name."""
        schemas = self.schemas.section()
        if self.version == "3.0":
            schemas = {name: as_openapi_30(schema) for name, schema in schemas.items()}
        sections = {
            "schemas": schemas,
            "responses": self._responses(),
            "headers": {name: {"required": True, "schema": STRING} for name in self.header_names.values()},
            "parameters": self._parameters(),
            "examples": {
                name: {"summary": self.schemas.text(entry.title), "value": body}
                for entry in self.registry.entries.values()
                for name, body in zip(self._example_names(entry), entry.examples, strict=True)
            },
        }
        return {name: section for name, section in sections.items() if section}

    def _responses(self) -> JsonObject:
        registry = self.registry
        responses = {"Problem": self._response("Any problem.", reference("schemas", "Problem"), [])}
        for problem in registry.problems:
            name = self.names[problem.key]
            responses[name] = self._response(self.title(problem), reference("schemas", name), [problem])
        # An operation has one response per status, so types that share a status need one that holds them all.
        types = by_status(registry.problems)
        for status in sorted({*registry.statuses, *types}):
            row = registry.statuses.get(status)
            guidance = (row and self.schemas.settings_markdown(row.guidance)) or phrase(status)
            responses[f"Status{status}"] = self.status_response(status, types.get(status, ()), guidance)
        return responses

    def title(self, problem: ProblemType) -> str:
        """Return the type's title as Markdown."""
        return as_markdown(self.schemas.text(problem.title))

    def status_response(self, status: int, problems: Sequence[ProblemType], description: str) -> JsonObject:
        """Describe a response with this status, whose problem is of one of these types or of any other."""
        names = {problem.type: self.names[problem.key] for problem in problems}
        schema = listed_or_any_problem(names, "Problem") if problems else reference("schemas", "Problem")
        return self._response(description, schema, problems, status)

    def _response(
        self, description: str, schema: JsonObject, problems: Sequence[ProblemType], status: int | None = None
    ) -> JsonObject:
        """Describe a response with the types' headers and examples. `status` selects among the examples."""
        examples = {
            name: reference("examples", name)
            for problem in problems
            for name, body in zip(self._example_names(problem), problem.examples, strict=True)
            if status in (None, body["status"])
        }
        content = {"schema": schema, **({"examples": examples} if examples else {})}
        uses = Counter(name for problem in problems for name in sorted({*map(str.lower, problem.headers)}))
        # A header's component says that it is required, which is true only if all of these types send it.
        headers = {
            self.header_spellings[name]: reference("headers", self.header_names[name])
            if count == len(problems)
            else {"schema": STRING}
            for name, count in uses.items()
        }
        return {
            "description": description,
            **({"headers": headers} if headers else {}),
            "content": {MEDIA_TYPE: content},
        }

    def _example_names(self, entry: Entry) -> list[str]:
        name = self.names[entry.key]
        return [name, *(f"{name}-{number}" for number in range(2, len(entry.examples) + 1))]

    def _parameters(self) -> JsonObject:
        if not (header := self.registry.idempotency_header):
            return {}
        description = "Makes the request safe to repeat. Send the same key and the same body on every retry."
        return {
            "IdempotencyKey": {"name": header, "in": "header", "description": description, "schema": STRING}
        }
