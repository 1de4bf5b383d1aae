"""The files that are about the whole site: the 404 pages and the sitemaps."""

from collections.abc import Collection, Mapping, Sequence
from html import escape
from urllib.parse import quote

from faultbook.registry.addresses import Addresses
from faultbook.site import material_html
from faultbook.site.assembly.locale_site import LocaleSite
from faultbook.site.assembly.themed_pages import NOT_FOUND, ThemedPages, url_of

MAX_URLS = 50_000  # The sitemap protocol allows no more in one file.


def not_found_pages(locales: Sequence[LocaleSite]) -> dict[str, bytes]:
    """Return each locale's 404 page by its path.

    A static host serves only the first locale's, so that one carries the others and a script that picks one.
    """
    first, *others = locales
    pages = {site: _not_found_page(site) for site in locales if site.not_found_page}
    if others and first in pages:
        carried = [
            {"locale": site.renderer.locale, "html": site is not first and pages.get(site)}
            for site in locales
        ]
        root_path = first.renderer.addresses.root_path
        switch = first.renderer.render("not-found-switch.html", pages=carried, root_path=root_path)
        pages[first] = material_html.with_after_charset(pages[first], switch)
    return {site.prefix + NOT_FOUND: html.encode() for site, html in pages.items()}


def _not_found_page(site: LocaleSite) -> str:
    """Add the suggestions of similar entries to a 404 page. One that the user wrote keeps its words."""

    def content(with_heading: bool) -> str:
        entries_url = site.entries_url(NOT_FOUND)
        return site.renderer.render("not-found.html", entries_url=entries_url, with_heading=with_heading)

    return material_html.with_not_found_content(site.not_found_page, content)


def sitemaps(
    addresses: Addresses, themed: Mapping[str, ThemedPages], keys: Collection[str]
) -> dict[str, bytes]:
    """Return each locale's sitemap by its path. The first locale's lists all locales, if they fit.

    The other locales have their own too, because the theme's script asks for them.
    """
    urls = {}
    for locale in addresses.locales:
        root = addresses.site_url + addresses.prefix(locale)
        unlisted = {NOT_FOUND, *themed[locale].borrowed}
        pages = [quote(url_of(path)) for path in themed[locale].pages if path not in unlisted]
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
