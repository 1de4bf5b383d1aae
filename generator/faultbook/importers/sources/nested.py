"""Message bundles, and lists or mappings of records, in JSON or YAML: each as a table."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any, NamedTuple

from faultbook.common.files import with_newlines
from faultbook.common.findings import UserError, note
from faultbook.importers.records import SUB_ERRORS, Options, Source, excerpt
from faultbook.importers.sources.cells import is_status
from faultbook.importers.sources.columns import KEY, TEXT_FIELDS, role_of
from faultbook.importers.sources.languages import locale_named
from faultbook.importers.sources.table import BUNDLE, keyed_table, read_table
from faultbook.openapi.references import Node
from faultbook.tables.rows import TableRow
from faultbook.yaml_files.document import Document

_WRAPPER = re.compile(r"(?i)(api)?[-_]?(errors?|problems?)?[-_]?(codes|messages|types)?|translations?")
_STATUS_KEY = re.compile("[45][0-9][0-9]")
_JOINED_BY = {"status": ", ", "tags": ", ", "message": " "}
_Item = tuple[Node, dict[str, str]]  # a record or a message, and its cells


class _Enclosing(NamedTuple):
    """What the keys and records above a value say about it."""

    names: tuple[str, ...]
    cells: dict[str, str]
    locale: str | None = None
    name_column: str = KEY  # a sub-error's name goes where its parent has its code


def read_nested(document: Document, options: Options) -> Source:
    root = _records_root(Node(document, (), document.data), options.records or "")
    items = list(_RowFinder(root, options, finds_records=True).walk(root, _Enclosing((), {})))
    records = [node for node, _ in items if isinstance(node.value, dict)]
    # A file is a table or a bundle: whichever holds more of its values.
    is_table = sum(len(node.value) + 1 for node in records) > len(items) - len(records)
    source = Source(document.file, "table" if is_table else BUNDLE)
    homes = {node.path[:-1] for node in records}
    homes |= {(*node.path, key) for node in records for key in node.value if SUB_ERRORS.fullmatch(key)}
    if not is_table and records:
        items = list(_RowFinder(root, options, finds_records=False).walk(root, _Enclosing((), {})))
    elif is_table and (others := [node for node, _ in items if node.path[:-1] not in homes]):
        items = [item for item in items if item[0].path[:-1] in homes]  # `version: 3` is no error
        names = ", ".join(excerpt(".".join(map(str, node.path))) for node in others[:40])
        source.findings.append(note("unused-column", others[0].place, f"these are not imported: {names}"))
    if not items:
        raise UserError(f"{document.file} holds no errors")
    for repeat in document.findings:
        source.skip(repeat.place.without_source(), f"{repeat.message}, and the earlier value is not read")
    table = keyed_table([(TableRow(node.place, (), _defect(node, cells)), cells) for node, cells in items])
    table.name = ".".join(map(str, commonprefix([node.path[:-1] for node, _ in items])))  # noqa: RUF071
    read_table(table, source, options)
    return source


def _records_root(node: Node, path: str) -> Node:
    for step in filter(None, path.split("/" if "/" in path else ".")):
        children = dict(node.children())
        if step not in children or not isinstance(children[step].value, dict | list):
            message = f"{node.document.file}: --records finds no list or mapping at {excerpt(step)}"
            raise UserError(message, "the keys there are " + ", ".join(map(excerpt, list(children)[:20])))
        node = children[step]
    return node


@dataclass
class _RowFinder:
    """Finds the rows in a document: its records and its bare messages, each with its cells."""

    root: Node
    options: Options
    finds_records: bool  # False for a bundle, in which every mapping is a namespace

    def walk(self, node: Node, scope: _Enclosing, *, are_records: bool = False) -> Iterator[_Item]:
        if not _is_collection(node.value):
            yield node, self._cells(node, scope)
        elif isinstance(node.value, list):
            # Each of several YAML documents is a record, or else a whole file's worth.
            are_listed = node.path or not node.document.is_stream or any(map(self._has_field, node.value))
            for _, child in node.children():
                yield from self._record(child, scope) if are_listed else self.walk(child, scope)
        elif not scope.names and self._is_by_locale(node.value):
            for key, child in node.children():
                yield from self.walk(child, scope._replace(locale=locale_named(key, self.options.locales)))
        else:
            yield from self._walk_mapping(node, scope, are_records=are_records or self._are_records(node))

    def _walk_mapping(self, node: Node, scope: _Enclosing, *, are_records: bool) -> Iterator[_Item]:
        groups = {key: value for key, value in node.value.items() if isinstance(value, dict)}
        # Under a status stand codes such as `CHAT_FULL`. Under an error page's number, words such as `body`.
        has_words = any(key.isalpha() and key.islower() for group in groups.values() for key in group)
        by_status = not has_words and all(map(_STATUS_KEY.fullmatch, groups))
        # A top key such as `errors` is no part of the names, whatever else the file holds.
        wrappers = [] if scope.names else [key for key in groups if _WRAPPER.fullmatch(key)]
        for key, child in node.children():
            named = scope._replace(names=(*scope.names, key))
            if key in groups and are_records:
                yield from self._record(child, named)
            elif key in groups and by_status:
                yield from self.walk(child, scope._replace(cells=scope.cells | {"status": key}))
            else:
                is_wrapper = wrappers == [key] and groups[key].keys().isdisjoint(node.value)
                yield from self.walk(child, scope if is_wrapper else named)

    def _are_records(self, parent: Node) -> bool:
        """Tell whether a mapping holds records, and not namespaces of messages.

        It does if most of its values have a status. It also does if most have a text such as `message`,
        and either their names look like codes, or at least half of all their fields have known names.
        """
        siblings = {name: value for name, value in parent.value.items() if _is_collection(value)}
        pairs = (pair for value in siblings.values() if isinstance(value, dict) for pair in value.items())
        cells = [
            (key, value) for key, value in pairs if not _is_collection(value) or self._is_by_locale(value)
        ]
        usual = {key for key, count in Counter(key for key, _ in cells).items() if count * 2 > len(siblings)}
        if not self.finds_records or not usual:
            return False
        if usual & {column for _, column in self.options.columns} or (
            self.options.records and parent is self.root
        ):
            return True
        if any(
            key in usual and self._role(key) == "status" and is_status(str(value)) for key, value in cells
        ):
            return True
        are_codes = all(name[:1].isupper() or any(map(str.isdigit, name)) for name in siblings)
        are_known = sum(bool(self._role(key)) for key, _ in cells) * 2 >= len(cells)
        return any(self._role(key) in (*TEXT_FIELDS, "message") for key in usual) and (are_codes or are_known)

    def _record(self, node: Node, scope: _Enclosing) -> Iterator[_Item]:
        """Yield a record and its sub-errors. Of a group like `{category, errors}`, yield the errors."""
        cells = self._cells(node, scope) if isinstance(node.value, dict) else {}
        inner = [(key, child) for key, child in node.children() if _is_collection(child.value)]
        listed = [child for key, child in inner if _WRAPPER.fullmatch(key) and isinstance(child.value, list)]
        if not (is_group := listed and "message" not in map(self._role, cells)):
            yield node, cells
        sub_errors = [child for key, child in inner if SUB_ERRORS.fullmatch(key)]
        for child in listed if is_group else sub_errors:
            handed_down = {name: cells[name] for name in cells if self._role(name) in _JOINED_BY}
            code = next((name for name in cells if name != KEY and self._role(name) == "code"), KEY)
            names = (cells[code],) if cells.get(code) and not is_group else scope.names
            yield from self.walk(child, _Enclosing(names, handed_down, scope.locale, code), are_records=True)

    def _cells(self, node: Node, scope: _Enclosing) -> dict[str, str]:
        is_record = isinstance(node.value, dict)
        is_listed = is_record and node.path and isinstance(node.path[-1], int)
        cells = {} if is_listed else {scope.name_column: ".".join(scope.names).strip()}
        found: dict[str, list[str]] = {}
        for key, child in node.children() if is_record else [("message", node)]:
            is_sub_errors = SUB_ERRORS.fullmatch(key) and _is_collection(child.value)
            for name, text in () if is_sub_errors else _texts(child, key):
                is_localised = scope.locale and name == key and self._role(f"{name}.{scope.locale}")
                found.setdefault(f"{name}.{scope.locale}" if is_localised else name, []).append(text)
        for name, texts in found.items():
            role, texts = self._role(name), list(filter(None, texts))
            bullet = "- " if len(texts) > 1 and role not in _JOINED_BY else ""
            cells[name] = _JOINED_BY.get(role, "\n").join(bullet + text for text in texts)
        for name, text in scope.cells.items():  # a sub-error's message goes on from its parent's
            is_continued = self._role(name) == "message"
            cells[name] = f"{text} {cells.get(name, '')}".strip() if is_continued else cells.get(name) or text
        return cells

    def _has_field(self, value: Any) -> bool:
        keys = [key for key in value if not _is_collection(value[key])] if isinstance(value, dict) else []
        return any(map(self._role, keys)) or any(column in keys for _, column in self.options.columns)

    def _is_by_locale(self, value: Any) -> bool:
        return all(locale_named(str(key), self.options.locales) for key in value)

    def _role(self, key: str) -> str:
        return role_of(key, self.options.locales)


def _texts(node: Node, name: str) -> Iterator[tuple[str, str]]:
    """Yield each text below a field, with its column: `causes: [{en: a}, {en: b}]` has two in `causes.en`."""
    if isinstance(node.value, dict | list):
        for key, child in node.children():
            yield from _texts(child, f"{name}.{key}" if isinstance(node.value, dict) else name)
    else:
        text = "" if node.value is None else node.document.spellings.get(node.path, str(node.value))
        yield name, with_newlines(text).strip()


def _is_collection(value: Any) -> bool:
    return isinstance(value, dict) or (
        isinstance(value, list) and any(isinstance(item, dict) for item in value)
    )


def _defect(node: Node, cells: dict[str, str]) -> str:
    if not node.path or isinstance(node.path[-1], int):
        return "" if isinstance(node.value, dict) else "this is not a record with named fields"
    if (name := cells.get(KEY) or str(node.path[-1])).startswith(("@", "$", "//", "_comment")):
        return f"{excerpt(name)} is a remark about the file or a message"
    return "" if isinstance(node.value, str | dict | None) else f"{excerpt(name)}: its value is not text"
