"""Where the registry's pages stand, in the site and on the web."""

from dataclasses import dataclass
from urllib.parse import unquote, urlsplit


@dataclass(frozen=True)
class Addresses:
    site_url: str  # ends with a slash
    folder: str  # `base_uri` below it, as in a URL: `errors/`, or empty
    locales: tuple[str, ...]

    @classmethod
    def of(cls, base_uri: str, site_url: str | None, locales: tuple[str, ...]) -> "Addresses":
        """Without a `site_url` that holds `base_uri`, the site is taken to start at the domain's root."""
        if site_url is None or not lies_under(base_uri, site_url):
            return cls.of(base_uri, "/".join(base_uri.split("/")[:3]) + "/", locales)
        depth = site_url.count("/")
        parts = base_uri.split("/")
        return cls("/".join(parts[:depth]) + "/", "/".join(parts[depth:]), locales)

    @property
    def root_path(self) -> str:
        """The site's path on its host: `/`, or `/docs/`."""
        return "/" + self.site_url.split("/", 3)[3]

    @property
    def disk_folder(self) -> str:
        return unquote(self.folder)

    def prefix(self, locale: str) -> str:
        return "" if locale == self.locales[0] else f"{locale}/"

    def page_path(self, key: str, locale: str) -> str:
        """An entry's page, from the site's root."""
        return f"{self.prefix(locale)}{self.folder}{key}/"

    def pages(self, key: str) -> dict[str, str]:
        return {locale: self.site_url + self.page_path(key, locale) for locale in self.locales}


def lies_under(url: str, site_url: str) -> bool:
    return _comparable(url).startswith(_comparable(site_url))


def _comparable(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    return f"{parts.scheme}://{parts.netloc.lower()}{unquote(parts.path)}"
