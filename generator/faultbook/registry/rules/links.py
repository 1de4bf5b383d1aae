"""The rules that each link into the site leads to a page or a file that the site will have."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from faultbook.common.findings import Finding, error, warning
from faultbook.common.mappings import lists_by_key
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import NameSearch, did_you_mean, nearest
from faultbook.registry.guide_syntax import find_links
from faultbook.registry.link_targets import (
    entry_path,
    is_relative,
    linked_file_of_other_locale,
    linked_path,
    linked_source,
    published_path,
    without_ending,
)
from faultbook.registry.loader.guides import GuidePage, is_page, page_url
from faultbook.registry.loader.project import Project, localised_fields
from faultbook.registry.loader.site_settings import nav_targets


def links_in_entries(project: Project) -> Iterator[Finding]:
    """Report the broken links in the prose of the entries and of the settings."""
    site, addresses = _ExpectedSite(project), project.addresses
    for field in localised_fields(project, clues="]<"):
        for locale, target in field.links():
            # The settings' prose is written as if on a problem type's page.
            page = entry_path(addresses, field.owner or "index", locale)
            if locale in addresses.locales and (missing := site.missing_path(page, target)):
                message = f"`{unquote(target)}` leads to no page of the site"
                hint = site.hint(missing, page, "link to another entry as `../<slug>/`, or give a whole URL")
                yield warning(Rule.BROKEN_LINK, field.place_of_link(locale, target), message, hint)


def links_in_guides(project: Project) -> Iterator[Finding]:
    """Report the broken links in the guides, as warnings where something else may supply the target."""
    site = _ExpectedSite(project)
    # A site that came before Faultbook may share its host with other things, and must go on building.
    report = error if _are_all_pages_known(project) and project.guides.per_locale else warning
    for page in project.guide_pages:
        for offset, target in find_links(page.document.text):
            if "{" not in target and (hint := _hint_if_broken(site, page, target)):
                place = page.document.at_offset(offset, len(target))
                message = f"`{target}` leads to no page or file of the site"
                yield report(Rule.BROKEN_LINK, place, message, hint)


def links_in_navigation(project: Project) -> Iterator[Finding]:
    """Report the items of `nav` in mkdocs.yml that lead nowhere."""
    settings = project.site
    severity = settings.severity("nav", "not_found", default="warn") if settings else None
    if not (settings and severity and _are_all_pages_known(project)):
        return
    site = _ExpectedSite(project)
    first, *later = project.guides.locales
    sources = site.sources[first] | {
        f"{locale}/{name}" for locale in later for name in project.guides.own[locale]
    }
    for target in nav_targets(settings.values.get("nav")):
        if (
            is_relative(target)
            and posixpath.normpath(target) not in sources
            and site.missing_path("", target)
        ):
            message = f"`{target}` in `nav` leads to no page or file of the site"
            hint = did_you_mean(target, sources, "create the page, or remove the item")
            place = settings.document.place_of_text(target, "nav")
            yield Finding(place, severity, Rule.BROKEN_LINK, message, hint)


def _are_all_pages_known(project: Project) -> bool:
    """Say whether the site is free of plugins and hooks that may add pages."""
    return not (project.site and (project.site.has_page_making_plugins or project.site.values.get("hooks")))


def _hint_if_broken(site: "_ExpectedSite", page: GuidePage, target: str) -> str | None:
    """Say how to mend a guide's link, or return None if it works."""
    sources = site.sources[page.locale]
    source = linked_source(page.name, target)
    if source in sources or linked_file_of_other_locale(site.project, page.name, page.locale, target):
        return None
    if source and is_page(source):
        key = page_url(source).removeprefix(site.project.addresses.disk_folder).rstrip("/")
        if key in site.project.registry.entries:
            return f"entries have no Markdown file: write `{{{{ faultbook:link {key} }}}}`"
        near = [
            posixpath.relpath(name, posixpath.dirname(page.name) or ".") for name in nearest(source, sources)
        ]
        return f"did you mean `{near[0]}`?" if near else "create the page, or correct the link"
    path = published_path(site.project, page.name, page.locale)
    missing = site.missing_path(path, target)
    return site.hint(missing, path, "correct the link, or add the file") if missing else None


class _ExpectedSite:
    """The pages and files that a build would write, worked out without building."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def sources(self) -> dict[str, set[str]]:
        """List each locale's source files, with the Markdown pages that Faultbook generates."""
        folder = self.project.addresses.disk_folder
        generated = {"index.md", folder + "index.md"}
        generated |= {f"{folder}{group}/index.md" for group in self.project.listing.groups()}
        return {
            locale: {*self.project.guides.files(locale), *generated} for locale in self.project.guides.locales
        }

    @cached_property
    def paths(self) -> set[str]:
        """List every path that the site answers, from its root and without a closing slash."""
        addresses = self.project.addresses
        keys = [addresses.disk_folder + source.key for source in self.project.listing.entries]
        paths = {addresses.disk_folder + name for name in ("catalog.json", "catalog.schema.json")}
        paths |= {"sitemap.xml", *(key + ".json" for key in keys)}
        for locale, names in self.sources.items():
            paths.update(addresses.prefix(locale) + key for key in keys)
            paths.update(without_ending(published_path(self.project, name, locale)) for name in names)
        return paths

    def missing_path(self, page: str, target: str) -> str | None:
        """Return the path that a link on `page` leads to, if it is inside the site and nothing is there."""
        path = linked_path(self.project.addresses, page, target)
        if path is None or target.startswith("#") or without_ending(path) in self.paths:
            return None
        return without_ending(path) or target

    def hint(self, missing: str, page: str, otherwise: str) -> str:
        """Suggest a link from `page` to a path whose name is like the missing one's, if there is one."""
        near = nearest(posixpath.basename(missing).removesuffix(".md"), self._search.choices(), limit=1)
        if not near:
            return otherwise
        here = posixpath.dirname(page) or "."
        links = [posixpath.relpath(path, here) for path in self._by_name[near[0]][:20]]
        return f"did you mean `{min(links, key=len)}`?"

    @cached_property
    def _search(self) -> NameSearch:
        return NameSearch(self._by_name)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return lists_by_key((posixpath.basename(path), path) for path in sorted(self.paths) if path)
