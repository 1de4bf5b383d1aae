"""Errors that an OpenAPI description knows by a `code`, and not by a `type`."""

from collections.abc import Iterator, Sequence
from typing import Any

from faultbook.importers.sources.cells import status_of
from faultbook.importers.sources.openapi.mentions import PLACEHOLDER, Context, Mention, Weight, parsed
from faultbook.importers.sources.openapi.shapes import WRAPPERS, Shape, Value
from faultbook.registry.yaml.document import DataPath
from faultbook.registry.yaml.references import Node

CODE_MEMBERS = ("code", "errorCode", "error_code")
MESSAGE_MEMBERS = ("title", "message", "errorMessage", "error_message")
_OF_A_FIELD = ("field", "pointer")


def code_of(value: Any, status: int | None) -> str | None:
    """A `code` that repeats the status, or that a tool made up, tells no error from another."""
    code = " ".join(str(value).split()) if type(value) in (str, int) else ""
    return None if PLACEHOLDER.fullmatch(code) or code in ("0", str(status)) else code


def coded_shapes(shapes: Sequence[Shape]) -> list[Shape]:
    """The codes inside an error that has one of its own, and those of single fields, are no errors."""
    coded = [
        each
        for each in shapes
        if each.properties.keys() & CODE_MEMBERS
        and not (each.is_wrapped and each.properties.keys() & _OF_A_FIELD)
    ]
    return [each for each in coded if not each.is_wrapped] or coded


def code_list(shape: Shape) -> tuple[str, DataPath] | None:
    """Where a schema's codes are written. Schemas that extend one base have the same."""
    return next(((each.node.document.file, each.node.path) for each in _code_values(shape)), None)


def _code_values(shape: Shape) -> Sequence[Value]:
    return next(filter(None, map(shape.values, CODE_MEMBERS)), [])


def codes_in_shape(shape: Shape, context: Context, *, is_shared: bool) -> Iterator[Mention]:
    """`is_shared`: the same codes serve under other statuses too."""
    values = _code_values(shape)
    stated = [status_of(each.value) for each in shape.values("status") if each.is_fixed]
    status = stated[0] if len(stated) == 1 else None if is_shared else context.status
    for value, node, _, is_fixed in values:
        if (code := code_of(value, status)) and (is_fixed or not status_of(value)):
            weight = Weight.FIXED if is_fixed else Weight.SCHEMA_EXAMPLE
            mention = Mention("", node, weight, code=code, parts=shape.parts)
            mention.statuses = [(weight, status, node)] if status else []
            mention.response = None if is_shared else context.response
            if len(values) == 1:
                texts = (each for name in MESSAGE_MEMBERS for each in shape.values(name)[:1])
                mention.add_title([each.value for each in texts], Weight.SCHEMA_EXAMPLE, node)
            yield mention


def codes_in_example(example: Node, shapes: Sequence[Shape], context: Context) -> Iterator[Mention]:
    parts = next((each.parts for each in coded_shapes(shapes)), ())
    pending = [parsed(example.value)]
    for body in pending:  # which grows
        if isinstance(body, list):
            pending += (each for each in body if isinstance(each, dict) and not each.keys() & _OF_A_FIELD)
        elif isinstance(body, dict):
            status = status_of(body.get("status")) or context.status
            if code := next(filter(None, (code_of(body.get(name), status) for name in CODE_MEMBERS)), None):
                mention = Mention("", example, Weight.BODY, context.response, code=code, parts=parts)
                mention.body = body
                mention.statuses = [(Weight.BODY, status, example)] if status else []
                mention.add_title([body.get(name) for name in MESSAGE_MEMBERS], Weight.BODY, example)
                yield mention
            else:
                pending += (body[name] for name in WRAPPERS if name in body)
