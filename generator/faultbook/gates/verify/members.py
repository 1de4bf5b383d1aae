"""Holding a value to its schema, and saying how it misses without quoting it."""

from collections.abc import Iterator, Mapping
from typing import Any

import jsonschema_rs

from faultbook.registry.member_schemas.validation import is_member_schema, mismatch
from faultbook.registry.model import Member, Param


class MemberCheck:
    def __init__(self, schema: Mapping[str, Any]) -> None:
        """The schema has passed `is_member_schema`, so it refers to nothing that would be fetched."""
        self._validator = jsonschema_rs.Draft202012Validator(dict(schema), validate_formats=True)
        self._declared = frozenset(_property_names(schema))

    def mismatch(self, value: object) -> tuple[str, str] | None:
        """Where in the value, such as `[].detail`, and how."""
        try:
            found = None if self._validator.is_valid(value) else mismatch(self._validator, value)
        except ValueError:  # the validator's limit
            return "", "is nested too deeply"
        return found and ("".join(map(self._step, found[0])), found[1])

    def _step(self, step: str | int) -> str:
        if isinstance(step, int):
            return "[]"
        return f".{step}" if step in self._declared else ".*"


def member_checks(definitions: Mapping[str, Member | Param]) -> dict[str, MemberCheck]:
    schemas = ((name, each.schema) for name, each in definitions.items())
    return {name: MemberCheck(schema) for name, schema in schemas if schema and is_member_schema(schema)}


def _property_names(part: object) -> Iterator[str]:
    if isinstance(part, Mapping):
        if isinstance(properties := part.get("properties"), Mapping):
            yield from properties
        part = list(part.values())
    if isinstance(part, list):
        for child in part:
            yield from _property_names(child)
