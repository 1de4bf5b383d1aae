"""Validated documents to the model. Each field's kind reads it; what depends on other fields is here."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from faultbook.registry.addresses import Addresses
from faultbook.registry.fields import read_fields
from faultbook.registry.loader.discover import EntryFile
from faultbook.registry.loader.validate import Conformer
from faultbook.registry.member_schemas.validation import is_member_schema, member_validator
from faultbook.registry.model import (
    ASYNC_PREFIX,
    RECORD_CLASSES,
    AsyncError,
    Entry,
    Member,
    ProblemType,
    Registry,
)
from faultbook.registry.yaml.document import DataPath, Document
from faultbook.runtime.statuses import default_policy

# Stand-ins for required values that are missing. A finding already says so, and stops the build.
NO_STATUS = 0
_NO_SETTINGS: dict[str, Any] = {"name": "", "base_uri": "https://base-uri.invalid/errors/", "locales": ["en"]}
Body = Mapping[str, Any]

_STAND_INS = {"string": "string", "integer": 0, "number": 0, "boolean": True, "array": [], "object": {}}


def resolve_settings(document: Document) -> Registry:
    """The registry without its entries."""
    data = _NO_SETTINGS | (document.data or {})
    data["statuses"] = {
        status: {"retry": default_policy(int(status)), **row}
        for status, row in data.get("statuses", {}).items()
    }
    methods = data.get("idempotency_methods", ["POST"]) if "idempotency_header" in data else []
    data["idempotency_methods"] = sorted(methods)
    settings = Registry(**read_fields(Registry, data, data["locales"][0]))
    members = {name: _conformed(name, member, document) for name, member in settings.members.items()}
    return replace(settings, members=members)


def _conformed(name: str, member: Member, document: Document) -> Member:
    """With its example and its `enum` in the type that its schema states."""
    schema, at = dict(member.schema), ("members", name)
    if isinstance(schema.get("enum"), list):
        schema["enum"] = [
            conform_to_member(value, schema, document, (*at, "schema", "enum", index))
            for index, value in enumerate(schema["enum"])
        ]
    example = conform_to_member(member.example, schema, document, (*at, "example"))
    return replace(member, schema=schema, example=example)


def resolve_entry(
    source: EntryFile, document: Document, settings: Registry, addresses: Addresses, keys: Collection[str]
) -> Entry:
    """`keys` are those of all entries, for telling what a bare name in `related` means."""
    first = settings.locales[0]
    values = read_fields(RECORD_CLASSES[source.kind], document.data, first)
    values["pages"] = addresses.pages(source.key)
    if "related" in values:
        values["related"] = tuple(_key_of(name, source, keys) for name in values["related"])
    if (deprecation := values.get("deprecated")) and deprecation.replaced_by:
        values["deprecated"] = replace(
            deprecation, replaced_by=_key_of(deprecation.replaced_by, source, keys)
        )

    def on_the_wire(*names: str) -> dict[str, Any]:
        return {name: settings.text(values.get(name, {}), first) for name in names}

    if source.kind == "async-error":
        wire = {"code": source.name, **on_the_wire("title", "detail", "next_action")}
        values["examples"] = async_examples(document, wire)
        return AsyncError(code=source.name, **values)

    status = values.setdefault("status", NO_STATUS)
    uri = values.setdefault("type", settings.base_uri + source.name)
    values.setdefault("retry", settings.policy_for(status))
    values["other_statuses"] = tuple(sorted({*values.get("other_statuses", ())} - {status}))
    common = {name: False for name, member in settings.members.items() if member.common}
    values["members"] = dict(sorted((common | values.get("members", {})).items()))
    wire = {"type": uri, "status": status, **on_the_wire("title", "detail")}
    values["examples"] = problem_examples(document, wire, values["members"], settings)
    return ProblemType(slug=source.name, **values)


def _key_of(name: str, source: EntryFile, keys: Collection[str]) -> str:
    """A bare name means an entry of the same kind, or else one of the other."""
    meanings = (name, ASYNC_PREFIX + name) if source.kind == "problem" else (ASYNC_PREFIX + name, name)
    return next((key for key in meanings if key in keys and key != source.key), name)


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
