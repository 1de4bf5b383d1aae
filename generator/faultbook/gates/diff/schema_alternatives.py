"""A member's schema, read as the alternatives that a client tells apart.

`jsonschema_rs` can say whether one schema allows every value of another, but not where the two differ, and
its canonical form drops a property that may hold anything. A change is named by its property's path, so this
module follows the properties and items itself, and leaves every other constraint to the library.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import jsonschema_rs
from jsonschema_rs import canonical

from faultbook.registry.member_schemas.parts import ROOT, Schema, schema_parts, subschemas
from faultbook.runtime.core.json_types import stated_types

ANY = "any"  # This is the type of a value whose schema states none.
MAX_ALTERNATIVES = 2_000  # This limits the alternatives of one value.
MAX_REFERENCES = 2_000  # The library follows each reference anew, and cannot be interrupted.

# These keywords limit a value, apart from its type, its format, its listed values and its children.
CONSTRAINTS = (
    "pattern", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
    "multipleOf", "minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains",
    "minProperties", "maxProperties", "propertyNames", "dependentRequired", "dependentSchemas",
    "not", "if", "then", "else",
)  # fmt: skip
_DEFINITIONS = "#/$defs/"
_TYPE_OF = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}


class TooIntricate(Exception):
    """The comparison was given up. Alternatives multiply, so even a short schema can take hours."""


@dataclass(frozen=True, eq=False)
class Alternative:
    """One form that a value may take: one JSON type, and one choice in each `anyOf` and `oneOf`."""

    reader: "SchemaReader"
    type: str
    schemas: Sequence[Schema]  # The value meets all of these.
    values: frozenset[str] | None  # These are the JSON texts of `enum` or `const`, or None without a list.

    def stated(self, keyword: str) -> list[Any]:
        """Return the values that the alternative's schemas give a keyword."""
        return [schema[keyword] for schema in self.schemas if keyword in schema]

    @cached_property
    def origin(self) -> frozenset[int]:
        """Where the alternative is written. This is the same whichever reference led to it."""
        return frozenset(id(schema) for schema in self.schemas if schema.keys() != {"$ref"})

    @cached_property
    def constraints(self) -> Schema:
        """A schema that holds only the alternative's `CONSTRAINTS`, and the parts that they refer to."""
        parts = [{name: schema[name] for name in CONSTRAINTS if name in schema} for schema in self.schemas]
        return self.reader.with_definitions({"allOf": [True, *filter(None, parts)]})

    @cached_property
    def required(self) -> set[str]:
        """The required properties, each written as the step `.name`."""
        return {f".{name}" for names in self.stated("required") for name in names}

    @cached_property
    def children(self) -> dict[str, list[Any]]:
        """The schemas of each property and item, by the step that leads to it.

        A step is `.name`, `[0]`, `[]` for any item, or `.*` for any value of a mapping.
        """
        children: dict[str, list[Any]] = {}
        for schema in self.schemas:
            for step, child in self.reader.children(schema):
                if includes_type(self.type, "object" if step[0] == "." else "array"):
                    children.setdefault(step, []).append(child)
        return {step: schemas for step, schemas in children.items() if False not in schemas}

    @cached_property
    def tags(self) -> dict[str, frozenset[str]]:
        """The values of each property that has only listed ones. A client tells objects apart by these."""
        choices = {step: self.reader.alternatives(schemas) for step, schemas in self.children.items()}
        return {
            step: frozenset(value for alternative in alternatives for value in alternative.values or ())
            for step, alternatives in choices.items()
            if step[0] == "." and all(alternative.values for alternative in alternatives)
        }

    def excludes(self, other: "Alternative") -> bool:
        """Say whether a tag tells the two alternatives apart."""
        return any(values.isdisjoint(other.tags.get(step, values)) for step, values in self.tags.items())


class SchemaReader:
    """Reads one member's schema through its references. Asked twice, it returns the same objects."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        self._parts = schema_parts(schema, namer=lambda _, taken: str(len(taken)), prefix=_DEFINITIONS)
        self.root = self._parts[ROOT]
        self._alternatives: dict[frozenset[int], list[Alternative]] = {}
        self._children: dict[int, list[tuple[str, Any]]] = {}

    def alternatives(self, schemas: Sequence[Any]) -> list[Alternative]:
        """Return the alternatives of a value that meets all of `schemas`."""
        key = frozenset(map(id, schemas))
        if key not in self._alternatives:
            self._alternatives[key] = [
                alternative for chosen in self._combinations(schemas) for alternative in self._by_type(chosen)
            ]
        return self._alternatives[key]

    def children(self, schema: Schema) -> list[tuple[str, Any]]:
        """Return the step to each property and item that a schema names, with that child's schema."""
        if id(schema) not in self._children:
            unnamed = [*schema.get("patternProperties", {}).values(), schema.get("additionalProperties")]
            unnamed = list(filter(None, unnamed))
            self._children[id(schema)] = [
                *((f".{name}", child) for name, child in schema.get("properties", {}).items()),
                *((f".{name}", True) for name in schema.get("required", ())),
                *((f"[{index}]", child) for index, child in enumerate(schema.get("prefixItems", ()))),
                *([("[]", schema["items"])] if schema.get("items") else []),
                *([(".*", {"anyOf": unnamed})] if unnamed else []),
            ]
        return self._children[id(schema)]

    def with_definitions(self, schema: Schema) -> Schema:
        """Return a schema with the parts that it refers to, so that it stands alone."""
        names = list(islice(self._referenced(schema, ()), MAX_REFERENCES + 1))
        if len(names) > MAX_REFERENCES:
            raise TooIntricate
        return {**schema, "$defs": {name: self._parts[name] for name in names}}

    def _referenced(self, schema: Schema, trail: tuple[str, ...]) -> Iterator[str]:
        """Yield a part's name once for each way that leads to it. `trail` holds the parts on the way."""
        for subschema in subschemas(schema):
            if (name := subschema.get("$ref", "").removeprefix(_DEFINITIONS)) and name not in trail:
                yield name
                yield from self._referenced(self._parts[name], (*trail, name))

    def _combinations(self, schemas: Sequence[Any]) -> Iterator[list[Schema]]:
        """Yield the schemas that apply together, for each way to choose among `anyOf` and `oneOf`."""
        ways: list[tuple[dict[int, Schema], list[Any]]] = [({}, list(schemas))]
        for taken, pending in ways:  # Each choice adds further ways to this list.
            if len(ways) > MAX_ALTERNATIVES:
                raise TooIntricate
            while pending:
                schema = pending.pop()
                if schema is False:
                    break
                if isinstance(schema, list):
                    ways += ((dict(taken), [*pending, choice]) for choice in schema)
                    break
                if schema is not True and id(schema) not in taken:
                    taken[id(schema)] = schema
                    pending += (schema[keyword] for keyword in ("anyOf", "oneOf") if keyword in schema)
                    pending += schema.get("allOf", ())
                    if "$ref" in schema:
                        pending.append(self._parts[schema["$ref"].removeprefix(_DEFINITIONS)])
            else:
                yield list(taken.values())

    def _by_type(self, schemas: Sequence[Schema]) -> Iterator[Alternative]:
        """Yield one alternative for each JSON type that all of `schemas` allow."""
        enums = [schema["enum"] for schema in schemas if "enum" in schema]
        enums += ([schema["const"]] for schema in schemas if "const" in schema)
        allowed = set.intersection(*(set(map(json_text, enum)) for enum in enums)) if enums else None
        if stated := [_allowed_types(schema) for schema in schemas if "type" in schema]:
            types = set.intersection(*stated)
        else:
            types = {ANY} if allowed is None else set(map(type_of, allowed))
        for name in sorted(without_subtypes(types)):
            if values := frozenset(value for value in allowed or () if includes_type(name, type_of(value))):
                yield Alternative(self, name, schemas, values)
            elif allowed is None:
                yield Alternative(self, name, schemas, frozenset(["null"]) if name == "null" else None)


def surely_covers(wide: Schema, narrow: Schema, json_type: str) -> bool:
    """Say whether `wide` allows each value of a type that `narrow` allows. In any doubt, the answer is no."""
    if json_text(wide) == json_text(narrow):
        return True
    typed = {} if json_type == ANY else {"type": json_type}
    try:
        outer, inner = (jsonschema_rs.canonicalize(schema | typed, offline=True) for schema in (wide, narrow))
        return outer.covers(inner) == canonical.Containment.YES
    except (canonical.CanonicalizationError, ValueError):
        return False


def includes_type(wide: str, narrow: str) -> bool:
    """Say whether each value of the JSON type `narrow` has the type `wide` too."""
    return wide in (ANY, narrow) or (wide, narrow) == ("number", "integer")


def without_subtypes(types: set[str]) -> set[str]:
    """Leave out each type that another of `types` includes."""
    if ANY in types:
        return {ANY}
    return types - {"integer"} if "number" in types else types


def type_of(text: str) -> str:
    """Return the JSON type of a value that is written as JSON."""
    return _TYPE_OF.get(type(json.loads(text)), "null")


def json_text(value: Any) -> str:
    """Write a value as JSON, so that it can be compared. Python itself takes `true` for `1`."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


def _allowed_types(schema: Schema) -> set[str]:
    names = set(stated_types(schema))
    return names | {"integer"} if "number" in names else names
