"""Checks that tell the user whether a key that starts with `x-` is a private note or is published."""

from collections.abc import Iterator
from typing import Any

from faultbook.common.findings import Finding, note, warning
from faultbook.common.rule_names import Rule
from faultbook.registry.fields import PRIVATE_PREFIX
from faultbook.registry.loader.notes import prefixed_rows
from faultbook.registry.loader.project import Project
from faultbook.yaml_files.document import DataPath, Document

_USES = {
    "members": "list it in an entry's `members`, or make it `common`",
    "groups": "put an entry into a sub-folder of that name",
    "tags": "list it in an entry's `tags`",
    "field_errors": "show it as a `code` inside `errors` in an example",
}
_KEEP_PRIVATE = "to keep a note private, move it beside the fields, such as to the top level of the file"


def rows_of_tables(project: Project) -> Iterator[Finding]:
    """Say of each `x-` row in the settings' tables whether it is published."""
    for table, name in prefixed_rows(project.written_settings):
        place = project.written_settings.place(table, name, key=True)
        if (table, name) in project.notes:
            message = f"nothing uses `{name}` of `{table}`, so it is taken as a note and is not published"
            hint = (
                f"to make it a name, {_USES[table]}; to keep it as a note without this warning, "
                "move it beside the fields, such as to the top level of the file"
            )
            yield warning(Rule.UNPUBLISHED_NOTE, place, message, hint)
        else:
            message = f"`{name}` of `{table}` is in use, so it is published as a name"
            yield note(Rule.PUBLISHED_KEY, place, message, _KEEP_PRIVATE)


def keys_in_data(project: Project) -> Iterator[Finding]:
    """Report the `x-` keys inside schemas and examples, which are published as data."""
    yield from _in_definitions(project.settings, "members")
    for _, document in project.entries():
        yield from _in_definitions(document, "params")
        yield from _published_keys(document.data.get("examples"), document, ("examples",), "an example")


def _in_definitions(document: Document, table: str) -> Iterator[Finding]:
    rows = (document.data or {}).get(table)
    for name, row in rows.items() if isinstance(rows, dict) else ():
        yield from _published_keys(row.get("schema"), document, (table, name, "schema"), "a schema")
        yield from _published_keys(row.get("example"), document, (table, name, "example"), "an example")


def _published_keys(value: Any, document: Document, at: DataPath, holder: str) -> Iterator[Finding]:
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            if str(step).startswith(PRIVATE_PREFIX):
                message = f"`{step}` is inside {holder}, so it is published as data"
                yield note(Rule.PUBLISHED_KEY, document.place(*at, step, key=True), message, _KEEP_PRIVATE)
            else:
                yield from _published_keys(child, document, (*at, step), holder)
