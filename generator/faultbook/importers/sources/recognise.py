"""Choosing the reader of each file: by `--pattern`, else by the file's suffix, else by its content."""

import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from faultbook.common.encodings import decode, read_bytes
from faultbook.common.files import with_newlines
from faultbook.common.findings import Place, UserError, note
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.code.languages import LANGUAGES
from faultbook.importers.sources.columns import role_of
from faultbook.importers.sources.csv_file import is_table, read_csv
from faultbook.importers.sources.documents import parse
from faultbook.importers.sources.from_catalog import is_catalog, read_from_catalog
from faultbook.importers.sources.gettext import declared_encoding, read_gettext
from faultbook.importers.sources.markdown import read_markdown
from faultbook.importers.sources.nested import read_nested
from faultbook.importers.sources.openapi.reader import is_openapi, read_openapi
from faultbook.importers.sources.pattern import EXAMPLE, read_pattern
from faultbook.importers.sources.properties import read_properties
from faultbook.importers.sources.recorded import read_recorded
from faultbook.recordings.json_text import HAR_START
from faultbook.recordings.reader import STDIN, is_recording, read_content, read_recording
from faultbook.recordings.response import RecordedResponse

_BY_SUFFIX: Mapping[str, Callable[[str, str, Options], Source]] = {
    **dict.fromkeys((".csv", ".tsv"), read_csv),
    **dict.fromkeys((".md", ".markdown", ".mdx"), read_markdown),
    ".properties": read_properties,
    ".po": read_gettext,
}
_RECORDINGS = (".har", ".jsonl", ".ndjson")
_DATA_START = re.compile(r"(?:\s*+#.*\n)*+\s*+(?:[\[{]|---|%YAML|- |[^\n,;\t:]+:\s)")
_DATA = (".json", ".yaml", ".yml")
_SEVERAL_VALUES = re.compile(r"\}\s*\{")
_HTTP = re.compile(r"(?m)^HTTP/[0-9.]+ [0-9]{3}")
# A longer file is told by this much of its start: parsed whole, a log takes 15 times its size in memory.
_SAMPLE_BYTES = 1024**2
_JSON_OPENING = re.compile(r"(?m)(?:\A[\s\ufeff]*|^)([\[{])")


def read_sources(files: Sequence[tuple[str, Options]]) -> list[Source]:
    """Read each named file with its options. Source code is read together, as one file may extend another."""
    files = list(dict.fromkeys((Path(name).as_posix(), options) for name, options in files))  # each once
    code = {
        name: options
        for name, options in files
        if Path(name).suffix.lower() in LANGUAGES and options.pattern is None
    }
    from_code = dict(zip(code, _read_code(code), strict=True)) if code else {}
    return [from_code.get(name) or _read_file(name, options) for name, options in files]


def _read_code(files: Mapping[str, Options]) -> list[Source]:
    decoded = {file: decode(read_bytes(file), file, options.encoding) for file, options in files.items()}
    try:
        from faultbook.importers.sources.code.reader import read_code

        sources = read_code({file: (with_newlines(decoded[file][0]), files[file]) for file in files})
    except ModuleNotFoundError as fault:
        if not (fault.name or "").startswith("tree_sitter"):
            raise
        hint = 'install Faultbook with its `code` extra: run `pip install ".[code]"` in its clone'
        raise UserError("the parser of source code is not installed", hint) from None
    for source in sources:
        source.findings += decoded[source.file][1]
    return sources


def _read_file(name: str, options: Options) -> Source:
    file, suffix = "<stdin>" if name == STDIN else name, Path(name).suffix.lower()
    is_plain = options.pattern is None and not options.encoding
    if suffix in _RECORDINGS and is_plain:  # which may be of any length
        return read_recorded(read_recording(name), file, options)
    content = read_bytes(file, sys.stdin.buffer if name == STDIN else None)
    if content.startswith(b"PK\x03\x04"):
        from faultbook.importers.sources.workbook import read_workbook

        return read_workbook(content, file, options)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{file} is an xls workbook, or has a password", "save it as plain xlsx, or as CSV")
    reader = read_pattern if options.pattern is not None else _BY_SUFFIX.get(suffix)
    encoding = options.encoding or (declared_encoding(content) if suffix == ".po" else None)
    # A recording may hold an image, so it is looked for before the whole file has to be text.
    if not reader and not encoding and (source := _read_evident_recording(content, file, options)):
        return source
    text, notes = decode(content, file, encoding)
    if not text.strip():
        raise UserError(f"{file} is empty")
    source = (reader or _read_by_content)(text, file, options)
    source.findings += notes
    return source


def _read_by_content(text: str, file: str, options: Options) -> Source:
    suffix = Path(file).suffix.lower()
    is_data = suffix in _DATA or _DATA_START.match(text)
    may_be_recording = HAR_START.match(text) or (_HTTP.search(text, 0, 5000) and not is_data)
    if suffix in _RECORDINGS or (may_be_recording and is_recording(text.encode(errors="replace"))):
        return _read_responses(text.encode(errors="replace"), file, options)
    if is_data:
        return _read_data(text, file, options)
    if is_table(text, options):
        return read_csv(text, file, options)
    raise _unknown_kind(file)


def _unknown_kind(file: str) -> UserError:
    return UserError(
        f"{file} is of no kind that import reads",
        f"describe its errors with a regular expression, as in {EXAMPLE}. If it is source code, OpenAPI, "
        "JSON, YAML, CSV, xlsx, Markdown, .properties, .po or a recording, give it the usual extension",
    )


def _read_data(text: str, file: str, options: Options) -> Source:
    try:
        document = parse(text, file)
    except UserError:
        content = text.encode(errors="replace")
        if (_SEVERAL_VALUES.search(text) or _HTTP.search(text)) and is_recording(content):
            return _read_responses(content, file, options)
        if Path(file).suffix.lower() not in (*_DATA, ".txt", ""):
            raise _unknown_kind(file) from None
        raise
    data = document.data
    if is_catalog(data):
        return read_from_catalog(text, document)
    if is_openapi(data):
        return read_openapi(document, Path(file), options)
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


def _read_evident_recording(content: bytes, file: str, options: Options) -> Source | None:
    """Read a file that starts with a status line, or a long file whose start holds responses."""
    if content.startswith(b"HTTP/"):
        return _read_responses(content, file, options)
    if len(content) <= _SAMPLE_BYTES:
        return None
    start = content[:_SAMPLE_BYTES]
    text = start[:5000].decode(json.detect_encoding(start), "replace")
    opening = _JSON_OPENING.search(text)
    if not opening and not _HTTP.search(text):
        return None
    sample: list[RecordedResponse] = []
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
    """Tell whether a list explains its errors, as a table does and recorded responses do not."""
    keys = {key for row in data if isinstance(row, dict) for key in row} if isinstance(data, list) else set()
    roles = {role_of(key, options.locales) for key in keys - {"details", "reason"}}
    return "instance" not in keys and not roles.isdisjoint(("description", "causes", "resolution"))
