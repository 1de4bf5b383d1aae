"""How responses differ from what the registry promises, with repeats of a fault counted as one finding."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import jsonschema_rs

from faultbook.common.findings import Finding, Place, Severity, note, warning
from faultbook.common.report import counted
from faultbook.common.suggest import listed, nearest
from faultbook.gates.verify import faults
from faultbook.gates.verify.faults import Fault
from faultbook.recordings.record import HTTP_STATUSES, Recorded, async_errors, is_problem, is_success
from faultbook.registry.member_schemas.validation import is_member_schema, mismatch
from faultbook.registry.model import ASYNC_PREFIX, Entry, ProblemType, Registry
from faultbook.runtime.parsing import resolved_type
from faultbook.runtime.problems import ASYNC_MEMBERS, BLANK, MEDIA_TYPE
from faultbook.runtime.retry_after import retry_after

Report = Callable[[Fault], None]
Outcome = Literal["checked", "success", "not understood"]

# In place of a name that the registry lacks, which must not be shown.
_UNREGISTERED = "(unregistered)"
# Per rule. A server that puts an id into its types must not fill the memory.
MAX_GROUPS = 200


class Conformance:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.types = {problem.type: problem for problem in registry.problems}
        self._wire_locale = registry.locales[0]
        self._common = {name: False for name, member in registry.members.items() if member.common}
        self._member_checks = {
            name: MemberCheck(member.schema)
            for name, member in registry.members.items()
            if member.schema and is_member_schema(member.schema)
        }
        slugs: dict[int, list[str]] = {}
        for problem in registry.problems:
            for status in () if problem.deprecated else problem.statuses:
                slugs.setdefault(status, []).append(problem.slug)
        self._missing_types = {status: faults.missing_type(status, each) for status, each in slugs.items()}

    def check(self, response: Recorded, report: Report, seen: set[str]) -> Outcome:
        """Adds the keys of the entries met to `seen`. What is not understood is always reported."""
        if response.defect:
            report(faults.unreadable(response.defect))
            return "not understood"
        if is_problem(response) or self._is_problem_in_disguise(response):
            return self._check_error_response(response, report, seen)
        if errors := self._async_errors(response):
            seen.update(entry.key for error in errors if (entry := self._check_async(error, report)))
            return "checked"
        if is_success(response):
            return "success"
        report(faults.NOT_UNDERSTOOD)
        return "not understood"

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

    def _check_error_response(self, response: Recorded, report: Report, seen: set[str]) -> Outcome:
        body, headers = response.body, response.headers
        media_type = MEDIA_TYPE if headers is None else _media_type(headers)
        if media_type != MEDIA_TYPE:
            report(faults.wrong_media_type(response.status, media_type))
        if headers and "retry-after" in headers and retry_after(headers) is None:
            report(faults.malformed_retry_after(response.status))
        if type(body) is not dict:
            if not response.has_body:
                report(faults.body_not_recorded(response.status))
                return "not understood"
            if media_type == MEDIA_TYPE:
                report(faults.malformed_body(response.status))
        elif headers is None and "type" not in body and "title" not in body:
            # Any object is a legal problem, but only its media type could say that this one is meant as one.
            report(faults.NOT_UNDERSTOOD)
            return "not understood"
        elif problem := self._check_problem(response, report):
            seen.add(problem.slug)
        return "checked"

    def _check_problem(self, response: Recorded, report: Report) -> ProblemType | None:
        body = response.body
        stated = body.get("status")
        if type(stated) is float and stated.is_integer():  # JSON has one kind of number
            stated = int(stated)
        if type(stated) is not int or stated not in HTTP_STATUSES:
            stated = None
        status = response.status or stated

        uri, name, problem = body.get("type"), BLANK, None
        if type(uri) is str and uri != BLANK:
            problem = self.types.get(resolved_type(uri, response.url, self.types))
            name = problem.slug if problem else _UNREGISTERED
            if problem is None:
                report(faults.unregistered_type(uri, status))
        elif "type" not in body and status in self._missing_types:
            report(self._missing_types[status])
        for member in ("type", "title", "detail", "instance"):
            if type(body.get(member, "")) is not str:
                report(faults.ill_typed(name, member, "must be text"))
        if stated:
            if status != stated:
                report(faults.two_statuses(name, stated, status))
        elif "status" in body:
            report(faults.ill_typed(name, "status", "must be a whole number from 100 to 599"))
        elif problem:
            report(faults.missing_member(name, "status", "warning"))
        for member, is_required in (problem.members if problem else self._common).items():
            if member in body:
                if (check := self._member_checks.get(member)) and (found := check.mismatch(body[member])):
                    report(faults.ill_typed(name, member + found[0], found[1]))
            elif is_required:
                report(faults.missing_member(name, member))
        if problem:
            self._check_registered(problem, response, status, report)
        return problem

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
            report(faults.title_drift(entry.name, registered))
        elif "title" not in body:
            report(faults.missing_member(entry.name, "title", "warning"))
        return False

    def _check_async(self, error: Any, report: Report) -> Entry | None:
        if type(error) is not dict or "code" not in error:
            report(faults.NO_ERROR_OBJECT)
            return None
        code = error["code"]
        entry = self.registry.entries.get(f"{ASYNC_PREFIX}{code}") if type(code) in (str, int) else None
        name = entry.name if entry else _UNREGISTERED
        for member in ASYNC_MEMBERS:
            if type(error.get(member, "")) is not str:
                report(faults.ill_typed(name, member, "must be text"))
        if entry:
            self._check_entry(entry, error, report)
            for member in ("detail", "next_action"):
                if getattr(entry, member) and member not in error:
                    report(faults.missing_member(name, member))
        elif type(code) is str:
            report(faults.unregistered_code(code))
        return entry


def _media_type(headers: Mapping[str, str]) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


class MemberCheck:
    def __init__(self, schema: Mapping[str, Any]) -> None:
        """The schema has passed `is_member_schema`, so it refers to nothing that would be fetched."""
        self._validator = jsonschema_rs.Draft202012Validator(dict(schema), validate_formats=True)
        self._declared = frozenset(_property_names(schema))

    def mismatch(self, value: object) -> tuple[str, str] | None:
        """Where in the value, such as `[].detail`, and how."""
        try:
            found = None if self._validator.is_valid(value) else mismatch(self._validator, value)
        except ValueError:  # the validator's limit
            return "", "is nested too deeply"
        return found and ("".join(map(self._step, found[0])), found[1])

    def _step(self, step: str | int) -> str:
        if isinstance(step, int):
            return "[]"
        return f".{step}" if step in self._declared else ".*"


def _property_names(part: object) -> Iterator[str]:
    if isinstance(part, Mapping):
        if isinstance(properties := part.get("properties"), Mapping):
            yield from properties
        part = list(part.values())
    if isinstance(part, list):
        for child in part:
            yield from _property_names(child)


@dataclass(slots=True)
class _Group:
    place: Place  # of the first occurrence
    count: int = 1


class Verification:
    def __init__(self, conformance: Conformance) -> None:
        self.outcomes: dict[Outcome, int] = {"checked": 0, "success": 0, "not understood": 0}
        self._conformance = conformance
        self._registry = conformance.registry
        self._seen: set[str] = set()
        self._groups: dict[Fault, _Group] = {}
        self._sizes: Counter[tuple[str, Severity]] = Counter()

    @property
    def responses(self) -> int:
        return sum(self.outcomes.values())

    def add(self, responses: Iterable[Recorded]) -> None:
        found: list[Fault] = []
        check, report = self._conformance.check, found.append
        for response in responses:
            self.outcomes[check(response, report, self._seen)] += 1
            while found:
                fault = found.pop()
                if group := self._groups.get(fault):
                    group.count += 1
                else:
                    self._open_group(fault, response)

    def _open_group(self, fault: Fault, response: Recorded) -> None:
        kind = (fault.rule, fault.severity)
        if self._sizes[kind] < MAX_GROUPS:
            self._sizes[kind] += 1
        else:
            message = f"further faults of this kind, beyond the {MAX_GROUPS} that are listed"
            fault = Fault(fault.rule, message, "mend those, and run again", fault.severity)
        if fault in self._groups:
            self._groups[fault].count += 1
        else:
            self._groups[fault] = _Group(response.place)

    def findings(self) -> list[Finding]:
        return [
            Finding(
                group.place,
                fault.severity,
                fault.rule,
                fault.message + (f" ({group.count:,} times)" if group.count > 1 else ""),
                self._hint(fault),
            )
            for fault, group in self._groups.items()
        ]

    def coverage(self, place: Place) -> list[Finding]:
        """What the recordings leave unchecked."""
        if not self.outcomes["checked"]:
            message = f"no error was checked among {counted(self.responses, 'response')}"
            return [warning("nothing-checked", place, message, "record requests that fail")]
        # A deprecated entry is meant not to be seen.
        expected = [key for key, entry in self._registry.entries.items() if not entry.deprecated]
        unseen = [key for key in expected if key not in self._seen]
        message = (
            f"{len(unseen):,} of {counted(len(expected), 'entry', 'entries')} never seen: {listed(unseen)}"
        )
        return [note("never-seen", place, message, "")] if unseen else []

    @cached_property
    def _names(self) -> dict[str, dict[str, str]]:
        # By the last part alone: any two URIs of one API are alike as a whole.
        return {
            "unregistered-type": {_last_part(uri): uri for uri in self._conformance.types},
            "unregistered-code": {error.code: error.code for error in self._registry.async_errors},
        }

    def _hint(self, fault: Fault) -> str:
        if not fault.unknown:
            return fault.hint
        choices = self._names[fault.rule]
        near = nearest(_last_part(fault.unknown), choices, limit=1)
        return f"did you mean `{choices[near[0]]}`? If not, {fault.hint}" if near else fault.hint


def _last_part(uri: str) -> str:
    return uri.partition("?")[0].rstrip("/").replace("#", "/").replace(":", "/").rpartition("/")[2]
