"""Validated documents to the model: shorthands spelled out, defaults filled in."""

import re
from collections.abc import Collection, Mapping
from inspect import cleandoc
from typing import Any

from faultbook.addresses import Addresses
from faultbook.loader.discover import EntryFile
from faultbook.loader.document import Document
from faultbook.loader.examples import async_examples, conform_to_member, problem_examples
from faultbook.model import (
    ASYNC_PREFIX,
    AsyncError,
    Deprecation,
    Entry,
    Member,
    ProblemType,
    Registry,
    Status,
)
from faultbook.runtime.statuses import default_policy
from faultbook.text.cjk import unwrap

# Stand-ins for required values that are missing. A finding already says so, and stops the build.
NO_BASE_URI = "https://base-uri.invalid/errors/"
NO_STATUS = 0

_BULLET = re.compile(r"(?m)^(?:(?:[-*+]|[0-9]{1,3}[.)]) +|・ *)(?=\S)")


def resolve_settings(document: Document) -> Registry:
    """The registry without its entries."""
    data = document.data or {}
    locales = tuple(data.get("locales", ["en"]))
    header = data.get("idempotency_header")
    return Registry(
        name=unwrap(data.get("name", "").strip()),
        base_uri=data.get("base_uri", NO_BASE_URI),
        locales=locales,
        idempotency_header=header,
        idempotency_methods=tuple(sorted(data.get("idempotency_methods", ["POST"]))) if header else (),
        members={name: _member(name, document, locales[0]) for name in sorted(data.get("members", {}))},
        statuses={
            int(status): Status(
                retry=row.get("retry", default_policy(int(status))),
                guidance=_prose(row.get("guidance"), locales[0]),
            )
            for status, row in sorted(data.get("statuses", {}).items())
        },
    )


def _member(name: str, document: Document, first: str) -> Member:
    data = document.data["members"][name]
    schema = dict(data.get("schema", {}))
    at = ("members", name)
    if isinstance(schema.get("enum"), list):
        schema["enum"] = [
            conform_to_member(value, schema, document, (*at, "schema", "enum", index))
            for index, value in enumerate(schema["enum"])
        ]
    return Member(
        schema=schema,
        description=_prose(data.get("description"), first),
        example=conform_to_member(data.get("example"), schema, document, (*at, "example")),
        common=data.get("common", False),
    )


def resolve_entry(
    source: EntryFile, document: Document, settings: Registry, addresses: Addresses, keys: Collection[str]
) -> Entry:
    """`keys` are those of all entries, for telling what a bare name in `related` means."""
    data = document.data
    first = settings.locales[0]
    shared: dict[str, Any] = {
        "title": _plain(data.get("title"), first),
        "description": _prose(data.get("description"), first),
        "causes": _prose_list(data.get("causes"), first),
        "resolution": _prose_list(data.get("resolution"), first),
        "detail": _plain(data.get("detail"), first),
        "related": tuple(_key_of(name, source, keys) for name in data.get("related", ())),
        "tags": tuple(unwrap(tag.strip()) for tag in data.get("tags", ())),
        "deprecated": _deprecation(data.get("deprecated", False), source, first, keys),
        "pages": addresses.pages(source.key),
    }
    wire = {name: settings.text(shared[name], first) for name in ("title", "detail")}
    if source.kind == "async-error":
        next_action = _plain(data.get("next_action"), first)
        wire = {"code": source.name, **wire, "next_action": settings.text(next_action, first)}
        return AsyncError(
            code=source.name, next_action=next_action, examples=async_examples(document, wire), **shared
        )
    status = int(data.get("status", NO_STATUS))
    uri = data.get("type", settings.base_uri + source.name)
    members = _member_uses(data.get("members", ()), settings)
    return ProblemType(
        slug=source.name,
        type=uri,
        status=status,
        other_statuses=tuple(sorted({int(other) for other in data.get("other_statuses", ())} - {status})),
        retry=data.get("retry") or settings.policy_for(status),
        members=members,
        headers=tuple(data.get("headers", ())),
        examples=problem_examples(document, {"type": uri, "status": status, **wire}, members, settings),
        **shared,
    )


def _member_uses(listed: Any, settings: Registry) -> dict[str, bool]:
    uses = {name: False for name, member in settings.members.items() if member.common}
    for name in listed:
        use = listed[name] if isinstance(listed, dict) else None
        uses[name] = use.get("required", False) if isinstance(use, dict) else use == "required"
    return dict(sorted(uses.items()))


def _deprecation(data: Any, source: EntryFile, first: str, keys: Collection[str]) -> Deprecation | None:
    if data is False:
        return None
    details = {} if data is True else data
    return Deprecation(
        since=details.get("since"),
        replaced_by=_key_of(details["replaced_by"], source, keys) if "replaced_by" in details else None,
        note=_prose(details.get("note"), first),
    )


def _key_of(name: str, source: EntryFile, keys: Collection[str]) -> str:
    """A bare name means an entry of the same kind, or else one of the other."""
    meanings = (name, ASYNC_PREFIX + name) if source.kind == "problem" else (ASYNC_PREFIX + name, name)
    return next((key for key in meanings if key in keys and key != source.key), name)


def _by_locale(value: Any, first: str) -> Mapping[str, Any]:
    if value is None:
        return {}
    return value if isinstance(value, dict) else {first: value}


def _prose(value: Any, first: str) -> dict[str, str]:
    return {locale: text.strip() for locale, text in _by_locale(value, first).items()}


def _plain(value: Any, first: str) -> dict[str, str]:
    return {locale: unwrap(text) for locale, text in _prose(value, first).items()}


def _items_of(text: str) -> tuple[str, ...]:
    """One text where a list is due: its bullets, or else one item."""
    if not _BULLET.match(text):
        return (text,)
    items = (cleandoc(item).strip() for item in _BULLET.split(text))
    return tuple(filter(None, items))


def _prose_list(value: Any, first: str) -> dict[str, tuple[str, ...]]:
    return {
        locale: _items_of(items.strip()) if isinstance(items, str) else tuple(map(str.strip, items))
        for locale, items in _by_locale(value, first).items()
        if items
    }
