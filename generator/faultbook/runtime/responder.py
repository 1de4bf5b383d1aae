"""From an error to the response that is sent: all that the server adapters share."""

import json
import logging
import re
import sys
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict, TypeGuard, Unpack
from urllib.parse import quote

from .catalog import Catalog
from .entries import ProblemEntry
from .errors import ProblemError
from .languages import preferred_locale
from .mapping import VALIDATION, framework_types, takes_errors
from .parsing import has_type
from .problems import BLANK, MEDIA_TYPE, STANDARD_MEMBERS, Problem
from .responses import Headers, lower_headers
from .statuses import phrase

logger = logging.getLogger(__package__)

# These describe the body that a problem replaces.
BODY_HEADERS = frozenset(("content-type", "content-length", "content-encoding", "content-language", "etag"))
_REQUEST_ID = re.compile(r"[A-Za-z0-9_.:=+/|-]{1,200}")


class Options(TypedDict, total=False):
    types: Mapping[Any, str | None]  # a status or "validation", to a slug (None: `about:blank`)
    negotiate_language: bool
    challenge: str  # `WWW-Authenticate`, for a 401 that has none
    request_id: Callable[[Any], object]  # given the framework's request
    request_id_header: str


class Incoming(NamedTuple):
    request: Any  # the framework's; all have `headers`
    path: str  # percent-decoded


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class Responder:
    def __init__(self, catalog: Catalog, **options: Unpack[Options]) -> None:
        for name in options.keys() - Options.__annotations__.keys():
            raise TypeError(
                f"`{name}` is not an option of `install`: use {', '.join(Options.__annotations__)}"
            )
        self._catalog = catalog
        self._types = framework_types(catalog, options.get("types", {}))
        self._negotiate = options.get("negotiate_language", False)
        self._challenge = options.get("challenge", "Bearer")
        self._find_id = options.get("request_id")
        self._id_header = options.get("request_id_header", "X-Request-ID").lower()

    def is_ours(self, error: BaseException) -> TypeGuard[ProblemError]:
        """Raised to be sent. A problem received from another API is a failure of ours, like any other."""
        return isinstance(error, self._catalog.error_class) and not error.problem.received

    def for_problem(self, error: ProblemError, incoming: Incoming) -> Reply:
        reply = self._reply(error.problem, incoming, ())
        has_cause = error.__cause__ or (error.__context__ and not error.__suppress_context__)
        if reply.status >= 500 and has_cause:
            # The framework takes this error for handled, so nobody else will report its cause.
            if sentry := sys.modules.get("sentry_sdk"):  # it need not be listening to the log
                sentry.capture_exception(error)
            self._log(error, incoming, reply, traceback=True)
        return reply

    def for_crash(
        self, error: BaseException, incoming: Incoming, headers: Headers = (), *, traceback: bool = False
    ) -> Reply:
        """The framework reports a crash itself. Our line in the log ties the request id to that report."""
        reply = self.for_status(500, incoming, headers)
        self._log(error, incoming, reply, traceback=traceback)
        return reply

    def for_status(
        self, status: int, incoming: Incoming, headers: Headers = (), detail: object = None
    ) -> Reply:
        members = _as_members(detail)
        text = members.pop("detail", None)
        return self._reply(_problem(self._types.get(status), status, text, members), incoming, headers)

    def for_validation(self, errors: Sequence[Mapping[str, str]], incoming: Incoming) -> Reply:
        entry = self._types.get(VALIDATION)
        status = entry.status if entry else 422
        if entry is None or takes_errors(self._catalog, entry):
            return self._reply(_problem(entry, status, None, {"errors": errors}), incoming, ())
        detail = "; ".join(": ".join(reversed(list(error.values()))) for error in errors)
        return self._reply(_problem(entry, status, detail, {}), incoming, ())

    def _log(self, error: BaseException, incoming: Incoming, reply: Reply, *, traceback: bool) -> None:
        # An error tracker would count an ERROR that has no traceback as a second failure.
        logger.log(
            logging.ERROR if traceback else logging.WARNING,
            "%s at %s (request id %s)",
            type(error).__name__,
            _instance(incoming.path),
            dict(reply.headers)[self._id_header],
            exc_info=error if traceback else None,
        )

    def _reply(self, problem: Problem, incoming: Incoming, kept: Headers) -> Reply:
        pairs: Iterable[tuple[str, str]] = kept.items() if hasattr(kept, "items") else kept
        headers = [
            (name.lower(), str(value))
            for name, value in (*pairs, *problem.headers.items())
            if name.lower() not in BODY_HEADERS
        ]
        present = lower_headers(headers)
        body = problem.as_dict()
        body.setdefault("instance", _instance(incoming.path))

        member = self._catalog.request_id_member
        request_id = self._request_id(incoming, body.get(member or ""), present.get(self._id_header))
        if member and self._may_carry(problem.entry, member):
            body.setdefault(member, request_id)

        language = self._translate(body, problem.entry, incoming) if problem.entry else "en"
        needed = {"content-type": MEDIA_TYPE, "content-language": language, self._id_header: request_id}
        if problem.status == 401:
            needed["www-authenticate"] = self._challenge
        if problem.status == 405:
            needed["allow"] = ""  # RFC 9110 requires the header; empty, it says that no method is known
        headers += [(name, value) for name, value in needed.items() if name not in present]
        if self._negotiate and "accept-language" not in present.get("vary", "").lower():
            headers.append(("vary", "Accept-Language"))
        content = json.dumps(body, ensure_ascii=False, separators=(",", ":"), default=str)
        return Reply(problem.status, headers, content.encode(errors="backslashreplace"))

    def _request_id(self, incoming: Incoming, *given: object) -> str:
        try:
            found = self._find_id and self._find_id(incoming.request)
        except Exception:  # say, the error came before the middleware that sets the id
            logger.exception("The `request_id` function failed")
            found = None
        for candidate in (*given, found, incoming.request.headers.get(self._id_header)):
            if candidate and _REQUEST_ID.fullmatch(str(candidate)):
                return str(candidate)
        return str(uuid.uuid4())

    def _may_carry(self, entry: ProblemEntry | None, name: str) -> bool:
        member = self._catalog.members.get(name)
        if member is None or not has_type("", member["schema"]):
            return False
        return name in entry.members if entry else bool(member["common"])

    def _translate(self, body: dict[str, Any], entry: ProblemEntry, incoming: Incoming) -> str:
        """Put the registry's texts in the reader's language, and say which that is."""
        locale = None
        if self._negotiate:
            offered = [locale for locale in self._catalog.locales if locale in entry.record["title"]]
            locale = preferred_locale(incoming.request.headers.get("accept-language", ""), offered)
            body["title"] = entry.title(locale)
            if "detail" in body and body["detail"] == entry.detail():
                body["detail"] = entry.detail(locale)
        return entry.language("title", locale) or self._catalog.locales[0]


def _as_members(detail: object) -> dict[str, Any]:
    """What the application gave to `HTTPException` or `abort`, with none of it lost."""
    if detail is None:
        return {}
    if isinstance(detail, list | tuple):
        return {"details": detail}
    if not isinstance(detail, Mapping):
        return {"detail": str(detail)}
    members = {}
    for key, value in detail.items():
        name = str(key)
        if name in STANDARD_MEMBERS and not (name == "detail" and isinstance(value, str)):
            while name in detail:
                name = f"detail_{name}"
        members[name] = value
    return members


def _problem(
    entry: ProblemEntry | None, status: int, detail: str | None, members: Mapping[str, Any]
) -> Problem:
    if entry is None:
        return Problem(BLANK, status, phrase(status), detail, None, members, {}, None, False)
    return Problem(
        entry.type, status, entry.title(), detail or entry.detail(), None, members, {}, entry, False
    )


def _instance(path: str) -> str:
    reference = quote(path, safe="/:@!$&'()*+,;=", errors="replace")
    return "/." + reference if reference.startswith("//") else reference  # `//x` would name the host x
