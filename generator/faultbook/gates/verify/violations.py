"""The wording of everything that `verify` can find.

A message says nothing about one occurrence, so that repeats are equal. A recording may hold a secret
anywhere, so a message holds only statuses, text from Faultbook or the registry, and what `SafeNames` allows.
"""

from collections.abc import Sequence
from typing import NamedTuple

from faultbook.common.findings import Severity
from faultbook.common.suggest import listed
from faultbook.registry.model import ASYNC_PREFIX, Deprecation, Entry, Operation, ProblemType
from faultbook.runtime.core.problems import MEDIA_TYPE

_NAMED_MEDIA_TYPES = ("application/json", "application/xml", "text/html", "text/plain", "text/xml")
_ADD_IT = "add it with `faultbook new`, or `faultbook import` this recording"


class Violation(NamedTuple):
    """One way in which a response differs from the registry. It becomes a finding once it has a place."""

    rule: str
    message: str
    hint: str
    severity: Severity = "error"
    # This is an unregistered type or code. It is never printed, but keeps findings apart and guides the hint.
    unknown: str = ""
    shown: str = ""  # This is the same name if it is safe to print, and otherwise empty.


NO_ERROR_OBJECT = Violation(
    "missing-member",
    "a failed resource has no `error` object with a `code`",
    "clients branch on `error.code`: send it",
)
NOT_UNDERSTOOD = Violation(
    "not-understood",
    "not checked: this is neither a problem, a failed resource nor a known success",
    "send each error as a problem, and record it alone or as `body` beside `status` and `headers`",
    "warning",
)


def unreadable(defect: str) -> Violation:
    hint = "mend or remove this part of the recording"
    return Violation("unreadable-response", f"not checked: this {defect}", hint)


def body_not_recorded(status: int | None) -> Violation:
    message = f"not checked: the body of a {status} response was not recorded"
    hint = "save the HAR with content, or run `curl -i --compressed`"
    return Violation("body-not-recorded", message, hint, "warning")


def malformed_body(status: int | None) -> Violation:
    message = f"the body of a {status} response is not a JSON object"
    return Violation("malformed-body", message, "send the problem as one object, in UTF-8")


def wrong_media_type(status: int | None, media_type: str) -> Violation:
    if media_type in _NAMED_MEDIA_TYPES:
        how = f"as `{media_type}`"
    else:
        how = "with another media type" if media_type else "without a `Content-Type`"
    hint = f"send every error as `{MEDIA_TYPE}`, those of the framework and of proxies too"
    return Violation("wrong-media-type", f"a {status} response came {how}", hint)


def malformed_retry_after(status: int | None) -> Violation:
    message = (
        f"the `Retry-After` of a {status} response is neither a whole number of seconds nor an HTTP date"
    )
    return Violation("malformed-header", message, "send one of those: clients may ignore anything else")


def missing_type(status: int, problems: Sequence[ProblemType]) -> Violation:
    slugs = listed((problem.slug for problem in problems), most=5)
    message = f"a {status} response has no `type`, and the registry has {slugs} for that status"
    return Violation(
        "missing-type", message, "send the entry's type, or `about:blank` if none fits", "warning"
    )


def only_a_code(problem: ProblemType) -> Violation:
    message = f"`{problem.slug}` came with its code, and without its `type`"
    return Violation("missing-type", message, f"send `{problem.type}` as the type too", "warning")


def ambiguous_code(entries: Sequence[Entry]) -> Violation:
    names = listed((entry.name for entry in entries), most=5)
    message = f"not checked against an entry: the code `{entries[0].code}` fits {names}"
    return Violation("ambiguous-code", message, "name the API with `--group`", "warning")


def code_mismatch(
    problem: ProblemType, owners: Sequence[ProblemType], unknown: str = "", shown: str = ""
) -> Violation:
    sent = (
        f"the code of {listed((owner.slug for owner in owners), most=5)}"
        if owners
        else f"an unregistered code{_aside(shown)}".removesuffix(",")
    )
    own = f"its own is `{problem.code}`" if problem.code else "it has none of its own"
    message = f"`{problem.slug}` came with {sent}, and {own}"
    return Violation(
        "code-mismatch", message, "send the type and the code of one entry", "error", unknown, shown
    )


def other_group(entry: Entry) -> Violation:
    message = f"`{entry.name}` belongs to another group"
    hint = "send a type of this group, or leave the other API's responses out with `--only`"
    rule = "unregistered-type" if isinstance(entry, ProblemType) else "unregistered-code"
    return Violation(rule, message, hint)


def unregistered_field_error(name: str, code: str, shown: str) -> Violation:
    message = f"in `{name}`, a code inside `errors`{_aside(shown)} is not in the registry"
    return Violation("unregistered-field-error", message, "add it to `field_errors`", "warning", code, shown)


def unregistered_type(uri: str, shown: str, status: int | None) -> Violation:
    message = f"the type of this {status or 'error'} response{_aside(shown)} is not in the registry"
    return Violation("unregistered-type", message, _ADD_IT, "error", uri, shown)


def unregistered_problem_code(code: str, shown: str) -> Violation:
    """This is only a warning, because a problem without a type may carry any member."""
    message = f"the code of this response{_aside(shown)} is not in the registry"
    return Violation("unregistered-code", message, _ADD_IT, "warning", code, shown)


def unregistered_code(code: str, shown: str) -> Violation:
    message = f"the code of this failed resource{_aside(shown)} is not in the registry"
    return Violation("unregistered-code", message, "add it under registry/async/", "error", code, shown)


def _aside(shown: str) -> str:
    return f", `{shown}`," if shown else ""


def undeclared_type(problem: ProblemType, operations: Sequence[Operation]) -> Violation:
    names = " or ".join(dict.fromkeys(f"`{operation.name}`" for operation in operations))
    message = f"{names} returned `{problem.slug}`, which it does not declare"
    return Violation("undeclared-type", message, "add it to the operation's `x-problem-types`", "warning")


def two_statuses(name: str, stated: int, sent: int | None) -> Violation:
    message = f"`{name}` says `status: {stated}` in a response of HTTP status {sent}"
    return Violation("status-mismatch", message, "send the same status in both places")


def unregistered_status(problem: ProblemType, status: int) -> Violation:
    registered = " or ".join(map(str, problem.statuses))
    message = f"`{problem.slug}` came with status {status}, and is registered with {registered}"
    hint = "send the registered status, or list the other under `other_statuses`"
    return Violation("status-mismatch", message, hint)


def title_drift(name: str, registered: str | None) -> Violation:
    message = f"`{name}` came with a title other than the registered `{registered}`"
    return Violation("title-drift", message, "send the registered title; put what varies in `detail`")


def missing_header(name: str, header: str) -> Violation:
    hint = "send it, or take it out of the entry's `headers`"
    return Violation("missing-header", f"`{name}` came without the header `{header}`", hint)


def unmarked_translation(name: str) -> Violation:
    message = f"`{name}` came in translation, without the header `Content-Language`"
    return Violation("missing-header", message, "send it, or answer in the first locale")


def missing_member(name: str, member: str, severity: Severity = "error") -> Violation:
    hint = "send it" if severity == "warning" else "send it, or change the entry"
    return Violation("missing-member", f"`{name}` came without the member `{member}`", hint, severity)


def ill_typed(name: str, member: str, how: str) -> Violation:
    hint = "clients take a member of the wrong type for absent: correct the server, or the schema"
    return Violation("ill-typed-member", f"in `{name}`, `{member}` {how}", hint)


def unfilled_placeholder(name: str, member: str, placeholder: str) -> Violation:
    message = f"in `{name}`, `{member}` came with `{{{placeholder}}}` unfilled"
    return Violation("unfilled-placeholder", message, "put the value into the text before it is sent")


def unfillable_placeholder(name: str, member: str, placeholder: str) -> Violation:
    hint = f"add it to the entry's `params`, or write `\\{{{placeholder}}}` for the braces themselves"
    return unfilled_placeholder(name, member, placeholder)._replace(hint=hint, severity="warning")


def deprecated(name: str, deprecation: Deprecation) -> Violation:
    successor = (deprecation.replaced_by or "").removeprefix(ASYNC_PREFIX)
    hint = f"send `{successor}` instead" if successor else "stop sending it"
    return Violation("deprecated-type", f"`{name}` is deprecated, and still sent", hint, "warning")
