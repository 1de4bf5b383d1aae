"""Writing an entry's page as Markdown, for other documentation portals and for coding assistants."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import assert_never
from urllib.parse import urljoin

import orjson

from faultbook.pages import portable_markdown
from faultbook.pages.blocks import Block, Example, Items, Link, Links, Members, Passage, Policy, Prose, Terms
from faultbook.pages.entry import EntryPage
from faultbook.pages.locale_view import COMMON_MEMBERS, LocaleView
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
        # Many pages share each of these, so each is written only once.
        self._policies: dict[Policy, str] = {}
        self._groups: dict[str, str] = {}
        self._asides: dict[str, str] = {}

    def body(self, page: EntryPage) -> str:
        """Write the whole page except for its title."""
        url, anchors = self._url(page.key), self._anchors
        blocks = [self._facts(page, url), *self._notices(page, url)]
        for sections in page.parts.values():
            for section in sections:
                blocks.append(_heading(section.heading, section.id if anchors else ""))
                for block in section.blocks:
                    blocks.append(self._block(block, url))
        return "\n\n".join(filter(None, blocks)) + "\n"

    def common_members(self) -> str:
        """Write the section on the members that all errors share, to follow a list of the entries."""
        view = self._view
        url = view.registry.index_url(view.locale)
        tables = "".join(
            f"\n{paragraph(text(caption))}\n\n{self._members(table, url)}\n"
            for caption, table in view.common_members("./")
        )
        heading = _heading(view.strings["common_members"], COMMON_MEMBERS if self._anchors else "")
        return tables and f"\n{heading}\n{tables}"

    def row(self, page: EntryPage, summary: str) -> str:
        """Write the entry's line in a list of entries."""
        status = str(page.statuses[0][0]) if page.statuses else self._words["async_error"]
        deprecated = self._words["deprecated"] if page.is_deprecated else ""
        internal = self._words["internal"] if page.is_internal else ""
        notes = " · ".join(filter(None, (code(page.name), status, deprecated, internal, text(summary))))
        return (
            f"- {portable_markdown.link(text(page.title.text), self._address(self._url(page.key)))}: {notes}"
        )

    def passage(self, passage: Passage | None, url: str) -> str:
        """Write a passage. Its relative links are resolved against `url`, the page that shows it."""
        if passage is None or not passage.is_markdown:
            return paragraph(text(passage.text)) if passage else ""
        if portable_markdown.is_portable_line(passage.text):
            return passage.text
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
        lines = [] if page.statuses else [words["async_error"]]
        if page.statuses:
            statuses = ", ".join([f"{status} {phrase}" for status, phrase in page.statuses])
            lines.append(f"{words['status']}: {statuses}")
        if page.type:
            lines.append(f"{words['type']}: {code(page.type)}")
        if page.code:
            lines.append(f"{words['code']}: {code(page.code)}")
        if page.wire_title:
            lines.append(f"{words['title']}: {text(page.wire_title.text)}")
        if group:
            lines.append(f"{words['group']}: {self._groups[group.key]}")
        if page.tags:
            lines.append(f"{words['tags']}: {text(', '.join(label.text for label in page.tags.values()))}")
        if page.added:
            lines.append(paragraph(text(page.added)))
        if page.is_internal:
            lines.append(words["internal"])
        return "- " + "\n- ".join(lines)

    def _notices(self, page: EntryPage, url: str) -> Iterator[str]:
        if notice := page.deprecation:
            yield paragraph(text(notice.headline))
            if notice.replacement:
                yield paragraph(f"{text(notice.replacement_label)}: {self._link(notice.replacement)}")
            yield self.passage(notice.note, url)
        if page.outdated_parts:
            yield paragraph(text(self._view.outdated_notice(page.outdated_parts)))

    def _block(self, block: Block, url: str) -> str:
        match block:
            case Prose():
                if block.role != "aside":
                    return self.passage(block.passage, url)
                if (aside := block.passage.text) not in self._asides:
                    self._asides[aside] = self.passage(block.passage, url)
                return self._asides[aside]
            case Items():
                bodies = [self.passage(item, url) for item in block.passages]
                return portable_markdown.items(bodies, 1 if block.is_ordered else None)
            case Policy():
                if block not in self._policies:
                    self._policies[block] = f"**{text(block.answer)}** {self.passage(block.text, url)}"
                return self._policies[block]
            case Example():
                body = orjson.dumps(block.body, option=orjson.OPT_INDENT_2).decode()
                caption = _caption(block.head or self._view.strings["failed_resource"])
                return f"{caption}\n\n{portable_markdown.code_block(body, 'json')}"
            case Members():
                return self._members(block, url)
            case Terms():
                mark = f" ({self._words['internal']})"
                rows = [
                    (code(name) + (mark if name in block.internal else ""), self.passage(meaning, url))
                    for name, meaning in block.meanings
                ]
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
        return _table([words["member"], words["member_type"], words["meaning"]], rows)

    def _link(self, link: Link) -> str:
        marks = "".join(f" ({text(mark)})" for mark in link.marks)
        target = self._address(self._url(link.key))
        return f"{portable_markdown.link(text(link.title.text), target)} {code(link.name)}{marks}"


@cache
def _caption(words: str) -> str:
    return paragraph(text(words))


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
