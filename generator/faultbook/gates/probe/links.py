"""Where a page's own links lead, as a browser would read them at the address that served it."""

import html
import re
from contextlib import suppress
from urllib.parse import urldefrag, urljoin

from faultbook.registry.addresses import SLASH_MARK

# Minifiers change or drop quotes. A script's text is no markup, so it is passed over.
_ADDRESS = re.compile(
    r"""<(a|link|script|img|base)\b[^<>]{0,500}?\s(?:href|src)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""
    r"|<script\b[^<>]*>.*?(?:</script>|\Z)|<!--.*?(?:-->|\Z)",
    re.DOTALL,
)
_RELATIVE = re.compile(r"(?![A-Za-z][\w+.-]*:|[/\\#?])[!-~]+")
_WHOLE_ADDRESS = re.compile(r"/(index(\.html)?)?$")


def own_links(url: str, page: bytes) -> set[str]:
    """Only relative ones: the others do not depend on the host, and may lead to anything."""
    text = page.decode(errors="replace")
    base = url.partition("?")[0].partition("#")[0]
    if SLASH_MARK in text and not _WHOLE_ADDRESS.search(base):
        base += "/"
    links = set()
    for tag, *spellings in dict.fromkeys(_ADDRESS.findall(text)):
        address = html.unescape("".join(spellings))
        with suppress(ValueError):
            if tag == "base":
                base = urljoin(base, address)
            elif _RELATIVE.fullmatch(address):
                links.add(urldefrag(urljoin(base, address)).url.partition("?")[0])
    return links
