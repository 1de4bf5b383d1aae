"""The texts that describe an entry in generated code and in OpenAPI, away from its page."""

import re
from collections.abc import Mapping
from urllib.parse import urljoin

from faultbook.registry.model import Entry, ProblemType, Registry

_RELATIVE_LINK = re.compile(r"(?<=\]\()(?:\.\.?/|#)[^\s()\[\]]*")


def description(registry: Registry, entry: Entry, locale: str) -> str:
    """Return the entry's description as Markdown, with links that work from anywhere."""
    return with_absolute_links(registry.text(entry.description, locale), entry.pages[locale])


def with_absolute_links(markdown: str, base: str) -> str:
    """Resolve the links that start with `./`, `../` or `#` against the URL `base`."""
    return _RELATIVE_LINK.sub(lambda link: urljoin(base, link[0]), markdown)


def deprecation(entry: Entry, names: Mapping[str, str]) -> str:
    """Say since when an entry is deprecated and what replaces it, or return an empty string if it is not.

    `names` has what to call each entry, by its key.
    """
    if not entry.deprecated:
        return ""
    since, successor = entry.deprecated.since, entry.deprecated.replaced_by
    return (f"Deprecated since {since}." if since else "Deprecated.") + (
        f" Replaced by `{names[successor]}`." if successor else ""
    )


def summary(registry: Registry, entry: Entry, names: Mapping[str, str], locale: str) -> str:
    """Write the doc comment of an entry's class or type, which editors show."""
    title = registry.text(entry.title, locale)
    heading = f"{entry.status} {title}" if isinstance(entry, ProblemType) else title
    paragraphs = (
        heading,
        description(registry, entry, locale),
        deprecation(entry, names),
        entry.pages[locale],
    )
    return "\n\n".join(filter(None, paragraphs))
