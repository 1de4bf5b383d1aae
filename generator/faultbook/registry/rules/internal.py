"""Checks that nothing public leads to an internal entry, and that each `x-internal` hides something."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from faultbook.common.findings import Finding, error, warning
from faultbook.common.rule_names import Rule
from faultbook.registry.loader.operations import INTERNAL
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.validate import as_flag
from faultbook.registry.public import internal_files, public_project
from faultbook.yaml_files.document import DataPath, Document

Check = Callable[[Project], Iterable[Finding]]


def as_published(check: Check) -> Check:
    """Make a check of references look at the public project, so that no hint suggests an internal entry.

    A reference that is sound only while the internal entries are there becomes an error.
    """

    def check_public_part(project: Project) -> Iterator[Finding]:
        of_whole = list(check(project))
        if not (hidden := internal_files(project)):
            yield from of_whole
            return
        yield from (finding for finding in of_whole if finding.place.file in hidden)
        broken_anyway = {finding.place for finding in of_whole}
        for finding in check(public_project(project)):
            if finding.place in broken_anyway:
                yield finding
            else:
                message = "this is public, but what it refers to is internal"
                yield error(Rule.INTERNAL_TARGET, finding.place, message, "remove it, or publish the entry")

    return check_public_part


def internal_successors(project: Project) -> Iterator[Finding]:
    entries = project.registry.entries
    for entry, document in project.entries():
        successor = entry.deprecated and entries.get(entry.deprecated.replaced_by or "")
        if successor and successor.internal and not entry.internal:
            message = "this entry is public, but the one that replaces it is internal"
            hint = "publish that entry first, or add `internal: true` here too"
            yield error(Rule.INTERNAL_TARGET, document.place("deprecated", "replaced_by"), message, hint)


def marks_without_effect(project: Project) -> Iterator[Finding]:
    """Report each `x-internal` in the registry that is only a note, although it may be meant to hide."""
    for document in (project.written_settings, *project.documents.values()):
        if INTERNAL in document.text:
            for path, value in _marks(document.data, ()):
                is_on_entry = len(path) == 1 and document is not project.written_settings
                if not is_on_entry or not isinstance(as_flag(value), bool):
                    yield _without_effect(document, path)


def _marks(value: Any, at: DataPath) -> Iterator[tuple[DataPath, Any]]:
    for key, child in value.items() if isinstance(value, dict) else ():
        if key == INTERNAL:
            yield (*at, key), child
        else:
            yield from _marks(child, (*at, key))


def _without_effect(document: Document, path: DataPath) -> Finding:
    message = f"this `{INTERNAL}` is only a note, so what it stands in is still published"
    hint = "write `internal: true` at the top of each entry to hide; otherwise give the note another name"
    return warning(Rule.INTERNAL_MARK, document.place(*path, key=True), message, hint)
