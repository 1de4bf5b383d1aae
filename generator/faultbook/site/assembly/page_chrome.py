"""What every page gets around its content: its language, links to its translations, and our search box.

It is done on the engine's HTML, not in theme templates, so that a site's own overrides stay in force
and both engines behave alike. The patterns allow for a minifier's unquoted attributes.
"""

import re
from collections.abc import Mapping
from html import escape

from faultbook.registry.addresses import Addresses
from faultbook.site.engines import markers

_HTML_LANGUAGE = re.compile(r"""(<html\b[^>]*?\blang=)(?:"[^"]*"|[^\s>]+)""")
_LOCALE_LINK = re.compile(
    rf"""<(a|link)\b([^>]*?)href=["']?{re.escape(markers.LOCALE_URL)}([\w-]+)/["']?([^>]*)>"""
)
_HEADER_END = re.compile(r"""<div class=["']?md-header__source|</nav>|</header>""")


def dress(
    html: str,
    *,
    addresses: Addresses,
    locale: str,
    root: str,
    translations: Mapping[str, str],
    search_box: str,
) -> str:
    """`root` leads from the page to the site's root; `translations` are its paths from there, by locale."""

    def language_link(link: re.Match[str]) -> str:
        tag, before, other, after = link.groups()
        if tag == "link":
            url = escape(addresses.site_url + translations[other]) if other in translations else ""
            return f'<link{before}href="{url}"{after}>' if url else ""
        url = escape(root + translations.get(other, addresses.prefix(other) + addresses.folder)) or "./"
        # With a target, instant navigation leaves the link alone: the header must change language too.
        return f'<a{before}href="{url}" lang="{other}" target="_self"{after}>'

    html = _HTML_LANGUAGE.sub(rf'\1"{locale}"', html, count=1)
    html = _LOCALE_LINK.sub(language_link, html)
    header = html.find("<header")
    if header >= 0 and (end := _HEADER_END.search(html, header)):
        html = html[: end.start()] + search_box + html[end.start() :]
    return html
