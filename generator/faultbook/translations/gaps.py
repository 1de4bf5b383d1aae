"""What an entry lacks to be finished. `coverage` reports it, and the writers' file has a cell for it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from faultbook.registry.loader.project import LocalisedField, Project
from faultbook.registry.model import Entry, ProblemType
from faultbook.translations.status import LocaleStatus
from faultbook.yaml_files.document import Document

Gap = Literal["explanation", "steps", "retry", "title", "translation"]

# Writing any one of its fields closes a gap.
FIELDS_OF_GAP: dict[Gap, tuple[str, ...]] = {
    "explanation": ("description", "causes"),
    "steps": ("resolution",),
    "retry": ("retry",),
}
# `import` and `new` put these comments after a title that only stands in. The first also tells a later
# import that it may replace the title.
NO_TITLE = "the source has no title"
TRANSLATE_THIS = "translate this"


class PendingText(NamedTuple):
    """A text of an entry that one locale still needs."""

    locale: str
    field: str
    state: Literal["missing", "stale"]


@dataclass(slots=True)
class Gaps:
    """All that one entry lacks."""

    unwritten: list[Gap]  # These are the same in every locale.
    draft_titles: list[str]  # These are locales.
    translations: list[PendingText] = field(default_factory=list)

    def names(self, locale: str | None = None) -> list[Gap]:
        """Name the gaps of the entry's page in one locale or, by default, in any."""
        names = list(self.unwritten)
        if any(locale in (None, drafted) for drafted in self.draft_titles):
            names.append("title")
        if any(locale in (None, text.locale) for text in self.translations):
            names.append("translation")
        return names


def gaps_by_key(project: Project, statuses: Iterable[LocaleStatus]) -> dict[str, Gaps]:
    """Find the gaps of each entry. An earlier name's pending translations count as its successor's."""
    registry = project.registry
    gaps = {
        entry.key: Gaps(
            unwritten(entry), [locale for locale in entry.title if has_draft_title(entry, locale, document)]
        )
        for entry, document in project.entries()
    }
    for status in statuses:
        for text in (*status.missing, *status.stale):
            if isinstance(origin := text.origin, LocalisedField) and origin.owner:
                is_there = status.locale in text.values
                pending = PendingText(status.locale, origin.label, "stale" if is_there else "missing")
                gaps[registry.renamed(registry.entries[origin.owner]).key].translations.append(pending)
    return gaps


def unwritten(entry: Entry) -> list[Gap]:
    """Name what nobody has written in any locale. An asynchronous error has no retry policy to state."""
    return [
        gap for gap, names in FIELDS_OF_GAP.items() if not any(_is_written(entry, name) for name in names)
    ]


def _is_written(entry: Entry, name: str) -> bool:
    if name == "retry":
        return not isinstance(entry, ProblemType) or entry.retry_stated
    return bool(getattr(entry, name))


def has_draft_title(entry: Entry, locale: str, document: Document) -> bool:
    """Say whether a title has `…` for a value, or is still the stand-in that `import` or `new` marked.

    The mark alone is not enough, because people rewrite a title and leave its comment.
    """
    title = entry.title.get(locale)
    if title is None:
        return False
    if "…" in title or (title == entry.name and f"# {NO_TITLE}" in document.text):
        return True
    mark = f"# {TRANSLATE_THIS}"
    # The whole text is searched first, because finding a line means parsing the file again.
    return title.isascii() and mark in document.text and mark in document.place("title", locale).source
