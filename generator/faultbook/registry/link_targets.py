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
    if source and is_page(source):
        return linked_path(project.addresses, "", quote(published_path(project, source, locale)))
    return linked_path(project.addresses, published_path(project, guide, locale), target)


def linked_source(guide: str, target: str) -> str | None:
    """Return the file that a relative link in a guide names, from the locale's folder. It may not exist."""
    path = unquote(target.partition("#")[0].partition("?")[0])
    if not (path and is_relative(path)):
        return None
    return posixpath.normpath(posixpath.join(posixpath.dirname(guide), path))


def published_path(project: Project, name: str, locale: str) -> str:
    """Return where the engine publishes the file `name` of a locale's folder."""
    directory_urls = not project.site or project.site.directory_urls
    path = page_url(name, directory_urls=directory_urls) if is_page(name) else name
    return project.addresses.prefix(locale) + path


def entry_path(addresses: Addresses, key: str, locale: str) -> str:
    """Return the path of an entry's page."""
    return f"{addresses.prefix(locale)}{addresses.disk_folder}{key}/"


def is_relative(target: str) -> bool:
    """Say whether a link starts at its own page, and not at a scheme, a host or the host's root."""
    return not target.startswith("/") and ":" not in target.partition("/")[0]
