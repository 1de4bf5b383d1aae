"""Each place where an OpenAPI description shows a problem type, and what it says there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import orjson

from faultbook.importers.sources.cells import is_uri, status_of
from faultbook.importers.sources.openapi.shapes import WRAPPERS, Part, Shape
from faultbook.registry.yaml.references import Node
from faultbook.runtime.statuses import ERROR_STATUSES

_ERROR_MEMBERS = {"type", "title", "detail", "status", "instance", "message", "code"}
PLACEHOLDER = re.compile(r"(?i)|string|uri|https?://example\.com/?")


class Weight(IntEnum):
    """Where mentions disagree, the lowest counts."""

    FIXED = 0
    OWN_EXAMPLE = 1  # in the type's own schema
    BODY = 2
    SCHEMA_EXAMPLE = 3  # in a schema that other types may share
    HINT = 4  # never worth reporting as a contradiction


@dataclass(frozen=True, slots=True)
class Context:
    """Where a schema or an example stands."""

    response: Node | None = None
    status: int | None = None
    is_error: bool = False  # under an error status, or `default`
    is_success: bool = False
    is_problem: bool = False  # by its media type
    has_error_name: bool = False


@dataclass(slots=True)
class Mention:
    type: str  # empty for an error that has only a code
    node: Node
    weight: Weight
    response: Node | None = None  # only one that is about this type
    is_alone: bool = False  # no other type shares the response
    statuses: list[tuple[Weight, int, Node]] = field(default_factory=list)
    titles: list[tuple[Weight, str, Node]] = field(default_factory=list)
    detail: Any = None
    code: str | None = None
    example: Node | None = None  # the Example Object, which may describe it
    parts: Sequence[Part] = ()  # its schema: members, and perhaps a description
    is_own_schema: bool = False
    body: dict[str, Any] | None = None  # a whole example
    example_values: dict[str, Any] | None = None  # or those of its schema's properties

    def add_title(self, offers: Sequence[Any], weight: Weight, node: Node) -> None:
        """The first that is text, and that no tool made up."""
        texts = (text for text in offers if isinstance(text, str))
        self.titles += [(weight, text, node) for text in texts if not PLACEHOLDER.fullmatch(text.strip())][:1]


def in_shape(shape: Shape, context: Context, *, is_shared: bool, is_one_of_many: bool) -> Iterator[Mention]:
    """`is_shared`: the response's schema serves under other statuses too."""
    for uri, node, depth, is_fixed in shape.types:
        # What a base schema shows or lists says nothing of the schemas that extend it.
        is_own = is_fixed and (len(shape.types) == 1 or bool(shape.mapped))
        statuses = [
            each for each in shape.values("status", depth) if is_own or each.is_fixed or each.depth == depth
        ]
        statuses = [each for each in statuses if status_of(each.value)]
        if len(statuses) > 1 and not is_own and not (len(shape.types) == 1 and depth == 0):
            statuses = []
        numbers = [status_of(each.value) or 0 for each in statuses]
        has_error_name = shape.has_error_name or shape.is_wrapped
        if not _is_problem(uri, set(shape.properties), numbers, context, has_error_name=has_error_name):
            continue
        weight = Weight.FIXED if is_fixed else Weight.SCHEMA_EXAMPLE
        shown = Weight.OWN_EXAMPLE if is_own else Weight.SCHEMA_EXAMPLE
        parts = [part for part in shape.parts if is_own or part.depth >= depth]
        mention = Mention(uri, node, weight, parts=parts, is_own_schema=is_own)
        is_single = is_own or len([each for each in shape.types if each.value != "about:blank"]) == 1
        mention.statuses = [
            (Weight.FIXED if each.is_fixed and is_fixed else shown, number, each.node)
            for each, number in zip(statuses, numbers, strict=True)
            if is_single or each.is_fixed
        ]
        is_here = not numbers or context.status in numbers or context.status is None
        if is_here and not (is_shared and (is_one_of_many or not is_own)):
            mention.response = context.response
            mention.is_own_schema = is_own or (is_single and depth == 0 and context.response is not None)
        if context.status and not (is_shared and (is_one_of_many or not is_single)):
            if is_own:
                is_stated = any(each.is_fixed for each in statuses)
                mention.statuses.append((Weight.BODY if is_stated else Weight.FIXED, context.status, node))
            elif is_here:
                certainty = Weight.HINT if is_shared else Weight.SCHEMA_EXAMPLE
                mention.statuses.append((certainty, context.status, node))
        if is_single:
            _add_texts(mention, shape, depth, shown)
        yield mention


def _add_texts(mention: Mention, shape: Shape, depth: int, shown: Weight) -> None:
    is_own = shown == Weight.OWN_EXAMPLE

    def values(name: str) -> list[Any]:
        found = shape.values(name, depth)
        if len(found) > 1 and found[0].is_fixed:  # a choice, which may be all types' titles
            return []
        return [each for each in found[:1] if is_own or each.depth == depth]

    for value, node, _, is_fixed in values("title"):
        mention.add_title([value], Weight.FIXED if is_fixed and is_own else shown, node)
    for value, node, _, is_fixed in values("detail"):
        if is_fixed or node.path[-1] == "default":
            mention.detail = value
    names = [name for name in shape.properties if name not in ("type", "title", "status")]
    body = {name: each.value for name in names for each in values(name) if each.depth <= depth}
    if isinstance(body.get("detail"), str) and mention.detail is None:
        mention.example_values = body


def in_example(example: Node, context: Context, weight: Weight = Weight.BODY) -> Iterator[Mention]:
    pending = [(parsed(example.value), False)]
    for body, is_wrapped in pending:  # which grows
        if isinstance(body, list):
            pending += ((each, is_wrapped) for each in body)
        elif isinstance(body, dict) and not isinstance(uri := body.get("type"), str):
            pending += ((body[name], True) for name in WRAPPERS if name in body)
        elif isinstance(body, dict):
            stated = status_of(body.get("status"))
            if not _is_problem(
                str(uri), set(body), [stated] if stated else [], context, has_error_name=is_wrapped
            ):
                continue
            mention = Mention(str(uri), example, weight, context.response, body=body)
            mention.statuses = [(weight, stated, example)] if stated else []
            if context.status and not stated:
                mention.statuses.append((weight, context.status, example))
            elif context.status and context.status != stated and weight == Weight.BODY:
                mention.statuses.append((Weight.SCHEMA_EXAMPLE, context.status, example))
                mention.response = None  # it strayed into another status's response
            mention.add_title([body.get("title")], weight, example)
            yield mention


def _is_problem(
    uri: str, names: set[str], statuses: list[int], context: Context, *, has_error_name: bool
) -> bool:
    """Files, payments and map features have a `type` too, and some even stand in an error's response."""
    if PLACEHOLDER.fullmatch(uri):
        return False
    if context.is_problem:
        return True
    has_error_status = any(status in ERROR_STATUSES for status in statuses)
    is_named = has_error_name or context.has_error_name
    has_words = bool(names & {"title", "detail"})
    if not is_uri(uri):
        is_of_error = context.is_error or (is_named and not context.is_success)
        return is_of_error and "title" in names and (is_named or has_error_status or "detail" in names)
    if context.is_error:
        return is_named or has_error_status or has_words or "message" in names or names <= _ERROR_MEMBERS
    if context.is_success:
        return has_error_name and has_words
    is_unmistakable = {"title", "detail", "instance"} <= names
    return has_error_status or is_unmistakable or (is_named and (has_words or names <= _ERROR_MEMBERS))


def parsed(value: Any) -> Any:
    """Examples are often JSON in a string."""
    if not isinstance(value, str):
        return value
    try:
        return orjson.loads(value)
    except orjson.JSONDecodeError:
        return None
