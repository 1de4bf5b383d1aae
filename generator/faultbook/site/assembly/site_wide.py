"""The files that are about the whole site: the 404 pages and the sitemaps."""

import re
from collections.abc import Collection, Mapping, Sequence
from html import escape
from urllib.parse import quote

from faultbook.registry.addresses import Addresses
from faultbook.site.assembly.locale_site import LocaleSite
from faultbook.site.assembly.themed_pages import NOT_FOUND, ThemedPages, url_of

_THEMES_HEADING = "<h1>404 - Not found</h1>"
_CHARSET = re.compile(r"<meta charset[^>]*>")  # browsers want it within the first 1,024 bytes
MAX_URLS = 50_000  # the protocol's limit for one file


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


def sitemaps(
    addresses: Addresses, themed: Mapping[str, ThemedPages], keys: Collection[str]
) -> dict[str, bytes]:
    """The root's lists every locale, if they fit. The others have their own too, for the theme's script."""
    urls = {}
    for locale in addresses.locales:
        root = addresses.site_url + addresses.prefix(locale)
        pages = [quote(url_of(path)) for path in themed[locale].pages if path != NOT_FOUND]
        urls[locale] = [root + page for page in (*pages, *(f"{addresses.folder}{key}/" for key in keys))]
    if len(everything := [url for own in urls.values() for url in own]) <= MAX_URLS:
        urls[addresses.locales[0]] = everything
    return {addresses.prefix(locale) + "sitemap.xml": _sitemap(urls[locale]) for locale in addresses.locales}


def _sitemap(urls: list[str]) -> bytes:
    rows = "".join(f"<url><loc>{escape(url)}</loc></url>\n" for url in urls)
    head = (
        '<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    )
    return f"{head}\n{rows}</urlset>\n".encode()
