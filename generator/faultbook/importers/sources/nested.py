"""Message bundles, and lists or mappings of records, in JSON or YAML: each as a table."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from faultbook.common.findings import Finding, Place, UserError, note
from faultbook.importers.records import Options, Source, excerpt
from faultbook.importers.sources.columns import TEXT_FIELDS, meaning
from faultbook.importers.sources.documents import place_in
from faultbook.importers.sources.languages import locale_named
from faultbook.importers.sources.table import MAX_COLUMNS, Row, Table, read_table
from faultbook.registry.yaml.document import DataPath, Document

_WRAPPER = re.compile(r"(?i)(api)?[-_]?(errors?|problems?)?[-_]?(codes|messages|types)?|translations?")
_STATUS_KEY = re.compile("[45][0-9][0-9]")
_KEY = "key"  # the column for a record's name in its mapping


@dataclass(frozen=True, slots=True)
class _Scope:
    """What the keys above a value say about it."""

    path: DataPath = ()
    names: tuple[str, ...] = ()
    locale: str | None = None
    status: str = ""


@dataclass(slots=True)
class _Item:
    scope: _Scope
    value: Any
    is_listed: bool = False


def read_nested(document: Document, repeats: Sequence[Finding], options: Options) -> Source:
    walker = _Walker(document, options)
    walker.walk(document.data, _Scope())
    records = [item for item in walker.items if isinstance(item.value, dict)]
    source = Source(document.file, "table" if len(records) * 2 >= len(walker.items) else "message bundle")
    items = walker.items
    if records and source.kind == "table":  # `version: 3` beside `errors:` is no error
        depth = min(len(item.scope.path) for item in records)
        items = [item for item in items if len(item.scope.path) >= depth]
        if others := [item.scope.path for item in walker.items if len(item.scope.path) < depth]:
            message = "these are not imported: " + ", ".join(excerpt(path[-1]) for path in others[:40])
            source.findings.append(note("unused-column", place_in(document, *others[0]), message, ""))
    if not items:
        raise UserError(f"{document.file} holds no errors")
    for repeat in repeats:
        place = Place(document.file, repeat.place.line, repeat.place.column)
        source.skip(place, f"{repeat.message}, and the earlier value is not read")
    read_table(walker.table(items), source, options)
    return source


class _Walker:
    def __init__(self, document: Document, options: Options) -> None:
        self.document = document
        self.options = options
        self.items: list[_Item] = []

    def walk(self, value: Any, scope: _Scope) -> None:
        if isinstance(value, list) and any(isinstance(each, dict) for each in value):
            for index, each in enumerate(value):
                inner = replace(scope, path=(*scope.path, index))
                if self._holds_records(each):  # a group, such as {category, errors}
                    self.walk(each, inner)
                else:
                    self.items.append(_Item(inner, each, is_listed=True))
        elif not isinstance(value, dict):
            self.items.append(_Item(scope, value))
        else:
            self._walk_mapping(value, scope)

    def _walk_mapping(self, mapping: dict[str, Any], scope: _Scope) -> None:
        groups = {key: value for key, value in mapping.items() if isinstance(value, dict)}
        shapes = Counter(frozenset(group) for group in groups.values())
        by_locale = not scope.names and all(locale_named(key, self.options.locales) for key in mapping)
        # Whatever else a file holds, so that two languages of one bundle name their messages alike.
        wrappers = [] if scope.names else [key for key in groups if _WRAPPER.fullmatch(key)]
        is_only_wrapper = len(wrappers) == 1 and groups[wrappers[0]].keys().isdisjoint(mapping)
        for key, value in mapping.items():
            path = (*scope.path, key)
            inner = _Scope(path, (*scope.names, key), scope.locale, scope.status)
            if key not in groups:
                self.walk(value, inner)
            elif by_locale:
                self.walk(value, replace(scope, path=path, locale=locale_named(key, self.options.locales)))
            elif self._is_record(
                value, has_twin=shapes[frozenset(value)] > 1 and not _is_namespace(key, value)
            ):
                self.items.append(_Item(inner, value))
            elif _STATUS_KEY.fullmatch(key) and all(map(_STATUS_KEY.fullmatch, groups)) and _has_codes(value):
                self.walk(value, replace(scope, path=path, status=key))
            elif key in wrappers and (is_only_wrapper or self._holds_records(value)):
                self.walk(value, replace(scope, path=path))
            else:
                self.walk(value, inner)

    def _holds_records(self, value: Any) -> bool:
        return isinstance(value, dict) and any(
            isinstance(child, list)
            and _WRAPPER.fullmatch(key)
            and any(isinstance(each, dict) for each in child)
            for key, child in value.items()
        )

    def _is_record(self, mapping: dict[str, Any], *, has_twin: bool) -> bool:
        """Else it is a namespace of messages, one of which may well be called `title`."""
        cells = [
            key for key, value in mapping.items() if not isinstance(value, dict) or self._by_locale(value)
        ]
        roles = [found[0] for key in cells if (found := meaning(key, self.options.locales))]
        if any(key in self.options.columns.values() for key in cells) and has_twin:
            return True
        has_status = "status" in roles and any(type(value) is int for value in mapping.values())
        has_text = any(role in (*TEXT_FIELDS, "message") for role in roles)
        return has_status or (has_text and (len(roles) * 2 > len(mapping) or has_twin))

    def _by_locale(self, mapping: dict[str, Any]) -> bool:
        return all(locale_named(key, self.options.locales) for key in mapping)

    def table(self, items: Sequence[_Item]) -> Table:
        cells = [self._cells(item) for item in items]
        names = Counter(name for each in cells for name in each)
        usual = {name for name, _ in names.most_common(MAX_COLUMNS)}
        header = [name for name in names if name in usual]
        rows = [
            Row(
                place_in(self.document, *item.scope.path),
                [each.get(name, "") for name in header],
                _defect(item),
            )
            for item, each in zip(items, cells, strict=True)
        ]
        return Table(Row(rows[0].place, header), rows, is_text=False)

    def _cells(self, item: _Item) -> dict[str, str]:
        scope, locales = item.scope, self.options.locales
        if _defect(item):
            return {}
        cells = {} if item.is_listed else {_KEY: ".".join(scope.names).strip()}
        cells |= {"status": scope.status} if scope.status else {}
        if not isinstance(item.value, dict):
            return cells | {f"message.{scope.locale}" if scope.locale else "message": self._text(item.value)}
        for name, value in item.value.items():
            path = (*scope.path, name)
            if isinstance(value, dict):
                cells |= {f"{name}.{key}": self._text(each, (*path, key)) for key, each in value.items()}
            elif scope.locale and meaning(f"{name}.{scope.locale}", locales):
                cells[f"{name}.{scope.locale}"] = self._text(value, path)
            else:
                cells[name] = self._text(value, path)
        return cells

    def _text(self, value: Any, path: DataPath = ()) -> str:
        if isinstance(value, list):
            texts = list(filter(None, (self._text(each, (*path, index)) for index, each in enumerate(value))))
            found = meaning(str(path[-1]), self.options.locales) if path else None
            if found and found[0] in ("status", "tags"):
                return ", ".join(texts)
            return "\n".join(f"- {text}" for text in texts) if len(texts) > 1 else "".join(texts)
        if value is None or isinstance(value, dict):
            return ""
        text = value if isinstance(value, str) else self.document.spellings.get(path, str(value))
        return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _defect(item: _Item) -> str:
    if item.is_listed or not item.scope.names:
        return "" if isinstance(item.value, dict) else "this is not a record with named fields"
    if item.scope.names[0].startswith(("@", "$", "//", "_comment")):
        return f"{excerpt(item.scope.names[0])} is a remark about the file or a message"
    if not isinstance(item.value, str | dict | None):
        return f"{excerpt('.'.join(item.scope.names))}: its value is not text"
    return ""


def _is_namespace(key: str, group: dict[str, Any]) -> bool:
    """`login: {title, locked, expired}` holds three messages, even beside a `signup` with the same keys."""
    is_code = key.isupper() or any(map(str.isdigit, key))
    is_prose = all(isinstance(text, str) and (" " in text or not text.isascii()) for text in group.values())
    return is_prose and not is_code and group.keys().isdisjoint(("message", "description"))


def _has_codes(group: dict[str, Any]) -> bool:
    """Under a status stand codes such as `CHAT_FULL`. Under an error page's number, words such as `body`."""
    return not any(key.isalpha() and key.islower() for key in group)
