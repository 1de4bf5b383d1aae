"""An entry's words in one locale (None for the first), for readers who are not on its page."""

import re
from collections.abc import Mapping
from urllib.parse import urljoin

from faultbook.registry.model import Entry, ProblemType, Registry, Text

_RELATIVE_LINK = re.compile(r"(?<=\]\()(?:\.\.?/|#)[^\s()\[\]]*")


def first_text(registry: Registry, field: Text, locale: str | None = None) -> str:
    return registry.text(field, locale or registry.locales[0])


def page(registry: Registry, entry: Entry, locale: str | None = None) -> str:
    return entry.pages[locale or registry.locales[0]]


def description(registry: Registry, entry: Entry, locale: str | None = None) -> str:
    return with_absolute_links(first_text(registry, entry.description, locale), page(registry, entry, locale))


def with_absolute_links(markdown: str, base: str) -> str:
    return _RELATIVE_LINK.sub(lambda link: urljoin(base, link[0]), markdown)


def deprecation(entry: Entry, names: Mapping[str, str]) -> str:
    """Empty unless the entry is deprecated."""
    if not entry.deprecated:
        return ""
    since, successor = entry.deprecated.since, entry.deprecated.replaced_by
    return (f"Deprecated since {since}." if since else "Deprecated.") + (
        f" Replaced by `{names[successor]}`." if successor else ""
    )


def summary(registry: Registry, entry: Entry, names: Mapping[str, str], locale: str | None = None) -> str:
    """What an editor shows for the entry's class or type."""
    title = first_text(registry, entry.title, locale)
    heading = f"{entry.status} {title}" if isinstance(entry, ProblemType) else title
    paragraphs = (
        heading,
        description(registry, entry, locale),
        deprecation(entry, names),
        page(registry, entry, locale),
    )
    return "\n\n".join(filter(None, paragraphs))
