"""The objects that an OpenAPI schema may stand for, with `allOf` merged and each alternative apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from faultbook.common.mappings import lists_by_key
from faultbook.openapi.references import Node, References
from faultbook.openapi.walk import SchemaPart, included_schemas

WRAPPERS = ("error", "errors", "problem", "problems")  # the members that may hold the errors of a body
CODE_MEMBERS = ("code", "errorCode", "error_code")

_ERROR_NAME = re.compile(r"(?i)error|problem|(?<!de)fault|exception")


class PropertyValue(NamedTuple):
    """A value that a schema allows or shows for a property."""

    value: Any
    node: Node
    depth: int
    is_fixed: bool  # by `const`, `enum` or a discriminator; else it is an example or a default


@dataclass
class Shape:
    """One kind of object that a schema allows."""

    references: References
    parts: list[SchemaPart]  # the most specific first
    mapped: list[PropertyValue]  # the `type` values that a discriminator gives it
    is_wrapped: bool = False  # True under one of the `WRAPPERS`

    @cached_property
    def properties(self) -> dict[str, list[SchemaPart]]:
        found = ((pair, depth) for node, depth in self.parts for pair in node.children("properties"))
        return lists_by_key((name, SchemaPart(child, depth)) for (name, child), depth in found)

    @cached_property
    def is_named_as_error(self) -> bool:
        names = (
            node.path[-1] if node.path else node.document.file.rpartition("/")[2] for node, _ in self.parts
        )
        return self.is_wrapped or any(is_error_name(str(name)) for name in names)

    @cached_property
    def types(self) -> list[PropertyValue]:
        return [uri for uri in self.mapped or self.values("type") if isinstance(uri.value, str)]

    @cached_property
    def codes(self) -> list[PropertyValue]:
        return next(filter(None, map(self.values, CODE_MEMBERS)), [])

    def values(self, name: str, deepest: int | None = None) -> list[PropertyValue]:
        """List the narrowest set of values that a property is fixed to, or else its nearest examples."""
        fixed: list[list[PropertyValue]] = []
        shown: list[PropertyValue] = []
        for node, depth in self.properties.get(name, ()):
            parts = [part.node for part in included_schemas(node, self.references)]
            if choices := [PropertyValue(*pair, depth, True) for part in parts for pair in self._fixed(part)]:
                fixed.append(choices)
            if not shown and (deepest is None or depth <= deepest):
                shown = [PropertyValue(*pair, depth, False) for part in parts for pair in _shown(part)]
        return min(fixed, key=len) if fixed else shown

    def _fixed(self, schema: Node) -> Iterator[tuple[Any, Node]]:
        choices = [
            self.references.resolve(node) for word in ("oneOf", "anyOf") for _, node in schema.children(word)
        ]
        for node in (schema, *choices):
            if node.get("const") is not None:
                yield node.get("const"), node.child("const")
            else:
                for word in ("enum", "x-extensible-enum"):
                    yield from ((item.value, item) for _, item in node.children(word))


def is_error_name(name: str) -> bool:
    return _ERROR_NAME.search(name) is not None


def examples_in(schema: Node) -> list[Node]:
    return [schema.child("example"), *(example for _, example in schema.children("examples"))]


def _shown(schema: Node) -> Iterator[tuple[Any, Node]]:
    nodes = [schema.child("default"), *examples_in(schema)]
    return ((node.value, node) for node in nodes if node.value is not None)


class Shapes:
    """The shapes of each schema, worked out once."""

    def __init__(self, references: References) -> None:
        self.references = references
        self._shapes: dict[int, list[Shape]] = {}
        self._choices: dict[int, dict[int, tuple[Node, list[PropertyValue]]]] = {}

    def of(self, schema: Node) -> list[Shape]:
        key = self.identity(schema)
        if key not in self._shapes:
            self._shapes[key] = list(self._expand(schema))
        return self._shapes[key]

    def identity(self, schema: Node) -> int:
        is_pointer = isinstance(schema.value, dict) and schema.value.keys() == {"$ref"}
        return id((self.references.resolve(schema) if is_pointer else schema).value)

    def _expand(self, schema: Node) -> Iterator[Shape]:
        pending: list[tuple[Node, list[SchemaPart], list[PropertyValue], bool]] = [(schema, [], [], False)]
        seen: set[int] = set()
        for node, around, mapped, is_wrapped in pending:  # the list grows as it is read
            if self.identity(node) in seen:
                continue
            seen.add(self.identity(node))
            own = included_schemas(node, self.references)
            taken = {id(part.node.value) for part in own}
            below = own[-1].depth + 1 if own else 0
            parts = own + [
                SchemaPart(outer, below + depth) for outer, depth in around if id(outer.value) not in taken
            ]
            for part in own:
                choices = self._choices_in(part.node)
                # A schema that extends a union which lists it has already made the choice.
                made = [choices[id(base.value)][1] for base, _ in own if id(base.value) in choices]
                if made and (part.depth or len(choices) == 1):
                    mapped = mapped or made[0]
                else:
                    pending += ((choice, parts, values, is_wrapped) for choice, values in choices.values())
            shape = Shape(self.references, parts, mapped, is_wrapped)
            yield shape
            if "type" in shape.properties or mapped:  # what a problem holds is no problem type
                continue
            inner = [part.node for name in WRAPPERS for part in shape.properties.get(name, ())]
            pending += ((wrapped, [], [], True) for wrapped in inner)
            pending += ((base.child("items"), [], [], is_wrapped) for base, _ in own if base.get("items"))

    def _choices_in(self, schema: Node) -> dict[int, tuple[Node, list[PropertyValue]]]:
        if id(schema.value) not in self._choices:
            choices: dict[int, tuple[Node, list[PropertyValue]]] = {}
            for word in ("oneOf", "anyOf"):
                choices |= {
                    id(self.references.resolve(node).value): (node, []) for _, node in schema.children(word)
                }
            discriminator = schema.child("discriminator")
            for key, entry in discriminator.children("mapping"):
                target = self._mapped_schema(entry)
                values = choices.setdefault(id(target.value), (target, []))[1]
                if discriminator.get("propertyName") == "type":
                    values.append(PropertyValue(key, entry, 0, True))
            self._choices[id(schema.value)] = choices
        return self._choices[id(schema.value)]

    def _mapped_schema(self, entry: Node) -> Node:
        target = entry
        if isinstance(entry.value, str):
            is_name = not re.search(r"[#/]|\.(ya?ml|json)$", entry.value)
            target = self.references.follow(
                entry, f"#/components/schemas/{entry.value}" if is_name else entry.value
            )
        target = self.references.resolve(target)
        # The key is a type even where its schema is missing.
        return target if isinstance(target.value, dict) else Node(entry.document, entry.path, {})
