"""A registry's CommonMark as plain text."""

import html
import re
from contextlib import suppress
from urllib.parse import urljoin

from faultbook.text.prose import text_of, to_html

_LINK = re.compile(r'<a href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)
_MARKUP = (
    (r'<img [^>]*alt="([^"]*)"[^>]*>', r"\1"),
    (
        r"<pre[^>]*><code[^>]*>|</code></pre>|(?<=<tr>)\n|</?(?:table|thead|tbody|ul|ol|blockquote)[^>]*>\n|</tr>\n",
        "",
    ),
    (r"</?code>", "`"),
    (r"<li>\n?", "- "),
    (r"</t[dh]>\n(?=<t[dh])", " | "),
)


def plain_text(markdown: str, page: str) -> str:
    """CommonMark without its markup, and with each link's full address after its text."""

    def spell_out(link: re.Match[str]) -> str:
        address = html.unescape(link[1])
        with suppress(ValueError):
            address = urljoin(page, address)
        return link[2] if text_of(link[2]) == address else f"{link[2]} ({html.escape(address)})"

    markup = _LINK.sub(spell_out, to_html(markdown))
    for pattern, replacement in _MARKUP:
        markup = re.sub(pattern, replacement, markup)
    return text_of(markup).strip()
