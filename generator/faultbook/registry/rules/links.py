"""Links into the site lead to something that the site will hold."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import quote, unquote, urljoin, urlsplit

from faultbook.common.findings import Finding, error, warning
from faultbook.common.mappings import lists_by_key
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import NameSearch, did_you_mean, nearest
from faultbook.registry.addresses import lies_under
from faultbook.registry.guide_syntax import find_links
from faultbook.registry.loader.guides import GuidePage, is_page, page_url
from faultbook.registry.loader.project import Project, localised_fields
from faultbook.registry.loader.site_settings import nav_targets


def links_in_entries(project: Project) -> Iterator[Finding]:
    site, addresses = _Site(project), project.addresses
    for field in localised_fields(project, clues="]<"):
        for locale, target in field.links():
            # The settings' prose is written as if on a problem type's page.
            page = addresses.page_path(field.owner or "index", locale)
            if locale in addresses.locales and (missing := site.missing_path(target, page)):
                message = f"`{unquote(target)}` leads to no page of the site"
                hint = site.hint(missing, page, "link to another entry as `../<slug>/`, or give a whole URL")
                yield warning(Rule.BROKEN_LINK, field.place_of_link(locale, target), message, hint)


def links_in_guides(project: Project) -> Iterator[Finding]:
    site = _Site(project)
    is_all_known = _is_all_known(project)  # else a link is only suspect
    for page in project.guide_pages:
        for offset, target in find_links(page.document.text):
            if "{" not in target and (hint := _guide_link_hint(site, page, target)):
                # A site that came before Faultbook may share its host with other things.
                is_sure = is_all_known and (
                    project.guides.per_locale or _source_path(page, target) is not None
                )
                place = page.document.at_offset(offset, len(target))
                message = f"`{target}` leads to no page or file of the site"
                yield (error if is_sure else warning)(Rule.BROKEN_LINK, place, message, hint)


def links_in_navigation(project: Project) -> Iterator[Finding]:
    settings = project.site
    severity = settings.severity("nav", "not_found", default="warn") if settings else None
    if not (settings and severity and _is_all_known(project)):
        return
    site = _Site(project)
    sources = site.sources[project.guides.locales[0]]
    for target in nav_targets(settings.values.get("nav")):
        if (
            _is_relative(target)
            and posixpath.normpath(target) not in sources
            and site.missing_path(target, "")
        ):
            message = f"`{target}` in `nav` leads to no page or file of the site"
            hint = did_you_mean(target, sources, "create the page, or remove the item")
            place = settings.document.place_of_text(target, "nav")
            yield Finding(place, severity, Rule.BROKEN_LINK, message, hint)


def _is_all_known(project: Project) -> bool:
    """Whether no plugin or hook may make a page."""
    return not (project.site and (project.site.has_page_making_plugins or project.site.values.get("hooks")))


def _guide_link_hint(site: "_Site", page: GuidePage, target: str) -> str | None:
    """None if the link works. As in MkDocs, a source file comes first, then a URL."""
    sources = site.sources[page.locale]
    source = _source_path(page, target)
    if source in sources:
        return None
    if source and is_page(source):
        key = page_url(source).removeprefix(site.project.addresses.disk_folder).rstrip("/")
        if key in site.project.registry.entries:
            return f"entries have no Markdown file: write `{{{{ faultbook:link {key} }}}}`"
        near = [
            posixpath.relpath(name, posixpath.dirname(page.name) or ".") for name in nearest(source, sources)
        ]
        return f"did you mean `{near[0]}`?" if near else "create the page, or correct the link"
    url = quote(site.url_of(page.name, page.locale))
    missing = site.missing_path(target, url)
    return site.hint(missing, url, "correct the link, or add the file") if missing else None


def _source_path(page: GuidePage, target: str) -> str | None:
    path = unquote(target.partition("#")[0].partition("?")[0])
    if not (path and _is_relative(path)):
        return None
    return posixpath.normpath(posixpath.join(posixpath.dirname(page.name), path))


def _is_relative(target: str) -> bool:
    return not target.startswith("/") and ":" not in target.partition("/")[0]


class _Site:
    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def sources(self) -> dict[str, set[str]]:
        folder = self.project.addresses.disk_folder
        generated = {"index.md", folder + "index.md"}
        generated |= {f"{folder}{group}/index.md" for group in self.project.listing.groups()}
        return {
            locale: {*self.project.guides.files(locale), *generated} for locale in self.project.guides.locales
        }

    @cached_property
    def paths(self) -> set[str]:
        """From the site's root, without a trailing slash."""
        addresses = self.project.addresses
        keys = [addresses.disk_folder + source.key for source in self.project.listing.entries]
        paths = {addresses.disk_folder + name for name in ("catalog.json", "catalog.schema.json")}
        paths |= {"sitemap.xml", *(key + ".json" for key in keys)}
        for locale, names in self.sources.items():
            paths.update(addresses.prefix(locale) + key for key in keys)
            paths.update(_plain(self.url_of(name, locale)) for name in names)
        return paths

    def url_of(self, name: str, locale: str) -> str:
        directory_urls = not self.project.site or self.project.site.directory_urls
        url = page_url(name, directory_urls=directory_urls) if is_page(name) else name
        return self.project.addresses.prefix(locale) + url

    def missing_path(self, target: str, page: str) -> str | None:
        site_url = self.project.addresses.site_url
        try:
            url = urljoin(site_url + page, target)
            path = _plain(unquote(urlsplit(url).path)[len(unquote(self.project.addresses.root_path)) :])
        except ValueError:
            return target
        is_elsewhere = target.startswith("#") or not lies_under(url, site_url)
        return None if is_elsewhere or path in self.paths else path or target

    def hint(self, missing: str, page: str, otherwise: str) -> str:
        near = nearest(posixpath.basename(missing).removesuffix(".md"), self._search.choices(), limit=1)
        if not near:
            return otherwise
        here = posixpath.dirname(unquote(page)) or "."
        links = [posixpath.relpath(path, here) for path in self._by_name[near[0]][:20]]
        return f"did you mean `{min(links, key=len)}`?"

    @cached_property
    def _search(self) -> NameSearch:
        return NameSearch(self._by_name)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return lists_by_key((posixpath.basename(path), path) for path in sorted(self.paths) if path)


def _plain(path: str) -> str:
    return path.removesuffix("index.html").rstrip("/")
