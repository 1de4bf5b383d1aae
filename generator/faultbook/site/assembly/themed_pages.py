"""The engine's pages: adding our language links and search box.

This is done on the engine's HTML, not in theme templates, so that a site's own overrides stay in force
and both engines behave alike. The patterns allow for a minifier's unquoted attributes.
"""

import json
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from faultbook.common.findings import UserError
from faultbook.registry.addresses import FRAME_NAME, Addresses
from faultbook.registry.loader.project import Project
from faultbook.site.engines import markers
from faultbook.site.engines.plan import LocalePlan, frame_keys
from faultbook.site.output_folder import files_below

NOT_FOUND = "404.html"
_HTML_LANGUAGE = re.compile(r"""(<html\b[^>]*?\blang=)(?:"[^"]*"|[^\s>]+)""")
_LOCALE_LINK = re.compile(
    rf"""<(a|link)\b([^>]*?)href=["']?{re.escape(markers.LOCALE_URL)}([\w-]+)/["']?([^>]*)>"""
)
_MADE_WITH = re.compile(
    r"""Made with\s+(<a href=["']?https://(?:squidfunk\.github\.io|zensical\.org)/.*?</a>)""", re.DOTALL
)
_FIRST_ADDRESS = re.compile(r"<(?:link|script)\b|</head>")
_VERSIONED_BASE = re.compile(r'("base": ?)"[^"]*"(?=[^<]*"version": ?\{)')
_HEADER_END = re.compile(r"""<div class=["']?md-header__source|</nav>|</header>""")


@dataclass(frozen=True)
class ThemedPages:
    """The pages that the engine built for one locale."""

    pages: dict[str, str]  # HTML by path below the locale's root
    frames: dict[int, str]  # by the number of slashes in an entry's key


def take_themed_pages(project: Project, out: Path) -> dict[str, ThemedPages]:
    """Read each locale's themed pages from `out`, and remove the frames from there."""
    addresses = project.addresses
    later_locales = tuple(addresses.prefix(locale) for locale in addresses.locales[1:])
    themed = {}
    for locale in addresses.locales:
        root = out / addresses.prefix(locale)
        foreign = later_locales if root == out else ()
        paths = [
            path
            for path in sorted(files_below(root))
            if path.endswith(".html") and not path.startswith(foreign)
        ]
        pages = {path: (root / path).read_text(encoding="utf-8", errors="replace") for path in paths}
        frames = {}
        for depth, key in frame_keys(project).items():
            frames[depth] = pages.pop(f"{addresses.disk_folder}{key}/index.html", "")
            if markers.slot("entry") not in frames[depth]:
                raise UserError(
                    "the theme did not render the entries' frame page",
                    hint="see that no plugin excludes it, and that overridden templates show `page.content`",
                )
        if frames:
            shutil.rmtree(root / addresses.disk_folder / FRAME_NAME)
        # Others are the user's own HTML files, or redirects.
        ours = {
            path: html
            for path, html in pages.items()
            if LocalePlan.script in html or markers.SLOT.search(html)
        }
        themed[locale] = ThemedPages(ours, frames)
    return themed


def url_of(path: str) -> str:
    return path.removesuffix("index.html") if f"/{path}".endswith("/index.html") else path


def with_our_header(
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
    if addresses.prefix(locale):  # the version selector takes the base's last folder for the version
        html = _VERSIONED_BASE.sub(lambda base: base[1] + json.dumps(root), html)
    header = html.find("<header")
    if header >= 0 and (end := _HEADER_END.search(html, header)):
        html = html[: end.start()] + search_box + html[end.start() :]
    return html


def with_theme_words(html: str, strings: Mapping[str, Any]) -> str:
    """The labels that the theme and Markdown have in English only."""
    html = _MADE_WITH.sub(lambda link: escape(strings["made_with"]).replace("{name}", link[1]), html)
    html = html.replace(' title="Permanent link">', f' title="{escape(strings["permanent_link"])}">')
    label = '"clipboard.error":'
    return html.replace(f'{label}"Could not copy to clipboard"', label + json.dumps(strings["copy_failed"]))


def with_first_in_head(html: str, element: str) -> str:
    """Before anything that may have a relative address."""
    return _FIRST_ADDRESS.sub(lambda tag: element + tag[0], html, count=1)
