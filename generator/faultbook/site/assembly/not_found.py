"""The 404 pages."""

import re
from collections.abc import Sequence

from faultbook.site.assembly.locale_site import LocaleSite
from faultbook.site.assembly.themed_pages import NOT_FOUND

_THEMES_HEADING = "<h1>404 - Not found</h1>"
_CHARSET = re.compile(r"<meta charset[^>]*>")  # browsers want it within the first 1,024 bytes


def not_found_pages(locales: Sequence[LocaleSite]) -> dict[str, bytes]:
    first, *others = locales
    pages = {site: _page(site) for site in locales if site.not_found_page}
    if others and first in pages:
        carried = [
            {"locale": site.renderer.locale, "html": site is not first and pages.get(site)}
            for site in locales
        ]
        root_path = first.renderer.addresses.root_path
        switch = first.renderer.render("not-found-switch.html", pages=carried, root_path=root_path)
        pages[first] = _CHARSET.sub(lambda meta: meta[0] + switch, pages[first], count=1)
    return {site.prefix + NOT_FOUND: html.encode() for site, html in pages.items()}


def _page(site: LocaleSite) -> str:
    """A site's own 404 page keeps its words, and gains the suggestions."""
    page = site.not_found_page
    is_stock = _THEMES_HEADING in page
    body = site.renderer.render(
        "not-found.html", entries_url=site.entries_url(NOT_FOUND), with_heading=is_stock
    )
    return (
        page.replace(_THEMES_HEADING, body) if is_stock else page.replace("</article>", body + "</article>")
    )
