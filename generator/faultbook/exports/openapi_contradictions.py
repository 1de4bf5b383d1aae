"""Where the responses in an API's own OpenAPI document say something else than the registry."""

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
from faultbook.yaml_files.verbatim import as_json

# What a malformed schema makes the validator raise. That is a linter's to report.
_BAD_SCHEMA = (
    Unresolvable,
    jsonschema.exceptions.UnknownType,
    re.error,
    ArithmeticError,
    AttributeError,
    TypeError,
    RecursionError,
)
_MOST_CALLS = 400


def is_problem_media(name: str) -> bool:
    return name.partition(";")[0].strip().lower() == MEDIA_TYPE


def _json_value(value: Any) -> Any:
    def number(text: str) -> float:
        return int(Decimal(text)) if text.lstrip("-").isdigit() else float(text)

    return as_json(value, number, unfit=[])


def _within_the_stack(check: Callable[..., Any]) -> Callable[..., Any]:
    """Give up on a deep schema in time. At Python's own limit, the validator's compiled parts may panic."""

    def guarded(*arguments: Any) -> Any:
        if sum(1 for _ in traceback.walk_stack(None)) > _MOST_CALLS:
            raise RecursionError
        return check(*arguments)

    return guarded


class Contradictions:
    def __init__(self, registry: Registry, references: References, bundled: Any, version: str) -> None:
        self.findings: set[Finding] = set()
        self._registry = registry
        self._types = {problem.type: problem for problem in registry.problems}
        self._references = references
        # The schemas of OpenAPI 3.0 are nearly Draft 4's. With an empty registry, nothing is fetched.
        dialect = jsonschema.Draft4Validator if version == "3.0" else jsonschema.Draft202012Validator
        keywords = {name: _within_the_stack(check) for name, check in dialect.VALIDATORS.items()}
        dialect = jsonschema.validators.extend(dialect, keywords)  # type: ignore[no-untyped-call]
        self._validator = dialect(_json_value(bundled), registry=referencing.Registry())
        self._refusals: dict[tuple[str, str, int], str] = {}

    def check_responses(self, described: Described) -> None:
        """The types that they name themselves, in a schema or an example."""
        for response, uris in described.responses:
            examples = [each for each in self._examples(response) if each.get("type") in self._types]
            named = self._types.keys() & {*uris, *(each.get("type") for each in examples)}
            key = str(response.path[-1])
            for problem in map(self._types.__getitem__, named) if key != "default" else ():
                if not any(str(status).startswith(key.rstrip("Xx")) for status in problem.statuses):
                    self._report(response, f"`{problem.slug}` has status {problem.status}, not {key}")
            for example in examples:
                self._check_example(example, self._types[example.get("type")])

    def _examples(self, response: Node) -> Iterator[Node]:
        for _, media in self._references.resolve(response).children("content"):
            named = (self._references.resolve(each).child("value") for _, each in media.children("examples"))
            yield from (
                each for each in (media.child("example"), *named) if isinstance(each.get("type"), str)
            )

    def _check_example(self, example: Node, problem: ProblemType) -> None:
        for name, values in self._registry.fixed_members(problem).items():
            if name in example.value and example.value[name] not in values:
                self._report(example.child(name), f"the `{name}` of `{problem.slug}` is `{values[0]}`")

    def check_media_type(self, response: Node, problems: Sequence[ProblemType]) -> None:
        stated = [name for name, _ in self._references.resolve(response).children("content")]
        if stated and not any(map(is_problem_media, stated)):
            self._report(response, f"`{problems[0].slug}` is sent as `{MEDIA_TYPE}`, not as {listed(stated)}")

    def check_schema(self, response: Node, schema: Any, status: int, problems: Sequence[ProblemType]) -> bool:
        """Returns whether the schema accepts the examples of them all."""
        is_fitting, schema = True, _json_value(schema)
        for problem in problems:
            if (key := (repr(schema), problem.slug, status)) not in self._refusals:
                bodies = ({**body, "status": status} for body in problem.examples)
                self._refusals[key] = next(filter(None, (self._refusal(schema, each) for each in bodies)), "")
            if why := self._refusals[key]:
                is_fitting = False
                self._report(response, f"this response's schema refuses `{problem.slug}`: {why}")
        return is_fitting

    def _refusal(self, schema: Any, body: Mapping[str, Any]) -> str:
        with suppress(*_BAD_SCHEMA):
            for fault in self._validator.evolve(schema=schema).iter_errors(body):
                if not (fault.instance is None and fault.schema.get("nullable")):
                    return (
                        str(fault.message)
                        if fault.path or fault.validator == "required"
                        else f"see its `{fault.validator}`"
                    )
        return ""

    def _report(self, node: Node, message: str) -> None:
        hint = "what the document says is kept: correct it, or the registry"
        self.findings.add(warning("contradiction", node.place, message, hint))
