"""The one walk over an OpenAPI document: its operations, their responses, and the parts of a schema."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from faultbook.openapi.references import Node, References


class FoundOperation(NamedTuple):
    path: str
    method: str  # Its key in the document, such as `get`, or `LINK` under `additionalOperations`.
    node: Node  # The Operation Object, after any `$ref`.
    responses: list[tuple[str, Node]]  # Each response as it is written, with its status or `default`.
    path_item: Node
    # The operation and its path item as they are written, and every `$ref` on the way to them.
    written: list[Node]


class SchemaPart(NamedTuple):
    """A schema, or one that it includes through `$ref` or `allOf`."""

    node: Node
    depth: int  # How many `$ref` lead to it. A base that many schemas share is deeper than each of them.


def operations_in(root: Node, references: References, section: str = "paths") -> Iterator[FoundOperation]:
    """Yield each mapping under a path, in the document's order. The caller chooses the methods it knows."""
    for path, written_item in references.resolve(root.child(section)).children():
        to_item = references.chain(written_item)
        item = to_item[-1]
        for method, written in (*item.children(), *item.children("additionalOperations")):
            to_operation = references.chain(written)
            if isinstance((node := to_operation[-1]).value, dict):
                responses = list(references.resolve(node.child("responses")).children())
                yield FoundOperation(path, method, node, responses, item, [*to_operation, *to_item])


def included_schemas(
    schema: Node, references: References, keywords: Sequence[str] = ("allOf",)
) -> list[SchemaPart]:
    """List a schema and all that it includes through `$ref` and the `keywords`, the nearest first."""
    parts: list[SchemaPart] = []
    seen: set[int] = set()
    level, depth = [schema], 0
    while level:
        deeper, count = [], len(parts)
        for node in level:  # The list grows as it is read.
            if not isinstance(node.value, dict) or id(node.value) in seen:
                continue
            seen.add(id(node.value))
            if isinstance(reference := node.get("$ref"), str):
                deeper.append(references.follow(node, reference))
            level += (child for keyword in keywords for _, child in node.children(keyword))
            parts.append(SchemaPart(node, depth))
        # A schema that holds only a `$ref` and a description stands for its target, so it adds no depth.
        depth += any(
            node.value.keys() - {"$ref", "allOf", "description"} or node.get("allOf")
            for node, _ in parts[count:]
        )
        level = deeper
    return parts
