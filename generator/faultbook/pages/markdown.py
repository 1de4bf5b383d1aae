"""Writing an entry's page as Markdown, for other documentation portals and for coding assistants."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import assert_never
from urllib.parse import urljoin
from weakref import WeakKeyDictionary

import orjson

from faultbook.pages import portable_markdown
from faultbook.pages.blocks import Block, Example, Items, Link, Links, Members, Passage, Policy, Prose, Terms
from faultbook.pages.entry import EntryPage
from faultbook.pages.locale_view import LocaleView
from faultbook.pages.portable_markdown import code, paragraph, text


class MarkdownView:
    """Writes the pages of one locale as Markdown.

    `view` must hold the `entry` and `site` strings. `address` gets the absolute URL of each link, and returns
    the one to write. With `anchors`, each section keeps the anchor that it has on the site.
    """

    def __init__(
        self, view: LocaleView, address: Callable[[str], str] = str, *, anchors: bool = False
    ) -> None:
        self._view = view
        self._address = address
        self._anchors = anchors
        self._words = {key: text(words) for key, words in view.strings.items() if isinstance(words, str)}
        self._policies: dict[str, str] = {}
        self._groups: dict[str, str] = {}
        self._tables: WeakKeyDictionary[Members, str] = WeakKeyDictionary()

    def body(self, page: EntryPage) -> str:
        """Write the whole page except for its title."""
        url = self._url(page.key)
        blocks = [self._facts(page, url), *self._notices(page, url)]
        for sections in page.parts.values():
            for section in sections:
                blocks.append(_heading(section.heading, section.id if self._anchors else ""))
                for block in section.blocks:
                    blocks.append(self._block(block, url))
        return "\n\n".join(filter(None, blocks)) + "\n"

    def row(self, page: EntryPage, summary: str) -> str:
        """Write the entry's line in a list of entries."""
        status = str(page.statuses[0][0]) if page.statuses else self._words["async_error"]
        deprecated = self._words["deprecated"] if page.is_deprecated else ""
        notes = " · ".join(filter(None, (code(page.name), status, deprecated, text(summary))))
        return (
            f"- {portable_markdown.link(text(page.title.text), self._address(self._url(page.key)))}: {notes}"
        )

    def passage(self, passage: Passage | None, url: str) -> str:
        """Write a passage. Its relative links are resolved against `url`, the page that shows it."""
        if passage is None or not passage.is_markdown:
            return paragraph(text(passage.text)) if passage else ""
        return portable_markdown.prose(passage.text, lambda target: self._target(url, target, passage.base))

    def _url(self, key: str) -> str:
        return self._view.registry.entries[key].pages[self._view.locale]

    def _target(self, url: str, target: str, base: str = "") -> str:
        with suppress(ValueError):  # A malformed address stays as it is.
            target = urljoin(urljoin(url, base) if base and target[0] not in "#?" else url, target)
        return self._address(target)

    def _facts(self, page: EntryPage, url: str) -> str:
        words, group = self._words, page.group_link
        if group and group.key not in self._groups:
            self._groups[group.key] = portable_markdown.link(
                text(group.title.text), self._target(url, group.url)
            )
        facts = {
            "status": ", ".join(f"{status} {phrase}" for status, phrase in page.statuses),
            "type": page.type and code(page.type),
            "code": page.code and code(page.code),
            "title": page.wire_title and text(page.wire_title.text),
            "group": group and self._groups[group.key],
            "tags": ", ".join(text(label.text) for label in page.tags.values()),
        }
        lines = [f"- {words[name]}: {value}" for name, value in facts.items() if value]
        return "\n".join(lines if page.statuses else [f"- {words['async_error']}", *lines])

    def _notices(self, page: EntryPage, url: str) -> Iterator[str]:
        if notice := page.deprecation:
            yield paragraph(text(notice.headline))
            if notice.replacement:
                yield paragraph(f"{text(notice.replacement_label)}: {self._link(notice.replacement)}")
            yield self.passage(notice.note, url)
        if page.is_outdated:
            yield paragraph(self._words["outdated"])

    def _block(self, block: Block, url: str) -> str:
        match block:
            case Prose():
                return self.passage(block.passage, url)
            case Items():
                bodies = [self.passage(item, url) for item in block.passages]
                return portable_markdown.items(bodies, 1 if block.is_ordered else None)
            case Policy():
                if (advice := block.text.text) not in self._policies:
                    self._policies[advice] = f"**{text(block.answer)}** {self.passage(block.text, url)}"
                return self._policies[advice]
            case Example():
                caption = text(block.head) if block.head else self._words["failed_resource"]
                body = orjson.dumps(block.body, option=orjson.OPT_INDENT_2).decode()
                return paragraph(caption) + "\n\n" + portable_markdown.code_block(body, "json")
            case Members():
                return self._tables.get(block) or self._members(block, url)
            case Terms():
                rows = [(code(name), self.passage(meaning, url)) for name, meaning in block.meanings]
                return _table([text(column) for column in block.columns or ()], rows)
            case Links():
                return portable_markdown.items(self._link(link) for link in block.links)
            case _:
                assert_never(block)

    def _members(self, members: Members, url: str) -> str:
        words = self._words
        rows = [
            (
                code(row.name),
                text(row.type) + (f" ({words['required']})" if row.required else ""),
                self.passage(row.description, url),
            )
            for row in members.rows
        ]
        table = _table([words["member"], words["member_type"], words["meaning"]], rows)
        if "](" not in table:  # A table with a link is not cached, since the link may differ by page.
            self._tables[members] = table
        return table

    def _link(self, link: Link) -> str:
        deprecated = f" ({self._words['deprecated']})" if link.is_deprecated else ""
        target = self._address(self._url(link.key))
        return f"{portable_markdown.link(text(link.title.text), target)} {code(link.name)}{deprecated}"


@cache
def _heading(words: str, anchor: str) -> str:
    heading = portable_markdown.heading(2, text(words))
    if anchor in ("", words.lower().replace(" ", "-")):  # A portal makes this anchor by itself.
        return heading
    return f'<div id="{anchor}"></div>\n\n{heading}'


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Write a table, or a list if there is no head or if some row's last cell takes more than a line."""
    if head and all(portable_markdown.is_line(row[-1]) for row in rows):
        return portable_markdown.table([head, *rows])
    items = []
    for *names, meaning in rows:
        separator = " " if portable_markdown.is_line(meaning) else "\n\n"
        items.append((" ".join(names) + separator + meaning).rstrip(" "))
    return portable_markdown.items(items)
