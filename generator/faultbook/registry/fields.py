"""Declaring a field once.

`model.py` declares each field with `declare`. The JSON Schemas, the loader, the catalog, `diff`, the
translation state and import all follow from `fields_of`.
"""

import dataclasses
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, dataclass
from functools import cache, cached_property
from inspect import cleandoc
from types import NoneType
from typing import Any, Literal

from faultbook.common.cjk import unwrap

Schema = Mapping[str, Any]
# What a change to a field means: other documentation, or possibly another contract with clients.
Meaning = Literal["documentation", "contract", "nothing"]

# The keys that lead to a text in its file, its kind, and the text by locale.
LocalisedValue = tuple[tuple[str, ...], "Localised", Mapping[str, Any]]

PRIVATE_PREFIX = "x-"  # such a field is the team's own note, and never reaches the model

_BULLET = re.compile(r"(?m)^(?:(?:[-*+]|[0-9]{1,3}[.)]) +|・ *)(?=\S)")


def defined(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


class Kind:
    """A kind of value in its three forms: written in a registry file, held in the model, and stored in
    the catalog. This base class is for a value that is the same in all three.
    """

    record_class: type | None = None  # of the records that such a value holds

    def __init__(
        self, written: Schema | None, stored: Schema, empty: Callable[[], Any] | None = None
    ) -> None:
        """`written` is None for a value that the loader works out. `empty` makes the default."""
        self.written = written
        self.stored = stored
        self.empty = empty

    def read(self, written: Any, first_locale: str) -> Any:
        return written

    def write(self, value: Any) -> Any:
        return value

    def load(self, stored: Any) -> Any:
        return stored

    def dump(self, value: Any) -> Any:
        return value

    def texts(self, value: Any) -> Iterator[LocalisedValue]:
        """The localised texts inside a value that is not empty."""
        return iter(())


class Line(Kind):
    """Text that is the same in every language."""

    def read(self, written: str, first_locale: str) -> str:
        return unwrap(written.strip())


class Items(Kind):
    def __init__(self, item: Kind, **keywords: Any) -> None:
        written = item.written and {"type": "array", "items": item.written, "uniqueItems": True, **keywords}
        super().__init__(written, {"type": "array", "items": item.stored}, tuple)
        self._item = item

    def read(self, written: list[Any], first_locale: str) -> tuple[Any, ...]:
        return tuple([self._item.read(item, first_locale) for item in written])

    def write(self, value: tuple[Any, ...]) -> list[Any]:
        return list(value)

    def load(self, stored: list[Any]) -> tuple[Any, ...]:
        return tuple(stored)


class Localised(Kind):
    """Text by locale. In a file, text without a locale is the first locale's."""

    def __init__(self, *, is_markdown: bool, definition: str = "text") -> None:
        super().__init__(defined(definition), defined(definition), dict)
        self.is_markdown = is_markdown

    def read(self, written: Any, first_locale: str) -> dict[str, Any]:
        by_locale = written if isinstance(written, dict) else {first_locale: written}
        return {locale: self._text(text) for locale, text in by_locale.items() if text}

    def texts(self, value: Mapping[str, Any]) -> Iterator[LocalisedValue]:
        yield (), self, value

    def _text(self, written: Any) -> Any:
        return written.strip() if self.is_markdown else unwrap(written.strip())


class LocalisedItems(Localised):
    def __init__(self) -> None:
        super().__init__(is_markdown=True, definition="textList")

    def _text(self, written: str | list[str]) -> tuple[str, ...]:
        if isinstance(written, list):
            return tuple(map(str.strip, written))
        if not _BULLET.match(text := written.strip()):
            return (text,)
        return tuple(filter(None, (cleandoc(item).strip() for item in _BULLET.split(text))))

    def write(self, value: Mapping[str, tuple[str, ...]]) -> dict[str, list[str]]:
        return {locale: list(items) for locale, items in value.items()}

    def load(self, stored: dict[str, list[str]]) -> dict[str, tuple[str, ...]]:
        return {locale: tuple(items) for locale, items in stored.items()}


class Record(Kind):
    record_class: type

    def __init__(self, record_class: type, definition: str) -> None:
        super().__init__(defined(definition), stored_schema(record_class))
        self.record_class = record_class

    def read(self, written: Any, first_locale: str) -> Any:
        return self.record_class(**read_fields(self.record_class, written, first_locale))

    def write(self, value: Any) -> Any:
        return write_record(value)

    def load(self, stored: Any) -> Any:
        return load_record(self.record_class, stored)

    def dump(self, value: Any) -> Any:
        return dump_record(value)

    def texts(self, value: Any) -> Iterator[LocalisedValue]:
        return localised_values(value)


class OptionalRecord(Record):
    """A record or None. In a file, `true` is a record without details, and `false` is none."""

    def __init__(self, record_class: type, definition: str) -> None:
        super().__init__(record_class, definition)
        self.stored, self.empty = {**self.stored, "type": ["object", "null"]}, NoneType

    def read(self, written: dict[str, Any] | bool, first_locale: str) -> Any:
        return None if written is False else super().read({} if written is True else written, first_locale)

    def write(self, value: Any) -> Any:
        return write_record(value) or True

    def load(self, stored: Any) -> Any:
        return None if stored is None else super().load(stored)

    def dump(self, value: Any) -> Any:
        return None if value is None else dump_record(value)


class Table(Kind):
    """Rows by name, sorted."""

    def __init__(self, row: Kind, *, names: Schema, key: Callable[[str], Any] = str) -> None:
        written = {"type": "object", "propertyNames": names, "additionalProperties": row.written}
        stored = {"type": "object", "additionalProperties": row.stored}
        stored |= {"propertyNames": {"pattern": names["pattern"]}} if "pattern" in names else {}
        super().__init__(written, stored, dict)
        self.row, self.record_class, self._key = row, row.record_class, key

    def read(self, written: Any, first_locale: str) -> dict[Any, Any]:
        return {self._key(name): self.row.read(row, first_locale) for name, row in sorted(written.items())}

    def write(self, value: Mapping[Any, Any]) -> Any:
        return {str(name): self.row.write(row) for name, row in value.items()}

    def load(self, stored: dict[str, Any]) -> dict[Any, Any]:
        return {self._key(name): self.row.load(row) for name, row in stored.items()}

    def dump(self, value: Mapping[Any, Any]) -> dict[str, Any]:
        return {str(name): self.row.dump(row) for name, row in value.items()}

    def texts(self, value: Mapping[Any, Any]) -> Iterator[LocalisedValue]:
        for name, row in value.items():
            yield from (((str(name), *path), kind, text) for path, kind, text in self.row.texts(row))


class NamesOrTable(Table):
    """A table whose rows may all be empty, and are then written as a list of names."""

    def __init__(self, row: Kind, *, names: Schema) -> None:
        super().__init__(row, names=names)
        self.written = {
            **(self.written or {}),
            "type": ["object", "array"],
            "items": names,
            "uniqueItems": True,
        }

    def read(self, written: Any, first_locale: str) -> dict[Any, Any]:
        return super().read(
            written if isinstance(written, dict) else {name: {} for name in written}, first_locale
        )

    def write(self, value: Mapping[Any, Any]) -> Any:
        rows = super().write(value)
        return rows if any(rows.values()) else list(rows)


class Entries(Kind):
    """Records that are not written in their owner's file."""

    record_class: type

    def __init__(self, record_class: type, definition: str) -> None:
        super().__init__(None, {"type": "array", "items": defined(definition)}, tuple)
        self.record_class = record_class

    def dump(self, value: tuple[Any, ...]) -> list[dict[str, Any]]:
        return list(map(dump_record, value))

    def load(self, stored: list[dict[str, Any]]) -> tuple[Any, ...]:
        return tuple(load_record(self.record_class, row) for row in stored)


@dataclass(frozen=True)
class Field:
    kind: Kind
    about: str
    is_required: bool
    change: Meaning
    before: str
    is_published: bool

    @cached_property
    def has_text(self) -> bool:
        return isinstance(self.kind, Localised | Record | Table)


def declare(
    kind: Kind,
    about: str = "",
    *,
    required: bool = False,
    change: Meaning = "documentation",
    before: str = "",
    published: bool = True,
) -> Any:
    """A field of a dataclass. `before` names the one that it precedes in a file, if not the class's next.

    One that is not `published` stays out of the catalog.
    """
    field = Field(kind, about, required, change, before, published)
    default: Any = kind.empty or MISSING
    return dataclasses.field(default_factory=default, metadata={Field: field})


@cache
def fields_of(record_class: type) -> dict[str, Field]:
    return {each.name: each.metadata[Field] for each in dataclasses.fields(record_class)}


@cache
def stored_fields(record_class: type) -> dict[str, Field]:
    return {name: field for name, field in fields_of(record_class).items() if field.is_published}


@cache
def file_fields(record_class: type) -> dict[str, Field]:
    """The fields that are written in a file, in the order in which they read best there."""
    fields = fields_of(record_class)
    names: list[str] = []
    for name, field in fields.items():
        if field.kind.written is not None:
            names.insert(names.index(field.before) if field.before else len(names), name)
    return {name: fields[name] for name in names}


def read_fields(record_class: type, written: Mapping[str, Any], first_locale: str) -> dict[str, Any]:
    """The model's value of each field that a file gives."""
    fields = fields_of(record_class)
    return {
        name: fields[name].kind.read(value, first_locale) for name, value in written.items() if name in fields
    }


def write_record(record: Any) -> dict[str, Any]:
    """As in a file, without the fields that are empty."""
    return {
        name: field.kind.write(value)
        for name, field in file_fields(record.__class__).items()
        for value in [getattr(record, name)]
        if not field.kind.empty or value != field.kind.empty()
    }


def load_record(record_class: type, stored: Mapping[str, Any]) -> Any:
    """A field that the catalog lacks takes its default. One that we lack is from a later release."""
    fields = stored_fields(record_class).items()
    return record_class(**{name: field.kind.load(stored[name]) for name, field in fields if name in stored})


def dump_record(record: Any) -> dict[str, Any]:
    return {
        name: field.kind.dump(getattr(record, name))
        for name, field in stored_fields(record.__class__).items()
    }


def localised_values(record: Any) -> Iterator[LocalisedValue]:
    """Each text of a record, and of the records in it."""
    for name, field in file_fields(record.__class__).items():
        if (value := getattr(record, name)) and field.has_text:
            for path, kind, text in field.kind.texts(value):
                yield (name, *path), kind, text


def localised_names(record_class: type) -> Iterator[str]:
    """The names of the localised fields of a class, and of the records that it holds."""
    for name, field in fields_of(record_class).items():
        if isinstance(getattr(field.kind, "row", field.kind), Localised):
            yield name
        elif field.kind.record_class:
            yield from localised_names(field.kind.record_class)


def written_schema(record_class: type, title: str, description: str = "") -> dict[str, Any]:
    fields = file_fields(record_class)
    required = [name for name, field in fields.items() if field.is_required]
    return {
        "title": title,
        **_described(description),
        "type": "object",
        **({"required": required} if required else {}),
        "additionalProperties": False,
        "patternProperties": {
            f"^{PRIVATE_PREFIX}": {"description": "The team's own note. It is never published."}
        },
        "properties": {
            name: {**_described(field.about), **(field.kind.written or {})} for name, field in fields.items()
        },
    }


def stored_schema(record_class: type, *, without: type | None = None) -> dict[str, Any]:
    """`without` is a base class whose fields are described elsewhere."""
    inherited = fields_of(without) if without else {}
    fields = {name: field for name, field in stored_fields(record_class).items() if name not in inherited}
    return {
        "type": "object",
        "required": [name for name, field in fields.items() if field.is_required or not field.kind.empty],
        "properties": {
            name: {**_described(field.about), **field.kind.stored} for name, field in fields.items()
        },
    }


def _described(description: str) -> dict[str, str]:
    return {"description": description} if description else {}
