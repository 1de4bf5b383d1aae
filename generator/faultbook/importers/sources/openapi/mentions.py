"""Recognising an error in an OpenAPI schema or example. Each place that shows one is a *mention* of it."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

import orjson

from faultbook.importers.sources.cells import is_uri, status_of
from faultbook.importers.sources.openapi.shapes import CODE_MEMBERS, WRAPPERS, PropertyValue, Shape
from faultbook.openapi.references import Node
from faultbook.openapi.walk import SchemaPart
from faultbook.runtime.core.statuses import ERROR_STATUSES

MESSAGE_MEMBERS = ("title", "message", "errorMessage", "error_message")
_ERROR_MEMBERS = {"type", "title", "detail", "status", "instance", "message", "code"}
_FIELD_ERROR_MEMBERS = ("field", "pointer")
_MADE_UP = re.compile(r"(?i)|string|uri|https?://example\.com/?")  # what tools put into examples


class Rank(IntEnum):
    """Where a mention stands. Where two disagree, the one that comes first here is taken."""

    FIXED_BY_SCHEMA = 0  # by `const`, `enum` or a discriminator
    RESPONSE_EXAMPLE = 1
    SCHEMA_EXAMPLE = 2


@dataclass(frozen=True, slots=True)
class Surroundings:
    """The response or the component that holds a schema or an example."""

    response: Node | None = None
    status: int | None = None
    is_error: bool = False  # by its status, or by the component's name
    is_success: bool = False
    is_problem: bool = False  # by its media type
    by_code: bool = False  # True where no error has a `type`, so that errors are known by their codes

    def without_response(self) -> "Surroundings":
        return replace(self, response=None, status=None)


@dataclass(slots=True)
class Mention:
    type: str | None
    code: str | None
    node: Node
    rank: Rank
    statuses: list[int] = field(default_factory=list)
    response: Node | None = None
    title: str | None = None
    detail: Any = None  # one that the schema fixes, or gives as the default
    body: dict[str, Any] = field(default_factory=dict)  # an example, or the examples of a schema's properties
    is_whole_example: bool = False
    parts: Sequence[SchemaPart] = ()  # the schema that it has, which defines its members
    own_schemas: Sequence[Node] = ()  # those parts that describe this error alone
    example: Node | None = None  # the Example Object, which may describe it

    @property
    def identity(self) -> tuple[str | None, str | None]:
        return self.type, None if self.type else self.code


def names_in(shape: Shape, context: Surroundings) -> Sequence[PropertyValue]:
    """List the types or the codes that a schema allows or shows. A field error's codes do not count."""
    if not context.by_code:
        return shape.types
    return () if shape.is_wrapped and shape.properties.keys() & _FIELD_ERROR_MEMBERS else shape.codes


def in_schema(shape: Shape, context: Surroundings) -> Iterator[Mention]:
    """Mention each error that a schema names. If it names only one, its other values are that error's."""
    names = names_in(shape, context)
    is_single = bool(shape.mapped) or sum(name.value != "about:blank" for name in names) == 1
    fixed = [
        status for value in shape.values("status") if value.is_fixed and (status := status_of(value.value))
    ]
    for name in names:
        is_own = name.is_fixed and is_single
        values = _values_beside(name, shape) if is_single else {}
        body = {member: value.value for member, value in values.items()}
        rank = Rank.FIXED_BY_SCHEMA if name.is_fixed else Rank.SCHEMA_EXAMPLE
        mention = Mention(None, None, name.node, rank, title=_title(body, context), body=body)
        if fixed and (is_single or len(fixed) == 1):
            mention.statuses = fixed
        elif not (is_own and context.status) and (shown := status_of(body.get("status"))):
            mention.statuses = [shown]
        if context.by_code:
            is_status = not name.is_fixed and status_of(name.value)
            mention.code = None if is_status else _code(name.value, [*mention.statuses, context.status])
        elif _is_problem(name.value, shape.properties, mention.statuses, context, shape.is_named_as_error):
            mention.type = name.value
            if is_own and "code" in values and values["code"].is_fixed:
                mention.code = _code(body["code"], [context.status])
        if (detail := values.get("detail")) and (detail.is_fixed or detail.node.path[-1] == "default"):
            mention.detail = detail.value
        mention.parts = [part for part in shape.parts if name.is_fixed or part.depth >= name.depth]
        if is_own or (is_single and name.depth == 0 and context.response):
            mention.own_schemas = [part.node for part in shape.parts if part.depth == 0]
        if mention.type or mention.code:
            yield from _with_response(mention, context)


def _values_beside(name: PropertyValue, shape: Shape) -> dict[str, PropertyValue]:
    """Find each property's one value. An example counts only in the schema that names the error."""
    found = {}
    for member in shape.properties:
        values = shape.values(member, name.depth)
        is_choice = len(values) > 1 and values[0].is_fixed
        if values and not is_choice and (name.is_fixed or values[0].depth == name.depth):
            found[member] = values[0]
    return found


def in_example(example: Node, context: Surroundings, rank: Rank = Rank.RESPONSE_EXAMPLE) -> Iterator[Mention]:
    """Mention each error in an example, also in a list or under a key such as `errors`."""
    pending = [(_parsed(example.value), False)]
    for body, is_wrapped in pending:  # the list grows as it is read
        if isinstance(body, list):
            pending += ((item, is_wrapped) for item in body)
        if not isinstance(body, dict):
            continue
        statuses = list(filter(None, [status_of(body.get("status"))]))
        members = CODE_MEMBERS if context.by_code else ("code",)
        code = next(
            filter(None, (_code(body.get(name), statuses or [context.status]) for name in members)), None
        )
        uri = None if context.by_code else body.get("type")
        if isinstance(uri, str):
            is_error = _is_problem(uri, body, statuses, context, is_wrapped)
        elif context.by_code and code:
            is_error = not (is_wrapped and body.keys() & _FIELD_ERROR_MEMBERS)
        else:
            pending += ((body[name], True) for name in WRAPPERS if name in body)
            continue
        if is_error:
            code = None if uri and rank == Rank.SCHEMA_EXAMPLE else code
            mention = Mention(uri, code, example, rank, statuses, title=_title(body, context), body=body)
            yield from _with_response(replace(mention, is_whole_example=True), context)


def _with_response(mention: Mention, context: Surroundings) -> Iterator[Mention]:
    """Give a mention its response, and that response's status, unless it states another status."""
    mention.statuses = [status for status in mention.statuses if status in ERROR_STATUSES]
    status = context.status if context.status in ERROR_STATUSES else None
    if not status or not mention.statuses or status in mention.statuses:
        mention.response = None if context.is_success else context.response
        mention.statuses = mention.statuses or list(filter(None, [status]))
    elif mention.rank != Rank.SCHEMA_EXAMPLE:  # this one loses, and so is reported as a contradiction
        yield Mention(mention.type, mention.code, mention.node, Rank.SCHEMA_EXAMPLE, [status])
    yield mention


def _is_problem(
    uri: str,
    members: Collection[str],
    statuses: Sequence[int],
    context: Surroundings,
    is_named_as_error: bool,
) -> bool:
    """Tell a problem from the files, payments and map features that have a `type` too."""
    if _MADE_UP.fullmatch(uri):
        return False
    has_error_status = not context.is_success and any(status in ERROR_STATUSES for status in statuses)
    is_of_error = context.is_error or is_named_as_error or has_error_status
    has_text = any(name in members for name in ("title", "detail", "message"))
    is_shaped_so = has_text or has_error_status or _ERROR_MEMBERS.issuperset(members)
    return context.is_problem or (is_of_error and (is_shaped_so if is_uri(uri) else "title" in members))


def _code(value: Any, statuses: Sequence[int | None]) -> str | None:
    """Return a code as text, or None if it only repeats the status or a tool made it up."""
    code = " ".join(str(value).split()) if type(value) in (str, int) else ""
    return None if _MADE_UP.fullmatch(code) or code in ("0", *map(str, statuses)) else code


def _title(body: dict[str, Any], context: Surroundings) -> str | None:
    texts = (body.get(name) for name in (MESSAGE_MEMBERS if context.by_code else ("title",)))
    return next(
        (text for text in texts if isinstance(text, str) and not _MADE_UP.fullmatch(text.strip())), None
    )


def _parsed(value: Any) -> Any:
    """Parse an example that is JSON in a string."""
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(value) if isinstance(value, str) else value
    return None
