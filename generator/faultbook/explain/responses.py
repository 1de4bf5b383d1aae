"""Finding the errors in a recorded response, and the entry of each."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from faultbook.explain.queries import similar_entries
from faultbook.explain.result import LookupResult, error_status
from faultbook.recordings.log_lines import embedded_objects
from faultbook.recordings.response import RecordedResponse, async_errors, is_problem, stated_statuses
from faultbook.registry.model import Entry, Registry
from faultbook.runtime.core.identity import BLANK, URI_SCHEME, find_code, identify
from faultbook.runtime.core.problems import may_be_any_problem
from faultbook.runtime.core.retry_after import retry_after


def errors_in(response: RecordedResponse, registry: Registry) -> list[LookupResult]:
    """Return the response's own errors or, if it is a record of a log, those that it holds.

    A logger may wrap a body in anything, as in `{"code": "ERR_BAD_REQUEST", "response": {"data": ...}}`.
    """
    own = list(_own_errors(response, registry))
    if response.status is not None or any(map(is_identified, own)):
        return own
    nested: list[LookupResult] = []
    pending = [response.body]
    for value in pending:  # The loop appends to the list.
        for part in _parts_of(value):
            errors = _own_errors(replace(response, body=part), registry) if isinstance(part, dict) else ()
            if identified := list(filter(is_identified, errors)):
                nested += identified
            else:
                pending.append(part)
    return nested or own


def _parts_of(value: Any) -> Iterable[Any]:
    """Return the values that lie directly inside a value. A string's are the objects written in it."""
    if isinstance(value, str):
        return embedded_objects(value)
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def is_identified(result: LookupResult) -> bool:
    """Say whether the error is in the registry, or at least has a type URI."""
    has_type = not result.is_code and URI_SCHEME.match(result.name or "")
    return bool(result.entries or has_type)


def _own_errors(response: RecordedResponse, registry: Registry) -> Iterator[LookupResult]:
    """Yield the errors that the response itself is, without looking for a body that a logger wrapped."""
    body = response.body if isinstance(response.body, dict) else {}
    stated = (error_status(str(status)) for status in stated_statuses(body))
    status = response.status if is_problem(response) and response.status else next(filter(None, stated), None)
    identity = identify(registry, body, response.url)
    is_typed = identity.type != BLANK
    failed = [error for error in async_errors(response) if isinstance(error, dict) and error is not body]
    if is_problem(response) or (status and not failed) or (is_typed and identity.entries):
        name = identity.type if is_typed else identity.code if identity.entries else None
        headers = response.headers or {}
        wait, may_be_ours = retry_after(headers), may_be_any_problem(identity.type, headers)
        result = LookupResult(status=status, name=name, body=body, wait=wait, may_be_ours=may_be_ours)
        yield result.matched_to(identity.entries)
    elif failed:
        for error in failed:
            code, _ = find_code(error, "code", ())
            entries = registry.async_errors_by_code.get(code or "", ())
            yield LookupResult(is_async=True, is_code=True, name=code, body=error).matched_to(entries)
    else:
        yield from _by_code_alone(body, registry)


def _by_code_alone(body: dict[str, Any], registry: Registry) -> Iterator[LookupResult]:
    """Look up a body that has a code and no status. It may be a problem, or a failed resource's error."""
    problem_code, problem = find_code(body, registry.code_member, registry.problems_by_code)
    async_code, error = find_code(body, "code", registry.async_errors_by_code)
    if problems := registry.problems_by_code.get(problem_code or ""):
        yield LookupResult(is_code=True, name=problem_code, body=problem).matched_to(problems)
    elif failures := registry.async_errors_by_code.get(async_code or ""):
        yield LookupResult(is_code=True, name=async_code, body=error).matched_to(failures)
    elif problem_code or async_code:
        yield LookupResult(is_code=True, name=problem_code or async_code, body=body)


def with_near_misses(result: LookupResult, registry: Registry) -> LookupResult:
    """Add the entries whose names are like the type or the code that the registry lacks."""
    if result.entries or not result.name:
        return result
    among: Iterable[Entry] = registry.entries.values() if result.is_code else registry.problems
    return replace(
        result, near=similar_entries(result.name, registry.async_errors if result.is_async else among)
    )
