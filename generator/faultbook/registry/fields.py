"""Declaring a field once.

`model.py` declares each field with `declare`. The JSON Schemas, the loader, the catalog, `diff`, the
translation state and import all follow from `fields_of`.
"""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, dataclass
from functools import cache
from typing import Any, Literal

Schema = Mapping[str, Any]
# What a change to a field means: other documentation, or possibly another contract with clients.
Meaning = Literal["documentation", "contract", "nothing"]

# The keys that lead to a text in its file, its kind, and the text by locale.
LocalisedValue = tuple[tuple[str, ...], "ValueKind", Mapping[str, Any]]

PRIVATE_PREFIX = "x-"  # such a key is the team's own note, unless the registry uses it as a name
NOTES = {f"^{PRIVATE_PREFIX}": {"description": "The team's own note. It is never published."}}


def defined(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


class ValueKind:
    """A kind of value in its three forms: written in a registry file, held in the model, and stored in
    the catalog. This base class is for a value that is the same in all three. `kinds.py` has the others.
    """

    record_class: type | None = None  # of the records that such a value holds
    has_text = False  # whether it is localised text, or may hold some
    is_markdown = False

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


@dataclass(frozen=True)
class Field:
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
    for name, holder in _text_holders(record.__class__):
        if value := getattr(record, name):
            for path, kind, text in holder.texts(value):
                yield (name, *path), kind, text


@cache
def _text_holders(record_class: type) -> list[tuple[str, ValueKind]]:
    return [(name, field.kind) for name, field in file_fields(record_class).items() if field.kind.has_text]


def localised_names(record_class: type) -> Iterator[str]:
    """The names of the localised fields of a class, and of the records that it holds."""
    for name, field in fields_of(record_class).items():
        if field.kind.record_class:
            yield from localised_names(field.kind.record_class)
        elif field.kind.has_text:
            yield name


def written_schema(record_class: type, title: str, description: str = "") -> dict[str, Any]:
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
