"""Checks that the API's OpenAPI documents can be read, and name only types that are still sent."""

import re
from collections.abc import Iterator

from faultbook.common.findings import Finding, error, warning
from faultbook.common.rule_names import Rule
from faultbook.openapi.references import Node
from faultbook.registry.groups import hints_among
from faultbook.registry.loader.operations import INTERNAL, Api, document_files, marked_slugs
from faultbook.registry.loader.project import Project
from faultbook.registry.model import ProblemType, Registry
from faultbook.runtime.server.fastapi_document import PROBLEM_TYPES

_WHOLE_STATUS = re.compile(r".*#/components/responses/Status[0-9]{3}")


def api_documents(project: Project) -> Iterator[Finding]:
    for index, file in enumerate(document_files(project.registry)):
        if why := project.api.unreadable.get(file):
            hint = "name an OpenAPI 3 document by its path from this file, as in `../api/openapi.yaml`"
            yield error(Rule.API_DOCUMENT, project.settings.place("openapi", index), why, hint)
    yield from project.api.findings
    marks = (mark for described in project.api.described for mark in described.internal_marks)
    for place in sorted({mark.place for mark in marks if not isinstance(mark.value, bool)}):
        message = f"`{INTERNAL}` is neither `true` nor `false`, so it is taken for `true`"
        yield warning(Rule.INTERNAL_MARK, place, message, "write `true` or `false`, without quotes")
    yield from named_types(project.api, project.registry, project.listing.entry_keys())


def named_types(api: Api, registry: Registry, keys: set[str]) -> Iterator[Finding]:
    """Report the unknown and the deprecated problem types that operations name.

    `keys` also has the entries that are unreadable or outside `--group`, which do not count as unknown.
    """
    slugs = {problem.slug: problem for problem in registry.problems}
    public = [problem.slug for problem in registry.problems if not problem.internal]
    hint_for = hints_among(public, "name a file in registry/problems/, with its group")
    marks = {(mark.document.file, mark.path): mark for described in api.described for mark in described.marks}
    for mark in marks.values():
        if not isinstance(mark.value, list):
            yield error(
                Rule.WRONG_TYPE, mark.place, f"`{PROBLEM_TYPES}` must be a list", "write `[slug, ...]`"
            )
        for slug, item in marked_slugs(mark):
            if problem := slugs.get(slug):
                yield from _deprecated(problem, item)
            elif slug in registry.entries or slug not in keys:
                yield error(
                    Rule.UNKNOWN_TYPE, item.place, f"there is no problem type `{slug}`", hint_for(slug)
                )
    yield from _fixed_types(api, registry, keys)


def _fixed_types(api: Api, registry: Registry, keys: set[str]) -> Iterator[Finding]:
    """Report the unknown and the deprecated type URIs that the responses' schemas state."""
    types = {problem.type: problem for problem in registry.problems}
    for response, uris in (pair for described in api.described for pair in described.responses):
        if _WHOLE_STATUS.fullmatch(str(response.get("$ref"))):  # Nobody chose this response's types.
            continue
        for uri in uris:
            if uri in types:
                yield from _deprecated(types[uri], response)
            elif uri.startswith(registry.base_uri) and uri.removeprefix(registry.base_uri) not in keys:
                message = f"this response has the type `{uri}`, which is not in the registry"
                hint = "correct it, or export again if it comes from `faultbook export openapi`"
                yield warning(Rule.UNKNOWN_TYPE, response.place, message, hint)


def _deprecated(problem: ProblemType, node: Node) -> Iterator[Finding]:
    if problem.deprecated:
        successor = problem.deprecated.replaced_by
        hint = f"return `{successor}` instead" if successor else "remove it once it is no longer sent"
        yield warning(Rule.DEPRECATED_TYPE, node.place, f"`{problem.slug}` is deprecated", hint)
