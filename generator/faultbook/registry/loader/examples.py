"""An entry's example bodies: the written ones completed, or one generated."""

from collections.abc import Mapping
from typing import Any

from faultbook.registry.loader.conform import Conformer
from faultbook.registry.member_schemas.validation import is_member_schema, member_validator
from faultbook.registry.model import Member, Registry
from faultbook.registry.yaml.document import DataPath, Document

Body = Mapping[str, Any]

_STAND_INS = {"string": "string", "integer": 0, "number": 0, "boolean": True, "array": [], "object": {}}


def conform_to_member(value: Any, schema: Body, document: Document, path: DataPath) -> Any:
    if not schema or not is_member_schema(schema):
        return value
    return Conformer(schema, document.spellings, lenient=False).conform(value, schema, path)


def problem_examples(
    document: Document, wire: Body, uses: Mapping[str, bool], settings: Registry
) -> tuple[Body, ...]:
    members = {name: settings.members[name] for name in uses if name in settings.members}
    written = document.data.get("examples")
    if not written:
        values = {name: _value(member, required=uses[name]) for name, member in members.items()}
        return (_present(wire) | {name: value for name, value in values.items() if value is not None},)
    return tuple(
        {name: wire[name] for name in ("type", "title", "status")}
        | {
            name: conform_to_member(value, members[name].schema, document, ("examples", index, name))
            if name in members
            else value
            for name, value in body.items()
        }
        for index, body in enumerate(written)
    )


def async_examples(document: Document, wire: Body) -> tuple[Body, ...]:
    written = document.data.get("examples") or [_present(wire)]
    return tuple({"code": wire["code"], "title": wire["title"], **body} for body in written)


def _present(wire: Body) -> dict[str, Any]:
    return {name: value for name, value in wire.items() if value != ""}


def _value(member: Member, *, required: bool) -> Any:
    if member.example is not None or not is_member_schema(member.schema):
        return member.example
    schema = member.schema
    candidates = [
        *schema.get("examples", ()),
        schema.get("const"),
        schema.get("default"),
        *schema.get("enum", ()),
    ]
    if required:
        candidates += _STAND_INS.values()
    fits = member_validator(schema).is_valid
    return next((value for value in candidates if value is not None and fits(value)), None)
