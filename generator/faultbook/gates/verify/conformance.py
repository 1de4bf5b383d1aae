"""How one response differs from what the registry promises."""

from collections.abc import Callable, Mapping
from typing import Any

from faultbook import schemas
from faultbook.gates.verify import faults
from faultbook.gates.verify.faults import Fault
from faultbook.gates.verify.masking import masked_name
from faultbook.model import ASYNC_PREFIX, Entry, ProblemType, Registry
from faultbook.recordings import Recorded, async_errors, is_problem
from faultbook.runtime.parsing import resolved_type
from faultbook.runtime.problems import ASYNC_MEMBERS, BLANK, MEDIA_TYPE
from faultbook.schemas.wording import mismatch

Report = Callable[[Fault], None]


class Conformance:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.types = {problem.type: problem for problem in registry.problems}
        self._wire_locale = registry.locales[0]
        self._common = {name: False for name, member in registry.members.items() if member.common}
        self._validators = {
            name: schemas.member_validator(member.schema)
            for name, member in registry.members.items()
            if member.schema and schemas.is_member_schema(member.schema)
        }

    def check(self, response: Recorded, report: Report, seen: set[str]) -> bool:
        """Adds the keys of the entries met to `seen`. Returns whether the response holds an error at all."""
        if response.defect:
            report(faults.unreadable(response.defect))
            return False
        if is_problem(response) or self._is_problem_in_disguise(response):
            if problem := self._check_problem(response, report):
                seen.add(problem.slug)
            return True
        errors = self._async_errors(response)
        seen.update(entry.key for error in errors if (entry := self._check_async(error, report)))
        return bool(errors)

    def _is_problem_in_disguise(self, response: Recorded) -> bool:
        """A problem under a status of success, or a body that only its type gives away."""
        body = response.body
        if type(body) is not dict:
            return False
        # A site's own `<slug>.json` has a registered type too.
        is_typed = type(body.get("type")) is str and body["type"] in self.types and "slug" not in body
        return is_typed or (response.headers is not None and _media_type(response.headers) == MEDIA_TYPE)

    def _async_errors(self, response: Recorded) -> list[Any]:
        errors = list(async_errors(response))
        if not self.registry.async_errors:  # then `error` may mean something else in this API
            return [error for error in errors if type(error) is dict and "code" in error]
        is_failed = type(response.body) is dict and response.body.get("status") == "failed"
        return errors or ([None] if is_failed else [])

    def _check_problem(self, response: Recorded, report: Report) -> ProblemType | None:
        body, headers = response.body, response.headers
        media_type = MEDIA_TYPE if headers is None else _media_type(headers)
        if media_type != MEDIA_TYPE:
            report(faults.wrong_media_type(response.status, media_type))
        if type(body) is not dict:
            if not response.has_body:
                report(faults.body_not_recorded(response.status))
            elif media_type == MEDIA_TYPE:
                report(faults.malformed_body(response.status))
            return None

        uri, name, problem = body.get("type"), BLANK, None
        if type(uri) is str and uri != BLANK:
            problem = self.types.get(resolved_type(uri, response.url, self.types))
            name = problem.slug if problem else masked_name(uri)
            if problem is None:
                report(faults.unregistered_type(name))
        for member in ("type", "title", "detail", "instance"):
            if type(body.get(member, "")) is not str:
                report(faults.ill_typed(name, member, "must be text"))
        status, stated = response.status, body.get("status")
        if type(stated) is float and stated.is_integer():  # JSON has one kind of number
            stated = int(stated)
        if type(stated) is int:
            if status is None:
                status = stated
            elif status != stated:
                report(faults.two_statuses(name, stated, status))
        elif "status" in body:
            report(faults.ill_typed(name, "status", "must be a whole number"))
        elif problem:
            report(faults.missing_member(name, "status", "warning"))
        for member, is_required in (problem.members if problem else self._common).items():
            if member in body:
                self._check_member(name, member, body[member], report)
            elif is_required:
                report(faults.missing_member(name, member))
        if problem:
            self._check_registered(problem, response, status, report)
        return problem

    def _check_member(self, name: str, member: str, value: object, report: Report) -> None:
        validator = self._validators.get(member)
        try:
            if validator and not validator.is_valid(value) and (found := mismatch(validator, value)):
                report(faults.ill_typed(name, member, found[1], found[0]))
        except ValueError:  # the validator's limit
            report(faults.ill_typed(name, member, "is nested too deeply"))

    def _check_registered(
        self, problem: ProblemType, response: Recorded, status: int | None, report: Report
    ) -> None:
        if status != problem.status and status is not None and status not in problem.other_statuses:
            report(faults.unregistered_status(problem, status))
        is_translated = self._check_entry(problem, response.body, report)
        if (headers := response.headers) is not None:
            for header in problem.headers:
                if header.lower() not in headers:
                    report(faults.missing_header(problem.slug, header))
            if is_translated and "content-language" not in headers:
                report(faults.unmarked_translation(problem.slug))

    def _check_entry(self, entry: Entry, body: Mapping[str, Any], report: Report) -> bool:
        """What both kinds of entry share. Returns whether the title is another locale's."""
        if entry.deprecated:
            report(faults.deprecated(entry.name, entry.deprecated))
        title, registered = body.get("title"), entry.title.get(self._wire_locale)
        if type(title) is str and title != registered:
            if title in entry.title.values():
                return True
            report(faults.title_drift(entry.name, title, registered))
        elif "title" not in body:
            report(faults.missing_member(entry.name, "title", "warning"))
        return False

    def _check_async(self, error: Any, report: Report) -> Entry | None:
        if type(error) is not dict or "code" not in error:
            report(faults.NO_ERROR_OBJECT)
            return None
        code = error["code"]
        entry = self.registry.entries.get(f"{ASYNC_PREFIX}{code}") if type(code) in (str, int) else None
        name = entry.name if entry else masked_name(code) if type(code) is str else "error"
        for member in ASYNC_MEMBERS:
            if type(error.get(member, "")) is not str:
                report(faults.ill_typed(name, member, "must be text"))
        if entry:
            self._check_entry(entry, error, report)
            for member in ("detail", "next_action"):
                if getattr(entry, member) and member not in error:
                    report(faults.missing_member(name, member))
        elif type(code) is str:
            report(faults.unregistered_code(name))
        return entry


def _media_type(headers: Mapping[str, str]) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()
