"""Finding the links to an anchor that its page lacks. `check` cannot, since only a built page has ids."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote, urldefrag

from faultbook.common.findings import Finding, Place
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import did_you_mean
from faultbook.registry.guide_syntax import find_links
from faultbook.registry.link_targets import entry_path, linked_path, linked_path_from_guide
from faultbook.registry.loader.guides import copies_guides
from faultbook.registry.loader.project import Project, localised_fields
from faultbook.site.settings import site_settings

_ID = re.compile(r"""\s(?:id|name)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


class _AnchorLink(NamedTuple):
    place: Place
    written: str  # The link as a finding quotes it.
    path: str | None  # The page that it leads to, from the site's root. It is None for another site.
    fragment: str


def missing_anchors(project: Project, built_page: Callable[[str], str | None]) -> list[Finding]:
    """Report each link to a missing anchor. `built_page` returns the HTML at a path from the site's root."""
    severity = site_settings(project).severity("links", "anchors", default="info")
    if severity is None:
        return []

    @cache
    def ids_at(path: str) -> set[str] | None:
        html = built_page(path if path.endswith(".html") else f"{path.rstrip('/')}/index.html".lstrip("/"))
        locale, _, original = path.partition("/")
        if html is None and locale in project.addresses.locales[1:] and not copies_guides(project.site):
            return ids_at(original)
        return None if html is None else {unescape("".join(found)) for found in _ID.findall(html)}

    # A type URI may be a fragment of the index. The index has no such id, but its script opens the entry.
    type_fragments = {
        urldefrag(problem.type).fragment for problem in project.registry.problems if "#" in problem.type
    }
    findings: dict[Place, Finding] = {}
    for place, written, path, fragment in (*_links_in_guides(project), *_links_in_entries(project)):
        anchor = unquote(fragment.partition(":~:")[0])  # After `:~:` comes a text to highlight.
        ids = ids_at(path) if path is not None and fragment not in type_fragments else None
        if ids is not None and anchor not in ids and anchor not in ("", "top"):
            message = f"`{written}` leads to /{path}, which has no `#{anchor}`"
            hint = did_you_mean(anchor, ids, "give the heading that id, or correct the link")
            findings.setdefault(place, Finding(place, severity, Rule.BROKEN_LINK, message, hint))
    return sorted(findings.values())


def _links_in_guides(project: Project) -> Iterator[_AnchorLink]:
    """Resolve each guide's links in every locale that shows the guide.

    An untranslated guide links to the translated pages of the locale that shows it, whose ids may differ.
    """
    first, *later = project.addresses.locales
    is_copied = copies_guides(project.site)
    for page in project.guide_pages:
        untranslated_in = [locale for locale in later if page.name not in project.guides.own[locale]]
        locales = [first, *untranslated_in] if page.locale == first and is_copied else [page.locale]
        for offset, target in find_links(page.document.text):
            if "#" in target and "{" not in target:  # With a brace, a macro may make the link.
                place = page.document.at_offset(offset, len(target))
                for locale in locales:
                    path = linked_path_from_guide(project, page.name, locale, target)
                    yield _AnchorLink(place, target, path, target.partition("#")[2])


def _links_in_entries(project: Project) -> Iterator[_AnchorLink]:
    addresses = project.addresses
    for field in localised_fields(project, clues="#"):
        for locale, target in field.links():
            if field.owner and "#" in target and locale in addresses.locales:
                path = linked_path(addresses, entry_path(addresses, field.owner, locale), target)
                place = field.place_of_link(locale, target)
                yield _AnchorLink(place, unquote(target), path, target.partition("#")[2])
