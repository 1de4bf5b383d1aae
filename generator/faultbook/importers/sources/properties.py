"""Importing Java's `.properties` message bundles."""

import javaproperties

from faultbook.common.files import with_newlines
from faultbook.common.findings import Place, UserError
from faultbook.importers.records import Options, Source, excerpt
from faultbook.importers.sources.columns import KEY, TEXT_FIELDS, role_of
from faultbook.importers.sources.table import BUNDLE, keyed_table, read_table
from faultbook.tables.rows import TableRow

_STYLES = ("{0}", "${name}", "{name}", "icu", "%s")


def read_properties(text: str, file: str, options: Options) -> Source:
    source = Source(file, BUNDLE, placeholder_styles=_STYLES)
    messages: dict[str, tuple[Place, str]] = {}
    line = 1
    try:
        for element in javaproperties.parse(with_newlines(text)):
            if isinstance(element, javaproperties.KeyValue):
                if earlier := messages.get(element.key):
                    source.skip(earlier[0], f"{excerpt(element.key)} appears again on line {line}")
                # Half a surrogate pair is no character.
                message = element.value.encode(errors="replace").decode()
                messages[element.key] = Place(file, line), message.strip()
            line += element.source.count("\n")
    except javaproperties.InvalidUEscapeError as fault:
        raise UserError(f"{file}:{line}: {fault}", "write a backslash as `\\\\`") from None
    if not messages:
        raise UserError(f"{file} holds no errors")
    # `E1.title` and `E1.detail` are the fields of one error, if most keys are made so.
    has_fields = sum(_ends_in_field(key, options) for key in messages) * 2 > len(messages)
    rows: dict[str, tuple[TableRow, dict[str, str]]] = {}
    for key, (place, message) in messages.items():
        name, column = key.rsplit(".", 1) if has_fields and "." in key else (key, "message")
        rows.setdefault(name, (TableRow(place, ()), {KEY: name}))[1][column] = message
    read_table(keyed_table(list(rows.values())), source, options)
    return source


def _ends_in_field(key: str, options: Options) -> bool:
    role = role_of(key.rpartition(".")[2], options.locales)
    return "." in key and role in (*TEXT_FIELDS, "message", "status", "code")
