"""Sitemaps with the entries in, and the frames out."""

from collections.abc import Collection, Mapping
from html import escape
from urllib.parse import quote

from faultbook.registry.addresses import Addresses
from faultbook.site.assembly.themed_pages import NOT_FOUND, ThemedPages, url_of

MAX_URLS = 50_000  # the protocol's limit for one file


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
