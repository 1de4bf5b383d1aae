"""Editing a YAML file that a person maintains, without touching its comments, its order or its other lines.

The file is read again after each edit. An edit that does not give exactly the intended data is not made.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain
from operator import getitem
from textwrap import indent
from typing import Any, NamedTuple

from faultbook.common.file_sources import FileSource
from faultbook.common.findings import fails
from faultbook.yaml_files.document import Document
from faultbook.yaml_files.layout import KeyPath, Layout
from faultbook.yaml_files.reader import REGISTRY_LIMITS, read_yaml
from faultbook.yaml_files.writer import after_key, dump_yaml, flow


class _Splice(NamedTuple):
    """Replaces what is between two offsets with `text`.

    Afterwards the file must have `values` at their paths.
    """

    start: int
    end: int
    text: str
    values: Mapping[KeyPath, Any]


class Editor:
    """Holds one file while it is edited. Nothing is written: `content` gives the result.

    Each method that returns a bool returns False, and changes nothing, if the edit cannot be made safely.
    """

    def __init__(self, files: FileSource, file: str, *, foreign: bool = False) -> None:
        self.original = content = files.read(file, REGISTRY_LIMITS.file_bytes)
        self._encoding = json.detect_encoding(content)
        self._foreign = foreign
        document = read_yaml(content, file, foreign=foreign)
        self._layout = self._unedited = Layout(content.decode(self._encoding), document)

    @property
    def content(self) -> bytes:
        return self.original if self._layout is self._unedited else self._layout.text.encode(self._encoding)

    @property
    def document(self) -> Document:
        return self._layout.document

    def get(self, path: KeyPath) -> Any:
        """Return the value at `path`, or None if there is none."""
        value = self.document.data
        for key in path:
            if isinstance(value, list) and isinstance(key, int):
                value = value[key]
            else:
                value = value.get(key) if isinstance(value, dict) else None
        return value

    def put(self, path: KeyPath, values: Mapping[Any, Any], order: Sequence[str] = ()) -> bool:
        """Set keys of the mapping at `path`, which is made if it is missing.

        New keys go where `order` has them.
        """
        return self._try(self._put(path, values, order))

    def add_section(self, name: str, value: Any) -> bool:
        """Add a top-level key at the end, after a blank line.

        If the key is there, add `value`'s rows to it.
        """
        section = self._new_lines(len(self._layout.text), "\n" + dump_yaml({name: value}), {(name,): value})
        return (name not in self.document.data and self._try([section])) or self.put((name,), value)

    def append(self, path: KeyPath, items: Sequence[Any]) -> bool:
        """Add items to the end of the list at `path`, which is made if it is missing."""
        old = self.get(path)
        if not isinstance(old, list) or not old:
            return self.put(path[:-1], {path[-1]: [*([old] if old else []), *items]})
        return self._try(self._append(path, items))

    def drop_comment(self, path: KeyPath, comment: str) -> None:
        """Remove `comment` from the line of the key at `path`."""
        if f"# {comment}" not in self._layout.text:
            return
        start = self._layout.key(path).start
        pattern = re.compile(rf"[ \t]+# {re.escape(comment)}")
        if match := pattern.search(self._layout.text, start, self._layout.next_line(start)):
            self._try([_Splice(*match.span(), "", {})])

    def translate(self, fields: Mapping[KeyPath, Mapping[str, Any]], locales: Sequence[str]) -> list[KeyPath]:
        """Add texts to localised fields, and return the paths of those that cannot be edited.

        All fields are tried at once, so that a long file is not read again for each one. If that fails, each
        half is tried.
        """
        before = self._layout
        bare = [path for path in fields if not isinstance(self.get(path), dict)]
        # A text without a locale stays so, unless it gains a translation.
        kept = {path for path in bare if fields[path].keys() == {locales[0]}}
        nests = (self._nest(path, locales[0]) for path in bare if path not in kept)
        puts = (
            self._put(path[:-1], {path[-1]: texts[locales[0]]})
            if path in kept
            else self._put(path, _in_order(texts, locales), locales)
            for path, texts in fields.items()
        )
        if self._try(nests) and self._try(chain.from_iterable(puts)):
            return []
        self._layout = before
        if len(fields) == 1:
            return list(fields)
        pairs, half = list(fields.items()), len(fields) // 2
        return self.translate(dict(pairs[:half]), locales) + self.translate(dict(pairs[half:]), locales)

    def _put(self, path: KeyPath, values: Mapping[Any, Any], order: Sequence[str] = ()) -> Iterator[_Splice]:
        mapping = self.get(path)
        if not mapping or not isinstance(mapping, dict):
            if not path:
                raise KeyError(path)
            yield from self._put(path[:-1], {path[-1]: dict(values)})
            return
        written = self.document.keys(*path)  # not those that `<<` merges in
        for key, value in values.items():
            if str(key) in written:
                yield from self._replace((*path, str(key)), value)
        if new := {key: value for key, value in values.items() if str(key) not in written}:
            name = next(iter(new))
            earlier = [key for key in written if name not in order or key in order[: order.index(name)]]
            yield self._insert_after((*path, (earlier or written)[-1]), new)

    def _insert_after(self, path: KeyPath, new: Mapping[Any, Any]) -> _Splice:
        values = {(*path[:-1], str(key)): value for key, value in new.items()}
        key, end = self._layout.key(path), self._layout.end(path)
        if key.is_in_flow:
            return _Splice(end, end, f", {flow(new)[1:-1]}", values)
        # A child that is commented out, such as `#   ja: Title`, must stay below its own key.
        if children := re.compile(rf"(?:# {key.indent} +\S.*\n)+").match(self._layout.text, end):
            end = children.end()
        return self._new_lines(end, indent(dump_yaml(new), key.indent, lambda line: line != "\n"), values)

    def _append(self, path: KeyPath, items: Sequence[Any]) -> Iterator[_Splice]:
        old = self.get(path)
        last, values = (*path, len(old) - 1), {path: [*old, *items]}
        item, end = self._layout.key(last), self._layout.end(last)
        if item.is_in_flow:
            yield _Splice(end, end, "".join(f", {flow(new_item)}" for new_item in items), values)
        else:
            lines = (dump_yaml([new]) if isinstance(new, dict) else f"- {flow(new)}\n" for new in items)
            yield self._new_lines(end, indent("".join(lines), item.indent), values)

    def _nest(self, path: KeyPath, name: str) -> _Splice:
        """Turn `title: Text` into `title:` with `en: Text` under it. The text keeps its spelling."""
        key, end = self._layout.key(path), self._layout.end(path)
        written = self._layout.text[key.colon : end].replace("\r\n", "\n")
        if key.is_in_flow:
            text = f" {{{flow(name)}:{written}}}"
        else:
            text = indent(f"\n{key.indent}{flow(name)}:{written}", "  ", lambda line: line != "\n")
        return _Splice(key.colon, end, text, {path: {name: self.get(path)}})

    def _replace(self, path: KeyPath, value: Any) -> Iterator[_Splice]:
        if self._is_item_by_item(path, value):
            for index, (old, new) in enumerate(zip(self.get(path), value, strict=True)):
                if new != old:
                    yield from self._replace((*path, index), new)
            return
        key, end = self._layout.key(path), self._layout.end(path)
        if key.is_in_flow:
            comments = self._layout.comments(key.colon, end)
            text = f" {flow(value)}" + "".join(f"{comment}\n{key.indent}" for comment in comments)
        else:
            second_line = self._layout.next_line(key.colon)
            first, _, rest = after_key(value, key.indent).partition("\n")
            text = f"{first}{''.join(self._layout.comments(key.colon, second_line))}\n{rest}"
            text += "".join(
                f"{key.indent}{comment.lstrip()}\n" for comment in self._layout.comments(second_line, end)
            )
        yield _Splice(key.colon, end, text, {path: value})

    def _is_item_by_item(self, path: KeyPath, value: Any) -> bool:
        """Say whether a block list of texts keeps its length.

        It is then edited in place, so comments stay by their items.
        """
        old = self.get(path)
        if not isinstance(old, list) or not isinstance(value, list | tuple) or len(old) != len(value):
            return False
        places = (self.document.place(*path, index) for index in range(len(old)))
        return all(isinstance(item, str) for item in (*old, *value)) and all(
            place.source[: place.column - 1].strip() == "-" for place in places
        )

    def _new_lines(self, offset: int, text: str, values: Mapping[KeyPath, Any]) -> _Splice:
        is_unended = self._layout.text[offset - 1 : offset] not in "\r\n"
        return _Splice(offset, offset, "\n" + text if is_unended else text, values)

    def _try(self, planned: Iterable[_Splice]) -> bool:
        """Make all of the splices, or none of them if the result is not the intended data."""
        try:
            splices = sorted(planned, key=lambda splice: (splice.start, splice.end))
        except KeyError:  # what `<<` merges in has no place of its own
            return False
        if not splices:
            return True
        old, wanted = self._layout.text, _comparable(self.document.data)
        newline = "\r\n" if "\r\n" in old else "\n"
        pieces, done = [], 0
        for splice in splices:
            pieces += [old[done : splice.start], splice.text.replace("\n", newline)]
            done = splice.end
            for path, value in splice.values.items():
                reduce(getitem, path[:-1], wanted)[path[-1]] = _comparable(value)
        text = "".join(pieces) + old[done:]
        document = read_yaml(text.encode(), self.document.file, foreign=self._foreign)
        if fails(document.findings) or _comparable(document.data) != wanted:
            return False
        self._layout = Layout(text, document)
        return True


def _comparable(value: Any) -> Any:
    """Return a value with its keys as text, and without the line break that ends a block of text."""
    if isinstance(value, str):
        return value.rstrip("\n")
    if isinstance(value, Mapping):
        return {str(key): _comparable(item) for key, item in value.items()}
    return [_comparable(item) for item in value] if isinstance(value, list | tuple) else value


def put_translations(
    editor: Editor, path: KeyPath, texts: Mapping[str, Any], locales: Sequence[str], order: Sequence[str] = ()
) -> bool:
    """Add texts to a localised field, which need not be there yet."""
    written = editor.get(path)
    if not written or (isinstance(written, str) and not written.strip()):
        return editor.put(path[:-1], {path[-1]: localised(texts, locales)}, order)
    return not editor.translate({path: texts}, locales)


def localised(texts: Mapping[str, Any], locales: Sequence[str]) -> Any:
    """Return texts as a file should have them: in the order of `locales`, and bare if there is only one
    locale.
    """
    if len(locales) == 1 and locales[0] in texts:
        return texts[locales[0]]
    return _in_order(texts, locales) | dict(texts)


def _in_order(texts: Mapping[str, Any], locales: Sequence[str]) -> dict[str, Any]:
    return {locale: texts[locale] for locale in locales if locale in texts}
