"""Finding where the responses in an API's own OpenAPI document disagree with the registry."""

import re
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import jsonschema
import referencing
from referencing.exceptions import Unresolvable

from faultbook.common.findings import Finding, warning
from faultbook.common.suggest import listed
from faultbook.openapi.references import Node, References
from faultbook.registry.loader.operations import Described
from faultbook.registry.model import ProblemType, Registry
from faultbook.runtime.core.problems import MEDIA_TYPE
from faultbook.runtime.server.openapi_schemas import component_address
from faultbook.yaml_files.verbatim import as_json

# The validator raises these for a malformed schema. Reporting such a schema is left to OpenAPI's linters.
_BAD_SCHEMA = (
    Unresolvable,
    jsonschema.exceptions.UnknownType,
    re.error,
    ArithmeticError,
    AttributeError,
    TypeError,
    RecursionError,
)
_MAX_CALL_DEPTH = 400


def is_problem_media(name: str) -> bool:
    """Tell whether a media type is `application/problem+json`, in any case and with any parameters."""
    return name.partition(";")[0].strip().lower() == MEDIA_TYPE


def default_422(described: Described) -> Node | None:
    """Return the response that FastAPI itself gives an operation for an invalid request, if it has that."""
    for response, _ in described.responses:
        schema = response.child("content").child("application/json").child("schema")
        if schema.get("$ref") == component_address("schemas", "HTTPValidationError"):
            return response
    return None


def _json_value(value: Any) -> Any:
    """Convert a value that was read with its YAML spelling into plain JSON data."""

    def number(text: str) -> float:
        return int(Decimal(text)) if text.lstrip("-").isdigit() else float(text)

    return as_json(value, number, unfit=[])


def _with_depth_limit(check: Callable[..., Any]) -> Callable[..., Any]:
    """Make the check of a keyword raise RecursionError well before Python's own limit.

    At that limit, the validator's compiled dependencies may panic instead of raising an exception.
    """

    def guarded(*arguments: Any) -> Any:
        if sum(1 for _ in traceback.walk_stack(None)) > _MAX_CALL_DEPTH:
            raise RecursionError
        return check(*arguments)

    return guarded


class Contradictions:
    """Checks the responses of the `bundled` document, and collects the warnings in `findings`."""

    def __init__(self, registry: Registry, references: References, bundled: Any, version: str) -> None:
        self.findings: set[Finding] = set()
        self._registry = registry
        self._types = registry.types
        self._references = references
        # The schemas of OpenAPI 3.0 are nearly Draft 4's. An empty `referencing.Registry` fetches nothing.
        dialect = jsonschema.Draft4Validator if version == "3.0" else jsonschema.Draft202012Validator
        keywords = {name: _with_depth_limit(check) for name, check in dialect.VALIDATORS.items()}
        dialect = jsonschema.validators.extend(dialect, keywords)  # type: ignore[no-untyped-call]
        self._validator = dialect(_json_value(bundled), registry=referencing.Registry())
        self._rejections: dict[tuple[str, str, int], str] = {}

    def check_responses(self, described: Described) -> None:
        """Check the status and the examples of each problem type that an operation's responses name."""
        for response, uris in described.responses:
            examples = [example for example in self._examples(response) if example.get("type") in self._types]
            named = self._types.keys() & {*uris, *(example.get("type") for example in examples)}
            key = str(response.path[-1])  # This is a status, a range such as `4XX`, or `default`.
            for uri in named if key != "default" else ():
                problem = self._types[uri]
                if not any(str(status).startswith(key.rstrip("Xx")) for status in problem.statuses):
                    self._report(response, f"`{problem.slug}` has status {problem.status}, not {key}")
            for example in examples:
                self._check_example(example, self._types[example.get("type")])

    def check_default_422(self, operations: Sequence[Described]) -> None:
        """Warn once if FastAPI's own 422 stays in a document whose operations name no problem type."""
        responses = [response for response in map(default_422, operations) if response]
        if responses and not any(described.slugs for described in operations):
            message = "FastAPI's `HTTPValidationError` is kept, but your server sends problems instead"
            hint = "add --replace-errors, which replaces it in every operation"
            self.findings.add(warning("contradiction", responses[0].place, message, hint))

    def _examples(self, response: Node) -> Iterator[Node]:
        """Yield the response's example bodies that have a `type`."""
        for _, media in self._references.resolve(response).children("content"):
            examples = [media.child("example")]
            for _, example in media.children("examples"):
                examples.append(self._references.resolve(example).child("value"))
            yield from (example for example in examples if isinstance(example.get("type"), str))

    def _check_example(self, example: Node, problem: ProblemType) -> None:
        for name, values in self._registry.fixed_members(problem).items():
            if name in example.value and example.value[name] not in values:
                self._report(example.child(name), f"the `{name}` of `{problem.slug}` is `{values[0]}`")

    def check_media_type(self, response: Node, problems: Sequence[ProblemType]) -> None:
        """Warn if a response lists media types, but not the one that problems are sent in."""
        stated = [name for name, _ in self._references.resolve(response).children("content")]
        if stated and not any(map(is_problem_media, stated)):
            self._report(response, f"`{problems[0].slug}` is sent as `{MEDIA_TYPE}`, not as {listed(stated)}")

    def check_schema(self, response: Node, schema: Any, status: int, problems: Sequence[ProblemType]) -> bool:
        """Warn of each type whose examples the response's schema rejects. Return whether it accepts all."""
        accepts_all, schema = True, _json_value(schema)
        for problem in problems:
            if (key := (repr(schema), problem.slug, status)) not in self._rejections:
                bodies = ({**body, "status": status} for body in problem.examples)
                reasons = (self._rejection(schema, body) for body in bodies)
                self._rejections[key] = next(filter(None, reasons), "")
            if why := self._rejections[key]:
                accepts_all = False
                self._report(response, f"this response's schema refuses `{problem.slug}`: {why}")
        return accepts_all

    def _rejection(self, schema: Any, body: Mapping[str, Any]) -> str:
        """Return why the schema rejects a body, or an empty string if it does not."""
        with suppress(*_BAD_SCHEMA):
            for violation in self._validator.evolve(schema=schema).iter_errors(body):
                if violation.instance is None and violation.schema.get("nullable"):
                    continue  # The validator does not know OpenAPI 3.0's `nullable`.
                if violation.path or violation.validator == "required":
                    return str(violation.message)
                return (
                    f"see its `{violation.validator}`"  # The validator's message would quote the whole body.
                )
        return ""

    def _report(self, node: Node, message: str) -> None:
        hint = "what the document says is kept: correct it or the registry, or add --replace-errors"
        self.findings.add(warning("contradiction", node.place, message, hint))
