"""Each problem type has a URI of its own, and `related` and `replaced_by` lead somewhere."""

from collections.abc import Iterator

from faultbook.common.findings import Finding, error, warning
from faultbook.common.suggest import did_you_mean
from faultbook.registry.loader.project import Project
from faultbook.registry.rule_names import Rule
from faultbook.registry.yaml.document import DataPath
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


def unknown_targets(project: Project) -> Iterator[Finding]:
    keys = project.listing.entry_keys()
    for entry, document in project.entries():
        targets: list[tuple[DataPath, str]] = [
            (("related", index), key) for index, key in enumerate(entry.related)
        ]
        if entry.deprecated and entry.deprecated.replaced_by:
            targets.append((("deprecated", "replaced_by"), entry.deprecated.replaced_by))
        for path, key in targets:
            if key not in keys:
                hint = did_you_mean(key, keys, "name a file in registry/problems/ or registry/async/")
                yield error(Rule.UNKNOWN_TARGET, document.place(*path), f"there is no entry `{key}`", hint)


def replacement_cycles(project: Project) -> Iterator[Finding]:
    successors = {
        key: entry.deprecated.replaced_by
        for key, entry in project.registry.entries.items()
        if entry.deprecated and entry.deprecated.replaced_by
    }
    for start in list(successors):
        chain, key = [], start
        while key in successors:
            chain.append(key)
            key = successors.pop(key)
        if key in chain:
            circle = " → ".join([*chain[chain.index(key) :], key])
            place = project.documents[key].place("deprecated", "replaced_by")
            hint = "end the chain at an entry that is not deprecated"
            yield error(Rule.REPLACEMENT_CYCLE, place, f"the replacements go in a circle: {circle}", hint)
