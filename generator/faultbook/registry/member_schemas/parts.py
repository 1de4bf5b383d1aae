"""Resolving the references inside a member's schema, which may lead only to parts of that schema."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

Schema = dict[str, Any]
# A namer takes a reference and the names in use, and names the part that the reference leads to.
Namer = Callable[[str, Collection[str]], str]

ROOT = "root"

_REFERENCES = ("$ref", "$dynamicRef")
# The schemas below these keywords apply to the same value, not to an item or a property of it.
_IN_PLACE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas")
_LINKING_KEYWORDS = ("$schema", "$id", "$anchor", "$dynamicAnchor", "$defs", "definitions", *_REFERENCES)


def _numbered(reference: str, taken: Collection[str]) -> str:
    return f"part {len(taken)}"


def schema_parts(
    schema: Mapping[str, Any], name: str = ROOT, namer: Namer = _numbered, prefix: str = ""
) -> dict[str, Schema]:
    """Split a schema into named parts: itself under `name`, then each part that it refers to.

    In the result, every `$ref` is `prefix` followed by a part's name.
    """
    parts = _split(schema, name, namer, prefix)
    # JSON Schema leaves such a part's meaning undefined, and compilers and validators choke on it.
    for circular in _circular(parts, prefix):
        parts[circular].clear()
    return parts


def subschemas(schema: Schema) -> Iterator[Schema]:
    """Yield the schema and every schema inside it, without following references."""
    yield schema
    for child in _children(schema, schema):
        yield from subschemas(child)


def expansion(schema: Mapping[str, Any]) -> int:
    """Count the subschemas that a validator may visit on the way to one value, with every repeated visit.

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
            deepest = max((counts[id(child)] for child in below), default=0)
            counts[id(node)] += sum(counts[id(child)] for child in here) + deepest
        else:
            counts[id(node)] = 1
            pending += [(node, True), *((child, False) for child in here + below)]
    return counts[id(parts[ROOT])]


def _split(schema: Mapping[str, Any], name: str, namer: Namer, prefix: str) -> dict[str, Schema]:
    """Do the work of `schema_parts`, but leave circular parts as they are."""
    root: Schema = json.loads(json.dumps(schema))  # In this copy, YAML's aliases share nothing.
    parts, names = {name: root}, {id(root): name}
    targets: dict[int, tuple[Schema, list[str]]] = {}
    resource = DRAFT202012.create_resource(root)
    uri = resource.id() or ""
    # Without `crawl`, each look-up of an anchor would search the whole schema.
    pending = [(root, Registry[Any]().with_resource(uri, resource).crawl().resolver(uri))]
    while pending:
        node, scope = pending.pop()
        if id(node) in targets:
            continue
        targets[id(node)] = (node, [])
        for reference in (node[keyword] for keyword in _REFERENCES if keyword in node):
            try:
                found = scope.lookup(reference)
            except Unresolvable:  # It is a meta-schema, the only outside reference that passes `check`.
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
    # This comes last, because the look-ups above need the schema as it was written.
    for node, references in targets.values():
        _rewrite(node, references)
    return parts


def _circular(parts: Mapping[str, Schema], prefix: str) -> list[str]:
    """List the parts that refer to themselves with no array or object in between."""
    graph = {
        name: {reference.removeprefix(prefix) for reference in _direct_references(part)}
        for name, part in parts.items()
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return [name for name in graph if name in _reached(name, graph)]
    return []


def _reached(name: str, graph: Mapping[str, set[str]]) -> set[str]:
    """Return the parts that references lead to from this one, in any number of steps."""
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
    """List the schemas directly below these keywords of `node`."""
    # The library walks keywords in the order of a set, which would make part names vary between runs.
    return [
        child
        for keyword in keywords
        if keyword in node
        for child in DRAFT202012.subresources_of({keyword: node[keyword]})
        if isinstance(child, dict)
    ]


def _rewrite(node: Schema, references: list[str]) -> None:
    """Replace a schema's identifiers, definitions and references with these references."""
    for keyword in _LINKING_KEYWORDS:
        node.pop(keyword, None)
    if references:
        node["$ref"] = references[0]
    if references[1:]:
        node["allOf"] = [*node.get("allOf", ()), {"$ref": references[1]}]
