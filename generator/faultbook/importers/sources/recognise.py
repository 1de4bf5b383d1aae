"""Telling the kind of a source from its name and its content."""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from faultbook.common.findings import Place, UserError, note
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.columns import role_of
from faultbook.importers.sources.csv_file import is_table, read_csv
from faultbook.importers.sources.documents import decode, parse, read_bytes
from faultbook.importers.sources.from_catalog import is_catalog, read_from_catalog
from faultbook.importers.sources.nested import read_nested
from faultbook.importers.sources.openapi.reader import is_openapi, read_openapi
from faultbook.importers.sources.properties import read_properties
from faultbook.importers.sources.recorded import read_recorded
from faultbook.recordings.json_text import HAR_START
from faultbook.recordings.reader import STDIN, is_recording, read_content, read_recording
from faultbook.recordings.record import Recorded

_ONLY_RECORDINGS = (".har", ".jsonl", ".ndjson")
_DATA_START = re.compile(r"(?:\s*+#.*\n)*+\s*+(?:[\[{]|---|%YAML|- |[^\n,;\t:]+:\s)")
_DATA = (".json", ".yaml", ".yml")
_TABLE_RULE = re.compile(r"(?m)^ *\|? *:?-+:? *\| *:?-[-:| ]*\r?$")
_SEVERAL_VALUES = re.compile(r"\}\s*\{")
_HTTP = re.compile(r"(?m)^HTTP/[0-9.]+ [0-9]{3}")
# A longer file is told by this much of its start: parsed whole, a log takes 15 times its size in memory.
_SAMPLE_BYTES = 1024**2
_JSON_OPENING = re.compile(r"(?m)(?:\A[\s\ufeff]*|^)([\[{])")


def read_source(name: str, options: Options) -> Source:
    file = "<stdin>" if name == STDIN else Path(name).as_posix()
    suffix = Path(name).suffix.lower()
    if suffix in _ONLY_RECORDINGS and not options.encoding:  # which may be of any length
        return read_recorded(read_recording(name), file, options)
    content = read_bytes(file, sys.stdin.buffer if name == STDIN else None)
    if content.startswith(b"PK\x03\x04"):
        from faultbook.importers.sources.workbook import read_workbook

        return read_workbook(content, file, options)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{file} is an xls workbook, or has a password", "save it as plain xlsx, or as CSV")
    if not options.encoding:
        return _read_content(content, name, file, options)
    text, notes = decode(content, file, options.encoding)
    source = _read_content(text.encode(errors="replace"), name, file, options)
    source.findings += notes
    return source


def _read_content(content: bytes, name: str, file: str, options: Options) -> Source:
    """Where an encoding was named, `content` is now UTF-8. A recording may hold an image."""
    if Path(name).suffix.lower() in _ONLY_RECORDINGS or content.startswith(b"HTTP/"):
        return _read_responses(content, file, options)
    if source := _read_long_recording(content, file, options):
        return source
    text, notes = decode(content, file, options.encoding and "utf-8")
    source = _read_text(text, name, file, options)
    source.findings += notes
    return source


def _read_text(text: str, name: str, file: str, options: Options) -> Source:
    suffix = Path(name).suffix.lower()
    if not text.strip():
        raise UserError(f"{file} is empty")
    if suffix in (".csv", ".tsv"):
        return read_csv(text, file, options)
    if suffix == ".properties":
        return read_properties(text, file, options)
    if suffix in (".md", ".markdown", ".mdx") or (suffix not in _DATA and _TABLE_RULE.search(text)):
        from faultbook.importers.sources.markdown import read_markdown

        return read_markdown(text, file, options)
    is_data = suffix in _DATA or _DATA_START.match(text)
    may_be_recording = HAR_START.match(text) or (_HTTP.search(text, 0, 5000) and not is_data)
    if may_be_recording and is_recording(content := text.encode(errors="replace")):
        return _read_responses(content, file, options)
    if is_data:
        return _read_data(text, name, file, options)
    if is_table(text, options):
        return read_csv(text, file, options)
    raise _unknown_kind(file)


def _unknown_kind(file: str) -> UserError:
    return UserError(
        f"{file} is of no kind that import reads",
        "it reads OpenAPI, JSON, YAML, CSV, xlsx, Markdown tables, .properties, recordings and catalogs; "
        "if it is one of these, give it the usual extension",
    )


def _read_data(text: str, name: str, file: str, options: Options) -> Source:
    try:
        document = parse(text, file)
    except UserError:
        content = text.encode(errors="replace")
        if (_SEVERAL_VALUES.search(text) or _HTTP.search(text)) and is_recording(content):
            return _read_responses(content, file, options)
        if Path(name).suffix.lower() not in (*_DATA, ".txt", ""):
            raise _unknown_kind(file) from None
        raise
    data = document.data
    if is_catalog(data):
        return read_from_catalog(text, document)
    if is_openapi(data):
        return read_openapi(document, Path(name), options)
    if isinstance(data, dict) and "$schema" in data and data.keys() & {"properties", "$defs", "allOf"}:
        raise UserError(
            f"{file} is a JSON Schema, which lists no errors", "give the OpenAPI file that uses it"
        )
    if not isinstance(data, dict | list):
        raise _unknown_kind(file)
    content = text.encode(errors="replace")  # only now: a large OpenAPI file has no room for another copy
    if not document.is_stream and _are_responses(data, content, options):
        return _read_responses(content, file, options, is_list=isinstance(data, list))
    return read_nested(document, options)


def _read_long_recording(content: bytes, file: str, options: Options) -> Source | None:
    if len(content) <= _SAMPLE_BYTES or file.lower().endswith((".csv", ".tsv")):
        return None
    start = content[:_SAMPLE_BYTES]
    text = start[:5000].decode(json.detect_encoding(start), "replace")
    opening = _JSON_OPENING.search(text)
    if not opening and not _HTTP.search(text):
        return None
    sample: list[Recorded] = []
    with suppress(UserError):  # it breaks off
        sample.extend(read_content(start, file))
    bodies = [response.body for response in sample if not response.defect]
    # A list may be a table. Any other document is a single value, of which the sample holds no whole one.
    is_list = opening is not None and opening[1] == "[" and not _HTTP.search(text)
    is_recorded = (
        _are_responses(bodies, start, options) if is_list else len(bodies) > 1 or HAR_START.match(text)
    )
    return _read_responses(content, file, options, is_list=is_list) if is_recorded else None


def _are_responses(data: Any, content: bytes, options: Options) -> bool:
    return (
        not options.columns
        and not options.records
        and not _has_prose(data, options)
        and is_recording(content)
    )


def _read_responses(content: bytes, file: str, options: Options, *, is_list: bool = False) -> Source:
    source = read_recorded(read_content(content, file), file, options)
    if is_list:
        message = "this list is read as responses, so nothing that may be of one occurrence is copied"
        hint = "if it is a list of error types, add --map type=type to take all of its text"
        source.findings.append(note("read-as-responses", Place(file), message, hint))
    return source


def _has_prose(data: Any, options: Options) -> bool:
    """A list of problem types explains them. A list of responses does not, and names occurrences."""
    keys = {key for row in data if isinstance(row, dict) for key in row} if isinstance(data, list) else set()
    roles = {role_of(key, options.locales) for key in keys - {"details", "reason"}}
    return "instance" not in keys and not roles.isdisjoint(("description", "causes", "resolution"))
