"""Pouring entries into the one page that the engine rendered for all of them."""

import re
from html import escape

from faultbook.registry.addresses import FRAME_NAME
from faultbook.site.engines import markers

_HEADING_ID = "fb-title"
_CONTENT = re.compile(rf"<h1\b([^>]*)>(?:(?!<h1).)*?{markers.slot('entry')}(?:</p>)?", re.DOTALL)
_HOLES = re.compile(f"({markers.TITLE}|{markers.DESCRIPTION}|{FRAME_NAME}(?=/)|\0)")


class Frame:
    def __init__(self, html: str, index_url: str) -> None:
        # An entry is not in the navigation, so its index stands for it.
        index_link = rf'(<a href="{re.escape(index_url.rstrip("/"))}/?" class="md-nav__link)"'
        html = re.sub(index_link, r'\1 md-nav__link--active"', html)
        content = _CONTENT.search(html)
        if content and (heading_id := re.search(r"""\bid=["']?([^\s"'>]+)""", content[1])):
            html = html.replace("#" + heading_id[1], "#" + _HEADING_ID)  # the skip link
        html = (_CONTENT if content else markers.SLOT).sub("\0", html, count=1)
        pieces = _HOLES.split(html)
        self._holes = pieces[1::2]
        self._pieces = [_compact(piece).encode() for piece in pieces]

    def pour(self, *, name: str, title: str, description: str, body: str) -> bytes:
        values = {
            FRAME_NAME: name.encode(),
            markers.TITLE: _inert(title),
            markers.DESCRIPTION: _inert(description),
            "\0": body.encode(),
        }
        pieces = self._pieces.copy()
        pieces[1::2] = [values[hole] for hole in self._holes]
        return b"".join(pieces)


def _inert(text: str) -> bytes:
    """Safe in an element, an attribute, and a string in a script, as an override may put it in any."""
    return escape(text).replace("\\", "&#92;").replace("`", "&#96;").encode()


def _compact(html: str) -> str:
    """Material's indentation is half of a frame, and a frame is repeated for every entry."""
    return html if "<pre" in html or "<textarea" in html else re.sub(r"\n\s+", "\n", html)
