"""Which pages to fetch for a registry, and whether what came back is right."""

import html
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urldefrag, urljoin

from faultbook.common.findings import Finding, Place, UserError, error, note
from faultbook.common.suggest import listed
from faultbook.registry.addresses import SLASH_MARK, path_in_site
from faultbook.registry.catalog import catalog_bytes, entry_bytes
from faultbook.registry.catalog_reader import read_catalog
from faultbook.registry.loader.project import Project
from faultbook.registry.model import ProblemType, Registry

_MOST_NAMED = 10

# Minifiers change or drop quotes.
_ENTRY = re.compile(rb"""<div\b[^<>]{0,200}\sdata-faultbook-entry=["']?([\w./-]+)""")
_LANGUAGE = re.compile(rb"""<html\b[^<>]{0,500}?\slang=["']?([\w-]+)""", re.IGNORECASE)
_TITLE = re.compile(rb"<title>([^<]*)", re.IGNORECASE)
# Minifiers change or drop quotes. A script's text is no markup, so it is passed over.
_ADDRESS = re.compile(
    r"""<(a|link|script|img|base)\b[^<>]{0,500}?\s(?:href|src)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""
    r"|<script\b[^<>]*>.*?(?:</script>|\Z)|<!--.*?(?:-->|\Z)",
    re.DOTALL,
)
_RELATIVE = re.compile(r"(?![A-Za-z][\w+.-]*:|[/\\#?])[!-~]+")
_WHOLE_ADDRESS = re.compile(r"/(index(\.html)?)?$")


@dataclass(eq=False)
class PageFailure(Exception):
    """A page could not be fetched, or was not the right one."""

    rule: str
    what: str  # This completes a sentence that starts with the URL.
    hint: str


@dataclass(frozen=True)
class Target:
    """A URL to fetch, with the entry and the locale that must answer there."""

    key: str
    locale: str
    path: str  # It starts at the site's root.
    place: Place
    is_custom_type: bool = False  # The entry sets this URI with `type`, so a guide may answer at it.

    def require_own_page(self, page: bytes, homes: Collection[bytes]) -> None:
        """Raise PageFailure unless `page` is the entry's, in this locale.

        `homes` holds the home pages' fingerprints.
        """
        key, language = _first(_ENTRY, page), _first(_LANGUAGE, page)
        if not key and fingerprint(page) in homes:
            hint = "deploy the page, and have the host answer 404, not index.html, for what it lacks"
            raise PageFailure("home-page", "answers 200 with the home page in this entry's place", hint)
        if not key and self.is_custom_type:
            return
        if key != self.key:
            other = f"the page of `{key}`" if key else "a page that is not this entry's"
            raise PageFailure(
                "wrong-page", f"answers 200 with {other}", "check the host's rewrite and redirect rules"
            )
        if language.lower() != self.locale.lower():
            what = f"answers in `{language or 'no stated language'}`, not in `{self.locale}`"
            raise PageFailure(
                "missing-language", what, "deploy every locale's folder, and check the host's redirects"
            )


def targets(project: Project) -> Iterator[Target]:
    """List each type URI, and each entry's page in the locales that its URI does not lead to."""
    addresses = project.addresses
    first = addresses.locales[0]
    for entry, document in project.entries():
        place = Place(document.file)
        uri = path_in_site(entry.type, addresses) if isinstance(entry, ProblemType) else None
        is_own = uri == addresses.folder + entry.key
        if uri is not None:
            yield Target(entry.key, first, uri, place, is_custom_type=not is_own)
        for locale in addresses.locales[1:] if is_own else addresses.locales:
            yield Target(entry.key, locale, addresses.page_path(entry.key, locale), place)


def skipped(project: Project) -> Iterator[Finding]:
    """Name the types whose URIs are outside the site, and so cannot be probed."""
    outside = [
        problem
        for problem in project.registry.problems
        if path_in_site(problem.type, project.addresses) is None
    ]
    hint = "the entry's own pages were probed"
    for problem in outside[:_MOST_NAMED]:
        message = f"skipped `{problem.type}`: it is not the address of a page of this site"
        yield note("skipped-uri", project.documents[problem.key].place("type"), message, hint)
    if rest := outside[_MOST_NAMED:]:
        message = f"skipped {len(rest):,} more URNs and foreign URIs"
        yield note("skipped-uri", Place(project.settings.file), message, hint)


def fingerprint(page: bytes) -> bytes:
    """Identify a page by its title, because hosts add their own scripts to each page that they send."""
    return _first(_TITLE, page).strip().encode() or page


def catalog_findings(project: Project, url: str, content: bytes) -> Iterator[Finding]:
    """Report a deployed catalog that differs from the registry."""
    place, hint = Place(project.settings.file), "build and deploy again, then clear the host's cache"
    if content == (expected := catalog_bytes(project.registry)):
        return
    try:
        deployed = read_catalog(content, url, internal=True)
    except UserError as failure:
        yield error("stale-catalog", place, failure.message, hint)
        return
    if any(entry.internal for entry in deployed.entries.values()):
        hint = "deploy the site of `faultbook build`, without --internal, and clear the host's cache"
        yield error("internal-site", place, f"{url} publishes internal entries", hint)
    elif catalog_bytes(deployed) != expected:
        differences = "; ".join(_differences(deployed, project.registry)) or "its settings differ"
        yield error("stale-catalog", place, f"{url} is stale: {differences}", hint)


def _differences(deployed: Registry, ours: Registry) -> Iterator[str]:
    old, new = ({key: entry_bytes(entry) for key, entry in side.entries.items()} for side in (deployed, ours))
    groups = {
        "it lacks": new.keys() - old.keys(),
        "it still has": old.keys() - new.keys(),
        "it differs in": {key for key in new.keys() & old.keys() if old[key] != new[key]},
    }
    return (f"{verb} {listed(sorted(keys), most=_MOST_NAMED)}" for verb, keys in groups.items() if keys)


def _first(pattern: re.Pattern[bytes], page: bytes) -> str:
    match = pattern.search(page)
    return match[1].decode(errors="replace") if match else ""


def own_links(url: str, page: bytes) -> set[str]:
    """Return where the page's relative links lead in a browser. Other links do not depend on the host."""
    text = page.decode(errors="replace")
    base = url.partition("?")[0].partition("#")[0]
    if SLASH_MARK in text and not _WHOLE_ADDRESS.search(base):
        base += "/"
    links = set()
    for tag, *spellings in dict.fromkeys(_ADDRESS.findall(text)):
        address = html.unescape("".join(spellings))
        with suppress(ValueError):
            if tag == "base":
                base = urljoin(base, address)
            elif _RELATIVE.fullmatch(address):
                links.add(urldefrag(urljoin(base, address)).url.partition("?")[0])
    return links
