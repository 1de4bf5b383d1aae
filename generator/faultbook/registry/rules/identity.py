"""Each problem type has a URI of its own."""

from collections.abc import Iterator

from faultbook.common.findings import Finding, error, warning
from faultbook.registry.loader.project import Project
from faultbook.registry.rule_names import Rule
from faultbook.runtime.parsing import URI_SCHEME


def duplicate_uris(project: Project) -> Iterator[Finding]:
    documents = project.documents
    owners: dict[str, str] = {}
    # Those without `type` come first, so that the blame falls on a line that can be changed.
    for problem in sorted(project.registry.problems, key=lambda each: "type" in documents[each.key].data):
        owner = owners.setdefault(problem.type, problem.key)
        if owner != problem.key:
            message = f"`{problem.type}` is also the type of {documents[owner].file}"
            hint = "clients branch on the URI: give each entry its own"
            yield error(Rule.DUPLICATE_URI, documents[problem.key].place("type"), message, hint)


def unusable_uris(project: Project) -> Iterator[Finding]:
    for problem in project.registry.problems:
        document = project.documents[problem.key]
        if problem.type == "about:blank":
            message = "`about:blank` means that a problem has no type of its own"
            yield error(
                Rule.INVALID_TYPE,
                document.place("type"),
                message,
                "describe the status under `statuses` instead",
            )
        elif not URI_SCHEME.match(problem.type):
            message = f"`{problem.type}` is relative, so clients resolve it against each request's URL"
            yield warning(Rule.RELATIVE_TYPE, document.place("type"), message, "prefer an absolute URI")
