"""Finding the entries that a line names or quotes. The site's `mentions.js` has the same rules."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from faultbook.common.mappings import lists_by_key
from faultbook.explain.queries import page_address
from faultbook.registry.model import Entry, Registry

# A message with fewer letters counts only if it is the whole line, or all that follows a log's `: ` or `] `.
_LEAST_QUOTED = 10

_PLACEHOLDER = re.compile(r"%?\{\{?[^{}\s]*\}\}?|%(?:\d\$)?[sdf]|%\d|<[\w -]{1,40}>", re.ASCII)
_URI = re.compile(r"""(?ai)(?<![\w+./-])(?=((?:[a-z][\w+.-]{0,30}:|[\w.-]{0,99}/)[^\s"'<>`\\]{1,500}))""")
# A plain word is no name. Nor is a number, unless it is long and follows a word like "code".
_NAME = re.compile(
    r"(?ai)(?:(?:code|error)[^\w\n]{1,3}|(?:コード|エラー)[^\w\n]{0,3})(\d{4,})(?![\w.-]*\w)"
    r"|[\w./\\-]+"
)
_NO_NAME = re.compile(r"[A-Z]?[a-z]*|[A-Z]+|[0-9.]+")
# A clause starts after punctuation, or at a word that does not go on with a sentence in lower case.
# A path starts none.
_CLAUSE_START = re.compile(
    r"""(?:(?<![^:;,.=|>()\[\]{}"'`。、「」【】])|(?<=[^a-z]\s)|(?<=[Ee]rror )|(?<=\s)(?![a-z]))"""
    r"(?!\s|\W?[a-z0-9._-]{0,99}[/\\])"
)
_SEPARATORS = re.compile(r"[\W_]+")
_JAPANESE_LETTER = re.compile("[\u3005\u3040-\u30ff\u3400-\u9fff]")


class Mentions:
    """Finds a registry's entries in lines of text. A name or a message may fit several entries."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._entries = entries = registry.entries.values()
        self._by_page = {page_address(page): entry for entry in entries for page in entry.pages.values()}
        names = [(code, entry) for code, owners in registry.by_code.items() for entry in owners]
        names += [(name, entry) for entry in entries for name in (entry.name, entry.name.rpartition("/")[2])]
        self._by_name = lists_by_key(dict.fromkeys((_squeezed(name), entry.key) for name, entry in names))

    def in_line(self, line: str, *, with_messages: bool) -> list[Sequence[Entry]]:
        """List the entries of each name in a line or, if it has none, those of the message that it quotes."""
        return self._named(line) or ([quoted] if with_messages and (quoted := self._quoted(line)) else [])

    def _named(self, line: str) -> list[Sequence[Entry]]:
        """List the entries of each URI, code and slug, in the line's order."""
        uris = [(uri.start(), [entry]) for uri in _URI.finditer(line) if (entry := self._entry_at(uri[1]))]
        by_uri = {entry.key for _, [entry] in uris}
        names = [
            (name.start(), [self._registry.entries[key] for key in keys])
            for name in _NAME.finditer(line)
            if (keys := self._by_name.get(name[1]) if name[1] else self._keys_called(name[0]))
            and by_uri.isdisjoint(keys)
        ]
        return [entries for _, entries in sorted(uris + names, key=lambda found: found[0])]

    def _entry_at(self, uri: str) -> Entry | None:
        """Return the entry of a type URI or a page. Punctuation at its end may belong to the sentence."""
        for reading in (uri, re.sub(r"(?a)[^\w/]+$", "", uri), re.sub(r"[,;&|)\]}\u3000-\u30ff].*", "", uri)):
            if entry := self._registry.types.get(reading) or self._by_page.get(page_address(reading)):
                return entry
        return None

    def _keys_called(self, token: str) -> Sequence[str]:
        """Return the keys of a code or slug, which may follow a dot. A number may stand for an `X`.

        A step of a path is no name.
        """
        name = token.strip("_.-").removeprefix("async/")
        if len(token) >= 200 or _NO_NAME.fullmatch(name) or re.search(r"^/|/$|\\", name):
            return ()
        with_x = re.sub(r"(?<=[_-])\d+(?=[_-]|$)", "x", name)
        keys = self._by_name.get(_squeezed(name)) or self._by_name.get(_squeezed(with_x))
        return keys or (() if "/" in name else self._keys_called(name.partition(".")[2]))

    def _quoted(self, line: str) -> Sequence[Entry]:
        """Return the entries of the longest message in a line. Equal case and punctuation settle a tie."""
        squeezed, ending = _squeezed(line), re.split(r"[:\]] ", line)[-1].strip()
        starts = list(accumulate(len(_squeezed(clause)) for clause in _CLAUSE_START.split(line)))
        by_length: dict[tuple[int, int, bool], list[str]] = {}
        for key, typed, parts, letters in self._messages:
            if letters and parts[0] in squeezed and _holds_in_order(squeezed, parts):
                has_ends = ending.startswith(typed[0]) and ending.endswith(typed[-1])
                is_whole = has_ends if len(typed) > 1 else ending == typed[0]
                equal = len("".join(typed)) + is_whole if _holds_in_order(line, typed) else 0
                starts_clause = any(squeezed.startswith(parts[0], start) for start in starts)
                if (letters >= _LEAST_QUOTED and starts_clause) or (is_whole and equal):
                    is_current = self._registry.entries[key].deprecated is None
                    by_length.setdefault((letters, equal, is_current), []).append(key)
        keys = by_length[max(by_length)] if by_length else []
        return [self._registry.entries[key] for key in dict.fromkeys(keys)]

    @cached_property
    def _messages(self) -> list[tuple[str, list[str], list[str], int]]:
        """List each message with its entry's key, its fixed parts as typed and squeezed, and its letters."""
        messages = []
        for entry in self._entries:
            fields = (entry.title, entry.detail, getattr(entry, "next_action", {}))
            texts = [text for field in fields for text in field.values()]
            if not entry.params:
                texts += [body["detail"] for body in entry.examples if isinstance(body.get("detail"), str)]
            # A log is read line by line, so a message's first line stands for it too.
            for text in {*texts, *(text.partition("\n")[0] for text in texts)}:
                typed = _PLACEHOLDER.split(unicodedata.normalize("NFKC", text).strip())
                parts = list(map(_squeezed, typed))
                messages.append((entry.key, typed, parts, _letters_in("".join(parts))))
        return messages


def _squeezed(text: str) -> str:
    """Reduce a text to its letters and digits, so that `MSG10053` equals `[MSG-10053]`."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", text).casefold())


def _letters_in(squeezed: str) -> int:
    """Count the letters of a text. A Japanese one says as much as two Latin ones."""
    return len(squeezed) + len(_JAPANESE_LETTER.findall(squeezed))


def _holds_in_order(text: str, parts: Sequence[str]) -> bool:
    offset = 0
    for part in parts:
        if (offset := text.find(part, offset)) < 0:
            return False
        offset += len(part)
    return True
