"""The two kinds of error as values: a problem, and the `error` of a failed resource."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .entries import AsyncEntry, ProblemEntry
from .retry_after import retry_after

BLANK = "about:blank"
MEDIA_TYPE = "application/problem+json"
STANDARD_MEMBERS = ("type", "title", "status", "detail", "instance")
ASYNC_MEMBERS = ("code", "title", "detail", "next_action")


class Problem(NamedTuple):
    """One RFC 9457 problem, received or about to be sent. Branch on `type` or `slug`."""

    type: str
    status: int  # the HTTP status, whatever the body says
    title: str
    detail: str | None
    instance: str | None
    extensions: Mapping[str, Any]
    headers: Mapping[str, str]  # names in lower case; of a response's, only those known to be no secret
    entry: ProblemEntry | None  # None for a type that the catalog lacks
    received: bool  # read from a response, not built here
    code: str | None = None  # the entry's, or else the body's, as text
    candidates: tuple[str, ...] = ()  # the slugs that a code fits, where it fits several groups
    request_id: str | None = None  # from the body, or else from a header
    idempotency_key: str | None = None  # as the request carried it
    attempts: int = 1  # how often the request was sent

    @property
    def slug(self) -> str | None:
        """None for a type that the catalog lacks."""
        return self.entry.slug if self.entry else None

    def message(self, locale: str | None = None) -> str | None:
        """Give `detail`. If that is absent or is the registry's text, give that text in `locale`."""
        sent = self.detail
        return self.entry.translate("detail", sent, locale, self.extensions) if self.entry else sent

    def page(self, locale: str | None = None) -> str | None:
        """The URL of the page that explains it, if the catalog knows it."""
        return self.entry.page(locale) if self.entry else None

    def retry_after(self, now: float | None = None) -> float | None:
        """The seconds that `Retry-After` asks for. None if it is absent or junk."""
        return retry_after(self.headers, now)

    def as_dict(self) -> dict[str, Any]:
        """The body, ready for JSON."""
        body: dict[str, Any] = {"type": self.type, "title": self.title, "status": self.status}
        if self.detail is not None:
            body["detail"] = self.detail
        if self.instance is not None:
            body["instance"] = self.instance
        body.update(self.extensions)
        return body

    def __repr__(self) -> str:
        # Without the headers, where a problem of our own may set a cookie: this ends up in logs.
        return f"Problem({self.as_dict()!r})"


class AsyncFailure(NamedTuple):
    """The `error` of a resource that failed after its request was accepted. Branch on `code`."""

    code: str | None
    title: str | None
    detail: str | None
    next_action: str | None
    extensions: Mapping[str, Any]
    entry: AsyncEntry | None  # None for a code that the catalog lacks
    candidates: tuple[str, ...] = ()  # the names that the code fits, where it fits several groups

    def message(self, locale: str | None = None) -> str | None:
        """Give `detail`. If that is absent or is the registry's text, give that text in `locale`."""
        sent = self.detail
        return self.entry.translate("detail", sent, locale, self.extensions) if self.entry else sent

    def advice(self, locale: str | None = None) -> str | None:
        """Give `next_action`. If that is absent or is the registry's text, give that text in `locale`."""
        sent = self.next_action
        return self.entry.translate("next_action", sent, locale, self.extensions) if self.entry else sent

    def page(self, locale: str | None = None) -> str | None:
        """The URL of the page that explains it, if the catalog knows it."""
        return self.entry.page(locale) if self.entry else None
