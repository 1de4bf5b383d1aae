"""The model as `catalog.json`, and back."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import orjson

from faultbook import schemas
from faultbook.errors import UserError
from faultbook.model import AsyncError, Deprecation, Entry, Member, ProblemType, Registry, Status
from faultbook.runtime.catalog import FORMAT

MAX_DOWNLOAD_BYTES = 256 * 1024**2  # some 100,000 entries

_FIELDS = {kind: tuple(field.name for field in fields(kind)) for kind in (ProblemType, AsyncError)}


def json_bytes(value: object) -> bytes:
    """The one spelling of every JSON file we publish: sorted, indented, UTF-8."""
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE)


def catalog_bytes(registry: Registry) -> bytes:
    return json_bytes(catalog_record(registry))


def catalog_record(registry: Registry) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "name": registry.name,
        "base_uri": registry.base_uri,
        "locales": registry.locales,
        "idempotency_header": registry.idempotency_header,
        "idempotency_methods": registry.idempotency_methods,
        "members": {name: _record(member) for name, member in registry.members.items()},
        "statuses": {str(status): _record(row) for status, row in registry.statuses.items()},
        "problems": [entry_record(problem) for problem in registry.problems],
        "async_errors": [entry_record(error) for error in registry.async_errors],
    }


def entry_record(entry: Entry) -> dict[str, Any]:
    record = {name: getattr(entry, name) for name in _FIELDS[type(entry)]}
    if entry.deprecated:
        record["deprecated"] = _record(entry.deprecated)
    if isinstance(entry, ProblemType):
        record["members"] = {name: {"required": required} for name, required in entry.members.items()}
    return record


def _record(value: Member | Status | Deprecation) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}


def read_catalog(content: bytes, source: str) -> Registry:
    """The model that a catalog was made from. `source` names it in errors."""
    try:
        record = orjson.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise UserError(f"{source} is not a Faultbook catalog: it is not JSON ({error})") from None
    version = record.get("format") if isinstance(record, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise UserError(
            f"{source} is a catalog of format {version}, and this Faultbook reads up to {FORMAT}",
            hint="upgrade Faultbook",
        )
    for fault in schemas.validator("catalog").iter_errors(record):
        place = "/".join(map(str, fault.instance_path))
        raise UserError(
            f"{source} is not a Faultbook catalog: `{place or 'the top level'}` is malformed",
            hint="write one with `faultbook export catalog`",
        )
    return Registry(
        name=record["name"],
        base_uri=record["base_uri"],
        locales=tuple(record["locales"]),
        idempotency_header=record["idempotency_header"],
        idempotency_methods=tuple(record["idempotency_methods"]),
        members={name: Member(**_known(Member, member)) for name, member in record["members"].items()},
        statuses={int(status): Status(**_known(Status, row)) for status, row in record["statuses"].items()},
        problems=tuple(ProblemType(**_entry_fields(ProblemType, row)) for row in record["problems"]),
        async_errors=tuple(AsyncError(**_entry_fields(AsyncError, row)) for row in record["async_errors"]),
    )


def _known(kind: Any, record: Mapping[str, Any]) -> dict[str, Any]:
    # A later release may add fields without a new format number.
    return {field.name: record[field.name] for field in fields(kind)}


def _entry_fields(kind: type[Entry], record: Mapping[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in _known(kind, record).items()
    }
    for name in ("causes", "resolution"):
        values[name] = {locale: tuple(items) for locale, items in values[name].items()}
    if values["deprecated"]:
        values["deprecated"] = Deprecation(**_known(Deprecation, values["deprecated"]))
    if kind is ProblemType:
        values["members"] = {name: use["required"] for name, use in values["members"].items()}
    return values
