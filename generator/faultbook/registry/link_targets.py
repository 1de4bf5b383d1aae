"""Working out where in the site a link leads. `check` and the site's check of anchors both rely on this.

Every path here is decoded, and starts at the site's root unless its function says otherwise.
"""

import posixpath
from urllib.parse import quote, unquote, urljoin, urlsplit

from faultbook.registry.addresses import Addresses, lies_under
from faultbook.registry.loader.guides import is_page, page_url
from faultbook.registry.loader.project import Project


def linked_path(addresses: Addresses, page: str, target: str) -> str | None:
    """Resolve a link as a browser does on the page at the path `page`. Return None if it leaves the site.

    A malformed link is returned as it is, so that it names no page.
    """
    try:
        url = urljoin(addresses.site_url + quote(page), target)
        path = unquote(urlsplit(url).path)
    except ValueError:
        return target
    return path[len(unquote(addresses.root_path)) :] if lies_under(url, addresses.site_url) else None


def linked_path_from_guide(project: Project, guide: str, locale: str, target: str) -> str | None:
    """Resolve a link in the guide file named `guide`. Return None if it leaves the site.

    As in MkDocs, a link to a Markdown file leads to that file's page, and any other link is a URL.
    """
    source = linked_source(guide, target)
    if elsewhere := linked_file_of_other_locale(project, guide, locale, target):
        locale, source = elsewhere
    if source and is_page(source):
        return linked_path(project.addresses, "", quote(published_path(project, source, locale)))
    return linked_path(project.addresses, published_path(project, guide, locale), target)


def linked_source(guide: str, target: str) -> str | None:
    """Return the file that a relative link in a guide names, from the locale's folder. It may not exist."""
    path = unquote(target.partition("#")[0].partition("?")[0])
    if not (path and is_relative(path)):
        return None
    return posixpath.normpath(posixpath.join(posixpath.dirname(guide), path))


def linked_file_of_other_locale(
    project: Project, guide: str, locale: str, target: str
) -> tuple[str, str] | None:
    """Return the locale and the name of the file that a link reaches by leaving its own locale's files.

    Such a link follows the folders on the disk, as `ja/start.md` does from `docs/index.md`.
    """
    own, first = project.guides.own[locale], project.guides.own[project.guides.locales[0]]
    file, source = own.get(guide) or first.get(guide), linked_source(guide, target)
    if not (file and source) or source in own or source in first:
        return None
    return project.guides.owner_of(file.parents[guide.count("/")] / source)


def published_path(project: Project, name: str, locale: str) -> str:
    """Return where the engine publishes the file `name` of a locale's folder."""
    directory_urls = not project.site or project.site.directory_urls
    path = page_url(name, directory_urls=directory_urls) if is_page(name) else name
    return project.addresses.prefix(locale) + path


def without_ending(path: str) -> str:
    """Give `a/index.html`, `a/` and `a` one spelling."""
    return path.removesuffix("index.html").rstrip("/")


def entry_path(addresses: Addresses, key: str, locale: str) -> str:
    """Return the path of an entry's page."""
    return f"{addresses.prefix(locale)}{addresses.disk_folder}{key}/"


def is_relative(target: str) -> bool:
    """Say whether a link starts at its own page, and not at a scheme, a host or the host's root."""
    return not target.startswith("/") and ":" not in target.partition("/")[0]
