"""A member's schema as the alternatives that a value may take, each of one JSON type."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from faultbook.registry.member_schemas.parts import ROOT, Schema, schema_parts

ANY = "any"
MAX_ALTERNATIVES = 2_000  # of one value

_TYPE_OF = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}


class TooIntricate(Exception):
    """Alternatives multiply, so a short schema can take longer to compare than anyone would wait."""


@dataclass(frozen=True, eq=False)
class Alternative:
    reader: "Reader"
    type: str
    nodes: Sequence[Schema]  # all of them apply
    values: frozenset[str] | None  # as JSON; None if any value of the type will do

    def admits(self, other_type: str) -> bool:
        return admits(self.type, other_type)

    def stated(self, keyword: str) -> list[Any]:
        return [node[keyword] for node in self.nodes if keyword in node]

    @cached_property
    def origin(self) -> frozenset[int]:
        """The same whichever reference led here."""
        return frozenset(id(node) for node in self.nodes if node.keys() != {"$ref"})

    @cached_property
    def required(self) -> set[str]:
        return {f".{name}" for names in self.stated("required") for name in names}

    @cached_property
    def children(self) -> dict[str, list[Any]]:
        """Their schemas, by what a path adds: `.name`, `[]`, `[0]`, or `.*` for a mapping's values."""
        found: dict[str, list[Any]] = {}
        for node in self.nodes:
            for step, child in self.reader.children(node):
                if self.admits("object" if step[0] == "." else "array"):
                    found.setdefault(step, []).append(child)
        return {step: schemas for step, schemas in found.items() if False not in schemas}

    @cached_property
    def tags(self) -> dict[str, frozenset[str]]:
        """The properties with fixed values, by which a client tells objects apart."""
        choices = {step: self.reader.alternatives(schemas) for step, schemas in self.children.items()}
        return {
            step: frozenset(value for each in found for value in each.values or ())
            for step, found in choices.items()
            if step[0] == "." and all(each.values for each in found)
        }

    def excludes(self, other: "Alternative") -> bool:
        return any(values.isdisjoint(other.tags.get(step, values)) for step, values in self.tags.items())


class Reader:
    def __init__(self, schema: Mapping[str, Any]) -> None:
        self._parts = schema_parts(schema)
        self.root = self._parts[ROOT]
        self._alternatives: dict[frozenset[int], list[Alternative]] = {}
        self._children: dict[int, list[tuple[str, Any]]] = {}
        self._digests: dict[str, str] = {}

    def alternatives(self, schemas: Sequence[Any]) -> list[Alternative]:
        """Of a value that meets all of `schemas`. The same schemas always give the same list."""
        key = frozenset(map(id, schemas))
        if key not in self._alternatives:
            self._alternatives[key] = [each for nodes in self._ways(schemas) for each in self._by_type(nodes)]
        return self._alternatives[key]

    def children(self, node: Schema) -> list[tuple[str, Any]]:
        if id(node) not in self._children:
            others = [*node.get("patternProperties", {}).values(), node.get("additionalProperties")]
            others = list(filter(None, others))
            self._children[id(node)] = [
                *((f".{name}", child) for name, child in node.get("properties", {}).items()),
                *((f".{name}", True) for name in node.get("required", ())),
                *((f"[{index}]", child) for index, child in enumerate(node.get("prefixItems", ()))),
                *([("[]", node["items"])] if node.get("items") else []),
                *([(".*", {"anyOf": others})] if others else []),
            ]
        return self._children[id(node)]

    def digest(self, value: Any) -> str:
        """The same for two values of a keyword that say the same, wherever their references lead."""
        if isinstance(value, dict):
            value = {
                name: self._part_digest(each)
                if name == "$ref" and str(each) in self._parts
                else self.digest(each)
                for name, each in value.items()
            }
        elif isinstance(value, list):
            value = list(map(self.digest, value))
        return hashlib.sha256(_spelled(value).encode()).hexdigest()

    def _part_digest(self, name: str) -> str:
        if name not in self._digests:
            self._digests[name] = ""  # a part may contain itself
            self._digests[name] = self.digest(self._parts[name])
        return self._digests[name]

    def _ways(self, schemas: Sequence[Any]) -> Iterator[list[Schema]]:
        """The nodes that apply together, for each way to choose among `anyOf` and `oneOf`."""
        ways: list[tuple[dict[int, Schema], list[Any]]] = [({}, list(schemas))]
        for taken, pending in ways:  # which grows
            if len(ways) > MAX_ALTERNATIVES:
                raise TooIntricate
            while pending:
                node = pending.pop()
                if node is False:
                    break
                if isinstance(node, list):
                    ways += ((dict(taken), [*pending, choice]) for choice in node)
                    break
                if node is not True and id(node) not in taken:
                    taken[id(node)] = node
                    pending += (node[keyword] for keyword in ("anyOf", "oneOf") if keyword in node)
                    pending += node.get("allOf", ())
                    pending += [self._parts[node["$ref"]]] if "$ref" in node else []
            else:
                yield list(taken.values())

    def _by_type(self, nodes: Sequence[Schema]) -> Iterator[Alternative]:
        lists = [node["enum"] for node in nodes if "enum" in node]
        lists += ([node["const"]] for node in nodes if "const" in node)
        allowed = set.intersection(*(set(map(_spelled, each)) for each in lists)) if lists else None
        if stated := [_type_names(node["type"]) for node in nodes if "type" in node]:
            types = set.intersection(*stated)
        else:
            types = {ANY} if allowed is None else set(map(type_of, allowed))
        for name in sorted(without_subtypes(types)):
            values = frozenset(each for each in allowed or () if admits(name, type_of(each)))
            if values:
                yield Alternative(self, name, nodes, values)
            elif allowed is None:
                yield Alternative(self, name, nodes, frozenset(["null"]) if name == "null" else None)


def admits(wide: str, narrow: str) -> bool:
    return wide in (ANY, narrow) or (wide, narrow) == ("number", "integer")


def type_of(spelled: str) -> str:
    return _TYPE_OF.get(type(json.loads(spelled)), "null")


def without_subtypes(types: set[str]) -> set[str]:
    return {ANY} if ANY in types else types - {"integer"} if "number" in types else types


def _type_names(stated: str | list[str]) -> set[str]:
    names = {stated} if isinstance(stated, str) else set(stated)
    return names | {"integer"} if "number" in names else names


def _spelled(value: Any) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False)
