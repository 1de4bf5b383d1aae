"""Writing one locale's pages."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from faultbook.common import prose
from faultbook.common.templating import filled, load_strings, template_folders
from faultbook.pages.blocks import Passage
from faultbook.pages.entry import EntryPage, describe_entry, index_order
from faultbook.registry.addresses import FRAME_NAME, SLASH_MARK
from faultbook.registry.guide_syntax import DIRECTIVES
from faultbook.registry.model import Entry
from faultbook.site.assembly.directives import Directives, IndexRows
from faultbook.site.assembly.frames import Frame, contents_title, escaped_anywhere
from faultbook.site.assembly.llms import Excerpt, LlmsFiles
from faultbook.site.assembly.renderer import Renderer
from faultbook.site.assembly.search_data import Section, entry_row, guide_sections, page_tags, search_data
from faultbook.site.assembly.themed_pages import (
    NOT_FOUND,
    ThemedPages,
    url_of,
    with_first_in_head,
    with_our_header,
    with_theme_words,
)
from faultbook.site.engines import markers
from faultbook.site.engines.plan import ASSETS, LocalePlan
from faultbook.site.languages import direction, name_in, theme_word

Write = Callable[[str, bytes], None]

_ARTICLE = re.compile(r"<article\b[^>]*>")
_UNTRANSLATED = re.compile(r' lang="([\w-]+)" data-untranslated ')
_INLINE = [name for name, kind in DIRECTIVES.items() if not kind.is_block]
# Joined into one function's body, in this order, so that they share names and cost one request.
_SCRIPTS = (
    "dom",
    "folding",
    "mentions",
    "matching",
    "url-query",
    "data",
    "results",
    "pasted",
    "explanation",
    "highlight",
    "header-search",
    "index-place",
    "index-filter",
    "not-found",
    "languages",
    "language-switch",
    "start",
)
_SHARED_WORDS = (
    "index_title",
    "async_error",
    "deprecated",
    "replaced_by",
    "may_i_retry",
    "member",
    "meaning",
)


class Listed(NamedTuple):
    """What the pages that list all entries need of each."""

    order: tuple[int, str]
    group: str | None
    index_row: str
    search_row: bytes
    excerpt: Excerpt


class LocaleSite:
    def __init__(self, renderer: Renderer, themed: Mapping[str, ThemedPages]) -> None:
        self.renderer = renderer
        self.llms = LlmsFiles(renderer)
        self._addresses = renderer.addresses
        self._locale = locale = renderer.locale
        self.prefix = self._addresses.prefix(locale)
        self._entries_folder = self.prefix + self._addresses.disk_folder
        self._themed_frames = {
            depth: self._with_our_parts(
                html, f"{self._addresses.disk_folder}{f'{FRAME_NAME}/' * (depth + 1)}index.html", themed
            )
            for depth, html in themed[locale].frames.items()
        }
        self._frames: dict[str, Frame] = {}
        self._contents: dict[tuple[tuple[str, str], ...], bytes] = {}
        self._contents_title = contents_title("".join(self._themed_frames.values())) or theme_word(
            locale, "toc"
        )
        self._pages = {
            path: self._with_our_parts(html, path, themed) for path, html in themed[locale].pages.items()
        }
        self.not_found_page = self._pages.pop(NOT_FOUND, "")

    def write_entry(self, entry: Entry, file: str, write: Write) -> Listed:
        """`file` is the entry's, from the registry's folder."""
        page = describe_entry(entry, self.renderer)
        frame, summary = self._frame(entry), page.summary
        html = frame.pour(
            key=entry.key,
            file=file,
            title=page.title.text,
            description=summary or page.title.text,
            body=self.renderer.render("entry.html", entry=page, permalink=frame.permalink),
            contents=self._table_of_contents(page),
        )
        write(f"{self._entries_folder}{entry.key}/index.html", html)
        index_row = self.renderer.render("index-row.html", entry=page)
        return Listed(
            index_order(entry),
            entry.group,
            index_row,
            entry_row(entry, summary, self.renderer),
            self.llms.excerpt(page, summary),
        )

    def _frame(self, entry: Entry) -> Frame:
        folder = entry.key.rpartition("/")[0]
        if folder not in self._frames:
            depth = entry.key.count("/")
            group = f"{entry.group}/" if entry.group else ""
            self._frames[folder] = Frame(
                self._themed_frames[depth],
                index=self._pages.get(f"{self._addresses.disk_folder}{group}index.html", ""),
                index_url="../" if folder == (entry.group or "") else "../" * (depth + 1) + quote(group),
                folded_contents=self.renderer.render("contents-folded.html", title=self._contents_title),
            )
        return self._frames[folder]

    def _table_of_contents(self, page: EntryPage) -> bytes:
        """Thousands of pages share a few sets of sections."""
        sections = tuple([(each.id, each.heading) for part in page.parts.values() for each in part])
        if sections not in self._contents:
            self._contents[sections] = self.renderer.render("contents.html", sections=sections).encode()
        return self._contents[sections]

    def write_overviews(self, listed: Sequence[Listed], write: Write) -> None:
        """Guides, the index and the search's data: all that may show any entry."""
        listed = sorted(listed, key=lambda row: row.order)
        index_rows = [(row.group, row.index_row) for row in listed]
        sections: list[Section] = []
        for path, page in self._pages.items():
            html = self._fill(page, path, index_rows)
            write(self.prefix + path, html.encode())
            if markers.slot("unsearched") in page:
                continue
            # Without the index's list: entries are searched as entries.
            text = self._fill(page, path, None) if _has_index(page) else html
            sections += guide_sections(quote(url_of(path)), text, page_tags(page))
        data = search_data(self.renderer, [row.search_row for row in listed], sections)
        write(f"{self.prefix}{ASSETS}search.js", data)
        for path, content in self.llms.files([row.excerpt for row in listed]):
            write(path, content)

    def write_assets(self, write: Write) -> None:
        write(self.prefix + LocalePlan.script, script(self.renderer))
        write(self.prefix + LocalePlan.stylesheet, stylesheet(self.renderer))

    def _root(self, path: str) -> str:
        """From a page to the site's root. The 404 page is shown at any depth."""
        return self._addresses.root_path if path == NOT_FOUND else "../" * (self.prefix + path).count("/")

    def entries_url(self, path: str) -> str:
        return self._root(path) + self.prefix + self._addresses.folder or "./"

    def _with_our_parts(self, html: str, path: str, themed: Mapping[str, ThemedPages]) -> str:
        translations = {
            locale: self._addresses.prefix(locale) + quote(url_of(path))
            for locale, page in themed.items()
            if path != NOT_FOUND and (path in page.pages or FRAME_NAME in path)
        }
        html = with_our_header(
            html,
            addresses=self._addresses,
            locale=self._locale,
            root=self._root(path),
            translations=translations,
            search_box=self.renderer.render("search-box.html", entries_url=self.entries_url(path)),
        )
        html = with_theme_words(html, self.renderer.strings)
        if url_of(path) != path:
            html = with_first_in_head(html, self.renderer.render("page-start.html", mark=SLASH_MARK))
        html = markers.GROUP_TITLE.sub(
            lambda marker: escaped_anywhere(
                self.renderer.group_title(bytes.fromhex(marker[1]).decode()).text
            ),
            html,
        )
        return html.replace("</main>", self.renderer.render("page-end.html") + "</main>", 1)

    def _fill(self, html: str, path: str, rows: IndexRows | None) -> str:
        entries_url = self.entries_url(path)
        directives = Directives(self.renderer, entries_url, rows or ())
        tables: list[str] = []
        titles: list[Passage] = []

        def fill(match: re.Match[str]) -> str:
            name, argument = markers.read_slot(match)
            if name in ("untranslated", "unsearched", "tag") or (name == "index" and rows is None):
                return ""
            body = directives.fill(name, argument)
            if name != "index":
                tables.append(body)
            if name == "group-description":  # on the group's own page, where the theme writes the title
                titles.append(self.renderer.group_title(argument))
            if html.rfind("<", 0, match.start()) > html.rfind(">", 0, match.start()):
                return escape(prose.text_of(body))  # in an attribute: a link's title, or a plugin's summary
            # An inline directive that opens a paragraph must leave the paragraph as it was.
            return match[0].replace(markers.slot(name, argument), body) if name in _INLINE else body

        page = markers.SLOT.sub(fill, html)
        return self._with_notices(
            page, path, "".join(tables), titles, is_borrowed=markers.slot("untranslated") in html
        )

    def _with_notices(
        self, html: str, path: str, directives: str, titles: Sequence[Passage], *, is_borrowed: bool
    ) -> str:
        """Say so where a page's own text is not translated or is out of date."""
        site, first, attributes = self.renderer, self._addresses.locales[0], ""
        stand_ins = [*_UNTRANSLATED.findall(directives), *(title.lang for title in titles if title.lang)]
        is_outdated = url_of(path) in site.outdated_guides or " data-outdated>" in directives
        is_outdated |= any(title.is_outdated for title in titles)
        notices = site.render(
            "translation-notices.html",
            borrowed_from=stand_ins and not is_borrowed and stand_ins[0],
            original=is_outdated and self._root(path) + quote(url_of(path)),
        )
        if is_borrowed:
            attributes = f' lang="{first}" dir="{direction(first)}"'
            notices = site.render("untranslated.html", locale=self._locale, shown=first) + notices
        return _ARTICLE.sub(lambda tag: f"{tag[0][:-1]}{attributes}>{notices}", html, count=1)


def _has_index(page: str) -> bool:
    return any(markers.read_slot(match)[0] == "index" for match in markers.SLOT.finditer(page))


def stylesheet(site: Renderer) -> bytes:
    names = ("faultbook.css", "new-site.css") if site.is_new_site else ("faultbook.css",)
    return "".join(_read(site.root, name) for name in names).encode()


def script(site: Renderer) -> bytes:
    addresses = site.addresses
    settings = {
        "locale": site.locale,
        "prefixes": [[locale, addresses.prefix(locale)] for locale in addresses.locales],
        "folder": addresses.folder,
        "offers": {locale: _about_language(site, locale, "offer_language") for locale in addresses.locales},
        "keep": _about_language(site, site.locale, "keep_language"),
        "words": {**site.strings["script"], **{name: site.strings[name] for name in _SHARED_WORDS}},
    }
    parts = "\n".join(_read(site.root, f"js/{name}.js") for name in _SCRIPTS)
    return f'(() => {{\n"use strict";\nconst SITE = {json.dumps(settings)};\n{parts}}})();\n'.encode()


def _about_language(site: Renderer, locale: str, key: str) -> str:
    """In that locale's own words, and by the name that its readers know it by."""
    strings = load_strings(site.root, locale, "site")
    return filled(strings[key], language=name_in(strings | {"language": locale}, locale))


def _read(root: Path, name: str) -> str:
    paths = (folder / "site" / name for folder in template_folders(root))
    return next(path for path in paths if path.is_file()).read_text(encoding="utf-8-sig", errors="replace")
