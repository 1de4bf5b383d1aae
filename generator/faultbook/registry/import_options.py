"""The files that an import reads, and how it reads them.

Each option is declared here once, both for the command line and for an item of the `sources` setting.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from types import NoneType
from typing import Any

from faultbook.common.mappings import lists_by_key
from faultbook.registry.fields import (
    Schema,
    ValueKind,
    declare,
    defined,
    read_fields,
    write_record,
    written_schema,
)

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}


class OptionKind(ValueKind):
    """The value of an option that is given once. `metavar` stands for that value in `--help`."""

    def __init__(self, metavar: str, written: Schema = _TEXT) -> None:
        super().__init__(written, {}, NoneType)
        self.metavar = metavar


class RepeatedOption(OptionKind):
    """The values of an option that may be repeated. A file has them as a list."""

    def __init__(self, metavar: str, written: Schema = _TEXTS) -> None:
        super().__init__(metavar, written)
        self.empty = tuple

    def read(self, written: Any, first_locale: str) -> tuple[str, ...]:
        return tuple(written)

    def write(self, value: tuple[str, ...]) -> Any:
        return list(value)


class _Columns(RepeatedOption):
    """Pairs such as `detail=message`. A file has them as a mapping from a field to its column or columns."""

    def __init__(self) -> None:
        columns = {**_TEXTS, "type": ["string", "array"]}
        super().__init__("FIELD=COLUMN", {"type": "object", "additionalProperties": columns})

    def read(self, written: Any, first_locale: str) -> tuple[str, ...]:
        return tuple(
            f"{field}={column}"
            for field, columns in written.items()
            for column in (columns if isinstance(columns, list) else [columns])
        )

    def write(self, value: tuple[str, ...]) -> Any:
        pairs = (pair.partition("=") for pair in value)
        by_field = lists_by_key((field.strip(), column.strip()) for field, _, column in pairs)
        return {field: columns if len(columns) > 1 else columns[0] for field, columns in by_field.items()}


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportOptions:
    files: tuple[str, ...] = declare(
        RepeatedOption("FILE", {**_TEXTS, "minItems": 1, "examples": [["../src/errors.py"]]}),
        "Paths from this file, which may hold `*`, `?` and `**`.",
        required=True,
    )
    group: str | None = declare(OptionKind("G"), "import into this group")
    status: int | None = declare(
        OptionKind("N", defined("status")), "the HTTP status of new records that have none"
    )
    status_from: str | None = declare(
        OptionKind("REGEX"), "take the status from the code, as '^E([0-9]{3})' does"
    )
    records: str | None = declare(
        OptionKind("PATH"),
        "where the records are: keys such as data.errors, a sheet, a heading, an enum or a base class",
    )
    map: tuple[str, ...] = declare(_Columns(), "take a field from this column")
    locale: tuple[str, ...] = declare(RepeatedOption("L"), "the language of all files, or of each in turn")
    only: tuple[str, ...] = declare(
        RepeatedOption("PATTERN"), "take only names, codes or types such as '401-*'"
    )
    exclude: tuple[str, ...] = declare(RepeatedOption("PATTERN"), "leave out such names, codes or types")
    encoding: str | None = declare(
        OptionKind("NAME"), "the encoding of the text files, such as cp1252 or euc-jp"
    )
    placeholders: str | None = declare(
        OptionKind("STYLE"), "how the messages spell a value, such as {0}, %s or none"
    )
    pattern: str | None = declare(
        OptionKind("REGEX"), "read any text: each match is a row, and each named group a column"
    )

    def patterns_matching(self, names: Iterable[str]) -> set[str]:
        """Return the patterns of `only` and `exclude` that match one of an error's names."""
        patterns = (*self.only, *self.exclude)
        return {pattern for name in names for pattern in patterns if fnmatchcase(name, pattern)}

    def takes(self, names: Iterable[str]) -> bool:
        """Tell whether `only` and `exclude` let in the error that has these names."""
        matching = self.patterns_matching(names)
        return (not self.only or not matching.isdisjoint(self.only)) and matching.isdisjoint(self.exclude)


class _SavedSources(ValueKind):
    def read(self, written: list[dict[str, Any]], first_locale: str) -> tuple[ImportOptions, ...]:
        return tuple(ImportOptions(**read_fields(ImportOptions, item, first_locale)) for item in written)

    def write(self, value: tuple[ImportOptions, ...]) -> list[dict[str, Any]]:
        return list(map(write_record, value))


SAVED_SOURCES = _SavedSources(
    {"type": "array", "items": written_schema(ImportOptions, "a source")}, {}, tuple
)
