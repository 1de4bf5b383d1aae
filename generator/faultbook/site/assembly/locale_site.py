"""Writing one locale's part of the site: its entries' pages, its guides, and its assets."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from faultbook.common import prose
from faultbook.pages.blocks import Passage
from faultbook.pages.entry import EntryPage, describe_entry
from faultbook.pages.order import IndexOrder, index_order
from faultbook.registry.addresses import FRAME_NAME, SLASH_MARK
from faultbook.registry.guide_syntax import DIRECTIVES
from faultbook.registry.model import Entry
from faultbook.site import markers, material_html
from faultbook.site.assembly.assets import script, stylesheet
from faultbook.site.assembly.directives import Directives, IndexRows
from faultbook.site.assembly.frames import Frame, escaped_anywhere
from faultbook.site.assembly.guide_sections import GuideSection, guide_sections, page_tags
from faultbook.site.assembly.llms import LlmsExcerpt, LlmsFiles
from faultbook.site.assembly.locale_links import LocaleLinks
from faultbook.site.assembly.renderer import Renderer
from faultbook.site.assembly.search_data import SearchRow, entry_row, search_files
from faultbook.site.assembly.themed_pages import NOT_FOUND, ThemedPages, url_of
from faultbook.site.engines.plan import SCRIPT, STYLESHEET
from faultbook.site.languages import direction

# A function of this type writes one file, given its path from the site's root and its content.
Write = Callable[[str, bytes], None]

_UNTRANSLATED = re.compile(r' lang="([\w-]+)" data-untranslated ')
_INLINE_DIRECTIVES = [name for name, kind in DIRECTIVES.items() if not kind.is_block]
# These slots only state a fact about their page, so nothing is shown in their place.
_SILENT_SLOTS = ("untranslated", "unsearched", "tag", "post")


class EntryListing(NamedTuple):
    """One entry's part of each file that lists all entries, in one locale."""

    order: IndexOrder
    group: str | None
    index_row: str
    search_row: SearchRow
    llms_excerpt: LlmsExcerpt


class LocaleSite:
    """Turns the pages that the engine built for one locale into that locale's finished files.

    `themed` holds every locale's pages, because each page links to its translations. Wherever a method
    takes a `path`, that is a page's path from the locale's root.
    """

    def __init__(self, renderer: Renderer, themed: Mapping[str, ThemedPages]) -> None:
        self.renderer = renderer
        self.llms = LlmsFiles(renderer)
        self._addresses = addresses = renderer.addresses
        self._locale = locale = renderer.locale
        self.prefix = addresses.prefix(locale)
        self._themed = themed[locale]
        self._links = LocaleLinks(addresses, locale, themed)
        self._frames: dict[str, Frame] = {}  # The key is the folder that the frame's entries lie in.
        self._pages = {path: self._with_our_parts(html, path) for path, html in self._themed.pages.items()}
        self.not_found_page = self._links.in_html(self._pages.pop(NOT_FOUND, ""), NOT_FOUND)

    def write_entries(self, files: Mapping[str, str], write: Write) -> list[EntryListing]:
        """Write the pages of a few entries. `files` maps each key to its file, from the registry's folder.

        Each step is done for all of them before the next, so that its code stays in the processor's caches.
        That takes a quarter less time than finishing one page after another.
        """
        renderer, folder = self.renderer, self._addresses.disk_folder
        entries = [renderer.registry.entries[key] for key in files]
        pages = [describe_entry(entry, renderer) for entry in entries]
        summaries = [page.summary for page in pages]
        search_rows = [entry_row(entry, renderer) for entry in entries]
        frames = list(map(self._frame, entries))
        bodies = [
            renderer.render("entry.html", entry=page, permalink=frame.permalink)
            for page, frame in zip(pages, frames, strict=True)
        ]
        finished = {}
        for page, summary, frame, body in zip(pages, summaries, frames, bodies, strict=True):
            path = f"{folder}{page.key}/index.html"
            finished[self.prefix + path] = frame.fill(
                key=page.key,
                file=files[page.key],
                title=page.title.text,
                description=summary or page.title.text,
                body=self._links.in_html(body, path),
                contents=self._table_of_contents(page),
            )
        for path, html in finished.items():
            write(path, html)
        index_rows = [renderer.render("index-row.html", entry=page) for page in pages]
        excerpts = list(map(self.llms.excerpt, pages, summaries))
        orders, groups = map(index_order, entries), [entry.group for entry in entries]
        return list(map(EntryListing, orders, groups, index_rows, search_rows, excerpts))

    def _frame(self, entry: Entry) -> Frame:
        """Return the frame for an entry. No entry is in the navigation, so its index stands for it there."""
        folder = entry.key.rpartition("/")[0]
        if folder not in self._frames:
            depth = entry.key.count("/")
            path = self._addresses.disk_folder + f"{FRAME_NAME}/" * (depth + 1) + "index.html"
            html = self._with_our_parts(self._themed.frames[depth], path)
            group = f"{entry.group}/" if entry.group else ""
            title = material_html.contents_title(html, self.renderer.engine, self._locale)
            html = material_html.with_navigation_of(
                html,
                self._pages.get(f"{self._addresses.disk_folder}{group}index.html", ""),
                index_url="../" if folder == (entry.group or "") else "../" * (depth + 1) + quote(group),
                folded_contents=self.renderer.render("contents-folded.html", title=title),
            )
            self._frames[folder] = Frame(self._links.in_html(html, path))
        return self._frames[folder]

    def _table_of_contents(self, page: EntryPage) -> str:
        sections = tuple((section.id, section.heading) for part in page.parts.values() for section in part)
        return self.renderer.render_once("contents.html", sections, sections=sections)

    def write_overviews(self, listings: Sequence[EntryListing], write: Write) -> None:
        """Write the files that may show any entry: guides, indexes, the search's data and `llms.txt`."""
        listings = sorted(listings, key=lambda listing: listing.order)
        index_rows = [(listing.group, listing.index_row) for listing in listings]
        sections: list[GuideSection] = []
        for path, page in self._pages.items():
            html = self._fill_slots(page, path, index_rows)
            if path not in self._themed.left_out:
                write(self.prefix + path, self._links.in_html(html, path).encode())
            facts = self._themed.facts[path]
            if "unsearched" not in facts:
                # The search finds entries as entries, so it skips an index's list of them.
                searched = self._fill_slots(page, path, None) if "index" in facts else html
                url = self._links.from_locale_root(quote(url_of(path)))
                sections += guide_sections(url, searched, page_tags(page))
        for path, text in self._themed.extracts.items():
            if (finished := self._finished_extract(text, path)) != text:
                write(self.prefix + path, finished.encode())
        if self._themed.left_out:
            write = self._with_links_redirected(write)
        search_rows = [listing.search_row for listing in listings]
        for path, content in search_files(self.renderer, search_rows, sections).items():
            write(self.prefix + path, content)
        for path, content in self.llms.files([listing.llms_excerpt for listing in listings]):
            write(path, content)

    def _finished_extract(self, text: str, path: str) -> str:
        """Replace the markers in a file that a plugin wrote. Only an inline directive leaves its text."""
        directives = Directives(self.renderer, self.entries_url(path), ())

        def fill(match: re.Match[str]) -> str:
            name, argument = markers.read_slot(match)
            if name not in _INLINE_DIRECTIVES:
                return ""
            words = escape(prose.text_of(directives.fill(name, argument)))
            words = json.dumps(words)[1:-1] if path.endswith((".json", ".js")) else words
            return match[0].replace(markers.slot(name, argument), words)

        text = self._with_group_titles(markers.SLOT.sub(fill, text))
        return self._links.in_text(material_html.with_search_locations(text, self._links.from_locale_root))

    def _with_links_redirected(self, write: Write) -> Write:
        """Wrap `write` for the files that quote the entries' prose, whose links may name a page left out."""
        links, index = self._links, f"{self._addresses.disk_folder}index.html"
        return lambda path, content: write(
            path, links.in_text(links.in_html(content.decode(), index)).encode()
        )

    def write_assets(self, write: Write) -> None:
        write(self.prefix + SCRIPT, script(self.renderer))
        write(self.prefix + STYLESHEET, stylesheet(self.renderer))

    def entries_url(self, path: str) -> str:
        """Return the link from a page to the index of all entries."""
        return (self._links.root_url(path) + self.prefix + self._addresses.folder) or "./"

    def _with_our_parts(self, html: str, path: str) -> str:
        """Add what every page gets: its language links, the search box, our inline scripts, group titles."""
        renderer, has_theme_search = self.renderer, self._themed.has_theme_search
        counterparts = self._links.counterparts(path, with_borrowed=True)
        html = material_html.with_language(html, self._locale)
        html = self._with_language_links(html, path, counterparts)
        if self.prefix:
            html = material_html.with_version_root(html, self._links.root_url(path))
        if not has_theme_search:
            search_box = renderer.render("search-box.html", entries_url=self.entries_url(path))
            html = material_html.with_search_box(html, search_box)
        if renderer.is_internal_site:
            html = material_html.with_after_charset(html, '<meta name="robots" content="noindex">')
            html = material_html.with_start_of_main(html, renderer.render("internal-site.html"))
        html = material_html.with_theme_words(html, renderer.strings)
        if url_of(path) != path:
            start = renderer.render("page-start.html", mark=SLASH_MARK)
            html = material_html.with_before_addresses(html, start)
        hides_query = has_theme_search and "index" in self._themed.facts.get(path, ())
        end = renderer.render("page-end.html", counterparts=counterparts, hides_query=hides_query)
        return material_html.with_end_of_main(self._with_group_titles(html), end)

    def _with_group_titles(self, text: str) -> str:
        title_of = self.renderer.group_title
        return markers.GROUP_TITLE.sub(
            lambda marker: escaped_anywhere(title_of(markers.read_group_title(marker)).text), text
        )

    def _with_language_links(self, html: str, path: str, counterparts: Mapping[str, str]) -> str:
        """Link to the same page in each locale. Where a locale lacks it, the menu leads to its index.

        Search engines are told only of real translations, and that a borrowed page is a copy.
        """
        addresses, root = self._addresses, self._links.root_url(path)
        in_menu = {
            locale: (root + counterparts.get(locale, addresses.prefix(locale) + addresses.folder)) or "./"
            for locale in addresses.locales
        }
        translations = self._links.counterparts(path, with_borrowed=False)
        in_head = {locale: addresses.site_url + url for locale, url in translations.items()}
        if path in self._themed.borrowed:
            html = material_html.with_canonical(html, addresses.site_url + quote(url_of(path)))
        return material_html.with_language_links(html, in_menu=in_menu, in_head=in_head)

    def _fill_slots(self, html: str, path: str, index_rows: IndexRows | None) -> str:
        """Replace each slot in a page. Without `index_rows`, a list of entries is left out."""
        directives = Directives(self.renderer, self.entries_url(path), index_rows or ())
        inserted: list[str] = []
        titles: list[Passage] = []

        def fill(match: re.Match[str]) -> str:
            name, argument = markers.read_slot(match)
            if name in _SILENT_SLOTS or (name == "index" and index_rows is None):
                return ""
            body = directives.fill(name, argument)
            if name != "index":
                inserted.append(body)
            if name == "group-description":  # Only a group's own page has this, below the group's title.
                titles.append(self.renderer.group_title(argument))
            is_in_attribute = html.rfind("<", 0, match.start()) > html.rfind(">", 0, match.start())
            if is_in_attribute:  # This may be a link's title, or a summary that a plugin made.
                return escape(prose.text_of(body))
            # An inline directive that opens a paragraph must leave the paragraph as it was.
            return (
                match[0].replace(markers.slot(name, argument), body) if name in _INLINE_DIRECTIVES else body
            )

        page = markers.SLOT.sub(fill, html)
        return self._with_notices(page, path, "".join(inserted), titles)

    def _with_notices(self, html: str, path: str, inserted: str, titles: Sequence[Passage]) -> str:
        """Open a page with a notice if its text is untranslated or out of date, wholly or in part.

        `inserted` is the HTML that its directives added, and `titles` are the groups' titles that head it.
        """
        renderer, first, attributes = self.renderer, self._addresses.locales[0], ""
        facts = self._themed.facts[path]
        is_untranslated = "untranslated" in facts
        original = self._links.counterparts(path, with_borrowed=False).get(first)
        other_languages = [*_UNTRANSLATED.findall(inserted), *(title.lang for title in titles if title.lang)]
        is_outdated = (
            facts.get("post", url_of(path)) in renderer.outdated_guides
            or " data-outdated>" in inserted
            or any(title.is_outdated for title in titles)
        )
        notices = renderer.render(
            "translation-notices.html",
            borrowed_from=other_languages[0] if other_languages and not is_untranslated else None,
            original=self._links.root_url(path) + original if is_outdated and original is not None else None,
        )
        if is_untranslated:
            attributes = f' lang="{first}" dir="{direction(first)}"'
            notices = renderer.render("untranslated.html", shown=first) + notices
        return material_html.with_article_start(html, attributes=attributes, content=notices)
