"""Declaring each field of the model once.

`model.py` declares each field with `declare`. The JSON Schemas, the loader, the catalog, `diff`, the
translation state and import all follow from `fields_of`. A *record* is an instance of one of the model's
dataclasses. A value is *written* in a registry's file, and *stored* in the catalog.
"""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, dataclass
from functools import cache
from typing import Any, Literal

Schema = Mapping[str, Any]
# A change to a field changes the documentation, or perhaps the contract with clients, or neither.
Meaning = Literal["documentation", "contract", "nothing"]

# This holds the keys that lead to a text in its file, the text's kind, and the text by locale.
LocalisedValue = tuple[tuple[str, ...], "ValueKind", Mapping[str, Any]]

PRIVATE_PREFIX = "x-"  # Such a key is the team's own note, unless the registry uses it as a name.
NOTES = {f"^{PRIVATE_PREFIX}": {"description": "The team's own note. It is never published."}}


def defined(name: str) -> Schema:
    """Return a reference to one of the shared definitions in `schemas.py`."""
    return {"$ref": f"#/$defs/{name}"}


class ValueKind:
    """Converts a kind of value between its three forms: in a file, in the model and in the catalog.

    This base class is for a value that is the same in all three. `kinds.py` has the others.
    """

    record_class: type | None = None  # If such a value holds records, this is their class.
    has_text = False  # If so, the value is localised text, or may hold some.
    is_markdown = False

    def __init__(
        self, written: Schema | None, stored: Schema, empty: Callable[[], Any] | None = None
    ) -> None:
        """Take the JSON Schemas of the written and the stored form, and the function that makes the default.

        `written` is None for a value that the loader works out.
        """
        self.written = written
        self.stored = stored
        self.empty = empty

    def read(self, written: Any, first_locale: str) -> Any:
        """Convert a value from a registry's file to the model."""
        return written

    def write(self, value: Any) -> Any:
        """Convert a value from the model to a registry's file."""
        return value

    def load(self, stored: Any) -> Any:
        """Convert a value from the catalog to the model."""
        return stored

    def dump(self, value: Any) -> Any:
        """Convert a value from the model to the catalog."""
        return value

    def texts(self, value: Any) -> Iterator[LocalisedValue]:
        """Yield the localised texts inside a value that is not empty."""
        return iter(())


@dataclass(frozen=True)
class Field:
    """What `declare` was told about one field."""

    kind: ValueKind
    about: str
    is_required: bool
    change: Meaning
    before: str
    is_published: bool


def declare(
    kind: ValueKind,
    about: str = "",
    *,
    required: bool = False,
    change: Meaning = "documentation",
    before: str = "",
    published: bool = True,
) -> Any:
    """Declare a field of one of the model's dataclasses.

    `about` describes it in the JSON Schemas. In a file, fields come in the class's order, unless `before`
    names the field that this one precedes. A field that is not `published` stays out of the catalog.
    """
    field = Field(kind, about, required, change, before, published)
    default: Any = kind.empty or MISSING
    return dataclasses.field(default_factory=default, metadata={Field: field})


@cache
def fields_of(record_class: type) -> dict[str, Field]:
    """Return the declaration of each field of a class, by name."""
    return {field.name: field.metadata[Field] for field in dataclasses.fields(record_class)}


@cache
def stored_fields(record_class: type) -> dict[str, Field]:
    """Return the fields that the catalog holds."""
    return {name: field for name, field in fields_of(record_class).items() if field.is_published}


@cache
def file_fields(record_class: type) -> dict[str, Field]:
    """Return the fields that are written in a file, in the order in which they read best there."""
    fields = fields_of(record_class)
    names: list[str] = []
    for name, field in fields.items():
        if field.kind.written is not None:
            names.insert(names.index(field.before) if field.before else len(names), name)
    return {name: fields[name] for name in names}


def read_fields(record_class: type, written: Mapping[str, Any], first_locale: str) -> dict[str, Any]:
    """Return the model's value of each field that a file gives."""
    fields = fields_of(record_class)
    return {
        name: fields[name].kind.read(value, first_locale) for name, value in written.items() if name in fields
    }


def write_record(record: Any) -> dict[str, Any]:
    """Convert a record to the mapping that a file holds, without the fields that have their default."""
    return {
        name: field.kind.write(value)
        for name, field in file_fields(record.__class__).items()
        for value in [getattr(record, name)]
        if not field.kind.empty or value != field.kind.empty()
    }


def load_record(record_class: type, stored: Mapping[str, Any]) -> Any:
    """Make a record from the catalog. A missing field takes its default, and an unknown one is ignored."""
    fields = stored_fields(record_class).items()
    return record_class(**{name: field.kind.load(stored[name]) for name, field in fields if name in stored})


def dump_record(record: Any) -> dict[str, Any]:
    """Convert a record to the mapping that the catalog holds."""
    return {
        name: field.kind.dump(getattr(record, name))
        for name, field in stored_fields(record.__class__).items()
    }


def localised_values(record: Any) -> Iterator[LocalisedValue]:
    """Yield each localised text of a record, and of the records inside it."""
    for name, holder in _text_holders(record.__class__):
        if value := getattr(record, name):
            for path, kind, text in holder.texts(value):
                yield (name, *path), kind, text


@cache
def _text_holders(record_class: type) -> list[tuple[str, ValueKind]]:
    return [(name, field.kind) for name, field in file_fields(record_class).items() if field.kind.has_text]


def localised_names(record_class: type) -> Iterator[str]:
    """Yield the names of the localised fields of a class, and of the records that it holds."""
    for name, field in fields_of(record_class).items():
        if field.kind.record_class:
            yield from localised_names(field.kind.record_class)
        elif field.kind.has_text:
            yield name


def written_schema(record_class: type, title: str, description: str = "") -> dict[str, Any]:
    """Make the JSON Schema of a record as it is written in a file."""
    fields = file_fields(record_class)
    required = [name for name, field in fields.items() if field.is_required]
    return {
        "title": title,
        **_described(description),
        "type": "object",
        **({"required": required} if required else {}),
        "additionalProperties": False,
        "patternProperties": NOTES,
        "properties": {
            name: {**_described(field.about), **(field.kind.written or {})} for name, field in fields.items()
        },
    }


def stored_schema(record_class: type, *, without: type | None = None) -> dict[str, Any]:
    """Make the JSON Schema of a record in the catalog, leaving out the fields of the base class `without`."""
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
