"""Checks that nothing public leads to an internal entry, and that each `x-internal` hides something."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from faultbook.common.findings import Finding, error, warning
from faultbook.common.rule_names import Rule
from faultbook.registry.fields import PRIVATE_PREFIX
from faultbook.registry.loader.operations import INTERNAL
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.validate import as_flag
from faultbook.registry.public import internal_files, public_project
from faultbook.yaml_files.document import DataPath, Document

Check = Callable[[Project], Iterable[Finding]]

# This allows for a typing error. It is for lower-case text, since `re.IGNORECASE` is three times as slow.
_MEANT_TO_HIDE = re.compile("inter?n?al|private|hidden|draft")
_EMPTY_MARK = re.compile(r"(?m)^internal:")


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
    """Report each key that may be meant to hide something, such as `x-private: true`, but is only a note."""
    hidden = internal_files(project)
    for document in (project.written_settings, *project.documents.values()):
        if document.file not in hidden and _MEANT_TO_HIDE.search(document.text.lower()):
            for path in _marks(document):
                message = f"`{path[-1]}` hides nothing here, so what it stands in is still published"
                hint = (
                    "write `internal: true` at the top of each entry to hide; otherwise rename or remove it"
                )
                yield warning(Rule.INTERNAL_MARK, document.place(*path, key=True), message, hint)


def _marks(document: Document) -> Iterator[DataPath]:
    if _EMPTY_MARK.search(document.text) and "internal" not in (document.data or {}):
        yield ("internal",)
    pending: list[tuple[DataPath, Any]] = [((), document.data)]
    for at, mapping in pending:
        for key, value in mapping.items() if isinstance(mapping, dict) else ():
            if not key.lower().startswith(PRIVATE_PREFIX):
                pending.append(((*at, key), value))
            elif as_flag(value) is not False and (
                key == INTERNAL
                or (as_flag(value) is True and _MEANT_TO_HIDE.search(key.lower()))
                or _MEANT_TO_HIDE.fullmatch(str(value).lower())
            ):
                yield (*at, key)
