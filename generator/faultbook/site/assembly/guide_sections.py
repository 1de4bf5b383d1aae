"""Cutting a built guide into the sections that the search finds, without the parts marked as excluded."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from html.parser import HTMLParser

from faultbook.common import prose
from faultbook.site import markers, material_html
from faultbook.site.material_html import SEARCH_EXCLUDE

GuideSection = dict[str, str | Sequence[str]]

_HEADING = re.compile(r"<h([1-6])\b([^>]*)>(.*?)</h\1>", re.DOTALL)
_LINE_START = re.compile(r"<(?=(?:tr|li|p|pre|dt)\b)")
_CELL_START = re.compile(r"<(?=(?:td|th|br|div|dd)\b)")

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_BLOCKS = {"blockquote", "details", "div", "dl", "figure", "hr", "ol", "p", "pre", "section", "table", "ul"}
# A minifier leaves out these elements' end tags where one of those start tags follows.
_ENDED_BY = {
    "p": _BLOCKS | _HEADINGS,
    "li": {"li"},
    "tr": {"tr"},
    **dict.fromkeys(("dt", "dd"), frozenset({"dt", "dd"})),
    **dict.fromkeys(("td", "th"), frozenset({"td", "th", "tr"})),
}


def page_tags(html: str) -> list[str]:
    """List the tags of a page whose slots are not filled yet."""
    slots = markers.slots_in(material_html.without_post_excerpts(html))
    return list(dict.fromkeys(argument for name, argument in slots if name == "tag"))


def guide_sections(url: str, html: str, tags: Sequence[str]) -> Iterator[GuideSection]:
    """Cut a finished page at its headings. The first section stands for the page, and has its tags."""
    article = material_html.article_of(material_html.without_post_excerpts(html))
    # Each heading gives four pieces: its level, its attributes, its text, and what follows it.
    lead, *pieces = _HEADING.split(material_html.prose_of(_without_excluded_blocks(article)))
    page_title = ""
    for start in range(0, len(pieces), 4):
        _, attributes, heading, body = pieces[start : start + 4]
        if SEARCH_EXCLUDE in attributes:
            continue
        if start == 0:
            page_title = _text(heading)
            yield {"url": url, "title": page_title, "page": "", "tags": tags, "text": _text(lead + body)}
        else:
            anchor = material_html.id_among(attributes)
            link = f"{url}#{anchor}" if anchor else url
            yield {"url": link, "title": _text(heading), "page": page_title, "tags": (), "text": _text(body)}


def _text(html: str) -> str:
    """Turn HTML into plain text, with one line for each paragraph, list item or table row."""
    blocks = _LINE_START.sub("\0<", _CELL_START.sub(" <", prose.join_wrapped_lines(html)))
    return "\n".join(filter(None, (" ".join(line.split()) for line in prose.text_of(blocks).split("\0"))))


def _without_excluded_blocks(html: str) -> str:
    """Remove the elements that are marked as excluded. Such headings stay, since the page is cut at them."""
    if SEARCH_EXCLUDE not in html:
        return html
    parser = _ExclusionFilter()
    parser.feed(html)
    parser.close()
    return "".join(parser.searchable)


class _ExclusionFilter(HTMLParser):
    """Copies the HTML that it is fed to `searchable`, except for the excluded elements."""

    def __init__(self) -> None:
        super().__init__()
        self.searchable: list[str] = []
        self._open: list[tuple[str, bool]] = []  # Each open element has its tag, and whether it is left out.

    @property
    def _is_excluding(self) -> bool:
        return bool(self._open) and self._open[-1][1]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while self._open and tag in _ENDED_BY.get(self._open[-1][0], ()):
            self._open.pop()
        is_excluded = self._is_excluding or (tag not in _HEADINGS and SEARCH_EXCLUDE in dict(attrs))
        if not is_excluded:
            self.searchable.append(self.get_starttag_text() or "")
        if tag not in _VOID:
            self._open.append((tag, is_excluded))

    def handle_endtag(self, tag: str) -> None:
        for depth in reversed(range(len(self._open))):
            if self._open[depth][0] == tag:
                if not self._open[depth][1]:
                    self.searchable.append(f"</{tag}>")
                del self._open[depth:]
                return

    def handle_data(self, data: str) -> None:
        if not self._is_excluding:
            self.searchable.append(escape(data, quote=False))
