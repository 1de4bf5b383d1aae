"""The catalog's entries, as servers and clients use them."""

from collections.abc import Mapping, Sequence
from typing import Any

from .languages import match_locale
from .statuses import RetryPolicy


class _Entry:
    __slots__ = ("locales", "record")

    def __init__(self, record: Mapping[str, Any], locales: Sequence[str]) -> None:
        self.record = record  # as in catalog.json
        self.locales = locales

    def language(self, field: str, locale: str | None = None) -> str | None:
        """The locale that a field is shown in: the one asked for, else the first that has it."""
        texts = self.record.get(field, ())
        if locale and (matched := match_locale(locale, self.locales)) in texts:
            return matched
        return next((other for other in self.locales if other in texts), None)

    def _text(self, field: str, locale: str | None) -> str | None:
        language = self.language(field, locale)
        return str(self.record[field][language]) if language else None

    def title(self, locale: str | None = None) -> str:
        """In the locale that serves a language tag, or else in the first. The other texts work alike."""
        return self._text("title", locale) or ""

    def detail(self, locale: str | None = None) -> str | None:
        """What a server sends unless it gives its own."""
        return self._text("detail", locale)

    def page(self, locale: str | None = None) -> str:
        """The URL of the entry's page."""
        return self._text("pages", locale) or ""


class ProblemEntry(_Entry):
    """A problem type, as the registry describes it."""

    __slots__ = ("members", "retry", "slug", "status", "statuses", "type")

    def __init__(self, record: Mapping[str, Any], locales: Sequence[str]) -> None:
        super().__init__(record, locales)
        self.slug: str = record["slug"]
        self.type: str = record["type"]
        self.status: int = record["status"]
        self.statuses: tuple[int, ...] = (self.status, *record.get("other_statuses", ()))
        self.retry: RetryPolicy = record["retry"]
        self.members: Mapping[str, Mapping[str, bool]] = record.get("members", {})

    def __repr__(self) -> str:
        return f"<ProblemEntry {self.slug}>"


class AsyncEntry(_Entry):
    """An asynchronous error, as the registry describes it."""

    __slots__ = ("code",)

    def __init__(self, record: Mapping[str, Any], locales: Sequence[str]) -> None:
        super().__init__(record, locales)
        self.code: str = record["code"]

    def next_action(self, locale: str | None = None) -> str | None:
        """What a client shows its user as the next step."""
        return self._text("next_action", locale)

    def __repr__(self) -> str:
        return f"<AsyncEntry {self.code}>"
