"""Telling private notes from names in the settings' tables.

A row whose name starts with `x-` is a private note, unless something uses that name.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

from faultbook.registry.fields import PRIVATE_PREFIX
from faultbook.registry.loader.validate import as_flag
from faultbook.registry.model import FIELD_ERRORS_MEMBER, NAME_TABLES
from faultbook.yaml_files.document import Document

SettingsRow = tuple[str, str]  # This is a table's name, and the name of a row in it.


def prefixed_rows(settings: Document) -> set[SettingsRow]:
    """Find the rows whose names start with `x-`. The settings need not have been validated."""
    return {
        (table, name)
        for table in NAME_TABLES
        for name in _mapping(settings.data, table)
        if name.startswith(PRIVATE_PREFIX)
    }


def used_rows(
    settings: Document, groups: Iterable[str], entries: Iterable[Document]
) -> Iterator[SettingsRow]:
    """Yield each name that is in use, in the settings themselves or in the validated entries."""
    members = _mapping(settings.data, "members")
    yield from (("groups", group) for group in groups)
    yield "members", str(_mapping(settings.data).get("code_member")).strip()
    for name in members:
        if as_flag(_mapping(members, name).get("common")) is True:
            yield "members", name
    yield from _field_errors(_mapping(members, FIELD_ERRORS_MEMBER).get("example"))
    for example in _list(_mapping(members, FIELD_ERRORS_MEMBER, "schema").get("examples")):
        yield from _field_errors(example)
    for entry in entries:
        data = _mapping(entry.data)
        yield from (("members", name) for name in data.get("members", ()))
        yield from (("tags", tag.strip()) for tag in data.get("tags", ()))
        for body in data.get("examples", ()):
            yield from _field_errors(body.get(FIELD_ERRORS_MEMBER))


def without_rows(settings: Document, rows: Collection[SettingsRow]) -> Document:
    """Copy the settings, leaving these rows out."""
    tables = {
        table: {name: row for name, row in settings.data[table].items() if (table, name) not in rows}
        for table in {table for table, _ in rows}
    }
    return replace(settings, data=settings.data | tables if tables else settings.data)


def _field_errors(errors: Any) -> Iterator[SettingsRow]:
    return (("field_errors", str(_mapping(error).get("code"))) for error in _list(errors))


def _mapping(value: Any, *path: str) -> dict[str, Any]:
    """Return the mapping at `path`, or an empty one if anything else is there."""
    if not isinstance(value, dict):
        return {}
    return _mapping(value.get(path[0]), *path[1:]) if path else value


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
