"""The checks that compare one response with what the registry promises."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any, Literal

from faultbook.gates.verify import violations
from faultbook.gates.verify.members import MemberCheck, member_checks
from faultbook.gates.verify.placeholders import PlaceholderCheck
from faultbook.gates.verify.routes import Routes
from faultbook.gates.verify.safe_names import SafeNames
from faultbook.gates.verify.violations import Violation
from faultbook.recordings.response import (
    HTTP_STATUSES,
    RecordedResponse,
    async_errors,
    is_problem,
    is_success,
)
from faultbook.registry.groups import narrowed
from faultbook.registry.loader.project import Project
from faultbook.registry.model import MESSAGE_FIELDS, Entry, ProblemType, Registry, by_status
from faultbook.runtime.core.field_messages import FIELD_MESSAGES
from faultbook.runtime.core.identity import BLANK, code_text, find_code, identify
from faultbook.runtime.core.problems import ASYNC_MEMBERS, MEDIA_TYPE
from faultbook.runtime.core.retry_after import retry_after

ReportViolation = Callable[[Violation], None]
Outcome = Literal["checked", "success", "not understood"]

# A message says this in place of a name that the registry lacks. Only one finding tries to show that name.
_UNREGISTERED = "(unregistered)"


class Conformance:
    """Checks single responses against a registry, or against one group and the ungrouped entries."""

    def __init__(self, whole: Registry, group: str | None = None, withheld: Iterable[Entry] = ()) -> None:
        self.registry = registry = narrowed(whole, group)
        self._all_groups = whole
        self._shown = SafeNames(whole, withheld).shown
        self._wire_locale = registry.locales[0]
        self._common_members = {name: False for name, member in registry.members.items() if member.common}
        self._member_checks = member_checks(registry.members)
        # The next two are filled when an entry is first met, by its key and by its key and field.
        self._param_checks: dict[str, dict[str, MemberCheck]] = {}
        self._message_checks: dict[tuple[str, str], PlaceholderCheck] = {}
        messages = {code: texts.values() for code, texts in registry.field_errors.items()}
        self._field_message_checks = {code: PlaceholderCheck(texts) for code, texts in messages.items()}
        self._any_field_message_check = PlaceholderCheck(chain(*messages.values()))
        # A registry that was read from a catalog knows only the operations that declare a type.
        self._operations_of = {problem.slug: set(problem.operations) for problem in registry.problems}
        operations = set(registry.operations).union(*self._operations_of.values())
        self._routes = (
            Routes(sorted(operations, key=lambda operation: operation.name)) if operations else None
        )
        current = by_status(problem for problem in registry.problems if not problem.deprecated)
        self._missing_types = {
            status: violations.missing_type(status, problems) for status, problems in current.items()
        }

    def check(self, response: RecordedResponse, report: ReportViolation, seen: set[str]) -> Outcome:
        """Pass each violation in a response to `report`, and add the keys of its entries to `seen`.

        A response that is not understood is reported too.
        """
        if response.defect:
            report(violations.unreadable(response.defect))
            return "not understood"
        if is_problem(response) or self._is_problem_in_disguise(response):
            return self._check_error_response(response, report, seen)
        if errors := self._async_errors(response):
            seen.update(entry.key for error in errors if (entry := self._check_async(error, report)))
            return "checked"
        if is_success(response):
            return "success"
        return self._not_understood(response, report)

    def _not_understood(self, response: RecordedResponse, report: ReportViolation) -> Outcome:
        """Report a body that may be no error at all. Its code is reported only if that can be named."""
        report(violations.NOT_UNDERSTOOD)
        body = response.body if type(response.body) is dict else {}
        if (code := self._unregistered_code(body)) and (shown := self._shown(code)):
            report(violations.unregistered_problem_code(code, shown))
        return "not understood"

    def _unregistered_code(self, body: Mapping[str, Any]) -> str | None:
        """Return a problem's code if no group has it. If no problem type has a code, none is expected."""
        by_code = self._all_groups.problems_by_code
        code = find_code(body, self.registry.code_member, by_code)[0]
        return code if self.registry.problems_by_code and code not in by_code else None

    def _is_problem_in_disguise(self, response: RecordedResponse) -> bool:
        """Say whether a body is a problem by its type, its media type or its code, although it has no error
        status.
        """
        body = response.body
        if type(body) is not dict:
            return False
        # A site's own `<slug>.json` has a registered type too.
        is_typed = (
            type(body.get("type")) is str and body["type"] in self.registry.types and "slug" not in body
        )
        if is_typed or (response.headers is not None and _media_type(response.headers) == MEDIA_TYPE):
            return True
        # A successful resource may have a `code` too, and a failed one's code is an asynchronous error's.
        may_be_error = response.status is None and body.get("status") != "failed"
        return may_be_error and self._has_registered_code(body) and not is_success(response)

    def _has_registered_code(self, body: Mapping[str, Any]) -> bool:
        by_code = self.registry.problems_by_code
        return bool(by_code) and find_code(body, self.registry.code_member, by_code)[0] in by_code

    def _async_errors(self, response: RecordedResponse) -> list[Any]:
        """List the `error` of each failed resource in a response. None stands for one that is missing."""
        errors = list(async_errors(response))
        if not self.registry.async_errors:  # Then `error` may mean something else in this API.
            return [error for error in errors if type(error) is dict and "code" in error]
        is_failed = type(response.body) is dict and response.body.get("status") == "failed"
        return errors or ([None] if is_failed else [])

    def _check_error_response(
        self, response: RecordedResponse, report: ReportViolation, seen: set[str]
    ) -> Outcome:
        """Check an error's media type and `Retry-After`, and then its body if that is a problem."""
        body, headers = response.body, response.headers
        if headers is not None:
            _check_error_headers(response.status, headers, report)
        if type(body) is not dict:
            if not response.has_body:
                report(violations.body_not_recorded(response.status))
                return "not understood"
            if headers is None or _media_type(headers) == MEDIA_TYPE:
                report(violations.malformed_body(response.status))
        elif (
            headers is None
            and "type" not in body
            and "title" not in body
            and not self._has_registered_code(body)
        ):
            # Any object is a legal problem, but only its media type could say that this one is meant as one.
            return self._not_understood(response, report)
        elif problem := self._check_problem(response, report):
            seen.add(problem.slug)
        return "checked"

    def _check_problem(self, response: RecordedResponse, report: ReportViolation) -> ProblemType | None:
        """Check a problem's body, and return its entry if the registry has one."""
        body = response.body
        stated = body.get("status")
        if type(stated) is float and stated.is_integer():  # JSON does not tell 404.0 from 404.
            stated = int(stated)
        if type(stated) is not int or stated not in HTTP_STATUSES:
            stated = None
        status = response.status or stated

        uri = body.get("type")
        # Nearly every body has a registered type, and `identify` would only look for its code in vain.
        if type(uri) is str and uri != BLANK and (problem := self.registry.types.get(uri)):
            is_typed, values = True, body
        else:
            problem, is_typed, values = self._identify(response, status, report)
        name = problem.slug if problem else _UNREGISTERED if is_typed else BLANK
        for member in ("type", "title", "detail", "instance"):
            if type(body.get(member, "")) is not str:
                report(violations.ill_typed(name, member, "must be text"))
        if stated:
            if status != stated:
                report(violations.two_statuses(name, stated, status))
        elif "status" in body:
            report(violations.ill_typed(name, "status", "must be a whole number from 100 to 599"))
        elif problem and is_typed:
            report(violations.missing_member(name, "status", "warning"))
        _check_values(
            name, problem.members if problem else self._common_members, self._member_checks, values, report
        )
        if self.registry.field_errors and type(items := values.get("errors")) is list:
            self._check_field_errors(name, items, report)
        if problem:
            if problem.deprecated or problem.params:
                self._check_entry(problem, values, report)
            if type(detail := values.get("detail")) is str and "{" in detail:
                self._check_message(problem, "detail", values, report)
            is_translated = is_typed and self._check_title(problem, body, report)
            if is_typed and self.registry.problems_by_code:
                self._check_code(problem, body, report)
            if status != problem.status and status is not None and status not in problem.other_statuses:
                report(violations.unregistered_status(problem, status))
            if response.url or response.headers is not None:
                self._check_http(problem, response, is_translated, report)
        return problem

    def _identify(
        self, response: RecordedResponse, status: int | None, report: ReportViolation
    ) -> tuple[ProblemType | None, bool, Mapping[str, Any]]:
        """Return a body's entry, whether the body has a type, and its values.

        A missing or unregistered type is reported.
        """
        body = response.body
        identity = identify(self.registry, body, response.url)
        problem = identity.entries[0] if len(identity.entries) == 1 else None
        if identity.type != BLANK:
            if problem is None and (others := identify(self._all_groups, body, response.url).entries):
                report(violations.other_group(others[0]))
            elif problem is None:
                report(violations.unregistered_type(body["type"], self._shown(body["type"]), status))
            return problem, True, body
        if problem:
            report(violations.only_a_code(problem))
            return problem, False, {**body, **identity.code_holder}  # Values may stand beside a nested code.
        if identity.entries:
            report(violations.ambiguous_code(identity.entries))
        elif code := self._unregistered_code(body):
            report(violations.unregistered_problem_code(code, self._shown(code)))
        elif body.get("type", "") == "" and status in self._missing_types:
            report(self._missing_types[status])
        return None, False, body

    def _check_code(self, problem: ProblemType, body: Mapping[str, Any], report: ReportViolation) -> None:
        """Check that a problem with a registered type has that type's code."""
        member = self.registry.code_member
        sent, expected = body.get(member), problem.code and self.registry.wire_code(problem.code)
        if sent == expected and type(sent) is not bool:
            return
        code = code_text(sent)
        owners = self.registry.problems_by_code.get(code or "", ())
        if member not in body:
            report(violations.missing_member(problem.slug, member))
        elif problem.code is None:  # Then the member may mean something else for this type.
            if owners and member not in problem.params:
                report(violations.code_mismatch(problem, owners))
        elif code != problem.code:
            unknown = code if code and code not in self._all_groups.problems_by_code else ""
            report(violations.code_mismatch(problem, owners, unknown, self._shown(unknown)))
        elif member not in problem.members:  # Otherwise the member's schema has reported its type.
            how = "must be text" if type(expected) is str else "must be a whole number"
            report(violations.ill_typed(problem.slug, member, how))

    def _check_field_errors(self, name: str, items: list[Any], report: ReportViolation) -> None:
        """Check the codes and the messages of the items in `errors`."""
        codes = {item["code"] for item in items if type(item) is dict and type(item.get("code")) is str}
        for code in sorted(codes.difference(self.registry.field_errors, FIELD_MESSAGES)):
            report(violations.unregistered_field_error(name, code, self._shown(code)))
        unfilled: set[str] = set()
        for item in items:
            if type(item) is dict and type(detail := item.get("detail")) is str and "{" in detail:
                check = self._field_message_checks.get(str(item.get("code")), self._any_field_message_check)
                unfilled.update(check.unfilled(detail, item))
        for placeholder in sorted(unfilled):
            report(violations.unfilled_placeholder(name, "errors[].detail", placeholder))

    def _check_message(
        self, entry: Entry, field: str, body: Mapping[str, Any], report: ReportViolation
    ) -> None:
        """Check that the text of `field` has no placeholder left in it."""
        names = entry.value_names
        if (check := self._message_checks.get((entry.key, field))) is None:
            check = PlaceholderCheck(getattr(entry, field).values(), names)
            self._message_checks[entry.key, field] = check
        for name in check.unfilled(body[field], body):
            if name in names:
                report(violations.unfilled_placeholder(entry.name, field, name))
            else:
                report(violations.unfillable_placeholder(entry.name, field, name))

    def _check_http(
        self, problem: ProblemType, response: RecordedResponse, is_translated: bool, report: ReportViolation
    ) -> None:
        """Check that the request's operation declares the type, and that the entry's headers were sent."""
        if self._routes and (path := response.path):
            operations = self._routes.find(response.method, path)
            if operations and self._operations_of[problem.slug].isdisjoint(operations):
                report(violations.undeclared_type(problem, operations))
        if (headers := response.headers) is not None:
            for header in problem.headers:
                if header.lower() not in headers:
                    report(violations.missing_header(problem.slug, header))
            if is_translated and "content-language" not in headers:
                report(violations.unmarked_translation(problem.slug))

    def _check_entry(self, entry: Entry, body: Mapping[str, Any], report: ReportViolation) -> None:
        """Check the deprecation and the params of a problem type or of an asynchronous error."""
        if entry.deprecated:
            report(violations.deprecated(entry.name, entry.deprecated))
        if entry.params:
            if (checks := self._param_checks.get(entry.key)) is None:
                checks = self._param_checks[entry.key] = member_checks(entry.params)
            _check_values(entry.name, dict.fromkeys(entry.params, True), checks, body, report)

    def _check_title(self, entry: Entry, body: Mapping[str, Any], report: ReportViolation) -> bool:
        """Check the title, and return whether it is a translation of the first locale's."""
        title, registered = body.get("title"), entry.title.get(self._wire_locale)
        if type(title) is str and title != registered:
            if title in entry.title.values():
                return True
            report(violations.title_drift(entry.name, registered))
        elif "title" not in body:
            report(violations.missing_member(entry.name, "title", "warning"))
        return False

    def _check_async(self, error: Any, report: ReportViolation) -> Entry | None:
        """Check a failed resource's `error`, and return its entry if the registry has exactly one."""
        if type(error) is not dict or "code" not in error:
            report(violations.NO_ERROR_OBJECT)
            return None
        code = error["code"]
        entries = self.registry.async_errors_by_code.get(code_text(code) or "", ())
        entry = entries[0] if len(entries) == 1 else None
        name = entry.name if entry else entries[0].code if entries else _UNREGISTERED
        for member in ASYNC_MEMBERS:
            if type(error.get(member, "")) is not str:
                report(violations.ill_typed(name, member, "must be text"))
        if entry:
            self._check_entry(entry, error, report)
            self._check_title(entry, error, report)
            for member in MESSAGE_FIELDS:
                if getattr(entry, member) and member not in error:
                    report(violations.missing_member(name, member))
                elif type(text := error.get(member)) is str and "{" in text:
                    self._check_message(entry, member, error, report)
        elif entries:
            report(violations.ambiguous_code(entries))
        elif others := self._all_groups.async_errors_by_code.get(code_text(code) or ""):
            report(violations.other_group(others[0]))
        elif type(code) is str:
            report(violations.unregistered_code(code, self._shown(code)))
        return entry


def project_conformance(project: Project, group: str | None) -> Conformance:
    """Make the checks for a project. They never name an internal entry that the project has left out."""
    entries = project.registry.entries
    withheld = (entry for key, entry in project.whole.registry.entries.items() if key not in entries)
    return Conformance(project.registry, group, withheld)


def _check_error_headers(status: int | None, headers: Mapping[str, str], report: ReportViolation) -> None:
    if (media_type := _media_type(headers)) != MEDIA_TYPE:
        report(violations.wrong_media_type(status, media_type))
    # The runtime's reader accepts a fraction of a second, which HTTP does not allow.
    if "retry-after" in headers and ("." in headers["retry-after"] or retry_after(headers) is None):
        report(violations.malformed_retry_after(status))


def _check_values(
    name: str,
    uses: Mapping[str, bool],
    checks: Mapping[str, MemberCheck],
    body: Mapping[str, Any],
    report: ReportViolation,
) -> None:
    """Check a body's members against their schemas. `uses` says of each member whether it is required."""
    for member, is_required in uses.items():
        if member in body:
            if (check := checks.get(member)) and (mismatch := check.mismatch(body[member])):
                path, how = mismatch
                report(violations.ill_typed(name, member + path, how))
        elif is_required:
            report(violations.missing_member(name, member))


def _media_type(headers: Mapping[str, str]) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()
