"""Keeping the references and links between a catalog's entries when import renames or omits some."""

import posixpath
import re
from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import reduce
from operator import getitem
from typing import Any

from faultbook.common.findings import UserError, warning
from faultbook.importers.records import Source, SourceRecord
from faultbook.registry.fields import file_fields, read_fields, write_record
from faultbook.registry.guide_syntax import find_links
from faultbook.registry.model import RECORD_CLASSES, FileKind, Registry

_RELATIVE_PATH = re.compile(r"(?!/)[^:#?]++(?!:)")


def follow_renames(source: Source, keys: Collection[str]) -> None:
    """Point a catalog's references and links at the new keys. `keys` are those of all entries afterwards."""
    records = [record for record in source.records if record.key]
    renamed = {record.source_key: record.key for record in records if record.source_key != record.key}

    def new_key(record: SourceRecord, name: str) -> str | None:
        if (key := renamed.get(name, name)) in keys:
            return key
        message = f"{record.label} loses its reference to `{name}`, which is left out"
        source.findings.append(warning("left-out", record.place, message, "take both"))
        return None

    for record in records:
        if related := record.data.get("related"):
            record.data["related"] = [key for name in related if (key := new_key(record, name))]
        details: Any = record.data.get("deprecated")
        if isinstance(details, dict) and (name := details.get("replaced_by")):
            if key := new_key(record, name):
                details["replaced_by"] = key
            elif record.is_earlier_name:
                message = f"{record.label} is an earlier name of `{name}`, which is left out"
                raise UserError(message, "take both")
            else:
                del details["replaced_by"]
                record.data["deprecated"] = details or True
        if renamed:
            _follow_links(record.kind, record.data, record.source_key, record.key, renamed)
    if renamed and source.catalog:  # the settings' links start at an ungrouped entry's page
        _follow_links("settings", written := deepcopy(write_record(source.catalog)), "-", "-", renamed)
        source.catalog = replace(source.catalog, **read_fields(Registry, written, ""))


def _follow_links(
    file_kind: FileKind, data: dict[str, Any], old_key: str, key: str, renamed: Mapping[str, str]
) -> None:
    def moved(path: str) -> str:
        target = posixpath.normpath(f"{old_key}/{path}")
        page = target.removesuffix(".json")
        target = renamed.get(page, page) + target.removeprefix(page)
        if posixpath.normpath(f"{key}/{path}") == target:
            return path
        return posixpath.normpath("../" * (key.count("/") + 1) + target) + ("/" if path.endswith("/") else "")

    def relinked(text: Any) -> Any:
        if not isinstance(text, str):
            return list(map(relinked, text))
        for start, link in reversed(list(find_links(text))):
            if path := _RELATIVE_PATH.match(link):
                text = text[:start] + moved(path[0]) + text[start + path.end() :]
        return text

    for name, written in data.items():
        kind = file_fields(RECORD_CLASSES[file_kind])[name].kind
        value = kind.read(written, "")
        for path, text_kind, texts in kind.texts(value) if value else ():
            if text_kind.is_markdown and texts:
                by_locale = reduce(getitem, path, written)
                by_locale |= {locale: relinked(text) for locale, text in by_locale.items()}
