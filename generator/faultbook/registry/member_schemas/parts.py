"""A member's schema refers to parts of itself. Here, and nowhere else, those references are resolved."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

Schema = dict[str, Any]
# From a reference and the names in use, to a name for the part that it leads to.
Namer = Callable[[str, Collection[str]], str]

ROOT = "root"

_REFERENCES = ("$ref", "$dynamicRef")
_IN_PLACE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas")
_SCAFFOLDING = ("$schema", "$id", "$anchor", "$dynamicAnchor", "$defs", "definitions", *_REFERENCES)


def _numbered(reference: str, taken: Collection[str]) -> str:
    return f"part {len(taken)}"


def schema_parts(
    schema: Mapping[str, Any], name: str = ROOT, namer: Namer = _numbered, prefix: str = ""
) -> dict[str, Schema]:
    """`schema` under `name`, then each part that it refers to. Every `$ref` becomes `prefix` + a name."""
    parts = _split(schema, name, namer, prefix)
    # JSON Schema leaves such a part's meaning undefined, and compilers and validators choke on it.
    for circular in _circular(parts, prefix):
        parts[circular].clear()
    return parts


def subschemas(schema: Schema) -> Iterator[Schema]:
    """The schema and all that it holds. References are not followed."""
    yield schema
    for child in _children(schema, schema):
        yield from subschemas(child)


def expansion(schema: Mapping[str, Any]) -> int:
    """How many subschemas a validator may visit on the way to one value, counting each visit.

    A reference back into a part that is being visited counts once.
    """
    parts = _split(schema, ROOT, _numbered, "")
    counts: dict[int, int] = {}
    pending = [(parts[ROOT], False)]
    while pending:
        node, is_ready = pending.pop()
        if id(node) in counts and not is_ready:
            continue
        here = [*_children(node, _IN_PLACE), *([parts[node["$ref"]]] if "$ref" in node else [])]
        below = _children(node, [keyword for keyword in node if keyword not in _IN_PLACE])
        if is_ready:
            deepest = max((counts[id(each)] for each in below), default=0)
            counts[id(node)] += sum(counts[id(each)] for each in here) + deepest
        else:
            counts[id(node)] = 1
            pending += [(node, True), *((each, False) for each in here + below)]
    return counts[id(parts[ROOT])]


def _split(schema: Mapping[str, Any], name: str, namer: Namer, prefix: str) -> dict[str, Schema]:
    root: Schema = json.loads(json.dumps(schema))  # a copy, in which YAML's aliases share nothing
    parts, names = {name: root}, {id(root): name}
    targets: dict[int, tuple[Schema, list[str]]] = {}
    resource = DRAFT202012.create_resource(root)
    uri = resource.id() or ""
    # Crawled once, or each look-up of an anchor would search the whole schema.
    pending = [(root, Registry[Any]().with_resource(uri, resource).crawl().resolver(uri))]
    while pending:
        node, scope = pending.pop()
        if id(node) in targets:
            continue
        targets[id(node)] = (node, [])
        for reference in (node[keyword] for keyword in _REFERENCES if keyword in node):
            try:
                found = scope.lookup(reference)
            except Unresolvable:  # a meta-schema, the only outside reference that passes `check`
                continue
            part = found.contents
            if not isinstance(part, dict):
                part = {} if part else {"not": {}}
            if id(part) not in names:
                names[id(part)] = namer(reference, parts)
                parts[names[id(part)]] = part
                pending.append((part, found.resolver))
            targets[id(node)][1].append(prefix + names[id(part)])
        pending += [
            (child, scope.in_subresource(DRAFT202012.create_resource(child)))
            for child in _children(node, node)
        ]
    # Only now: the look-ups above need the schema as it was written.
    for node, references in targets.values():
        _rewrite(node, references)
    return parts


def _circular(parts: Mapping[str, Schema], prefix: str) -> list[str]:
    """The parts that refer to themselves with no array or object in between."""
    graph = {
        name: {each.removeprefix(prefix) for each in _direct_references(part)} for name, part in parts.items()
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return [name for name in graph if name in _reached(name, graph)]
    return []


def _reached(name: str, graph: Mapping[str, set[str]]) -> set[str]:
    seen: set[str] = set()
    pending = [name]
    while pending:
        found = graph[pending.pop()] - seen
        seen |= found
        pending += found
    return seen


def _direct_references(node: Schema) -> Iterator[str]:
    if "$ref" in node:
        yield node["$ref"]
    for child in _children(node, _IN_PLACE):
        yield from _direct_references(child)


def _children(node: Schema, keywords: Collection[str]) -> list[Schema]:
    # The library walks keywords in the order of a set, which would make part names vary between runs.
    return [
        child
        for keyword in keywords
        if keyword in node
        for child in DRAFT202012.subresources_of({keyword: node[keyword]})
        if isinstance(child, dict)
    ]


def _rewrite(node: Schema, references: list[str]) -> None:
    for keyword in _SCAFFOLDING:
        node.pop(keyword, None)
    if references:
        node["$ref"] = references[0]
    if references[1:]:
        node["allOf"] = [*node.get("allOf", ()), {"$ref": references[1]}]
