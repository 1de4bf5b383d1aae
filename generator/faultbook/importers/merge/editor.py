"""Adding to a YAML file that a person keeps, without touching the rest of it.

Each change is read back. One that does not give exactly the intended data is not made.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from faultbook.common.findings import fails
from faultbook.registry.file_sources import FileSource
from faultbook.registry.yaml.document import Document
from faultbook.registry.yaml.reader import REGISTRY_LIMITS, read_yaml
from faultbook.registry.yaml.writer import after_key, dump_yaml, flow

KeyPath = tuple[Any, ...]  # keys, and indexes of lists

_LINE = re.compile("[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029])|[^\r\n]+")  # as libyaml counts
_COMMENT = re.compile(r"\s+#.*")


class Editor:
    def __init__(self, files: FileSource, file: str, *, foreign: bool = False) -> None:
        self.original = self.content = content = files.read(file, REGISTRY_LIMITS.file_bytes)
        self._encoding = json.detect_encoding(content)
        self._newline = "\r\n" if "\r\n" in content.decode(self._encoding) else "\n"
        self._foreign = foreign
        self.document = read_yaml(content, file, foreign=foreign)[0]

    def get(self, path: KeyPath) -> Any:
        value = self.document.data
        for key in path:
            if isinstance(value, list) and isinstance(key, int):
                value = value[key]
            else:
                value = value.get(key) if isinstance(value, dict) else None
        return value

    def put(self, path: KeyPath, values: Mapping[Any, Any], order: Sequence[str] = ()) -> bool:
        """Set keys of the mapping at `path`, making it if need be. New keys go where `order` has them."""
        mapping = self.get(path)
        if not mapping or not isinstance(mapping, dict):
            return bool(path) and self.put(path[:-1], {path[-1]: dict(values)})
        done = [self._replace((*path, str(key)), values[key]) for key in values if str(key) in mapping]
        new = {key: value for key, value in values.items() if str(key) not in mapping}
        return all(done) and (not new or self._insert(path, new, order))

    def add_section(self, name: str, value: Any) -> bool:
        """A new top-level key at the end, after a blank line."""
        end = len(self._lines())
        lines = self._with_lines(end, end, "\n" + dump_yaml({name: value}))
        is_new = name not in self.document.data
        return (is_new and self._try((name,), value, lines)) or self.put((name,), value)

    def append(self, path: KeyPath, items: Sequence[str]) -> bool:
        old = self.get(path)
        if not isinstance(old, list) or not old:
            return self.put(path[:-1], {path[-1]: [*([old] if old else []), *items]})
        last = self.document.place(*path, len(old) - 1)
        start, end = last.column - 1, last.column - 1 + last.length
        if last.source[:start].strip() == "-":
            lines = "".join(f"{last.source[:start]}{flow(item)}\n" for item in items)
            return self._try(path, [*old, *items], self._with_lines(last.line, last.line, lines))
        text = "".join(f", {flow(item)}" for item in items)
        return self._try(path, [*old, *items], self._with_text(last.line - 1, end, end, text))

    def nest(self, path: KeyPath, key: str) -> bool:
        """`title: Text` becomes `title:`, and `en: Text` under it."""
        wanted = {key: self.get(path)}
        row, column, colon = self._key_position(path)
        if self._is_in_braces(path):
            return self._replace(path, wanted)
        lines = self._with_text(row, colon, colon, f"\n{' ' * column}  {flow(key)}:")
        for index in range(row + 1, self._end_of(path)):
            lines[index] = "  " + lines[index] if lines[index].strip() else lines[index]
        return self._try(path, wanted, lines)

    def _insert(self, path: KeyPath, new: Mapping[Any, Any], order: Sequence[str]) -> bool:
        mapping = self.get(path)
        wanted = mapping | {str(key): value for key, value in new.items()}
        name = next(iter(new))
        earlier = [key for key in mapping if name not in order or key in order[: order.index(name)]]
        anchor = (*path, (earlier or [*mapping])[-1])
        row, column, _ = self._key_position(anchor)
        if not self._is_in_braces(anchor):
            end = self._end_of(anchor)
            text = "".join(
                " " * column + line if line != "\n" else line for line in _LINE.findall(dump_yaml(new))
            )
            return self._try(path, wanted, self._with_lines(end, end, text))
        pairs, (last, end) = flow(new)[1:-1], self.document.end(*anchor)
        return self._try(path, wanted, self._with_text(last, end, end, f", {pairs}")) or self._try(
            path, wanted, self._with_text(row, column, column, f"{pairs}, ")
        )

    def _replace(self, path: KeyPath, value: Any) -> bool:
        row, column, colon = self._key_position(path)
        old = self.get(path)
        if self._is_in_braces(path):
            last, end = (row, colon) if old is None else self.document.end(*path)
            lines = self._lines()
            lines[row : last + 1] = [f"{lines[row][:colon]} {flow(value)}{lines[last][end:]}"]
            return self._try(path, value, lines)
        if self._is_item_by_item(path, value):
            return all(self._replace((*path, n), item) for n, item in enumerate(value) if item != old[n])
        line = self.document.lines[row]
        comment = "".join(line[len(line[: -len(each)].rstrip()) :] for each in self._comments([row]))
        first, _, rest = after_key(value, " " * column).partition("\n")
        text = f"{line[:colon]}{first}{comment}\n{rest}"
        end = self._end_of(path)
        text += "".join(f"{' ' * column}{each}\n" for each in self._comments(range(row + 1, end)))
        return self._try(path, value, self._with_lines(row, end, text))

    def _is_item_by_item(self, path: KeyPath, value: Any) -> bool:
        """A list of texts that keeps its length is edited in place, so comments stay by their items."""
        old = self.get(path)
        if not isinstance(old, list) or not isinstance(value, list) or len(old) != len(value):
            return False
        places = (self.document.place(*path, index) for index in range(len(old)))
        return all(isinstance(item, str) for item in (*old, *value)) and all(
            place.source[: place.column - 1].strip() == "-" for place in places
        )

    def _comments(self, rows: Iterable[int]) -> Iterator[str]:
        """A `#` may be part of a text. It starts a comment if the data is the same without it."""
        for row in rows:
            line = self.document.lines[row]
            for mark in re.finditer(r"(?<!\S)#", line):
                content = "".join(self._with_text(row, mark.start(), len(line), "")).encode(self._encoding)
                if (
                    read_yaml(content, self.document.file, foreign=self._foreign)[0].data
                    == self.document.data
                ):
                    yield line[mark.start() :]
                    break

    def drop_comment(self, path: KeyPath, comment: str) -> None:
        row = self._key_position(path)[0]
        if match := re.search(rf"\s+# {re.escape(comment)}", self.document.lines[row]):
            self._try(path, self.get(path), self._with_text(row, *match.span(), ""))

    def _key_position(self, path: KeyPath) -> tuple[int, int, int]:
        """The key's row and column, and the column after its colon. An item's dash counts as both."""
        place = self.document.place(*path, key=True)
        if isinstance(path[-1], int):
            return place.line - 1, place.source.index("-"), place.source.index("-") + 1
        return place.line - 1, place.column - 1, place.source.find(":", place.column - 1 + place.length) + 1

    def _is_in_braces(self, path: KeyPath) -> bool:
        if isinstance(path[-1], int):
            return False
        row, column, _ = self._key_position(path)
        if self.document.lines[row][:column].strip():
            return True
        above = (_COMMENT.sub("", " " + line).strip() for line in reversed(self.document.lines[:row]))
        first = self.document.place(*path[:-1], next(iter(self.get(path[:-1]))), key=True)
        if first.line - 1 != row:
            return first.line - 1 < row and self._is_in_braces((*path[:-1], next(iter(self.get(path[:-1])))))
        return next(filter(None, above), "").endswith("{")

    def _end_of(self, path: KeyPath) -> int:
        """The row after the last one of the key's value."""
        row, column, _ = self._key_position(path)
        end, continuations = row + 1, "" if isinstance(path[-1], int) else "-]}"
        for index, line in enumerate(self.document.lines[end:], end):
            text = line.lstrip(" ")
            indent = len(line) - len(text)
            if text.strip() and (indent > column or (indent == column and text[0] in continuations)):
                end = index + 1
            elif text.strip() and not text.startswith("#"):
                break
        return end

    def _lines(self) -> list[str]:
        return _LINE.findall(self.content.decode(self._encoding))

    def _with_text(self, row: int, start: int, end: int, text: str) -> list[str]:
        lines = self._lines()
        lines[row] = lines[row][:start] + text.replace("\n", self._newline) + lines[row][end:]
        return lines

    def _with_lines(self, start: int, end: int, text: str) -> list[str]:
        lines = self._lines()
        is_unended = start == len(lines) and not lines[-1].endswith(("\n", "\r"))
        lines[start:end] = [("\n" * is_unended + text).replace("\n", self._newline)]
        return lines

    def _try(self, path: KeyPath, value: Any, lines: list[str]) -> bool:
        content = "".join(lines).encode(self._encoding)
        document, findings = read_yaml(content, self.document.file, foreign=self._foreign)
        if fails(findings) or _comparable(document) != _comparable(self._with_value(path, value)):
            return False
        self.content, self.document = content, document
        return True

    def _with_value(self, path: KeyPath, value: Any) -> Document:
        for depth in reversed(range(len(path))):
            parent = self.get(path[:depth]).copy()
            parent[path[depth]], value = value, parent
        return Document("", "", value)


def _comparable(document: Document) -> Any:
    """Keys as text, and without the line break that block text gains when a line follows it."""

    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): plain(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [plain(each) for each in value]
        return value.rstrip("\n") if isinstance(value, str) else value

    return plain(document.data)


def put_translations(
    editor: Editor, path: KeyPath, texts: Mapping[str, Any], locales: Sequence[str], order: Sequence[str] = ()
) -> bool:
    """Add texts to a localised field, in whichever form it was written."""
    written = editor.get(path)
    if not written or (isinstance(written, str) and not written.strip()):
        return editor.put(path[:-1], {path[-1]: localised(texts, locales)}, order)
    if not isinstance(written, dict) and not editor.nest(path, locales[0]):
        return False
    return editor.put(path, {locale: texts[locale] for locale in locales if locale in texts}, locales)


def localised(texts: Mapping[str, Any], locales: Sequence[str]) -> Any:
    """In the registry's order of locales. With only one, a mapping would be noise."""
    if len(locales) == 1 and locales[0] in texts:
        return texts[locales[0]]
    return {locale: texts[locale] for locale in dict.fromkeys((*locales, *texts)) if locale in texts}
