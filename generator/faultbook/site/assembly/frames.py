"""Making the entries' pages from a frame, which is one empty page that the engine built for them all."""

import re
from html import escape
from urllib.parse import quote

from faultbook.registry.addresses import FRAME_NAME
from faultbook.site import markers, material_html

_HEADING_ID = "fb-title"  # entry.html gives its heading this id.
# These two characters hold the places of an entry's body and of its table of contents.
_BODY, _CONTENTS = "\0", "\1"
_PLACEHOLDER = re.compile(
    f"({markers.TITLE}|{markers.DESCRIPTION}|{markers.ENTRY_FILE}"
    f"|{FRAME_NAME}(?:/{FRAME_NAME})*(?=/)|{_BODY}|{_CONTENTS})"
)


class Frame:
    """A themed page, cut at the places where one entry's page differs from another's."""

    def __init__(self, html: str) -> None:
        self.permalink = material_html.permalink_of(html)
        html = material_html.with_contents_items(html, _CONTENTS)
        html = material_html.with_frame_content(html, _BODY, _HEADING_ID)
        # The pieces at odd positions are the placeholders.
        pieces = _PLACEHOLDER.split(html)
        self._placeholders = pieces[1::2]
        self._pieces = [material_html.without_indentation(piece).encode() for piece in pieces]

    def fill(self, *, key: str, file: str, title: str, description: str, body: str, contents: str) -> bytes:
        """Return an entry's whole page. `file` is the entry's file, from the registry's folder."""
        values = {
            markers.TITLE: escaped_anywhere(title).encode(),
            markers.DESCRIPTION: escaped_anywhere(description).encode(),
            markers.ENTRY_FILE: quote(file).encode(),
            _BODY: body.encode(),
            _CONTENTS: contents.encode(),
        }
        pieces, path = self._pieces.copy(), key.encode()
        # Any other placeholder is the frame's own path in a URL, which becomes the entry's.
        pieces[1::2] = [values.get(placeholder, path) for placeholder in self._placeholders]
        return b"".join(pieces)


def escaped_anywhere(text: str) -> str:
    """Escape text for an element, an attribute or a script's string, since an override may put it in any."""
    return escape(text).replace("\\", "&#92;").replace("`", "&#96;")
