"""How responses differ from what the registry promises."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any, Literal

from faultbook.gates.verify import violations
from faultbook.gates.verify.members import MemberCheck, member_checks
from faultbook.gates.verify.placeholders import PlaceholderCheck
from faultbook.gates.verify.routes import Routes
from faultbook.gates.verify.violations import Violation
from faultbook.recordings.response import (
    HTTP_STATUSES,
    RecordedResponse,
    async_errors,
    is_problem,
    is_success,
)
from faultbook.registry.groups import narrowed
from faultbook.registry.model import MESSAGE_FIELDS, Entry, ProblemType, Registry, by_status
from faultbook.runtime.client.parsing import find_code, resolved_type
from faultbook.runtime.core.problems import ASYNC_MEMBERS, BLANK, MEDIA_TYPE
from faultbook.runtime.core.retry_after import retry_after

Report = Callable[[Violation], None]
Outcome = Literal["checked", "success", "not understood"]

# In place of a name that the registry lacks, which must not be shown.
_UNREGISTERED = "(unregistered)"


class Conformance:
    def __init__(self, whole: Registry, group: str | None = None) -> None:
        self.registry = registry = narrowed(whole, group)
        self._all_types = {problem.type: problem for problem in whole.problems}
        self.types = {problem.type: problem for problem in registry.problems}
        self._wire_locale = registry.locales[0]
        self._common = {name: False for name, member in registry.members.items() if member.common}
        self._member_checks = member_checks(registry.members)
        self._param_checks: dict[str, dict[str, MemberCheck]] = {}  # by entry, once it is met
        self._message_checks: dict[tuple[str, str], PlaceholderCheck] = {}  # by entry and field, likewise
        messages = {code: texts.values() for code, texts in registry.field_errors.items()}
        self._field_message_checks = {code: PlaceholderCheck(texts) for code, texts in messages.items()}
        self._any_field_message_check = PlaceholderCheck(chain(*messages.values()))
        # A catalog knows only the operations that declare a type.
        self._declared = {each.slug: set(each.operations) for each in registry.problems}
        operations = set(registry.operations).union(*self._declared.values())
        self._routes = Routes(sorted(operations, key=lambda each: each.name)) if operations else None
        current = by_status(each for each in registry.problems if not each.deprecated)
        self._missing_types = {
            status: violations.missing_type(status, each) for status, each in current.items()
        }

    def check(self, response: RecordedResponse, report: Report, seen: set[str]) -> Outcome:
        """Adds the keys of the entries met to `seen`. What is not understood is always reported."""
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
        report(violations.NOT_UNDERSTOOD)
        return "not understood"

    def _is_problem_in_disguise(self, response: RecordedResponse) -> bool:
        """A problem under a status of success, or a body that only its type or code gives away."""
        body = response.body
        if type(body) is not dict:
            return False
        # A site's own `<slug>.json` has a registered type too.
        is_typed = type(body.get("type")) is str and body["type"] in self.types and "slug" not in body
        if is_typed or (response.headers is not None and _media_type(response.headers) == MEDIA_TYPE):
            return True
        # A product may have a `code` too, and a failed resource's is an asynchronous one.
        may_be_error = response.status is None and body.get("status") != "failed"
        return may_be_error and bool(self._coded(body)[0]) and not is_success(response)

    def _coded(self, body: Mapping[str, Any]) -> tuple[Sequence[ProblemType], Mapping[str, Any]]:
        """The types that have the body's code, and the object that holds it."""
        if not (by_code := self.registry.problems_by_code):
            return (), body
        code, holder = find_code(body, self.registry.code_member, by_code)
        return by_code.get(code or "", ()), holder

    def _async_errors(self, response: RecordedResponse) -> list[Any]:
        errors = list(async_errors(response))
        if not self.registry.async_errors:  # then `error` may mean something else in this API
            return [error for error in errors if type(error) is dict and "code" in error]
        is_failed = type(response.body) is dict and response.body.get("status") == "failed"
        return errors or ([None] if is_failed else [])

    def _check_error_response(self, response: RecordedResponse, report: Report, seen: set[str]) -> Outcome:
        body, headers = response.body, response.headers
        media_type = MEDIA_TYPE if headers is None else _media_type(headers)
        if media_type != MEDIA_TYPE:
            report(violations.wrong_media_type(response.status, media_type))
        # Our own clients put up with a fraction, which HTTP does not allow.
        if (
            headers
            and "retry-after" in headers
            and ("." in headers["retry-after"] or retry_after(headers) is None)
        ):
            report(violations.malformed_retry_after(response.status))
        if type(body) is not dict:
            if not response.has_body:
                report(violations.body_not_recorded(response.status))
                return "not understood"
            if media_type == MEDIA_TYPE:
                report(violations.malformed_body(response.status))
        elif headers is None and "type" not in body and "title" not in body and not self._coded(body)[0]:
            # Any object is a legal problem, but only its media type could say that this one is meant as one.
            report(violations.NOT_UNDERSTOOD)
            return "not understood"
        elif problem := self._check_problem(response, report):
            seen.add(problem.slug)
        return "checked"

    def _check_problem(self, response: RecordedResponse, report: Report) -> ProblemType | None:
        body = response.body
        stated = body.get("status")
        if type(stated) is float and stated.is_integer():  # JSON has one kind of number
            stated = int(stated)
        if type(stated) is not int or stated not in HTTP_STATUSES:
            stated = None
        status = response.status or stated

        uri, values = body.get("type"), body
        if is_typed := type(uri) is str and uri != BLANK:
            problem = self.types.get(uri) or self._known_by_resolved_type(uri, response.url, status, report)
        else:
            problem, values = self._known_by_code(body, status, report)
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
        _check_values(name, problem.members if problem else self._common, self._member_checks, values, report)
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

    def _known_by_resolved_type(
        self, written: str, url: str | None, status: int | None, report: Report
    ) -> ProblemType | None:
        uri = resolved_type(written, url, self._all_types)
        if not (problem := self.types.get(uri)):
            other = self._all_types.get(uri)
            report(violations.other_group(other) if other else violations.unregistered_type(written, status))
        return problem

    def _known_by_code(
        self, body: Mapping[str, Any], status: int | None, report: Report
    ) -> tuple[ProblemType | None, Mapping[str, Any]]:
        """The type of a body that names none, and its values: those beside the code count too."""
        problems, holder = self._coded(body)
        if len(problems) == 1:
            report(violations.only_a_code(problems[0]))
            return problems[0], {**body, **holder}
        if problems:
            report(violations.ambiguous_code(problems))
        elif "type" not in body and status in self._missing_types:
            report(self._missing_types[status])
        return None, body

    def _check_code(self, problem: ProblemType, body: Mapping[str, Any], report: Report) -> None:
        member = self.registry.code_member
        sent, expected = body.get(member), problem.code and self.registry.wire_code(problem.code)
        if sent == expected and type(sent) is not bool:
            return
        code = find_code({member: sent}, member, ())[0]
        owners = self.registry.problems_by_code.get(code or "", ())
        if member not in body:
            report(violations.missing_member(problem.slug, member))
        elif problem.code is None:  # then the member may mean something else here
            if owners and member not in problem.params:
                report(violations.code_mismatch(problem, owners))
        elif code != problem.code:
            report(violations.code_mismatch(problem, owners))
        elif member not in problem.members:  # else its schema has said so
            how = "must be text" if type(expected) is str else "must be a whole number"
            report(violations.ill_typed(problem.slug, member, how))

    def _check_field_errors(self, name: str, items: list[Any], report: Report) -> None:
        codes = {item["code"] for item in items if type(item) is dict and type(item.get("code")) is str}
        for code in sorted(codes.difference(self.registry.field_errors)):
            report(violations.unregistered_field_error(name, code))
        unfilled: set[str] = set()
        for item in items:
            if type(item) is dict and type(detail := item.get("detail")) is str and "{" in detail:
                check = self._field_message_checks.get(str(item.get("code")), self._any_field_message_check)
                unfilled.update(check.unfilled(detail, item))
        for placeholder in sorted(unfilled):
            report(violations.unfilled_placeholder(name, "errors[].detail", placeholder))

    def _check_message(self, entry: Entry, field: str, body: Mapping[str, Any], report: Report) -> None:
        names = entry.value_names
        if (check := self._message_checks.get((entry.key, field))) is None:
            check = PlaceholderCheck(getattr(entry, field).values(), names)
            self._message_checks[entry.key, field] = check
        for name in check.unfilled(body[field], body):
            fault = violations.unfilled_placeholder if name in names else violations.unfillable_placeholder
            report(fault(entry.name, field, name))

    def _check_http(
        self, problem: ProblemType, response: RecordedResponse, is_translated: bool, report: Report
    ) -> None:
        if self._routes and (path := response.path):
            operations = self._routes.find(response.method, path)
            if operations and self._declared[problem.slug].isdisjoint(operations):
                report(violations.undeclared_type(problem, operations))
        if (headers := response.headers) is not None:
            for header in problem.headers:
                if header.lower() not in headers:
                    report(violations.missing_header(problem.slug, header))
            if is_translated and "content-language" not in headers:
                report(violations.unmarked_translation(problem.slug))

    def _check_entry(self, entry: Entry, body: Mapping[str, Any], report: Report) -> None:
        """What both kinds of entry share."""
        if entry.deprecated:
            report(violations.deprecated(entry.name, entry.deprecated))
        if entry.params:
            if (checks := self._param_checks.get(entry.key)) is None:
                checks = self._param_checks[entry.key] = member_checks(entry.params)
            _check_values(entry.name, dict.fromkeys(entry.params, True), checks, body, report)

    def _check_title(self, entry: Entry, body: Mapping[str, Any], report: Report) -> bool:
        """Returns whether it is another locale's."""
        title, registered = body.get("title"), entry.title.get(self._wire_locale)
        if type(title) is str and title != registered:
            if title in entry.title.values():
                return True
            report(violations.title_drift(entry.name, registered))
        elif "title" not in body:
            report(violations.missing_member(entry.name, "title", "warning"))
        return False

    def _check_async(self, error: Any, report: Report) -> Entry | None:
        if type(error) is not dict or "code" not in error:
            report(violations.NO_ERROR_OBJECT)
            return None
        code = error["code"]
        entries = self.registry.async_errors_by_code.get(str(code), ()) if type(code) in (str, int) else ()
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
        elif type(code) is str:
            report(violations.unregistered_code(code))
        return entry


def _check_values(
    name: str,
    uses: Mapping[str, bool],
    checks: Mapping[str, MemberCheck],
    body: Mapping[str, Any],
    report: Report,
) -> None:
    for member, is_required in uses.items():
        if member in body:
            if (check := checks.get(member)) and (found := check.mismatch(body[member])):
                report(violations.ill_typed(name, member + found[0], found[1]))
        elif is_required:
            report(violations.missing_member(name, member))


def _media_type(headers: Mapping[str, str]) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()
