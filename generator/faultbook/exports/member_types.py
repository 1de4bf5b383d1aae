"""Writing the JSON Schemas of members and params as types of Python or TypeScript.

Where a language cannot express a schema, the type accepts more values than the schema, never fewer.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from faultbook.exports.naming import named_schemas, pascal_case, unused
from faultbook.registry.member_schemas.parts import Schema
from faultbook.runtime.core.json_types import stated_types

_IMPLIED_TYPES = {"properties": "object", "items": "array"}


class TypeField(NamedTuple):
    """One property of an object, with its type as the language writes it."""

    name: str
    type: str
    required: bool


@dataclass(frozen=True)
class TypeSyntax:
    """How a language writes types. `reference`, `array`, `mapping` and `alias` are for `str.format`."""

    anything: str  # This is the type of any value.
    scalars: Mapping[str, str]  # Its keys are JSON Schema's names, such as `integer`.
    literal: Callable[[Any], str | None]  # It returns None if the language has no type for just this value.
    reference: str
    union: Callable[[Sequence[str]], str]
    array: str
    mapping: str
    record: Callable[[str, Sequence[TypeField]], str]  # It defines a named type of object that has fields.
    alias: str


class TypeWriter:
    """Collects the type definitions of one generated module.

    `definitions` has the source code of each type by its name. `parts` has, for each name given to `define`,
    the names of all the types that its schema needed.
    """

    def __init__(self, syntax: TypeSyntax) -> None:
        self.definitions: dict[str, str] = {}
        self.parts: dict[str, list[str]] = {}
        self._syntax = syntax
        self._taken: set[str] = set()

    def define(self, name: str, schema: Mapping[str, Any]) -> None:
        """Define a type called `name` for a schema, and further types for the objects inside it."""
        parts, count_before = named_schemas(name, schema), len(self.definitions)
        self._taken.update(parts)
        for part_name, part in parts.items():
            if _types(part) == ["object"] and part.get("properties"):
                source = self._syntax.record(part_name, self._fields(part, part_name))
            else:
                source = self._syntax.alias.format(part_name, self._type(part, f"{part_name}_Value"))
            self.definitions[part_name] = source
        added = islice(reversed(self.definitions), len(self.definitions) - count_before)
        self.parts[name] = sorted(added)

    def scalar(self, schema: Mapping[str, Any]) -> str | None:
        """Return a built-in type such as `str`, if the schema says nothing but its scalar `type`."""
        kind = schema.get("type")
        return self._syntax.scalars.get(kind) if len(schema) == 1 and isinstance(kind, str) else None

    def expression(self, name: str, schema: Mapping[str, Any]) -> str:
        """Return the type of a schema. Unless it is a plain scalar, define it, as `name` if that is free."""
        if scalar := self.scalar(schema):
            return scalar
        name = unused(name, self._taken)
        self.define(name, schema)
        return name

    def _type(self, schema: Schema | bool, name: str) -> str:
        """Write the type of a schema. If an object in it needs a definition, name that after `name`."""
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
    """List a schema's JSON types. Without `type`, `properties` implies an object and `items` an array."""
    return stated_types(schema) or [kind for keyword, kind in _IMPLIED_TYPES.items() if keyword in schema]


def _choices(schema: Schema) -> list[Schema | bool]:
    # The first part of an `allOf` stands for all of it, since it accepts every value that the whole accepts.
    return list(schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf", ())[:1])
