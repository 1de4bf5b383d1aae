"""Message bundles, and lists or mappings of records, in JSON or YAML: each as a table."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from faultbook.common.findings import Finding, Place, UserError, note
from faultbook.importers.records import Options, Source, excerpt
from faultbook.importers.sources.cells import (
    is_status,
)
from faultbook.importers.sources.columns import KEY, TEXT_FIELDS, meaning
from faultbook.importers.sources.languages import locale_named
from faultbook.importers.sources.rows import Row
from faultbook.importers.sources.table import BUNDLE, keyed_table, read_table
from faultbook.registry.yaml.document import Document
from faultbook.registry.yaml.references import Node

_WRAPPER = re.compile(r"(?i)(api)?[-_]?(errors?|problems?)?[-_]?(codes|messages|types)?|translations?")
_SUB_ERRORS = re.compile(r"(?i)sub[-_]?(class|code|error|type)(e?s)?|children")
_STATUS_KEY = re.compile("[45][0-9][0-9]")


@dataclass(frozen=True, slots=True)
class _Scope:
    """What stands above a value says about it."""

    names: tuple[str, ...] = ()
    locale: str | None = None
    cells: dict[str, str] = field(default_factory=dict)


_Item = tuple[Node, dict[str, str]]  # a record or a message, and its cells


def read_nested(document: Document, repeats: Sequence[Finding], options: Options) -> Source:
    root = _records_root(Node(document, (), document.data), options.records)
    items = list(_Walker(root, options, finds_records=True).walk(root, _Scope()))
    records = [node for node, _ in items if isinstance(node.value, dict)]
    # A file is a table or a bundle: whichever holds more of its values.
    is_table = sum(len(node.value) + 1 for node in records) > len(items) - len(records)
    source = Source(document.file, "table" if is_table else BUNDLE)
    homes = {node.path[:-1] for node in records}
    homes |= {(*node.path, key) for node in records for key in node.value if _SUB_ERRORS.fullmatch(key)}
    if not is_table and records:
        items = list(_Walker(root, options, finds_records=False).walk(root, _Scope()))
    elif is_table and (others := [node for node, _ in items if node.path[:-1] not in homes]):
        items = [item for item in items if item[0].path[:-1] in homes]  # `version: 3` is no error
        names = ", ".join(excerpt(_dotted(node.path)) for node in others[:40])
        source.findings.append(note("unused-column", others[0].place, f"these are not imported: {names}", ""))
    if not items:
        raise UserError(f"{document.file} holds no errors")
    for repeat in repeats:
        place = Place(document.file, repeat.place.line, repeat.place.column)
        source.skip(place, f"{repeat.message}, and the earlier value is not read")
    table = keyed_table([(Row(node.place, (), _defect(node, cells)), cells) for node, cells in items])
    table.name = _dotted(min((node.path[:-1] for node, _ in items), key=len))
    read_table(table, source, options)
    return source


def _records_root(node: Node, path: str | None) -> Node:
    for step in filter(None, (path or "").split("/" if "/" in (path or "") else ".")):
        children = dict(node.children())
        if step not in children or not isinstance(children[step].value, dict | list):
            found = ", ".join(map(excerpt, list(children)[:20]))
            message = f"{node.document.file}: --records finds no list or mapping at {excerpt(step)}"
            raise UserError(message, f"the keys there are {found}")
        node = children[step]
    return node


def _dotted(path: Sequence[object]) -> str:
    return ".".join(map(str, path))


@dataclass
class _Walker:
    root: Node
    options: Options
    finds_records: bool

    def walk(self, node: Node, scope: _Scope, *, are_records: bool = False) -> Iterator[_Item]:
        value = node.value
        if not _is_collection(value):
            yield node, self._cells(Node(node.document, node.path[:-1], {}), scope, message=node)
        elif isinstance(value, list):
            # Each of several YAML documents may be a whole file's worth.
            are_files = node.document.is_stream and not node.path and not any(map(self._has_field, value))
            for _, child in node.children():
                yield from self.walk(child, scope) if are_files else self._record(child, scope)
        elif not scope.names and all(locale_named(key, self.options.locales) for key in value):
            for key, child in node.children():
                yield from self.walk(child, replace(scope, locale=locale_named(key, self.options.locales)))
        else:
            yield from self._walk_mapping(node, scope, are_records=are_records or self._are_records(node))

    def _walk_mapping(self, node: Node, scope: _Scope, *, are_records: bool) -> Iterator[_Item]:
        groups = {key: value for key, value in node.value.items() if isinstance(value, dict)}
        by_status = all(_STATUS_KEY.fullmatch(key) and _has_codes(group) for key, group in groups.items())
        # Whatever else a file holds, so that two languages of one bundle name their messages alike.
        wrappers = [] if scope.names else [key for key in groups if _WRAPPER.fullmatch(key)]
        for key, child in node.children():
            if key in groups and are_records:
                yield from self._record(child, replace(scope, names=(*scope.names, key)))
            elif key in groups and by_status:
                yield from self.walk(child, replace(scope, cells=scope.cells | {"status": key}))
            elif wrappers == [key] and groups[key].keys().isdisjoint(node.value):
                yield from self.walk(child, scope)
            else:
                yield from self.walk(child, replace(scope, names=(*scope.names, key)))

    def _are_records(self, parent: Node) -> bool:
        """By the keys that most siblings have. Else they are namespaces, which may well hold a `title`."""
        siblings = {name: child.value for name, child in parent.children() if _is_collection(child.value)}
        cells = [
            (key, value)
            for each in siblings.values()
            for key, value in (each.items() if isinstance(each, dict) else ())
            if not _is_collection(value) or all(locale_named(str(k), self.options.locales) for k in value)
        ]
        usual = [key for key, count in Counter(key for key, _ in cells).items() if count * 2 > len(siblings)]
        roles = [role for key in usual if (role := self._role(key))]
        if not self.finds_records or not usual:
            return False
        if (self.options.records and parent is self.root) or any(
            column in usual for _, column in self.options.columns
        ):
            return True
        if any(key in usual and self._role(key) == "status" and is_status(str(each)) for key, each in cells):
            return True
        are_codes = all(name[:1].isupper() or any(map(str.isdigit, name)) for name in siblings)
        are_alike = len(siblings) > 1 and not {"message", "description"}.isdisjoint(roles)
        has_text = not {*TEXT_FIELDS, "message"}.isdisjoint(roles)
        return has_text and (are_codes or are_alike or len(roles) * 2 > len(usual))

    def _record(self, node: Node, scope: _Scope) -> Iterator[_Item]:
        """It may hold sub-errors, or be only a group such as {category, errors}."""
        cells = self._cells(node, scope) if isinstance(node.value, dict) else {}
        inner = [(key, child) for key, child in node.children() if _is_collection(child.value)]
        listed = [each for key, each in inner if _WRAPPER.fullmatch(key) and isinstance(each.value, list)]
        if not listed:
            yield node, cells
        for child in listed or [each for key, each in inner if _SUB_ERRORS.fullmatch(key)]:
            roles = ("status", "tags") if listed else ("status", "tags", "message")
            handed_down = {name: text for name, text in cells.items() if self._role(name) in roles}
            code = next((name for name in cells if name != KEY and self._role(name) == "code"), KEY)
            names = (cells[code],) if cells.get(code) and not listed else scope.names
            for item in self.walk(child, _Scope(names, scope.locale, handed_down), are_records=True):
                if KEY in item[1] and code not in item[1]:
                    item[1][code] = item[1].pop(KEY)
                yield item

    def _cells(self, record: Node, scope: _Scope, message: Node | None = None) -> dict[str, str]:
        is_listed = bool(record.path) and isinstance(record.path[-1], int) and not message
        cells = {} if is_listed else {KEY: ".".join(scope.names).strip()}
        for name, child in [("message", message)] if message else record.children():
            if _SUB_ERRORS.fullmatch(name) and _is_collection(child.value):
                continue
            if isinstance(child.value, dict):
                cells |= {f"{name}.{key}": self._text(each, name) for key, each in child.children()}
            else:
                is_localised = scope.locale and self._role(f"{name}.{scope.locale}")
                cells[f"{name}.{scope.locale}" if is_localised else name] = self._text(child, name)
        for name, text in scope.cells.items():  # a sub-error's message goes on from its parent's
            is_continued = self._role(name) == "message"
            cells[name] = f"{text} {cells.get(name, '')}".strip() if is_continued else cells.get(name) or text
        return cells

    def _text(self, node: Node, name: str) -> str:
        if isinstance(node.value, list):
            texts = list(filter(None, (self._text(each, name) for _, each in node.children())))
            if separator := {"status": ", ", "tags": ", ", "message": " "}.get(self._role(name) or ""):
                return separator.join(texts)
            return "\n".join(f"- {text}" for text in texts) if len(texts) > 1 else "".join(texts)
        if node.value is None or isinstance(node.value, dict):
            return ""
        text = node.document.spellings.get(node.path, str(node.value))
        return text.replace("\r\n", "\n").replace("\r", "\n").strip()

    def _has_field(self, value: Any) -> bool:
        mapped = [column for _, column in self.options.columns]
        cells = value.items() if isinstance(value, dict) else ()
        return any((self._role(key) or key in mapped) and not _is_collection(each) for key, each in cells)

    def _role(self, key: str) -> str | None:
        return found[0] if (found := meaning(key, self.options.locales)) else None


def _is_collection(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict) for v in value))


def _defect(node: Node, cells: dict[str, str]) -> str:
    name = cells.get(KEY) or _dotted(node.path[-1:])
    if not node.path or isinstance(node.path[-1], int):
        return "" if isinstance(node.value, dict) else "this is not a record with named fields"
    if name.startswith(("@", "$", "//", "_comment")):
        return f"{excerpt(name)} is a remark about the file or a message"
    return "" if isinstance(node.value, str | dict | None) else f"{excerpt(name)}: its value is not text"


def _has_codes(group: dict[str, Any]) -> bool:
    """Under a status stand codes such as `CHAT_FULL`. Under an error page's number, words such as `body`."""
    return not any(key.isalpha() and key.islower() for key in group)
