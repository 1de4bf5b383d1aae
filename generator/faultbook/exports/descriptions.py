"""An entry's words in one locale, for readers who are not on its page."""

import re
from collections.abc import Mapping
from urllib.parse import urljoin

from faultbook.registry.model import Entry, ProblemType, Registry

_RELATIVE_LINK = re.compile(r"(?<=\]\()(?:\.\.?/|#)[^\s()\[\]]*")


def description(registry: Registry, entry: Entry, locale: str) -> str:
    return with_absolute_links(registry.text(entry.description, locale), entry.pages[locale])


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


def summary(registry: Registry, entry: Entry, names: Mapping[str, str], locale: str) -> str:
    """What an editor shows for the entry's class or type."""
    title = registry.text(entry.title, locale)
    heading = f"{entry.status} {title}" if isinstance(entry, ProblemType) else title
    paragraphs = (
        heading,
        description(registry, entry, locale),
        deprecation(entry, names),
        entry.pages[locale],
    )
    return "\n\n".join(filter(None, paragraphs))
