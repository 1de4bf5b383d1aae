"""A catalog's entries name and link to each other. Here they may have other keys, or be left out."""

import posixpath
import re
from collections.abc import Collection, Mapping
from functools import reduce
from operator import getitem
from typing import Any

from faultbook.common.findings import UserError
from faultbook.importers.records import Record
from faultbook.registry.guide_syntax import find_links

_RELATIVE_PATH = re.compile(r"(?!/)[^:#?]++(?!:)")


def follow_renames(errors: Mapping[str, Record], keys: Collection[str]) -> None:
    """`keys` are those of all entries, once `errors` are imported."""
    renamed = {each.source_key: key for key, each in errors.items() if each.source_key not in (None, key)}
    for key, record in errors.items():
        if related := record.data.get("related"):
            record.data["related"] = [new for name in related if (new := renamed.get(name, name)) in keys]
        details: Any = record.data.get("deprecated")
        if isinstance(details, dict) and (name := details.get("replaced_by")):
            details["replaced_by"] = renamed.get(name, name)
            if details["replaced_by"] not in keys:
                if record.is_earlier_name:
                    raise UserError(
                        f"{record.label} is an earlier name of `{name}`, which is left out", "take both"
                    )
                del details["replaced_by"]
        if renamed and record.source_key:
            _follow_links(record, record.source_key, key, renamed)


def _follow_links(record: Record, old_key: str, key: str, renamed: Mapping[Any, str]) -> None:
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

    for name, written in record.data.items():
        kind = record.kind_of(name)
        value = kind.read(written, "")
        for path, text_kind, texts in kind.texts(value) if value else ():
            if text_kind.is_markdown and texts:
                by_locale = reduce(getitem, path, written)
                by_locale |= {locale: relinked(text) for locale, text in by_locale.items()}
