"""An entry's words in the first locale, for readers who are not on its page."""

import re
from collections.abc import Mapping
from urllib.parse import urljoin

from faultbook.registry.model import Entry, ProblemType, Registry, Text

_RELATIVE_LINK = re.compile(r"(?<=\]\()(?:\.\.?/|#)[^\s()\[\]]*")


def first_text(registry: Registry, field: Text) -> str:
    return registry.text(field, registry.locales[0])


def page(registry: Registry, entry: Entry) -> str:
    return entry.pages[registry.locales[0]]


def description(registry: Registry, entry: Entry) -> str:
    base = page(registry, entry)
    return _RELATIVE_LINK.sub(lambda link: urljoin(base, link[0]), first_text(registry, entry.description))


def deprecation(entry: Entry, names: Mapping[str, str]) -> str:
    """Empty unless the entry is deprecated."""
    if not entry.deprecated:
        return ""
    since, successor = entry.deprecated.since, entry.deprecated.replaced_by
    return (f"Deprecated since {since}." if since else "Deprecated.") + (
        f" Replaced by `{names[successor]}`." if successor else ""
    )


def summary(registry: Registry, entry: Entry, names: Mapping[str, str]) -> str:
    """What an editor shows for the entry's class or type."""
    title = first_text(registry, entry.title)
    heading = f"{entry.status} {title}" if isinstance(entry, ProblemType) else title
    paragraphs = (heading, description(registry, entry), deprecation(entry, names), page(registry, entry))
    return "\n\n".join(filter(None, paragraphs))
