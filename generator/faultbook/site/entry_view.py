"""An entry as `templates/site/entry.html` sees it."""

from collections.abc import Iterable
from dataclasses import dataclass

from markupsafe import Markup, escape

from faultbook.model import AsyncError, Entry, ProblemType
from faultbook.runtime.statuses import phrase
from faultbook.site.parts import Link, example_block, extension_rows, link_to, standard_rows
from faultbook.site.renderer import Policy, Renderer, Shown
from faultbook.text import prose
from faultbook.text.cjk import unwrap

_SUMMARY_LENGTH = 160


@dataclass(slots=True, kw_only=True)
class EntryView:
    key: str
    name: str
    entries_url: str
    json_url: str
    title: Shown
    wire_title: Shown | None  # where the reader's differs from what the response says
    summary: str
    description: Shown | None
    detail: Shown | None
    causes: Shown | None
    steps: Shown | None
    examples: list[Markup]
    related: list[Link]
    tags: tuple[str, ...]
    members: Markup
    is_deprecated: bool = False
    deprecated_since: str | None = None
    deprecation_note: Shown | None = None
    replacement: Link | None = None
    # A problem type's:
    type: str | None = None
    statuses: tuple[tuple[int, str], ...] = ()
    policy: Policy | None = None
    guidance: Shown | None = None
    headers: tuple[tuple[str, Markup], ...] = ()
    # An asynchronous error's:
    next_action: Shown | None = None

    @property
    def borrowed_from(self) -> str | None:
        """The locale that stands in where this one has no text."""
        texts = (self.title, self.description or self.detail, self.causes, self.steps)
        return next(
            (each.lang for each in (*texts, self.next_action, self.deprecation_note) if each and each.lang),
            None,
        )


def view_entry(entry: Entry, site: Renderer) -> EntryView:
    registry = site.registry
    entries_url = "../../" if isinstance(entry, AsyncError) else "../"
    title = link_to(entry, site, entries_url).title
    first = registry.locales[0]
    description, detail = site.shown(entry.description, _block), site.shown(entry.detail, escape)
    view = EntryView(
        key=entry.key,
        name=entry.name,
        entries_url=entries_url,
        json_url=site.json_url(entries_url, entry.key),
        title=title,
        wire_title=Shown(entry.title[first], first) if entry.title[first] != title.html else None,
        summary=_summary(description or detail),
        description=description,
        detail=detail,
        causes=site.shown(entry.causes, _items),
        steps=site.shown(entry.resolution, _items),
        examples=[
            example_block(entry, body, site, f"fb-example-{n}") for n, body in enumerate(entry.examples)
        ],
        related=[link_to(registry.entries[key], site, entries_url) for key in entry.related],
        tags=entry.tags,
        members=_members(entry, site),
    )
    if entry.deprecated:
        view.is_deprecated = True
        view.deprecated_since = entry.deprecated.since
        view.deprecation_note = site.shown(entry.deprecated.note, _block)
        if entry.deprecated.replaced_by:
            view.replacement = link_to(registry.entries[entry.deprecated.replaced_by], site, entries_url)
    if isinstance(entry, ProblemType):
        view.type = entry.type
        view.statuses = tuple((status, phrase(status)) for status in entry.statuses)
        view.policy = site.policies[entry.retry]
        if not view.steps and entry.status in registry.statuses:
            view.guidance = site.shared_prose(registry.statuses[entry.status].guidance, entries_url)
        known = site.strings["known_headers"]
        view.headers = tuple((name, _inline(known.get(name.lower(), ""))) for name in entry.headers)
    else:
        view.next_action = site.shown(entry.next_action, escape)
    return view


def _members(entry: Entry, site: Renderer) -> Markup:
    uses = tuple(entry.members.items()) if isinstance(entry, ProblemType) else None

    def table() -> str:
        rows = standard_rows(site, is_async=uses is None) + extension_rows(site, uses or (), "../")
        return site.render("members.html", rows=rows)

    return site.part(("members", uses), table)


def _block(markdown: str) -> Markup:
    return Markup(prose.to_html(markdown))


def _inline(markdown: str) -> Markup:
    return Markup(prose.to_inline_html(markdown))


def _items(items: Iterable[str]) -> list[Markup]:
    return list(map(_inline, items))


def _summary(shown: Shown | None) -> str:
    text = unwrap(prose.text_of(str(shown.html).partition("</p>")[0])) if shown else ""
    return text if len(text) <= _SUMMARY_LENGTH else text[: _SUMMARY_LENGTH - 1].rstrip() + "…"
