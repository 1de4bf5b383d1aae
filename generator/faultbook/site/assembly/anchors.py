"""Links to a place on a page. Only the built page tells which ids it has, so `check` cannot see these."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from html import unescape
from urllib.parse import quote, unquote, urldefrag, urljoin

from faultbook.common.findings import Finding, Place
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import did_you_mean
from faultbook.registry.addresses import path_in_site
from faultbook.registry.guide_syntax import find_links
from faultbook.registry.loader.guides import is_page, page_url
from faultbook.registry.loader.project import Project, localised_fields
from faultbook.site.engines.plan import site_settings

_ID = re.compile(r"""\s(?:id|name)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")

# Where it is written, as it is written, and the URL that it leads to.
_Link = tuple[Place, str, str]


def missing_anchors(project: Project, built_page: Callable[[str], str | None]) -> list[Finding]:
    """`built_page` takes a path from the site's root."""
    severity = site_settings(project).severity("links", "anchors", default="info")
    if severity is None:
        return []

    @cache
    def ids_at(path: str) -> set[str] | None:
        html = built_page(path if path.endswith(".html") else f"{path.rstrip('/')}/index.html".lstrip("/"))
        return None if html is None else {unescape("".join(found)) for found in _ID.findall(html)}

    # The index opens the entry whose type is one of its fragments.
    of_types = {
        urldefrag(problem.type).fragment for problem in project.registry.problems if "#" in problem.type
    }
    findings: dict[Place, Finding] = {}
    for place, written, url in (*_in_guides(project), *_in_entries(project)):
        address, _, fragment = url.partition("#")
        anchor = unquote(fragment.partition(":~:")[0])  # what follows is a text to highlight
        path = path_in_site(address.partition("?")[0], project.addresses)
        ids = ids_at(unquote(path)) if path is not None and fragment not in of_types else None
        if ids is not None and anchor not in ids and anchor not in ("", "top"):
            message = f"`{written}` leads to /{unquote(path or '')}, which has no `#{anchor}`"
            hint = did_you_mean(anchor, ids, "give the heading that id, or correct the link")
            findings.setdefault(place, Finding(place, severity, Rule.BROKEN_LINK, message, hint))
    return sorted(findings.values())


def _in_guides(project: Project) -> Iterator[_Link]:
    """A borrowed page's links lead to the borrowing locale's pages, whose headings may differ."""
    addresses, directory_urls = project.addresses, site_settings(project).directory_urls
    for page in project.guide_pages:
        links = [(offset, target) for offset, target in find_links(page.document.text) if "#" in target]
        for locale in addresses.locales if links else ():
            is_borrowed = page.locale == addresses.locales[0] and page.name not in project.guides.own[locale]
            if locale != page.locale and not is_borrowed:
                continue
            root = addresses.site_url + addresses.prefix(locale)
            for offset, target in links:
                path, _, fragment = target.partition("#")
                if "{" in target or _is_whole(target):
                    url = target
                elif is_page(path):
                    source = urljoin(root + quote(page.name), path)
                    url = f"{page_url(source, directory_urls=directory_urls)}#{fragment}"
                else:
                    url = urljoin(root + quote(page_url(page.name, directory_urls=directory_urls)), target)
                yield page.document.at_offset(offset, len(target)), target, url


def _in_entries(project: Project) -> Iterator[_Link]:
    for field in localised_fields(project, clues="#"):
        pages = project.registry.entries[field.owner].pages if field.owner else {}
        for locale, target in field.links():
            if "#" in target and locale in pages:
                url = target if _is_whole(target) else urljoin(pages[locale], target)
                yield field.place_of_link(locale, target), unquote(target), url


def _is_whole(url: str) -> bool:
    return bool(re.match(r"//|[\w+.-]+:", url))
