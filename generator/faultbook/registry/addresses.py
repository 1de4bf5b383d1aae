"""Where the registry's pages stand, in the site and on the web."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from faultbook.registry.model import Registry

# The engine renders a page of this name in place of every entry.
FRAME_NAME = "faultbook-frame"
# This marks a page that sends a browser from an entry's own `type` URI on to the entry's page.
FORWARDING_MARK = "data-faultbook-forwards"
# This marks the script that gives a page's address its closing slash, where a host serves it without.
SLASH_MARK = "data-faultbook-slash"


@dataclass(frozen=True)
class Addresses:
    """Gives the URL and the path of each entry's page in each locale."""

    site_url: str  # It ends with a slash. A project's is permanent, while a build may be for a version's.
    folder: str  # This is the rest of `base_uri` as written, such as `errors/`. It may be empty.
    locales: tuple[str, ...]

    @classmethod
    def of(cls, base_uri: str, site_url: str | None, locales: tuple[str, ...]) -> "Addresses":
        """Split `base_uri` at `site_url`, or at the domain's root if it does not lie under `site_url`."""
        if site_url is None or not lies_under(base_uri, site_url):
            return cls.of(base_uri, "/".join(base_uri.split("/")[:3]) + "/", locales)
        depth = site_url.count("/")
        parts = base_uri.split("/")
        return cls("/".join(parts[:depth]) + "/", "/".join(parts[depth:]), locales)

    @property
    def root_path(self) -> str:
        """The site's path on its host, such as `/` or `/docs/`."""
        return "/" + self.site_url.split("/", 3)[3]

    @property
    def disk_folder(self) -> str:
        return unquote(self.folder)

    def prefix(self, locale: str) -> str:
        """Return a locale's folder with its slash, which is empty for the first locale."""
        return "" if locale == self.locales[0] else f"{locale}/"

    def index_url(self, locale: str) -> str:
        return self.site_url + self.prefix(locale) + self.folder

    def page_path(self, key: str, locale: str) -> str:
        """Return the path of an entry's page from the site's root."""
        return f"{self.prefix(locale)}{self.folder}{key}/"

    def pages(self, key: str) -> dict[str, str]:
        """Return the URL of an entry's page in each locale."""
        return {locale: self.site_url + self.page_path(key, locale) for locale in self.locales}


def reserved_names(addresses: Addresses, guide_files: Iterable[str] = ()) -> set[str]:
    """Return the slugs, in lower case, that the site's own paths take. `guide_files` may be of any locale.

    An entry also takes `<slug>.json`, so no other slug may be spelled that way.
    """
    folder = addresses.disk_folder.lower()
    paths = [name.lower() for name in guide_files]
    paths += [
        folder + name for name in ("index.html", "async/", FRAME_NAME, "catalog.json", "catalog.schema.json")
    ]
    paths += ["assets/", "404.html", "sitemap.xml", "sitemap.xml.gz", "_headers", "_redirects", "nginx.conf"]
    paths += [addresses.prefix(locale).lower() for locale in addresses.locales]
    below_folder = [path.removeprefix(folder).split("/") for path in paths if path.startswith(folder)]
    taken = {"/".join(steps[:depth]) for steps in below_folder for depth in (1, 2)}
    # `x.md` and `x.json` are written where entry `x` would be, and hosts serve `x.html` for `x`.
    return taken | {name.rpartition(".")[0] for name in taken if name.endswith((".md", ".json", ".html"))}


def lies_under(url: str, site_url: str) -> bool:
    """Say whether a URL starts with the site's, whatever the host's case and the percent-encoding."""
    return _comparable(url).startswith(_comparable(site_url))


def without_folder(base_uri: str, folder: str) -> str | None:
    """Return what precedes `folder` in `base_uri`, or None if the URI's path does not end with it."""
    root = base_uri.rsplit("/", folder.count("/") + 1)[0] + "/"
    return root if root.count("/") >= 3 and unquote(root + folder) == unquote(base_uri) else None


def _comparable(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    return f"{parts.scheme}://{parts.netloc.lower()}{unquote(parts.path)}"


def path_in_site(uri: str, addresses: Addresses) -> str | None:
    """Return a URI's path from the site's root, still percent-encoded.

    Return None for a URI outside the site, or one with a query or a fragment.
    """
    if "?" in uri or "#" in uri or not lies_under(uri, addresses.site_url):
        return None
    return uri.split("/", addresses.site_url.count("/"))[-1]


def custom_type_paths(registry: Registry, addresses: Addresses) -> dict[str, str]:
    """Find the entries whose own `type` lies in the site, and map its path there to the entry's key.

    The paths are decoded, and have no closing slash.
    """
    keys_by_path = {}
    for problem in registry.problems:
        if problem.type != registry.base_uri + problem.slug:
            path = unquote(path_in_site(problem.type, addresses) or "").removesuffix("/")
            if is_public(path):
                keys_by_path[path] = problem.key
    return keys_by_path


def is_public(path: str) -> bool:
    """Say whether a decoded path stays inside the site and names nothing hidden."""
    steps = path.removeprefix(".well-known/").split("/")
    return path.isprintable() and "\\" not in path and all(step[:1] not in ("", ".") for step in steps)
