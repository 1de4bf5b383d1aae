"""Type URIs that lie in the site but not at their entry's page, as when `type` keeps an older address."""

from urllib.parse import unquote

from faultbook.addresses import Addresses, lies_under
from faultbook.model import Registry

# Marks the page that sends a browser on from such a URI.
FORWARDING_MARK = "data-faultbook-forwards"


def path_in_site(uri: str, addresses: Addresses) -> str | None:
    """The URI from the site's root, as in a URL. None for a URN, a foreign URI or a part of a page."""
    if "?" in uri or "#" in uri or not lies_under(uri, addresses.site_url):
        return None
    return uri.split("/", addresses.site_url.count("/"))[-1]


def kept_paths(registry: Registry, addresses: Addresses) -> dict[str, str]:
    """Decoded path, without a closing slash, to the entry's key."""
    kept = {}
    for problem in registry.problems:
        if problem.type != registry.base_uri + problem.slug:
            path = unquote(path_in_site(problem.type, addresses) or "").removesuffix("/")
            if is_public(path):
                kept[path] = problem.key
    return kept


def is_public(path: str) -> bool:
    """Whether a decoded path stays inside the site and names nothing hidden."""
    steps = path.removeprefix(".well-known/").split("/")
    return path.isprintable() and "\\" not in path and all(step[:1] not in ("", ".") for step in steps)
