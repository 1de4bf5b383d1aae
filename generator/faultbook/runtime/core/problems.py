"""The two kinds of error are plain values here: a problem, and the `error` of a failed resource."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .entries import AsyncEntry, ProblemEntry
from .field_errors import FieldError, FieldWording
from .identity import BLANK as BLANK
from .retry_after import retry_after

MEDIA_TYPE = "application/problem+json"  # A problem is sent with this `Content-Type`.
STANDARD_MEMBERS = ("type", "title", "status", "detail", "instance")  # RFC 9457 defines these.
ASYNC_MEMBERS = ("code", "title", "detail", "next_action")  # Any asynchronous error may have these.


def may_be_any_problem(type_uri: str, headers: Mapping[str, str]) -> bool:
    """Tell whether a response says that it is a problem, but no type was read from it.

    Its body may have been cut off, or have come too late, so it may be one of the API's own.
    """
    return type_uri == BLANK and headers.get("content-type", "").lower().startswith(MEDIA_TYPE)


class Problem(NamedTuple):
    """This is one RFC 9457 problem, received or about to be sent. Branch on its `type` or `slug`.

    >>> body = '{"type": "%s", "run_id": 7}' % catalog.problems["conflict"].type
    >>> problem = catalog.parse(409, {"X-Request-ID": "req_1"}, body)
    >>> problem.slug, problem.extensions, problem.request_id
    ('conflict', {'run_id': 7}, 'req_1')
    """

    type: str  # This URI identifies the type. It is `about:blank` if the body had none.
    status: int  # This is the HTTP status, whatever the body says.
    title: str  # If the body had no title, this is the entry's title or the status's phrase.
    detail: str | None  # This text explains what went wrong this time.
    instance: str | None  # This identifies the occurrence. It is usually the request's path.
    extensions: Mapping[str, Any]  # These are the params and all other members of the body.
    # The names are in lower case. A received problem has only the headers that are known to hold no secret.
    headers: Mapping[str, str]
    entry: ProblemEntry | None  # This is None if the catalog lacks the type.
    received: bool  # This is true if the problem was read from a response, and false if it was built here.
    code: str | None = None  # This is the entry's code, or else the body's, as text.
    candidates: tuple[str, ...] = ()  # If several groups share the code, these are the slugs that have it.
    request_id: str | None = None  # This comes from the body, or else from a header.
    idempotency_key: str | None = None  # This is the key that the request carried.
    attempts: int = 1  # The request was sent this many times.
    field_wording: FieldWording = FieldWording()  # This words the messages of `field_errors`.

    @property
    def slug(self) -> str | None:
        """Return the type's slug, or None if the catalog lacks the type."""
        return self.entry.slug if self.entry else None

    @property
    def field_errors(self) -> list[FieldError]:
        """Return the rejected fields, which are the objects in the member `errors`."""
        items = self.extensions.get("errors")
        objects = (item for item in items if isinstance(item, Mapping)) if isinstance(items, list) else ()
        return [FieldError.from_item(item, self.field_wording) for item in objects]

    def message(self, locale: str | None = None) -> str | None:
        """Return `detail`. If that is absent or is the registry's text, return that text in `locale`."""
        sent = self.detail
        return self.entry.translate("detail", sent, locale, self.extensions) if self.entry else sent

    def page(self, locale: str | None = None) -> str | None:
        """Return the URL of the page that explains the error, or None if the catalog lacks the error."""
        return self.entry.page(locale) if self.entry else None

    def retry_after(self, now: float | None = None) -> float | None:
        """Return the seconds that `Retry-After` asks for, or None if the header is absent or malformed."""
        return retry_after(self.headers, now)

    def as_dict(self) -> dict[str, Any]:
        """Return the body, ready to be written as JSON."""
        body: dict[str, Any] = {"type": self.type, "title": self.title, "status": self.status}
        if self.detail is not None:
            body["detail"] = self.detail
        if self.instance is not None:
            body["instance"] = self.instance
        body.update(self.extensions)
        return body

    def __repr__(self) -> str:
        # This text ends up in logs, so it leaves out the headers, in which a server may set a cookie.
        return f"Problem({self.as_dict()!r})"


class AsyncFailure(NamedTuple):
    """This is the `error` of a resource that failed after its request was accepted. Branch on its `code`."""

    code: str | None  # This is the code that was sent, as text, whether the catalog has it or not.
    title: str | None  # If no title was sent, this is the entry's.
    detail: str | None  # If no detail was sent, this is the entry's.
    next_action: str | None  # This tells the user what to do. If none was sent, it is the entry's.
    extensions: Mapping[str, Any]  # These are the params and all other members of the error.
    entry: AsyncEntry | None  # This is None if the catalog lacks the code.
    candidates: tuple[str, ...] = ()  # If several groups share the code, these are the names that have it.

    def message(self, locale: str | None = None) -> str | None:
        """Return `detail`. If that is absent or is the registry's text, return that text in `locale`."""
        sent = self.detail
        return self.entry.translate("detail", sent, locale, self.extensions) if self.entry else sent

    def advice(self, locale: str | None = None) -> str | None:
        """Return `next_action`. If that is absent or is the registry's text, return that text in `locale`."""
        sent = self.next_action
        return self.entry.translate("next_action", sent, locale, self.extensions) if self.entry else sent

    def page(self, locale: str | None = None) -> str | None:
        """Return the URL of the page that explains the error, or None if the catalog lacks the error."""
        return self.entry.page(locale) if self.entry else None
