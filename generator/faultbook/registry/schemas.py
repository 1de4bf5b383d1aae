"""The JSON Schemas of the registry's files and of the catalog, made from the model's declarations."""

from functools import cache
from typing import Any, Literal, get_args

import jsonschema_rs

from faultbook.registry.fields import PRIVATE_PREFIX, defined, stored_schema, written_schema
from faultbook.registry.kinds import NAME_PATTERN
from faultbook.registry.model import (
    NAME_TABLES,
    RECORD_CLASSES,
    AsyncError,
    Deprecation,
    EntryFields,
    FileKind,
    Group,
    Member,
    Operation,
    Param,
    ProblemType,
    Registry,
    Status,
)
from faultbook.runtime.core.contract import FORMAT
from faultbook.runtime.core.statuses import RetryPolicy

LOCALE_PATTERN = "^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$"
HEADER_PATTERN = "^[!#$%&'*+.^_`|~0-9A-Za-z-]+$"

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_STATUS = {"type": "integer", "minimum": 400, "maximum": 599}
_RETRY = {"enum": list(get_args(RetryPolicy))}
_NOTE_ROWS = {
    f"^{PRIVATE_PREFIX}": {"description": "A note that is never published, unless something uses this name."}
}
_EARLIER_NAME = {
    "required": ["deprecated"],
    "properties": {"deprecated": {"type": "object", "required": ["replaced_by"]}, "title": False},
}
_FILES: dict[FileKind, tuple[str, str]] = {
    "problem": (
        "a problem type",
        "registry/problems/<slug>.yaml: one RFC 9457 problem type. A sub-folder is its group.",
    ),
    "async-error": (
        "an asynchronous error",
        "registry/async/<code>.yaml: the `error` of a failed resource. The file's name is its code. "
        "It has no HTTP status.",
    ),
    "settings": ("the registry's settings", "registry/registry.yaml: what all entries share."),
}


@cache
def schema(kind: FileKind | Literal["catalog"], *, with_note_rows: bool = True) -> dict[str, Any]:
    """Make a schema that stands alone, as editors and other validators want it.

    With `with_note_rows`, an `x-` row of the settings' tables may hold any value, since it may be a private
    note. The loader passes False, because it removes the notes first.
    """
    if kind == "catalog":
        return _catalog_schema()
    file = written_schema(RECORD_CLASSES[kind], *_FILES[kind])
    if kind != "settings":  # A renamed entry takes its required fields from its successor.
        file |= {"if": _EARLIER_NAME, "else": {"required": file.pop("required")}}
    elif with_note_rows:
        for table in NAME_TABLES:
            file["properties"][table]["patternProperties"] = _NOTE_ROWS
    return {**_DIALECT, **file, "$defs": _definitions()}


@cache
def validator(kind: FileKind | Literal["catalog"]) -> jsonschema_rs.Draft202012Validator:
    """Return the validator with which Faultbook itself checks a file of this kind."""
    return jsonschema_rs.Draft202012Validator(schema(kind, with_note_rows=False))


def file_name(kind: FileKind) -> str:
    return f"{kind}.schema.json"


def _definitions() -> dict[str, Any]:
    return {
        "member": written_schema(Member, "an extension member"),
        "param": written_schema(Param, "a param"),
        "group": written_schema(Group, "a group"),
        "statusRow": written_schema(Status, "a status"),
        "deprecation": {**written_schema(Deprecation, "a deprecation"), "type": ["object", "boolean"]},
        "retry": {
            **_RETRY,
            "markdownEnumDescriptions": [
                "Repair something first.",
                "The same request may succeed once something else changes. The caller decides.",
                "Turned away for now. Any method is sent again after `Retry-After`.",
                "Temporarily unavailable. Idempotent and keyed requests are sent again.",
                "May have partly run. Only idempotent requests are sent again.",
            ],
        },
        "status": {"title": "an HTTP error status, 400 to 599", **_STATUS, "examples": [404]},
        "locale": _matching("a language tag such as `en`, `ja` or `pt-BR`", LOCALE_PATTERN),
        "header": _matching("an HTTP header's name", HEADER_PATTERN),
        "reference": _matching(
            "a slug, or `async/` and a code", f"^(async/)?({NAME_PATTERN}/)?{NAME_PATTERN}$"
        ),
        "line": {"type": "string", "pattern": r"\S"},
        "text": {
            "title": "text, or a mapping from locale to text",
            "type": ["string", "object"],
            "pattern": r"\S",
            "minProperties": 1,
            "additionalProperties": defined("line"),
        },
        "textList": {
            "title": "a list of texts, or a mapping from locale to such a list",
            "type": ["array", "object", "string"],
            "pattern": r"\S",
            "items": defined("line"),
            "additionalProperties": {
                "title": "a list of texts",
                "type": ["array", "string"],
                "pattern": r"\S",
                "items": defined("line"),
            },
        },
    }


def _matching(title: str, pattern: str) -> dict[str, str]:
    return {"title": title, "type": "string", "pattern": pattern}


def _catalog_schema() -> dict[str, Any]:
    settings = stored_schema(Registry)
    version = {"description": "Changes only when an older reader would misread the catalog.", "const": FORMAT}
    return {
        **_DIALECT,
        "title": "Faultbook catalog",
        "description": "Every error of one API, with every default resolved. "
        "Readers ignore fields that they do not know.",
        "type": "object",
        "required": ["format", *settings["required"]],
        "properties": {"format": version, **settings["properties"]},
        "$defs": {
            "entry": stored_schema(EntryFields),
            "problem": {**defined("entry"), **stored_schema(ProblemType, without=EntryFields)},
            "asyncError": {**defined("entry"), **stored_schema(AsyncError, without=EntryFields)},
            "operation": stored_schema(Operation),
            "status": _STATUS,
            "retry": _RETRY,
            "text": {
                "description": "Locale to text. A locale without a translation is absent.",
                "type": "object",
                "additionalProperties": {"type": "string"},
            },
            "textList": {
                "description": "Locale to a list of texts.",
                "type": "object",
                "additionalProperties": {"type": "array", "items": {"type": "string"}},
            },
        },
    }
