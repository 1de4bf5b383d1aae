"""Schema violations in words that name the cause. Imported only for a file that has some."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from faultbook.common.findings import Finding, error
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import did_you_mean, listed
from faultbook.registry.fields import PRIVATE_PREFIX
from faultbook.registry.member_schemas.validation import shown, type_names
from faultbook.runtime.core.json_types import stated_types
from faultbook.yaml_files.document import DataPath, Document

_SAMPLE_VALUES = {"status": "404", "title": "{en: Not found}", "locales": "[en, ja]"}


def schema_faults(document: Document, schema: Mapping[str, Any]) -> Iterator[tuple[DataPath, Finding]]:
    """Each finding, with the path of the value that is at fault."""
    for fault in Draft202012Validator(schema).iter_errors(document.data):
        path: DataPath = tuple(fault.absolute_path)
        rules: Any = fault.schema
        data: Any = fault.instance
        if fault.validator == "additionalProperties":
            fields, takes_notes = rules["properties"], "patternProperties" in rules
            for name in data:
                if name not in fields and not (takes_notes and name.startswith(PRIVATE_PREFIX)):
                    message = f"`{name}` is not a field of {rules['title']}"
                    hint = did_you_mean(name, fields, f"the fields are {listed(fields)}")
                    place = document.place(*path, name, key=True)
                    yield (*path, name), error(Rule.UNKNOWN_FIELD, place, message, hint)
        elif fault.validator == "required":
            required, rules = rules["required"], rules if path else schema
            for name in (name for name in required if name not in data):
                sample = _SAMPLE_VALUES.get(name) or rules["properties"][name]["examples"][0]
                message, hint = f"{rules['title']} needs `{name}`", f"add `{name}: {sample}`"
                yield (*path, name), error(Rule.MISSING_FIELD, document.place(*path), message, hint)
        elif "propertyNames" in fault.absolute_schema_path:
            message = f"the key `{data}` must be {rules.get('title', 'a name')}"
            place = document.place(*path, data, key=True)
            yield (*path, data), error(Rule.INVALID_VALUE, place, message, "rename it")
        else:
            message, hint = _describe(fault, _subject(path))
            rule = Rule.WRONG_TYPE if fault.validator == "type" else Rule.INVALID_VALUE
            yield path, error(rule, document.place(*path), message, hint)


def _subject(path: DataPath) -> str:
    if not path:
        return "the file"
    name = ".".join(step for step in path if isinstance(step, str))
    return f"an item of `{name}`" if isinstance(path[-1], int) else f"`{name}`"


def _describe(fault: ValidationError, subject: str) -> tuple[str, str]:
    rules: Any = fault.schema
    value: Any = fault.instance
    if value in (None, [], {}) or (isinstance(value, str) and not value.strip()):
        return f"{subject} is empty", "give it a value" + ("" if len(fault.path) == 1 else ", or remove it")
    if fault.validator == "enum":
        choices = listed(rules["enum"])
        return f"{subject} cannot be {shown(value)}", did_you_mean(
            str(value), rules["enum"], f"use one of {choices}"
        )
    if fault.validator == "uniqueItems":
        repeated = Counter(map(shown, value)).most_common(1)[0][0]
        return f"{subject} lists {repeated} twice", "remove one"
    expected = rules.get("title") if "properties" not in rules or "pattern" in rules else None
    message = f"{subject} must be {expected or type_names(stated_types(rules))}, not {shown(value)}"
    return message, _mend(value, rules)


def _mend(value: Any, rules: Mapping[str, Any]) -> str:
    if isinstance(value, dict) and rules["type"] == "string":
        return "YAML reads `word: text` as a mapping: check its indentation, or put the text in quotes"
    if isinstance(value, list) and "string" in rules["type"]:
        return "write one text; if it starts with `[`, put it in quotes"
    if isinstance(value, str) and "pattern" in rules and re.search(rules["pattern"], value + "/"):
        return "add `/` at the end"
    if "properties" in rules and "pattern" not in rules:
        return f"write fields as `name: value`; they are {listed(rules['properties'])}"
    return f"for example, `{rules['examples'][0]}`" if "examples" in rules else "correct the value"
