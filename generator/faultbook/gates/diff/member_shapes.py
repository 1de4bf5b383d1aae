"""How a member's schema changed, as a client that reads the member sees it."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from faultbook.gates.diff.changes import Change
from faultbook.text.suggest import listed

Schema = Mapping[str, Any]

_COMBINATORS = ("allOf", "anyOf", "oneOf")
# What narrows a value without being its type, its parts or a list of values.
_CONSTRAINTS = (
    "format", "pattern", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum",
    "exclusiveMaximum", "multipleOf", "minItems", "maxItems", "uniqueItems", "contains", "minProperties",
    "maxProperties", "propertyNames", "dependentRequired", "dependentSchemas", "not", "if", "then", "else",
)  # fmt: skip
_TYPE_OF = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}


class _Shape:
    """One value, with everything that `$ref` and the combinators say about it gathered."""

    def __init__(self, root: Schema, schemas: Iterable[Any]) -> None:
        self.root = root
        self.nodes: dict[int, Schema] = {}
        self.starts = list(schemas)
        pending = list(self.starts)
        while pending:
            node = pending.pop()
            if isinstance(node, dict) and id(node) not in self.nodes:
                self.nodes[id(node)] = node
                pending.append(self._target(node))
                pending += (branch for name in _COMBINATORS for branch in _list(node.get(name)))

    def _target(self, node: Schema) -> Any:
        reference = node.get("$ref")
        if not isinstance(reference, str) or not (reference == "#" or reference.startswith("#/")):
            return None
        target: Any = self.root
        for step in unquote(reference).split("/")[1:]:
            children = dict(enumerate(target)) if isinstance(target, list) else _dict(target)
            name = step.replace("~1", "/").replace("~0", "~")
            target = next((child for key, child in children.items() if str(key) == name), None)
        return target

    def stated(self, keyword: str) -> list[Any]:
        return [node[keyword] for node in self.nodes.values() if keyword in node]

    def values(self) -> list[Any]:
        return [*self.stated("const"), *(value for enum in self.stated("enum") for value in _list(enum))]

    def types(self) -> str:
        names = {str(name) for stated in self.stated("type") for name in _list(stated) or [stated]}
        names = names or {_TYPE_OF.get(type(value), "null") for value in self.values()}
        return ",".join(sorted(names - {"integer"} if "number" in names else names))

    def required(self) -> set[str]:
        """The properties that every value has, whichever alternative it takes."""
        known: dict[int, set[str]] = {}

        def of(node: Any, depth: int) -> set[str]:
            if not isinstance(node, dict) or depth > 100:
                return set()
            if id(node) not in known:
                known[id(node)] = set()  # for a cycle
                names = set(map(str, _list(node.get("required"))))
                for part in (self._target(node), *_list(node.get("allOf"))):
                    names |= of(part, depth + 1)
                for alternatives in (_list(node.get("anyOf")), _list(node.get("oneOf"))):
                    objects = [each for each in alternatives if _dict(each).get("type", "object") == "object"]
                    names |= (
                        set.intersection(*(of(each, depth + 1) for each in objects)) if objects else set()
                    )
                known[id(node)] = names
            return known[id(node)]

        return set().union(*(of(start, 0) for start in self.starts))

    def parts(self) -> dict[str, "_Shape"]:
        """By what a path adds to reach them: `.name`, `[]`, `[0]`, or `.*` for a mapping's values."""
        found: dict[str, list[Any]] = {}
        for node in self.nodes.values():
            children: list[tuple[str, Any]] = [
                *((f".{name}", child) for name, child in _dict(node.get("properties")).items()),
                *((f".{name}", {}) for name in _list(node.get("required"))),
                *((f"[{index}]", child) for index, child in enumerate(_list(node.get("prefixItems")))),
                *((".*", child) for child in _dict(node.get("patternProperties")).values()),
            ]
            for step, keyword in (("[]", "items"), (".*", "additionalProperties")):
                children += [(step, node[keyword])] if _dict(node.get(keyword)) else []
            for step, child in children:
                found.setdefault(step, []).extend([child] if child else [])
        return {step: _Shape(self.root, schemas) for step, schemas in sorted(found.items())}


def shape_changes(name: str, old: Schema, new: Schema) -> Iterator[Change]:
    at = ("members", name, "schema")
    pending = deque([(name, _Shape(old, [old]), _Shape(new, [new]))] if old != new else [])
    seen = set()  # a schema may contain itself
    while pending:
        path, before, after = pending.popleft()
        if (pair := (frozenset(before.nodes), frozenset(after.nodes))) in seen:
            continue
        seen.add(pair)
        if before.types() and before.types() != after.types():
            yield Change("member-type-changed", "", path, before.types(), after.types() or "any", at)
            continue
        yield from _value_changes(path, before, after, at)
        old_parts, new_parts = before.parts(), after.parts()
        was_required, is_required = before.required(), after.required()
        for step in sorted(old_parts.keys() | new_parts.keys()):
            is_named = step[0] == "." and step != ".*"
            if is_named and (step not in new_parts or step not in old_parts):
                yield Change(
                    "member-defined" if step in new_parts else "member-withdrawn", "", path + step, at=at
                )
                continue
            if is_named and (step[1:] in was_required) != (step[1:] in is_required):
                kind = "property-required" if step[1:] in is_required else "property-optional"
                yield Change(kind, "", path + step, at=at)
            if step in old_parts:
                pending.append((path + step, old_parts[step], new_parts.get(step) or _Shape(new, [])))


def _value_changes(path: str, before: _Shape, after: _Shape, at: tuple[str, ...]) -> Iterator[Change]:
    keywords = [
        name for name in _CONSTRAINTS if _spelled(before.stated(name)) != _spelled(after.stated(name))
    ]
    old_values, new_values = _spelled(before.values()), _spelled(after.values())
    if old_values - new_values or (new_values and not old_values):
        keywords.append("enum")
    elif new_values != old_values:
        yield Change("member-values-added", "", path, at=at)
    if keywords:
        yield Change("member-values-changed", "", path, at=at, cause=listed(keywords))


def _spelled(values: list[Any]) -> set[str]:
    return {json.dumps(value, sort_keys=True) for value in values}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _dict(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}
