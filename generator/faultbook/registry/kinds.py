"""The kinds of value that the model's fields hold. `ValueKind` in `fields.py` says what a kind does."""

import re
from collections.abc import Callable, Iterator, Mapping
from inspect import cleandoc
from types import NoneType
from typing import Any

from faultbook.common.cjk import unwrap
from faultbook.registry.fields import (
    LocalisedValue,
    Schema,
    ValueKind,
    defined,
    dump_record,
    load_record,
    localised_values,
    read_fields,
    stored_schema,
    write_record,
)
from faultbook.runtime.core import messages
from faultbook.runtime.core.statuses import default_policy

_STRING = {"type": "string"}
_STRING_OR_NULL = {"type": ["string", "null"]}
_BOOLEAN = {"type": "boolean"}
_BULLET = re.compile(r"(?m)^(?:(?:[-*+]|[0-9]{1,3}[.)]) +|・ *)(?=\S)")

NAME_PATTERN = "[A-Za-z0-9._-]+"


class Line(ValueKind):
    """Text that is the same in every language."""

    def read(self, written: str, first_locale: str) -> str:
        return unwrap(written.strip())


class ListOf(ValueKind):
    """A list without repeats, which the model holds as a tuple."""

    def __init__(self, item: ValueKind, **keywords: Any) -> None:
        written = item.written and {"type": "array", "items": item.written, "uniqueItems": True, **keywords}
        super().__init__(written, {"type": "array", "items": item.stored}, tuple)
        self._item = item

    def read(self, written: list[Any], first_locale: str) -> tuple[Any, ...]:
        return tuple([self._item.read(item, first_locale) for item in written])

    def write(self, value: tuple[Any, ...]) -> list[Any]:
        return list(value)

    def load(self, stored: list[Any]) -> tuple[Any, ...]:
        return tuple(stored)


class Localised(ValueKind):
    """Text by locale. In a file, text without a locale is the first locale's."""

    has_text = True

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
    """A list of texts by locale. In a file, block text with bullets or numbers is such a list too."""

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


class RecordKind(ValueKind):
    """An instance of one of the model's dataclasses, which a file writes as a mapping of its fields."""

    record_class: type
    has_text = True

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


class OptionalRecordKind(RecordKind):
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


class TableKind(ValueKind):
    """A mapping from names to rows of one kind, sorted by name."""

    has_text = True

    def __init__(self, row: ValueKind, *, names: Schema, key: Callable[[str], Any] = str) -> None:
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


class StatusRows(TableKind):
    """A table by HTTP status.

    A row that states no retry policy gets the default, with `retry_stated` false.
    """

    def __init__(self, row: ValueKind) -> None:
        names = {"title": "an HTTP error status, 400 to 599", "pattern": "^[45][0-9][0-9]$"}
        super().__init__(row, names=names, key=int)

    def read(self, written: Any, first_locale: str) -> dict[Any, Any]:
        rows = {
            status: {"retry": default_policy(int(status)), **row, "retry_stated": "retry" in row}
            for status, row in written.items()
        }
        return super().read(rows, first_locale)

    def write(self, value: Mapping[Any, Any]) -> Any:
        rows = super().write(value)
        for status, row in value.items():
            if not row.retry_stated and row.retry == default_policy(status):
                del rows[str(status)]["retry"]
        return rows


class NamesOrTable(TableKind):
    """A table whose rows may all be empty, and are then written as a list of names."""

    def __init__(self, row: ValueKind, *, names: Schema) -> None:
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


class Entries(ValueKind):
    """A list of records that the loader gathers from other files, such as the registry's problem types."""

    record_class: type

    def __init__(self, record_class: type, definition: str) -> None:
        super().__init__(None, {"type": "array", "items": defined(definition)}, tuple)
        self.record_class = record_class

    def dump(self, value: tuple[Any, ...]) -> list[dict[str, Any]]:
        return list(map(dump_record, value))

    def load(self, stored: list[dict[str, Any]]) -> tuple[Any, ...]:
        return tuple(load_record(self.record_class, row) for row in stored)


class _MemberUses(ValueKind):
    """A mapping from each member's name to whether the member is required."""

    def read(self, written: list[str] | dict[str, Any], first_locale: str) -> dict[str, bool]:
        uses = written if isinstance(written, dict) else dict.fromkeys(written)
        return {name: use in ("required", {"required": True}) for name, use in uses.items()}

    def write(self, value: Mapping[str, bool]) -> dict[str, str]:
        return {name: "required" if is_required else "optional" for name, is_required in value.items()}

    def load(self, stored: dict[str, Any]) -> dict[str, bool]:
        return {name: use["required"] for name, use in stored.items()}

    def dump(self, value: Mapping[str, bool]) -> dict[str, Any]:
        return {name: {"required": is_required} for name, is_required in value.items()}


class _StatusCode(ValueKind):
    def read(self, written: float, first_locale: str) -> int:
        return int(written)  # JSON Schema takes 404.0 for an integer.


class _Examples(ValueKind):
    def __init__(self, title: str, /, **types: str) -> None:
        properties = {name: {"type": json_type} for name, json_type in types.items()}
        written = {"type": "array", "items": {"title": title, "type": "object", "properties": properties}}
        super().__init__(written, {"type": "array", "minItems": 1, "items": {"type": "object"}})

    def load(self, stored: list[Any]) -> tuple[Any, ...]:
        return tuple(stored)


PLAIN_TEXT = Localised(is_markdown=False)
MARKDOWN = Localised(is_markdown=True)
PLAIN_TEXTS = TableKind(PLAIN_TEXT, names=defined("line"))
MARKDOWN_ITEMS = LocalisedItems()

LABELS = ListOf(Line(defined("line"), _STRING))
REFERENCE = ValueKind(defined("reference"), _STRING_OR_NULL, NoneType)
REFERENCES = ListOf(ValueKind(defined("reference"), _STRING))
HEADER = ValueKind(defined("header"), _STRING_OR_NULL, NoneType)
HEADERS = ListOf(ValueKind(defined("header"), _STRING), examples=[["Retry-After"]])
STATUS = _StatusCode(defined("status"), defined("status"))
STATUSES = ListOf(STATUS)
RETRY_POLICY = ValueKind(defined("retry"), defined("retry"))
FLAG = ValueKind({**_BOOLEAN, "default": False}, _BOOLEAN, bool)
ANY_VALUE = ValueKind({}, {}, NoneType)
JSON_SCHEMA = ValueKind({"type": "object", "examples": [{"type": "string"}]}, {"type": "object"}, dict)
DATE_OR_VERSION = ValueKind({"examples": ["2027-01-31"], **defined("line")}, _STRING_OR_NULL, NoneType)
VERSION = ValueKind({"examples": ["1.4"], **defined("line")}, _STRING_OR_NULL, NoneType)
NOTES = ValueKind(None, {"type": "object"}, dict)
RULE_LEVELS = ValueKind(
    {
        "type": "object",
        "additionalProperties": {"enum": ["off", "note", "warning", "error"]},
        "examples": [{"missing-translation": "error"}],
    },
    {"type": "object"},
    dict,
)

DATE = ValueKind(
    {"title": "a date", **_STRING, "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}$", "examples": ["2027-06-30"]},
    _STRING_OR_NULL,
    NoneType,
)
CODE = ValueKind(
    {"title": "text on one line", **_STRING, "pattern": r"^\S([^\x00-\x1f]*\S)?$", "examples": ["E1001"]},
    _STRING_OR_NULL,
    NoneType,
)
CODE_MEMBER = Line({**defined("line"), "default": "code"}, _STRING, lambda: "code")
PARAM_SCHEMA = ValueKind({"type": "object", "default": _STRING}, {"type": "object"}, _STRING.copy)
PARAM_NAME = {"title": "a name of ASCII letters, digits and `_`", **_STRING, "pattern": f"^{messages.NAME}$"}
GROUP_NAME = {"title": "a sub-folder's name", "pattern": f"^{NAME_PATTERN}$"}

FILE_NAME = ValueKind(None, {**_STRING, "pattern": f"^{NAME_PATTERN}$"})
SLUG = ValueKind(None, {**_STRING, "pattern": f"^({NAME_PATTERN}/)?{NAME_PATTERN}$"})
GROUP = ValueKind(None, {**FILE_NAME.stored, **_STRING_OR_NULL}, NoneType)
DERIVED_FLAG = ValueKind(None, _BOOLEAN, bool)
DERIVED_TEXT = ValueKind(None, _STRING)
OPTIONAL_DERIVED_TEXT = ValueKind(None, _STRING_OR_NULL, NoneType)
PATHS = ListOf(ValueKind(defined("line"), _STRING), examples=[["../api/openapi.yaml"]])
PAGES = ValueKind(None, defined("text"))
API_NAME = Line({"examples": ["Acme API"], **defined("line")}, _STRING)
BASE_URI = ValueKind(
    {
        "title": "an http or https URL that ends with `/`, without a query or fragment",
        **_STRING,
        "pattern": r'^https?://[^\s/?#<>"\\]+/([^\s/?#<>"\\]+/)*$',
        "examples": ["https://docs.acme.example/errors/"],
    },
    _STRING,
)
TYPE_URI = ValueKind(
    {
        "title": "a URI without spaces",
        **_STRING,
        "pattern": r'^[^\s<>"\\\x00-\x1f\x7f]+$',
        "examples": ["urn:acme:problem:out-of-credit"],
    },
    _STRING,
)
LOCALES = ListOf(ValueKind(defined("locale"), _STRING), minItems=1, examples=[["en", "ja"]])
LOCALES.stored = {**LOCALES.stored, "minItems": 1}
METHODS = ListOf(
    ValueKind({"enum": ["POST", "PATCH", "PUT", "DELETE"]}, _STRING), minItems=1, default=["POST"]
)
MEMBER_USES = _MemberUses(
    {
        "type": ["array", "object"],
        "items": defined("line"),
        "uniqueItems": True,
        "additionalProperties": {
            "title": "`required` or `optional`",
            "type": ["string", "object", "null"],
            "pattern": "^(required|optional)$",
            "additionalProperties": False,
            "properties": {
                "required": {"description": "True if every occurrence carries the member.", **_BOOLEAN}
            },
        },
    },
    {
        "type": "object",
        "additionalProperties": {
            "type": "object",
            "required": ["required"],
            "properties": {"required": _BOOLEAN},
        },
    },
    dict,
)
PROBLEM_EXAMPLES = _Examples(
    "an example body", type="string", title="string", status="integer", detail="string", instance="string"
)
ASYNC_EXAMPLES = _Examples(
    "an example error", code="string", title="string", detail="string", next_action="string"
)
