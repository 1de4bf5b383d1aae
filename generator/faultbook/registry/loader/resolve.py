"""Turning validated documents into the model.

Each field's kind reads that field alone. This module adds what depends on other fields or files.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from faultbook.registry.addresses import Addresses
from faultbook.registry.errors_member import validation_types
from faultbook.registry.fields import PRIVATE_PREFIX, file_fields, read_fields
from faultbook.registry.loader.discover import EntryFile, Listing
from faultbook.registry.loader.operations import INTERNAL
from faultbook.registry.loader.validate import Conformer, as_flag
from faultbook.registry.member_schemas.validation import is_member_schema, schema_mismatch
from faultbook.registry.model import (
    ASYNC_PREFIX,
    FIELD_ERRORS_MEMBER,
    MESSAGE_FIELDS,
    RECORD_CLASSES,
    AsyncError,
    Entry,
    Member,
    Param,
    ProblemType,
    Registry,
)
from faultbook.runtime.core.messages import fill
from faultbook.runtime.server.framework_types import VALIDATION, has_general_name
from faultbook.yaml_files.document import DataPath, Document
from faultbook.yaml_files.writer import dump_yaml

# These stand in for required values that are missing. A finding already says so, and stops the build.
_NO_STATUS = 0
_NO_SETTINGS: dict[str, Any] = {"name": "", "base_uri": "https://base-uri.invalid/errors/", "locales": ["en"]}
Body = Mapping[str, Any]
Value = TypeVar("Value", Member, Param)

# A renamed entry does not take these fields from the entry that replaces it.
NEVER_INHERITED = frozenset({"type", "examples", "related", "added", "deprecated", "internal"})

_STAND_INS = {"string": "string", "integer": 0, "number": 0, "boolean": True, "array": [], "object": {}}


def resolve_settings(document: Document) -> Registry:
    """Make a registry that has its settings and no entries yet."""
    data = _NO_SETTINGS | (document.data or {})
    methods = data.get("idempotency_methods", ["POST"]) if "idempotency_header" in data else []
    data["idempotency_methods"] = sorted(methods)
    settings = Registry(**read_fields(Registry, data, data["locales"][0]))
    return replace(settings, members=_conformed(settings.members, document, "members"))


def _conformed(values: Mapping[str, Value], document: Document, field: str) -> dict[str, Value]:
    """Convert the example and the `enum` of each member or param to the type that its schema states."""
    conformed = {}
    for name, value in values.items():
        schema = dict(value.schema)
        at: DataPath = (field, name)
        if isinstance(schema.get("enum"), list):
            schema["enum"] = [
                _conform(choice, schema, document, (*at, "schema", "enum", index))
                for index, choice in enumerate(schema["enum"])
            ]
        example = _conform(value.example, schema, document, (*at, "example"))
        conformed[name] = replace(value, schema=schema, example=example)
    return conformed


def resolve_entry(
    source: EntryFile,
    document: Document,
    settings: Registry,
    addresses: Addresses,
    keys: Collection[str],
    successor: Entry | None = None,
    *,
    carries_errors: bool = False,
) -> Entry:
    """Make an entry from its document, with every default filled in.

    `keys` are the keys of all entries. A renamed entry takes the fields that its file lacks from its
    `successor`. With `carries_errors`, a problem type has the member `errors` without listing it.
    """
    first = settings.locales[0]
    values = read_fields(RECORD_CLASSES[source.kind], document.data, first)
    values |= {"pages": addresses.pages(source.key), "group": source.group}
    values |= {"internal": is_marked_internal(document), "notes": _notes(document)}
    if "params" in values:
        values["params"] = _conformed(values["params"], document, "params")
    if "related" in values:
        values["related"] = tuple(_key_of(name, source, keys) for name in values["related"])
    if (deprecation := values.get("deprecated")) and deprecation.replaced_by:
        key = _key_of(deprecation.replaced_by, source, keys)
        values["deprecated"] = replace(deprecation, replaced_by=key, renamed="title" not in values)
    if successor:
        inherited = file_fields(RECORD_CLASSES[source.kind]).keys() - NEVER_INHERITED
        values = {name: getattr(successor, name) for name in inherited} | values

    title = settings.text(values.get("title", {}), first)
    messages = {name: text for name in MESSAGE_FIELDS if (text := settings.text(values.get(name, {}), first))}
    params = values.get("params", {})
    if source.kind == "async-error":
        code = source.name.rpartition("/")[2]
        values["examples"] = _examples(document, {"code": code, "title": title}, messages, params, {}, {})
        return AsyncError(code=code, **values)

    status = values.setdefault("status", _NO_STATUS)
    uri = values.setdefault("type", settings.base_uri + source.name)
    values.setdefault("retry", settings.policy_for(status))
    values["retry_stated"] = "retry" in document.data or (
        successor.retry_stated if isinstance(successor, ProblemType) else settings.states_policy_for(status)
    )
    values["other_statuses"] = tuple(sorted({*values.get("other_statuses", ())} - {status}))
    common = {name: False for name, member in settings.members.items() if member.common}
    implied = common | ({FIELD_ERRORS_MEMBER: False} if carries_errors else {})
    values["members"] = uses = dict(sorted((implied | values.get("members", {})).items()))
    fixed = {"type": uri, "status": status, "title": title}
    if values.get("code"):
        fixed[settings.code_member] = settings.wire_code(values["code"])
    values["examples"] = _examples(document, fixed, messages, params, uses, settings.members)
    return ProblemType(slug=source.name, **values)


def give_errors_member(
    loaded: dict[str, Entry],
    listing: Listing,
    documents: Mapping[str, Document],
    settings: Registry,
    addresses: Addresses,
) -> None:
    """Give the member `errors` to the validation types among the `loaded` entries.

    Every entry that is named like one is resolved again, because an edit to another may change the choice.
    """
    keys = listing.entry_keys()
    named = [
        source
        for source in listing.entries
        if source.key in loaded and has_general_name(source.name, VALIDATION)
    ]
    chosen = validation_types(settings, (loaded[source.key] for source in named))
    for source in named:
        loaded[source.key] = resolve_entry(
            source, documents[source.key], settings, addresses, keys, carries_errors=source.key in chosen
        )


def is_marked_internal(document: Document) -> bool:
    """Say whether an entry's file has `internal: true`, or `x-internal: true` as OpenAPI's tools write it."""
    data = document.data or {}
    return data.get("internal") is True or as_flag(data.get(INTERNAL)) is True


def _notes(document: Document) -> dict[str, str]:
    """Return the `x-` keys at the top of an entry's file, with each value as it was typed or else as YAML."""
    return {
        key: (value if isinstance(value, str) else document.spellings.get((key,)) or dump_yaml(value)).strip()
        for key, value in document.data.items()
        if key.startswith(PRIVATE_PREFIX) and value is not None
        if not (key == INTERNAL and isinstance(as_flag(value), bool))
    }


def _key_of(name: str, source: EntryFile, keys: Collection[str]) -> str:
    """Return the key that a name in `related` or `replaced_by` means, or the name itself if it means none.

    An entry of the same kind comes before one of the other kind. The name may leave out the group of the
    entry in which it stands.
    """
    kinds = ("", ASYNC_PREFIX) if source.kind == "problem" else (ASYNC_PREFIX, "")
    meanings = [kind + name for kind in kinds]
    if source.group:
        bare = name.removeprefix(ASYNC_PREFIX)
        meanings += [f"{kind}{source.group}/{bare}" for kind in (kinds if bare == name else [ASYNC_PREFIX])]
    return next((key for key in meanings if key in keys and key != source.key), name)


def _examples(
    document: Document,
    fixed: Body,
    messages: Mapping[str, str],
    params: Mapping[str, Param],
    uses: Mapping[str, bool],
    members: Mapping[str, Member],
) -> tuple[Body, ...]:
    """Complete an entry's written examples, or generate one if it has none.

    `fixed` holds the members that every occurrence has, and `uses` says whether each extension member is
    required.
    """
    definitions: dict[str, Member | Param] = {name: members[name] for name in uses if name in members}
    definitions |= params
    required = [*params, *(name for name in uses if uses[name])]

    def filled(body: Body) -> dict[str, str]:
        values = {name: body[name] for name in required if name in body}
        return {name: fill(message, values) for name, message in messages.items()}

    def samples(names: Iterable[str]) -> dict[str, Any]:
        found = {
            name: _sample(name, definitions[name], name in required) for name in names if name not in fixed
        }
        return {name: value for name, value in found.items() if value is not None}

    def completed(index: int, written: Body) -> Body:
        body = {**fixed, **samples(params)}
        for name, value in written.items():
            # A code that looks like a number is text, unless the settings say otherwise.
            undefined = {"type": "string"} if isinstance(fixed.get(name), str) else {}
            schema = definitions[name].schema if name in definitions else undefined
            body[name] = _conform(value, schema, document, ("examples", index, name))
        return body | {name: text for name, text in filled(body).items() if params and name not in body}

    if written := document.data.get("examples"):
        return tuple(completed(index, body) for index, body in enumerate(written))
    values = samples(definitions)
    return ({**fixed, **filled({**fixed, **values}), **values},)


def _conform(value: Any, schema: Body, document: Document, path: DataPath) -> Any:
    if not schema or not is_member_schema(schema):
        return value
    return Conformer(schema, document.spellings, lenient=False).conform(value, schema, path)


def _sample(name: str, definition: Member | Param, is_required: bool) -> Any:
    """Choose a value of a member or a param for a generated example, or return None if none fits."""
    if definition.example is not None or not is_member_schema(definition.schema):
        return definition.example
    schema = definition.schema
    candidates = [
        *schema.get("examples", ()),
        schema.get("const"),
        schema.get("default"),
        *schema.get("enum", ()),
    ]
    if isinstance(definition, Param):
        candidates.append(f"<{name}>")  # This reads better in a sentence than "string".
    if is_required:
        candidates += _STAND_INS.values()
    return next(
        (value for value in candidates if value is not None and not schema_mismatch(schema, value)), None
    )
