"""Members' JSON Schemas as a language's types. What a type cannot express is widened, never narrowed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from faultbook.exports.naming import named_schemas, pascal_case, unused
from faultbook.registry.member_schemas.parts import Schema
from faultbook.runtime.core.json_types import stated_types

_IMPLIED_TYPES = {"properties": "object", "items": "array"}


class TypeField(NamedTuple):
    name: str
    type: str
    required: bool


@dataclass(frozen=True)
class Syntax:
    """How a language writes types. Each text is a pattern for `str.format`."""

    anything: str
    scalars: Mapping[str, str]
    literal: Callable[[Any], str | None]  # None if the language has no type for this one value
    reference: str
    union: Callable[[Sequence[str]], str]
    array: str
    mapping: str
    record: Callable[[str, Sequence[TypeField]], str]
    alias: str


class TypeWriter:
    def __init__(self, syntax: Syntax) -> None:
        self.definitions: dict[str, str] = {}  # name to source
        self.parts: dict[str, list[str]] = {}  # for each schema's type, the names of all that it defined
        self._syntax = syntax
        self._taken: set[str] = set()

    def define(self, name: str, schema: Mapping[str, Any]) -> None:
        parts, known = named_schemas(name, schema), len(self.definitions)
        self._taken.update(parts)
        for part_name, part in parts.items():
            if _types(part) == ["object"] and part.get("properties"):
                source = self._syntax.record(part_name, self._fields(part, part_name))
            else:
                source = self._syntax.alias.format(part_name, self._type(part, f"{part_name}_Value"))
            self.definitions[part_name] = source
        self.parts[name] = sorted(islice(reversed(self.definitions), len(self.definitions) - known))

    def scalar(self, schema: Mapping[str, Any]) -> str | None:
        """The language's own type, if the schema says no more than that."""
        kind = schema.get("type")
        return self._syntax.scalars.get(kind) if len(schema) == 1 and isinstance(kind, str) else None

    def expression(self, name: str, schema: Mapping[str, Any]) -> str:
        """A scalar's own type. Any other is defined, under `name` if that is free."""
        if scalar := self.scalar(schema):
            return scalar
        name = unused(name, self._taken)
        self.define(name, schema)
        return name

    def _type(self, schema: Schema | bool, name: str) -> str:
        """`name` is for a record, should one need defining."""
        if isinstance(schema, bool):
            return self._syntax.anything
        values = [schema["const"]] if "const" in schema else schema.get("enum", [])
        literals = [literal for literal in map(self._syntax.literal, values) if literal]
        if values and len(literals) == len(values):
            return self._either(literals)
        if "$ref" in schema:
            return self._syntax.reference.format(schema["$ref"])
        if types := _types(schema):
            return self._either([self._of_type(kind, schema, name) for kind in types])
        return self._either([self._type(choice, name) for choice in _choices(schema)])

    def _of_type(self, kind: str, schema: Schema, name: str) -> str:
        if kind == "array":
            item = True if "prefixItems" in schema else schema.get("items", True)
            return self._syntax.array.format(self._type(item, name.removesuffix("_Value") + "_Item"))
        if kind != "object":
            return self._syntax.scalars[kind]
        if not schema.get("properties"):
            value = True if "patternProperties" in schema else schema.get("additionalProperties", True)
            return self._syntax.mapping.format(self._type(value, name))
        name = unused(name, self._taken)
        self._taken.add(name)
        self.definitions[name] = self._syntax.record(name, self._fields(schema, name))
        return self._syntax.reference.format(name)

    def _fields(self, schema: Schema, owner: str) -> list[TypeField]:
        required = set(schema.get("required", ()))
        return [
            TypeField(name, self._type(part, f"{owner}_{pascal_case(name) or 'Field'}"), name in required)
            for name, part in schema["properties"].items()
        ]

    def _either(self, choices: Sequence[str]) -> str:
        choices = list(dict.fromkeys(choices))
        if not choices or self._syntax.anything in choices:
            return self._syntax.anything
        return choices[0] if len(choices) == 1 else self._syntax.union(choices)


def _types(schema: Schema) -> list[str]:
    return stated_types(schema) or [kind for keyword, kind in _IMPLIED_TYPES.items() if keyword in schema]


def _choices(schema: Schema) -> list[Schema | bool]:
    # Any one part of an `allOf` admits every value of the whole.
    return list(schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf", ())[:1])
