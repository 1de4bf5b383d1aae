"""The catalog's entries, as servers and clients use them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from .languages import shown_locale
from .messages import fill, placeholders
from .statuses import RetryPolicy


class _Entry:
    name: str  # a slug, or a group and a code

    def __init__(self, record: Mapping[str, Any], locales: Sequence[str]) -> None:
        self.record = record  # as in catalog.json
        self.locales = locales
        self.group: str | None = record.get("group")
        self.params: Mapping[str, Mapping[str, Any]] = record.get("params", {})
        self.members: Mapping[str, Mapping[str, bool]] = record.get("members", {})
        self.deprecated: Mapping[str, Any] | None = record.get("deprecated")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    @property
    def renamed_to(self) -> str | None:
        """The entry whose earlier name this is: a slug, or `async/` and a name."""
        return self.deprecated["replaced_by"] if self.deprecated and self.deprecated.get("renamed") else None

    @cached_property
    def value_names(self) -> Sequence[str]:
        """What every occurrence has, and a placeholder may name."""
        return [*self.params, *(name for name, use in self.members.items() if use["required"])]

    def message(self, field: str, locale: str | None, values: Mapping[str, Any]) -> str | None:
        """The field's text, filled in. None if there is none, or if a value that it needs is missing."""
        missing = set(self.value_names).difference(values)
        if missing and missing.intersection(placeholders(self._text(field, locale) or "")):
            return None
        return self._filled(field, locale, values)

    def translate(
        self, field: str, sent: str | None, locale: str | None, values: Mapping[str, Any]
    ) -> str | None:
        """Keep the text that a server sent, unless it is absent or is the field's own text in some locale."""
        if sent and all(sent != self.message(field, language, values) for language in self.locales):
            return sent
        return self.message(field, locale, values) or sent

    def _filled(self, field: str, locale: str | None, values: Mapping[str, Any] | None) -> str | None:
        text = self._text(field, locale)
        if text is None or "{" not in text:
            return text
        return fill(text, {name: values[name] for name in self.value_names if values and name in values})

    def _text(self, field: str, locale: str | None) -> str | None:
        texts: Mapping[str, str] = self.record.get(field, {})
        language = shown_locale(texts, locale, self.locales)
        return texts[language] if language else None

    def title(self, locale: str | None = None) -> str:
        """In the locale that serves a language tag, or else in the first. The other texts work alike."""
        return self._text("title", locale) or ""

    def detail(self, locale: str | None = None, values: Mapping[str, Any] | None = None) -> str | None:
        """What a server sends unless it gives its own. A placeholder that `values` lacks stays in braces."""
        return self._filled("detail", locale, values)

    def page(self, locale: str | None = None) -> str:
        """The URL of the entry's page."""
        return self._text("pages", locale) or ""


class ProblemEntry(_Entry):
    """A problem type, as the registry describes it."""

    def __init__(self, record: Mapping[str, Any], locales: Sequence[str]) -> None:
        super().__init__(record, locales)
        self.slug: str = record["slug"]
        self.name = self.slug
        self.type: str = record["type"]
        self.status: int = record["status"]
        self.statuses: tuple[int, ...] = (self.status, *record.get("other_statuses", ()))
        self.retry: RetryPolicy = record["retry"]
        self.code: str | None = record.get("code")


class AsyncEntry(_Entry):
    """An asynchronous error, as the registry describes it."""

    def __init__(self, record: Mapping[str, Any], locales: Sequence[str]) -> None:
        super().__init__(record, locales)
        self.code: str = record["code"]
        self.name = f"{self.group}/{self.code}" if self.group else self.code

    def next_action(self, locale: str | None = None, values: Mapping[str, Any] | None = None) -> str | None:
        """What a client shows its user as the next step."""
        return self._filled("next_action", locale, values)
