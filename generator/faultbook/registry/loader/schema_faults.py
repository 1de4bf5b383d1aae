"""Turning a file's violations of its JSON Schema into findings that name the cause."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import reduce
from operator import getitem
from typing import Any

from faultbook.common.findings import Finding, error
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import did_you_mean, listed
from faultbook.registry import schemas
from faultbook.registry.member_schemas.validation import shown, type_names
from faultbook.registry.model import FileKind
from faultbook.runtime.core.json_types import stated_types
from faultbook.yaml_files.document import DataPath, Document

_SAMPLE_VALUES = {"status": "404", "title": "{en: Not found}", "locales": "[en, ja]"}


def schema_faults(document: Document, kind: FileKind) -> Iterator[tuple[DataPath, Finding]]:
    """Yield a finding for each violation, after the path of the value that is at fault."""
    file_schema: Any = schemas.schema(kind, with_note_rows=False)
    for fault in schemas.validator(kind).iter_errors(document.data):
        path, value = tuple(fault.instance_path), fault.instance
        keyword, details = fault.kind.name, fault.kind.as_dict()
        # This is the part of the schema that holds the keyword.
        schema: Any = reduce(getitem, fault.schema_path[:-1], file_schema)
        if keyword == "additionalProperties":
            fields = schema["properties"]
            for name in details["unexpected"]:
                message = f"`{name}` is not a field of {schema['title']}"
                meant = "internal" if name in ("draft", "hidden", "private", "visibility") else name
                hint = did_you_mean(meant, fields, f"the fields are {listed(fields)}")
                place = document.place(*path, name, key=True)
                yield (*path, name), error(Rule.UNKNOWN_FIELD, place, message, hint)
        elif keyword == "required":
            # An entry's schema requires its fields under `else`, which does not describe them.
            name, owner = details["property"], schema if path else file_schema
            sample = _SAMPLE_VALUES.get(name) or owner["properties"][name]["examples"][0]
            message, hint = f"{owner['title']} needs `{name}`", f"add `{name}: {sample}`"
            yield (*path, name), error(Rule.MISSING_FIELD, document.place(*path), message, hint)
        elif keyword == "propertyNames":
            name = details["error"].instance
            message = f"the key `{name}` must be {schema.get('title', 'a name')}"
            place = document.place(*path, name, key=True)
            yield (*path, name), error(Rule.INVALID_VALUE, place, message, "rename it")
        else:
            rule = Rule.WRONG_TYPE if keyword == "type" else Rule.INVALID_VALUE
            yield path, error(rule, document.place(*path), *_message_and_hint(value, path, keyword, schema))


def _subject(path: DataPath) -> str:
    if not path:
        return "the file"
    name = ".".join(step for step in path if isinstance(step, str))
    return f"an item of `{name}`" if isinstance(path[-1], int) else f"`{name}`"


def _message_and_hint(value: Any, path: DataPath, keyword: str, schema: Mapping[str, Any]) -> tuple[str, str]:
    subject = _subject(path)
    if value in (None, [], {}) or (isinstance(value, str) and not value.strip()):
        return f"{subject} is empty", "give it a value" + ("" if len(path) == 1 else ", or remove it")
    if keyword == "enum":
        hint = did_you_mean(str(value), schema["enum"], f"use one of {listed(schema['enum'])}")
        return f"{subject} cannot be {shown(value)}", hint
    if keyword == "uniqueItems":
        repeated = Counter(map(shown, value)).most_common(1)[0][0]
        return f"{subject} lists {repeated} twice", "remove one"
    expected = schema.get("title") if "properties" not in schema or "pattern" in schema else None
    message = f"{subject} must be {expected or type_names(stated_types(schema))}, not {shown(value)}"
    return message, _hint(value, schema)


def _hint(value: Any, schema: Mapping[str, Any]) -> str:
    if isinstance(value, dict) and schema["type"] == "string":
        return "YAML reads `word: text` as a mapping: check its indentation, or put the text in quotes"
    if isinstance(value, list) and "string" in schema["type"]:
        return "write one text; if it starts with `[`, put it in quotes"
    if isinstance(value, str) and "pattern" in schema and re.search(schema["pattern"], value + "/"):
        return "add `/` at the end"
    if "properties" in schema and "pattern" not in schema:
        return f"write fields as `name: value`; they are {listed(schema['properties'])}"
    return f"for example, `{schema['examples'][0]}`" if "examples" in schema else "correct the value"
