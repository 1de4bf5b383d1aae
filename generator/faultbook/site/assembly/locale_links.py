"""The links between locales: to a page's translations, and to the pages that a locale leaves out."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from faultbook.registry.addresses import FRAME_NAME, Addresses
from faultbook.registry.link_targets import linked_path, without_ending
from faultbook.site import markers
from faultbook.site.assembly.themed_pages import NOT_FOUND, ThemedPages, url_of

# An attribute's quote has a backslash where the HTML is inside JSON.
_ATTRIBUTE = re.compile(r"""(\s(?:href|src|srcset|poster|data)=(?:\\?["'])?)([^\s"'\\<>#?]+)""")
_REST_OF_URL = r"""[^\s"'\\<>#?)]*"""


class LocaleLinks:
    """Works out where the links on one locale's pages lead. A `path` is a page's, from the locale's root."""

    def __init__(self, addresses: Addresses, locale: str, themed: Mapping[str, ThemedPages]) -> None:
        self._addresses, self._themed, self._own = addresses, themed, themed[locale]
        self._prefix = addresses.prefix(locale)
        # These map paths from the site's root: what a locale leaves out to that locale's prefix, and the
        # address that a post's file name would give it to the post's real one.
        self._left_out: dict[str, str] = {}
        self._posts: dict[str, str] = {}
        for other, built in themed.items():
            prefix = addresses.prefix(other)
            self._left_out |= {without_ending(prefix + path): prefix for path in built.left_out}
            for path, facts in built.facts.items():
                if "post" in facts:
                    self._posts[prefix + facts["post"]] = prefix + path
        # A link that ends in none of these needs no resolving, which is slow.
        self._last_steps = {"", ".", "..", *map(_last_step, self._left_out)}

    def root_url(self, path: str) -> str:
        """Return the link from a page to the site's root. A host shows the 404 page at any depth."""
        return self._addresses.root_path if path == NOT_FOUND else "../" * (self._prefix + path).count("/")

    def counterparts(self, path: str, *, with_borrowed: bool) -> dict[str, str]:
        """Return the address of the same page in each locale that publishes it, from the site's root."""
        post, found = self._own.facts.get(path, {}).get("post"), {}
        for locale, built in self._themed.items():
            prefix = self._addresses.prefix(locale)
            there = self._posts.get(prefix + post, prefix + path).removeprefix(prefix) if post else path
            is_skipped = there == NOT_FOUND or there in (built.left_out if with_borrowed else built.borrowed)
            if FRAME_NAME in there or (there in built.pages and not is_skipped):
                found[locale] = prefix + quote(url_of(there))
        return found

    def from_locale_root(self, url: str) -> str:
        """Return the link to one of this locale's addresses, or to its original if it is left out."""
        is_left_out = without_ending(self._prefix + unquote(url)) in self._left_out
        return "../" + url if is_left_out else url

    def in_html(self, html: str, path: str) -> str:
        """Complete the links to other locales, and lead the links to what is left out to its original."""
        if not (self._left_out or markers.SITE_URL in html):
            return html
        return _ATTRIBUTE.sub(lambda link: link[1] + self._destination(link[2], path), html)

    def _destination(self, address: str, path: str) -> str:
        if address.startswith(markers.SITE_URL):
            target = unquote(address.removeprefix(markers.SITE_URL))
            target = url_of(self._posts[target]) if target in self._posts else target
        elif _last_step(unquote(address)) in self._last_steps:
            target = linked_path(self._addresses, self._prefix + path, address) or ""
            if without_ending(target) not in self._left_out:
                return address
        else:
            return address
        target = target.removeprefix(self._left_out.get(without_ending(target), ""))
        return (self.root_url(path) + quote(target)) or "./"

    def in_text(self, text: str) -> str:
        """Do what `in_html` does, in a file that holds whole URLs, such as a feed."""
        site_url = self._addresses.site_url

        def redirect(url: re.Match[str]) -> str:
            return url[0] if self.from_locale_root(url[1]) == url[1] else site_url + url[1]

        text = text.replace(markers.SITE_URL, site_url)
        return re.sub(f"{re.escape(site_url + self._prefix)}({_REST_OF_URL})", redirect, text)


def _last_step(path: str) -> str:
    return without_ending(path).rpartition("/")[2]
