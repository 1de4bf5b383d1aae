"""The registry as OpenAPI's `components`."""

from collections import Counter
from collections.abc import Sequence

from faultbook.exports.naming import distinct, identifier
from faultbook.exports.openapi_30 import as_openapi_30
from faultbook.exports.openapi_schemas import Record, Schemas, as_markdown, reference
from faultbook.registry.model import Entry, ProblemType, Registry, by_status
from faultbook.runtime.core.problems import MEDIA_TYPE
from faultbook.runtime.core.statuses import phrase
from faultbook.runtime.server.fastapi_document import these_or_another

_STRING = {"type": "string"}


class Components:
    def __init__(self, registry: Registry, version: str, locale: str) -> None:
        """`version` is OpenAPI's: `3.0` or `3.1`."""
        self.registry = registry
        self.version = version
        self.schemas = Schemas(registry, locale)
        self.names = self.schemas.names.entries
        headers = {name.lower(): name for problem in registry.problems for name in problem.headers}
        self.header_spellings = dict(sorted(headers.items()))
        self.header_names = distinct({name: identifier(name, "Header") for name in self.header_spellings})

    def as_record(self) -> Record:
        schemas = self.schemas.as_record()
        if self.version == "3.0":
            schemas = {name: as_openapi_30(schema) for name, schema in schemas.items()}
        sections = {
            "schemas": schemas,
            "responses": self._responses(),
            "headers": {name: {"required": True, "schema": _STRING} for name in self.header_names.values()},
            "parameters": self._parameters(),
            "examples": {
                name: {"summary": self.schemas.text(entry.title), "value": body}
                for entry in self.registry.entries.values()
                for name, body in zip(self._example_names(entry), entry.examples, strict=True)
            },
        }
        return {name: section for name, section in sections.items() if section}

    def _responses(self) -> Record:
        registry = self.registry
        responses = {"Problem": self._response("Any problem.", reference("schemas", "Problem"), [])}
        for problem in registry.problems:
            name = self.names[problem.key]
            responses[name] = self._response(self.title(problem), reference("schemas", name), [problem])
        # An operation has one response per status, so types that share a status need one that holds them all.
        types = by_status(registry.problems)
        for status in sorted({*registry.statuses, *types}):
            row = registry.statuses.get(status)
            guidance = (row and self.schemas.markdown(row.guidance)) or phrase(status)
            responses[f"Status{status}"] = self.of_status(status, types.get(status, ()), guidance)
        return responses

    def title(self, problem: ProblemType) -> str:
        return as_markdown(self.schemas.text(problem.title))

    def of_status(self, status: int, problems: Sequence[ProblemType], description: str) -> Record:
        """A response of one of these types, or of any other."""
        types, names = [each.type for each in problems], [self.names[each.key] for each in problems]
        schema = these_or_another(types, names, "Problem") if problems else reference("schemas", "Problem")
        return self._response(description, schema, problems, status)

    def _response(
        self, description: str, schema: Record, problems: Sequence[ProblemType], status: int = 0
    ) -> Record:
        examples = {
            name: reference("examples", name)
            for problem in problems
            for name, body in zip(self._example_names(problem), problem.examples, strict=True)
            if status in (0, body["status"])
        }
        content = {"schema": schema, **({"examples": examples} if examples else {})}
        uses = Counter(name for problem in problems for name in sorted({*map(str.lower, problem.headers)}))
        headers = {
            self.header_spellings[name]: reference("headers", self.header_names[name])
            if count == len(problems)
            else {"schema": _STRING}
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

    def _parameters(self) -> Record:
        if not (header := self.registry.idempotency_header):
            return {}
        description = "Makes the request safe to repeat. Send the same key and the same body on every retry."
        return {
            "IdempotencyKey": {"name": header, "in": "header", "description": description, "schema": _STRING}
        }
