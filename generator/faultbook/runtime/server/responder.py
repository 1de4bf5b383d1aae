"""This module turns an error into the response that is sent. Every server adapter uses it."""

import json
import logging
import re
import sys
import uuid
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict, Unpack
from urllib.parse import quote

from ..catalog import Catalog
from ..core.entries import ProblemEntry
from ..core.errors import ProblemError
from ..core.field_errors import FieldError
from ..core.headers import Headers, header_pairs, lower_headers
from ..core.json_types import has_type
from ..core.log import logger
from ..core.problems import BLANK, MEDIA_TYPE, STANDARD_MEMBERS, Problem
from ..core.statuses import phrase
from ..languages import preferred_locale
from .exception_mapping import Converter, ExceptionMapping
from .framework_types import VALIDATION, framework_types, item_keys, takes_errors

# These headers describe a body, so they are dropped when a problem replaces that body.
BODY_HEADERS = frozenset(("content-type", "content-length", "content-encoding", "content-language", "etag"))
_REQUEST_ID = re.compile(r"[A-Za-z0-9_.:=+/|-]{1,200}")


class InstallOptions(TypedDict, total=False):
    """These are the options of every adapter's `install`."""

    # This maps a status or "validation" to the slug that is sent for it. None means `about:blank`.
    types: Mapping[Any, str | None]
    group: str  # This group's types are tried for the framework's errors before the ungrouped ones.
    # This maps the service's own exception classes to a slug, or to a function that returns the error.
    exceptions: Mapping[Any, str | Converter]
    # This function gets each finished body, and returns the one to send.
    render: Callable[[dict[str, Any]], Mapping[str, Any]]
    negotiate_language: bool  # If this is true, texts follow the request's `Accept-Language`.
    challenge: str  # This is the `WWW-Authenticate` of a 401 that has none. The default is `Bearer`.
    request_id: Callable[[Any], object]  # This function gets the framework's request, and returns its id.
    request_id_header: str  # This header carries the id in both directions. The default is `X-Request-ID`.


class Incoming(NamedTuple):
    """This is the request that failed."""

    request: Any  # This is the framework's own object. In every framework it has `headers`.
    path: str  # The path is percent-decoded.


class Reply(NamedTuple):
    """This is a finished response, which an adapter copies into its framework's class."""

    status: int  # This is the HTTP status.
    headers: list[tuple[str, str]]  # The names are in lower case, and may repeat.
    body: bytes  # This is JSON in UTF-8.


class Responder:
    """A responder makes the reply to each kind of error, following the options of `install`."""

    def __init__(self, catalog: Catalog, **options: Unpack[InstallOptions]) -> None:
        for name in options.keys() - InstallOptions.__annotations__.keys():
            raise TypeError(
                f"`{name}` is not an option of `install`: use {', '.join(InstallOptions.__annotations__)}"
            )
        self._catalog = catalog
        # These are the problem types that are sent for the framework's own errors.
        self.types = framework_types(catalog, options.get("types", {}), options.get("group"))
        # `problem_in(exception)` returns the problem that an exception stands for, or None for a crash.
        self.problem_in = ExceptionMapping(catalog, options.get("exceptions", {})).find
        self._render = options.get("render")
        self._negotiate = options.get("negotiate_language", False)
        self._challenge = options.get("challenge", "Bearer")
        self._find_id = options.get("request_id")
        self._id_header = options.get("request_id_header", "X-Request-ID").lower()

    def for_problem(self, error: ProblemError, incoming: Incoming) -> Reply:
        """Answer a problem that the application raised. A 5xx problem that has a cause is also reported."""
        if error._rejected_fields is not None:
            return self.for_validation(error._rejected_fields, incoming, error.problem.status)
        reply = self._reply(error.problem, incoming, ())
        has_cause = error.__cause__ or (error.__context__ and not error.__suppress_context__)
        if reply.status >= 500 and has_cause:
            # The framework takes this error for handled, so nobody else will report its cause.
            if sentry := sys.modules.get("sentry_sdk"):  # Sentry may not be listening to the log.
                sentry.capture_exception(error)
            self._log(error, incoming, reply, traceback=True)
        return reply

    def for_crash(
        self, error: BaseException, incoming: Incoming, headers: Headers = (), *, traceback: bool = False
    ) -> Reply:
        """Answer an unhandled exception with a 500 problem.

        The framework reports the crash itself. Our line in the log ties the request id to that report.
        """
        reply = self.for_status(500, incoming, headers)
        self._log(error, incoming, reply, traceback=traceback)
        return reply

    def for_status(
        self, status: int, incoming: Incoming, headers: Headers = (), detail: object = None
    ) -> Reply:
        """Answer one of the framework's own errors.

        `detail` is what the application gave to `abort` or the like.
        """
        return self._reply(self._problem(self.types.get(status), status, detail), incoming, headers)

    def for_validation(self, errors: Sequence[FieldError], incoming: Incoming, status: int) -> Reply:
        """Answer a request with rejected fields. `status` is used if the registry has no validation type."""
        entry, catalog = self.types.get(VALIDATION), self._catalog
        status = entry.status if entry else status
        locale = self._locale(incoming, catalog.locales)
        items = [error.as_item(catalog.field_wording, locale) for error in errors]
        if entry and not takes_errors(catalog, entry):
            # The type has no `errors`, so `detail` lists each distinct "place: message".
            parts = ("pointer", "parameter", "header", "detail")
            lines = (": ".join(filter(None, map(item.get, parts))) for item in items)
            return self._reply(self._problem(entry, status, "; ".join(dict.fromkeys(lines))), incoming, ())
        keys = item_keys(catalog)
        items = [{key: value for key, value in item.items() if key in keys} for item in items]
        distinct = list({_json(item): item for item in items}.values())
        return self._reply(self._problem(entry, status, {"errors": distinct}), incoming, ())

    def _problem(self, entry: ProblemEntry | None, status: int, content: object) -> Problem:
        code = self._catalog.sent_code(entry) if entry else {}
        members: dict[str, Any] = code | _as_members(content, code)
        detail = members.pop("detail", None)
        if entry is None:
            return Problem(BLANK, status, phrase(status), detail, None, members, {}, None, False)
        detail = detail or entry.detail(None, members)
        return Problem(entry.type, status, entry.title(), detail, None, members, {}, entry, False)

    def _locale(self, incoming: Incoming, texts: Container[str]) -> str:
        """Return the client's choice among the languages that a text has, or else the first of them."""
        offered = [locale for locale in self._catalog.locales if locale in texts] or self._catalog.locales
        accepted = incoming.request.headers.get("accept-language", "") if self._negotiate else ""
        return (accepted and preferred_locale(accepted, offered)) or offered[0]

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

    def _reply(self, problem: Problem, incoming: Incoming, given_headers: Headers) -> Reply:
        """Add a problem's `instance`, request id and language, and the headers that HTTP requires."""
        headers = [
            (name.lower(), str(value))
            for name, value in (*header_pairs(given_headers), *problem.headers.items())
            if name.lower() not in BODY_HEADERS
        ]
        present = lower_headers(headers)
        body = problem.as_dict()
        body.setdefault("instance", _instance(incoming.path))

        member = self._catalog.request_id_member
        request_id = self._request_id(incoming, body.get(member or ""), present.get(self._id_header))
        if member and self._may_carry(problem.entry, member):
            body.setdefault(member, request_id)

        language = self._translate(body, problem, incoming)
        needed = {"content-type": MEDIA_TYPE, "content-language": language, self._id_header: request_id}
        if problem.status == 401:
            needed["www-authenticate"] = self._challenge
        if problem.status == 405:
            needed["allow"] = ""  # RFC 9110 requires this header, and allows it to be empty.
        headers += [(name, value) for name, value in needed.items() if name not in present]
        if self._negotiate and "accept-language" not in present.get("vary", "").lower():
            headers.append(("vary", "Accept-Language"))
        return Reply(problem.status, headers, self._content(body))

    def _content(self, body: dict[str, Any]) -> bytes:
        """Return the body as JSON, after the `render` option has had its turn."""
        content = _json(body)
        if self._render is None:
            return content
        try:
            # The function gets a copy, as a client would read it, so it may change any part.
            return _json({**self._render(json.loads(content))})
        except Exception:  # The client still needs its answer.
            logger.exception("The `render` function failed, or returned no mapping")
            return content

    def _request_id(self, incoming: Incoming, *given: object) -> str:
        """Return the first usable id: one that is `given`, the application's, the request's, or a new one."""
        try:
            found = self._find_id and self._find_id(incoming.request)
        except Exception:  # The error may have come before the middleware that sets the id.
            logger.exception("The `request_id` function failed")
            found = None
        for candidate in (*given, found, incoming.request.headers.get(self._id_header)):
            if candidate and _REQUEST_ID.fullmatch(str(candidate)):
                return str(candidate)
        return str(uuid.uuid4())

    def _may_carry(self, entry: ProblemEntry | None, name: str) -> bool:
        """Tell whether a problem of this type may have the named member, with text as its value."""
        member = self._catalog.members.get(name)
        if member is None or not has_type("", member["schema"]):
            return False
        return name in entry.members if entry else bool(member["common"])

    def _translate(self, body: dict[str, Any], problem: Problem, incoming: Incoming) -> str:
        """Put the registry's texts in the body into the client's language, and return that language."""
        entry = problem.entry
        if entry is None:
            return "en"
        locale = self._locale(incoming, entry.record["title"])
        if self._negotiate:
            body["title"] = entry.title(locale)
        if problem.detail is not None and problem.detail == entry.detail(None, problem.extensions):
            body["detail"] = entry.detail(locale, body)  # Unlike `extensions`, the body has the request id.
        return locale


def _as_members(detail: object, code: Mapping[str, object]) -> dict[str, Any]:
    """Turn what the application gave to `HTTPException` or `abort` into members, losing none of it.

    A key that the problem needs for itself gets the prefix `detail_`.
    """
    if detail is None:
        return {}
    if not isinstance(detail, Mapping | list | tuple):
        return {"detail": str(detail)}
    named = (
        {str(key): value for key, value in detail.items()}
        if isinstance(detail, Mapping)
        else {"details": detail}
    )
    # JSON has no NaN or Infinity, and one of them would make the whole body unreadable.
    given = json.loads(_json(named), parse_constant=lambda _: None)
    members = {}
    for name, value in given.items():
        is_standard = name in STANDARD_MEMBERS and not (name == "detail" and isinstance(value, str))
        if is_standard or code.get(name, value) != value:
            while name in given:
                name = f"detail_{name}"
        members[name] = value
    return members


def _json(body: Mapping[str, Any]) -> bytes:
    text = json.dumps(body, ensure_ascii=False, separators=(",", ":"), default=str)
    return text.encode(errors="backslashreplace")


def _instance(path: str) -> str:
    """Return a path as a URI reference. `//x` becomes `/.//x`, because it would otherwise name a host."""
    reference = quote(path, safe="/:@!$&'()*+,;=", errors="replace")
    return "/." + reference if reference.startswith("//") else reference
