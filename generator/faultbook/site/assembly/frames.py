"""Pouring entries into the one page that the engine rendered for them all.

An entry is not in the navigation, so its index stands for it: the frame takes that page's tabs and sidebar.
The patterns allow for a minifier's unquoted attributes.
"""

import re
from html import escape, unescape
from urllib.parse import quote

from faultbook.registry.addresses import FRAME_NAME
from faultbook.site.engines import markers

_HEADING_ID = "fb-title"
_BODY, _CONTENTS = "\0", "\1"
_CONTENT = re.compile(rf"<h1\b(?:(?!<h1).)*?{markers.slot('entry')}(?:</p>)?", re.DOTALL)
_HOLES = re.compile(
    f"({markers.TITLE}|{markers.DESCRIPTION}|{markers.ENTRY_FILE}"
    f"|{FRAME_NAME}(?:/{FRAME_NAME})*(?=/)|{_BODY}|{_CONTENTS})"
)
_PERMALINK = re.compile(r"""(<a class=["']?headerlink["']? )href=[^\s>]+(.*?</a>)""", re.DOTALL)
_TABS = re.compile(r"""<nav class=["']?md-tabs\b""")
_SIDEBAR = re.compile(r'<nav class="md-nav md-nav--primary\b')
_TABLE_OF_CONTENTS = re.compile(r'<nav class="md-nav md-nav--secondary"[^>]*>')
_CONTENTS_LIST = re.compile(r"""<ul\b[^>]*\bdata-md-component=["']?toc\b[^>]*>""")
_CONTENTS_TOGGLE = re.compile(
    r"""<input\b[^>]*\bid=["']?__toc\b[^>]*>|<label\b[^>]*\bfor=["']?__toc\b.*?</label>""", re.DOTALL
)
# With `navigation.indexes` the link may head a section. It is then in a `div`, before any list of pages.
_ACTIVE_LINK = re.compile(
    r"<a\b[^>]*md-nav__link--active.*?</a>(?:(?:(?!<li\b).)*?(?P<list><ul\b[^>]*>)|\s*</div>)?", re.DOTALL
)
_RELATIVE_ADDRESS = re.compile(r"""(\s(?:href|src)=["']?+)(?![/#]|[\w+.-]+:)(?:\./)*""")


class Frame:
    def __init__(self, html: str, *, index: str, index_url: str, folded_contents: str) -> None:
        """`index` is the page that lists the entries, and `index_url` leads to the folder that holds it."""
        html = _with_navigation(html, index, index_url, folded_contents)
        for tag in _CONTENTS_LIST.finditer(html):
            html = html.replace(_element(tag), f"{tag[0]}{_CONTENTS}</ul>")
        content = _CONTENT.search(html)
        permalink = _PERMALINK.search(content[0]) if content else None
        # A heading's link to itself, around the heading's id, if the site's headings have one.
        self.permalink = (f'{permalink[1]}href="#', f'"{permalink[2]}') if permalink else None
        if content and (heading_id := re.search(r"""\bid=["']?([^\s"'>]+)""", content[0])):
            # The skip link, and any link that an override makes to the frame's stand-in section.
            html = re.sub(f"#{re.escape(heading_id[1])}(?:_1)?", "#" + _HEADING_ID, html)
        html = (_CONTENT if content else markers.SLOT).sub(_BODY, html, count=1)
        pieces = _HOLES.split(html)
        self._holes = pieces[1::2]
        self._pieces = [_compact(piece).encode() for piece in pieces]

    def pour(self, *, key: str, file: str, title: str, description: str, body: str, contents: bytes) -> bytes:
        """`file` is the entry's, from the registry's folder."""
        values = {
            markers.TITLE: escaped_anywhere(title).encode(),
            markers.DESCRIPTION: escaped_anywhere(description).encode(),
            markers.ENTRY_FILE: quote(file).encode(),
            _BODY: body.encode(),
            _CONTENTS: contents,
        }
        pieces, path = self._pieces.copy(), key.encode()
        pieces[1::2] = [values.get(hole, path) for hole in self._holes]
        return b"".join(pieces)


def contents_title(frame: str) -> str | None:
    """What the site calls a table of contents. A frame has none with `toc.integrate`."""
    tag = _TABLE_OF_CONTENTS.search(frame)
    label = re.search(r'aria-label=(?:"([^"]*)"|([^\s>]+))', tag[0]) if tag else None
    return unescape(label[1] or label[2] or "") if label else None


def escaped_anywhere(text: str) -> str:
    """Safe in an element, an attribute, and a string in a script, as an override may put it in any."""
    return escape(text).replace("\\", "&#92;").replace("`", "&#96;")


def _with_navigation(html: str, index: str, index_url: str, folded_contents: str) -> str:
    tabs, sidebar = (_rebased(_element(part.search(index)), index_url) for part in (_TABS, _SIDEBAR))
    # The entry's table of contents takes the place of the index's.
    sidebar = _CONTENTS_TOGGLE.sub("", sidebar.replace(_element(_TABLE_OF_CONTENTS.search(sidebar)), ""))
    # Zensical's modern look has a floating button instead, and a page can have only one such toggle.
    if "md-sidebar-button" not in html and (link := _ACTIVE_LINK.search(sidebar)):
        item = '<li class="md-nav__item">{}</li>' if link["list"] else "<div>{}</div>"
        sidebar = sidebar[: link.end()] + item.format(folded_contents) + sidebar[link.end() :]
    for part, taken in ((_TABS, tabs), (_SIDEBAR, sidebar)):
        if taken and (own := _element(part.search(html))):
            html = html.replace(own, taken)
    return html


def _element(opening: re.Match[str] | None) -> str:
    """The whole element that starts so, or nothing."""
    if opening:
        html, name, depth = opening.string, opening[0].split()[0].removeprefix("<"), 0
        for tag in re.compile(rf"<(/?){name}\b[^>]*>").finditer(html, opening.start()):
            depth += -1 if tag[1] else 1
            if not depth:
                return html[opening.start() : tag.end()]
    return ""


def _rebased(html: str, base: str) -> str:
    return _RELATIVE_ADDRESS.sub(lambda attribute: attribute[1] + base, html)


def _compact(html: str) -> str:
    """Material's indentation is half of a frame, and a frame is repeated for every entry."""
    return html if "<pre" in html or "<textarea" in html else re.sub(r"\n\s+", "\n", html)
