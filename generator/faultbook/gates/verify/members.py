"""Checking a member's value against its schema, and saying what is wrong without quoting the value."""

from collections.abc import Iterator, Mapping
from typing import Any

import jsonschema_rs

from faultbook.registry.member_schemas.validation import is_member_schema, mismatch
from faultbook.registry.model import Member, Param


class MemberCheck:
    """Checks values against one schema.

    The schema must have passed `is_member_schema`, so that it refers to nothing that would be fetched.
    """

    def __init__(self, schema: Mapping[str, Any]) -> None:
        self._validator = jsonschema_rs.Draft202012Validator(dict(schema), validate_formats=True)
        self._declared = frozenset(_property_names(schema))

    def mismatch(self, value: object) -> tuple[str, str] | None:
        """Return where a value misses the schema, such as `[].detail`, and how. Return None if it fits."""
        try:
            found = None if self._validator.is_valid(value) else mismatch(self._validator, value)
        except ValueError:  # The validator has a limit of depth.
            return "", "is nested too deeply"
        if found is None:
            return None
        path, how = found
        return "".join(map(self._step, path)), how

    def _step(self, step: str | int) -> str:
        """Write one step of a path.

        A key that the schema does not name may be a secret, so it becomes `.*`.
        """
        if isinstance(step, int):
            return "[]"
        return f".{step}" if step in self._declared else ".*"


def member_checks(definitions: Mapping[str, Member | Param]) -> dict[str, MemberCheck]:
    """Return a check for each member or param that has a usable schema."""
    schemas = ((name, definition.schema) for name, definition in definitions.items())
    return {name: MemberCheck(schema) for name, schema in schemas if schema and is_member_schema(schema)}


def _property_names(part: object) -> Iterator[str]:
    """Yield the name of each property that a schema declares, at any depth."""
    if isinstance(part, Mapping):
        if isinstance(properties := part.get("properties"), Mapping):
            yield from properties
        part = list(part.values())
    if isinstance(part, list):
        for child in part:
            yield from _property_names(child)
