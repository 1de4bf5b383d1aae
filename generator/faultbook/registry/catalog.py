"""Writing the model as `catalog.json`."""

from typing import Any

import orjson

from faultbook.registry.fields import dump_record
from faultbook.registry.model import Entry, Registry
from faultbook.runtime.core.contract import FORMAT


def json_bytes(value: object) -> bytes:
    """Encode a value as every published JSON file is encoded: sorted, indented and in UTF-8."""
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE)


def catalog_bytes(registry: Registry) -> bytes:
    return json_bytes(catalog_record(registry))


def catalog_record(registry: Registry) -> dict[str, Any]:
    return {"format": FORMAT, **dump_record(registry)}


def entry_bytes(entry: Entry) -> bytes:
    return json_bytes(dump_record(entry))
