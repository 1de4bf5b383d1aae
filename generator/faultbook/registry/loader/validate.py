"""Validating a file against its JSON Schema, after converting values to the types that their fields need."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from faultbook.common.findings import Finding
from faultbook.registry import schemas
from faultbook.registry.loader.schema_faults import schema_faults
from faultbook.registry.model import FileKind
from faultbook.runtime.core.json_types import stated_types
from faultbook.yaml_files.document import DataPath, Document
from faultbook.yaml_files.scalars import typed

_YES_NO = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}
_WHOLE_NUMBER = re.compile(r"([0-9]{1,18})(?:\.0+)?")
_EMPTY = ("", "~", "null")


def validate(document: Document, kind: FileKind) -> list[Finding]:
    """Return the document's faults, and change its data to fit the schema.

    Only the faulty fields are dropped, not the whole file, so that one run can report everything else too. A
    required field may therefore be absent afterwards.
    """
    validator = schemas.validator(kind)
    if document.data is None or validator.is_valid(document.data):
        return []
    schema = schemas.schema(kind, with_note_rows=False)
    document.data = Conformer(schema, document.spellings, lenient=True).conform(document.data, schema)
    if validator.is_valid(document.data):
        return []
    faults = list(dict.fromkeys(schema_faults(document, kind)))
    if isinstance(document.data, dict):
        for path, _ in faults:
            _drop(document.data, path, kind)
    else:
        document.data = {}
    return [finding for _, finding in faults]


def _drop(data: dict[str, Any], path: DataPath, kind: FileKind) -> None:
    """Remove the field that holds a faulty value."""
    field = str(path[0])
    definitions = "members" if kind == "settings" else "params"
    if field == definitions and len(path) > 1 and isinstance(data.get(field), dict):
        data[field][path[1]] = {}  # It stays declared, so that what names it draws no finding.
    else:
        data.pop(field, None)


class Conformer:
    """Converts values to the types that a schema asks for.

    `'404'` becomes 404 where a number is due, and `1.10` stays "1.10" where text is. `lenient` is for
    Faultbook's own fields, where an empty field counts as absent, and one item counts as a list of one.
    """

    def __init__(
        self, root_schema: Mapping[str, Any], spellings: Mapping[DataPath, str], *, lenient: bool
    ) -> None:
        definitions = root_schema.get("$defs", {})
        self._definitions = {name: part for name, part in definitions.items() if isinstance(part, dict)}
        self._spellings = spellings
        self._lenient = lenient

    def conform(self, value: Any, schema: Any, path: DataPath = ()) -> Any:
        """Return a converted copy of the value at `path`. What cannot be converted stays as it is."""
        if not isinstance(schema, dict):
            return value
        schema = {**self._definitions.get(str(schema.get("$ref")).removeprefix("#/$defs/"), {}), **schema}
        types = stated_types(schema)
        if isinstance(value, dict):
            return self._mapping(value, schema, path)
        if isinstance(value, list):
            return [
                self.conform(item, schema.get("items"), (*path, index)) for index, item in enumerate(value)
            ]
        if self._lenient and "array" in types and "string" not in types and value is not None:
            return [self.conform(value, schema.get("items"), path)]
        return self._scalar(value, schema, types, path)

    def _mapping(self, mapping: dict[str, Any], schema: dict[str, Any], path: DataPath) -> dict[str, Any]:
        fields, others = schema.get("properties", {}), schema.get("additionalProperties")
        conformed = {}
        for key, value in mapping.items():
            child = fields.get(key, others)
            is_blank = value is None or (isinstance(value, str) and not value.strip())
            if not (self._lenient and is_blank and self._is_optional(key, child, schema)):
                conformed[key] = self.conform(value, child, (*path, key))
            elif self._wants_mapping(key, child, fields):
                conformed[key] = {}
        return conformed

    @staticmethod
    def _is_optional(key: str, child: Any, parent: dict[str, Any]) -> bool:
        return (
            isinstance(child, dict)
            and "null" not in child.get("type", ())
            and key not in parent.get("else", parent).get("required", ())
        )

    def _wants_mapping(self, key: str, child: dict[str, Any], fields: dict[str, Any]) -> bool:
        """Say whether a key without a value is an empty definition, as `request_id:` is under `members`."""
        definition = self._definitions.get(child.get("$ref", "").removeprefix("#/$defs/"), {})
        return key not in fields and definition.get("type") == "object"

    def _scalar(self, value: Any, schema: dict[str, Any], types: list[str], path: DataPath) -> Any:
        if not isinstance(value, str):
            spelling = self._spellings.get(path, "")
            if "string" in types and spelling not in _EMPTY and not _is_one_of(value, types):
                return spelling
            is_whole_float = isinstance(value, float) and value.is_integer()
            return int(value) if is_whole_float and types == ["integer"] else value
        if "string" in types:
            # Block text ends with a line break, which no URI or name does.
            return value.strip() if self._lenient and "pattern" in schema else value
        word = unicodedata.normalize("NFKC", value).strip()
        if "integer" in types and (whole := _WHOLE_NUMBER.fullmatch(word)):
            return int(whole[1])
        if "number" in types and type(number := typed(word)) in (int, float):
            return number
        if "boolean" in types:
            return _YES_NO.get(word.lower(), value)
        if self._lenient:
            choices = {choice.lower(): choice for choice in schema.get("enum", ())}
            return choices.get(word.lower().replace("_", "-"), value)
        return value


def as_flag(value: Any) -> Any:
    """Convert a word such as `yes` or `False` to a boolean, and return any other value as it is."""
    return (
        Conformer({}, {}, lenient=True).conform(value, {"type": "boolean"})
        if isinstance(value, str)
        else value
    )


def _is_one_of(value: object, types: list[str]) -> bool:
    if isinstance(value, bool):
        return "boolean" in types
    return "number" in types or (isinstance(value, int) and "integer" in types)
