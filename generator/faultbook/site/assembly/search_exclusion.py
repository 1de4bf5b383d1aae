"""Material's `data-search-exclude`. On a heading it covers the section, and elsewhere the element."""

from html import escape
from html.parser import HTMLParser

EXCLUDE = "data-search-exclude"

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


def without_excluded_blocks(html: str) -> str:
    """Excluded headings stay, for the caller to cut the page at."""
    if EXCLUDE not in html:
        return html
    parser = _Filter()
    parser.feed(html)
    parser.close()
    return "".join(parser.kept)


class _Filter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.kept: list[str] = []
        self._open: list[tuple[str, bool]] = []  # each element's tag, and whether it is left out

    @property
    def _is_excluding(self) -> bool:
        return bool(self._open) and self._open[-1][1]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while self._open and tag in _ENDED_BY.get(self._open[-1][0], ()):
            self._open.pop()
        is_excluded = self._is_excluding or (tag not in _HEADINGS and EXCLUDE in dict(attrs))
        if not is_excluded:
            self.kept.append(self.get_starttag_text() or "")
        if tag not in _VOID:
            self._open.append((tag, is_excluded))

    def handle_endtag(self, tag: str) -> None:
        for depth in reversed(range(len(self._open))):
            if self._open[depth][0] == tag:
                if not self._open[depth][1]:
                    self.kept.append(f"</{tag}>")
                del self._open[depth:]
                return

    def handle_data(self, data: str) -> None:
        if not self._is_excluding:
            self.kept.append(escape(data, quote=False))
