"""These classes are the catalog's entries, as servers and clients use them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from ..languages import shown_locale
from .messages import fill, placeholders
from .statuses import RetryPolicy

ASYNC_PREFIX = "async/"  # The key of an asynchronous error starts with this, so it never equals a slug.


class CatalogEntry:
    """A catalog has two kinds of entry, problem types and asynchronous errors. This is what they share."""

    name: str  # This is a problem type's slug, or an asynchronous error's `group/code` or code.
    key: str  # This is unique across both kinds: the slug, or `async/` and the name.

    def __init__(self, record: Mapping[str, Any], locales: Sequence[str]) -> None:
        self.record = record  # This is the entry as `catalog.json` stores it.
        self.locales = locales  # These are the catalog's locales.
        self.group: str | None = record.get("group")  # This is None for an entry outside every group.
        # These are the entry's own values, by name. Every occurrence has all of them.
        self.params: Mapping[str, Mapping[str, Any]] = record.get("params", {})
        # These are the extension members that it may carry. Each says whether it is `required`.
        self.members: Mapping[str, Mapping[str, bool]] = record.get("members", {})
        # This is None unless the entry is deprecated. It may hold `since` and `replaced_by`.
        self.deprecated: Mapping[str, Any] | None = record.get("deprecated")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    @property
    def renamed_to(self) -> str | None:
        """Return the key of the entry that this one was renamed to, or None if it was not renamed."""
        return self.deprecated["replaced_by"] if self.deprecated and self.deprecated.get("renamed") else None

    @cached_property
    def value_names(self) -> Sequence[str]:
        """Return the names that a placeholder may use: the params and the required members."""
        return [*self.params, *(name for name, use in self.members.items() if use["required"])]

    def message(self, field: str, locale: str | None, values: Mapping[str, Any]) -> str | None:
        """Return the text of a field such as `detail`, filled in with `values`.

        Return None if the entry has no such text, or if a value that the text needs is missing.
        """
        missing = set(self.value_names).difference(values)
        if missing and missing.intersection(placeholders(self._text(field, locale) or "")):
            return None
        return self._filled(field, locale, values)

    def translate(
        self, field: str, sent: str | None, locale: str | None, values: Mapping[str, Any]
    ) -> str | None:
        """Return a field's text in `locale`, unless the server `sent` words of its own.

        The server's words are its own if they differ from the registry's text in every locale.
        """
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
        """Return the title in the locale that best fits a language tag, or else in the first locale.

        The other methods choose their language in the same way.
        """
        return self._text("title", locale) or ""

    def detail(self, locale: str | None = None, values: Mapping[str, Any] | None = None) -> str | None:
        """Return the default `detail`. A placeholder that `values` lacks stays in its braces."""
        return self._filled("detail", locale, values)

    def page(self, locale: str | None = None) -> str:
        """Return the URL of the entry's page."""
        return self._text("pages", locale) or ""


class ProblemEntry(CatalogEntry):
    """This is a problem type, as the registry describes it."""

    def __init__(self, record: Mapping[str, Any], locales: Sequence[str]) -> None:
        super().__init__(record, locales)
        self.slug: str = record["slug"]  # A server raises the type by this name.
        self.name = self.key = self.slug
        self.type: str = record["type"]  # This URI is sent as the body's `type`.
        self.status: int = record["status"]  # This HTTP status is sent by default.
        # These are all the statuses that it may be sent with. The default comes first.
        self.statuses: tuple[int, ...] = (self.status, *record.get("other_statuses", ()))
        self.retry: RetryPolicy = record["retry"]  # This says when a client may send the request again.
        self.code: str | None = record.get("code")  # A code is always text here, even if it is a number.


class AsyncEntry(CatalogEntry):
    """This is an asynchronous error, as the registry describes it."""

    def __init__(self, record: Mapping[str, Any], locales: Sequence[str]) -> None:
        super().__init__(record, locales)
        self.code: str = record["code"]  # This is sent as `error.code`.
        self.name = f"{self.group}/{self.code}" if self.group else self.code
        self.key = ASYNC_PREFIX + self.name

    def next_action(self, locale: str | None = None, values: Mapping[str, Any] | None = None) -> str | None:
        """Return the text that a client shows its user as the next step."""
        return self._filled("next_action", locale, values)
