"""A member's schema refers to parts of itself. Inside another document, those parts need names."""

from collections.abc import Iterator, Mapping
from typing import Any

import orjson
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from faultbook.exports.naming import pascal_case, unused

Schema = dict[str, Any]

_REFERENCES = ("$ref", "$dynamicRef")
_IN_PLACE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else")
_SCAFFOLDING = ("$schema", "$id", "$anchor", "$dynamicAnchor", "$defs", "definitions", *_REFERENCES)


def named_schemas(name: str, schema: Mapping[str, Any], prefix: str = "") -> dict[str, Schema]:
    """`schema` under `name`, then each part that it refers to. Every `$ref` becomes `prefix` + a name."""
    root: Schema = orjson.loads(orjson.dumps(schema))  # a copy, in which YAML's aliases share nothing
    parts, names = {name: root}, {id(root): name}
    targets: dict[int, tuple[Schema, list[str]]] = {}
    pending = [(root, Registry[Any]().resolver_with_root(DRAFT202012.create_resource(root)))]
    while pending:
        node, resolver = pending.pop()
        if id(node) in targets:
            continue
        targets[id(node)] = (node, [])
        for reference in (node[keyword] for keyword in _REFERENCES if keyword in node):
            try:
                found = resolver.lookup(reference)
            except Unresolvable:  # a meta-schema, the only outside reference that passes `check`
                continue
            part = found.contents
            if not isinstance(part, dict):
                part = {} if part else {"not": {}}
            if id(part) not in names:
                label = pascal_case(reference.rpartition("/")[2]) or "Part"
                names[id(part)] = unused(f"{name}_{label}", parts)
                parts[names[id(part)]] = part
                pending.append((part, found.resolver))
            targets[id(node)][1].append(prefix + names[id(part)])
        pending += [
            (child, resolver.in_subresource(DRAFT202012.create_resource(child)))
            for child in _children(node)
            if isinstance(child, dict)
        ]
    # Only now: the look-ups above need the schema as it was written.
    for node, references in targets.values():
        _rewrite(node, references)
    # JSON Schema leaves such a part's meaning undefined, and compilers and validators choke on it.
    for circular in [part for label, part in parts.items() if _is_circular(label, parts, prefix)]:
        circular.clear()
    return parts


def _is_circular(name: str, parts: Mapping[str, Schema], prefix: str) -> bool:
    """Whether a part refers to itself with no array or object in between."""
    seen: set[str] = set()
    pending = [name]
    while pending:
        found = {each.removeprefix(prefix) for each in _direct_references(parts[pending.pop()])} - seen
        seen |= found
        pending += found
    return name in seen


def _direct_references(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if "$ref" in node:
            yield node["$ref"]
        for child in _children({keyword: node[keyword] for keyword in _IN_PLACE if keyword in node}):
            yield from _direct_references(child)


def _children(node: Schema) -> list[Any]:
    # The library walks keywords in the order of a set, which would make part names vary between runs.
    return [child for keyword in node for child in DRAFT202012.subresources_of({keyword: node[keyword]})]


def _rewrite(node: Schema, references: list[str]) -> None:
    for keyword in _SCAFFOLDING:
        node.pop(keyword, None)
    if references:
        node["$ref"] = references[0]
    if references[1:]:
        node["allOf"] = [*node.get("allOf", ()), {"$ref": references[1]}]
