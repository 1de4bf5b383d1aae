"""Checking the project as it would be, before anything is written."""

from collections.abc import Mapping
from dataclasses import replace

from faultbook.check import check
from faultbook.findings import Finding, FindingsError
from faultbook.importers.progress import progress
from faultbook.loader.discover import EntryFile
from faultbook.loader.project import Project
from faultbook.loader.resolve import resolve_entry
from faultbook.loader.validate import validate
from faultbook.loader.yaml_reader import read_yaml


def require_no_new_errors(
    before: Project, settled: Project, contents: Mapping[EntryFile, bytes], *, guides_change: bool
) -> None:
    """`settled` has the new settings. An error that was there before, as in a guide, may stay."""
    sources = sorted({*settled.listing.entries, *contents}, key=lambda source: source.name)
    keys = {source.key for source in sources}
    findings = list(settled.findings)
    documents = dict(settled.documents)
    entries = []
    for source in progress(sources, "checking entries"):
        if source in contents:
            documents[source.key], found = read_yaml(contents[source], source.file)
            findings += found + validate(documents[source.key], source.kind)
        if documents[source.key].data is not None:
            entries.append(
                resolve_entry(source, documents[source.key], settled.registry, settled.addresses, keys)
            )
    registry = settled.registry.with_entries(entries)
    listing = replace(settled.listing, entries=sources)
    after = replace(
        settled, listing=listing, registry=registry, documents=documents, findings=tuple(findings)
    )
    # The rules read guides from the disk, where the changed ones are not yet.
    stale = {page.document.file for page in after.guide_pages} if guides_change else set()
    if errors := {key: each for key, each in _errors(after).items() if each.place.file not in stale}:
        old = _errors(before)
        if new := [finding for key, finding in errors.items() if key not in old]:
            raise FindingsError(replace(each, message=f"after this import, {each.message}") for each in new)


def _errors(project: Project) -> dict[tuple[str, str, str], Finding]:
    errors = (finding for finding in check(project).findings if finding.severity == "error")
    return {(finding.place.file, finding.rule, finding.message): finding for finding in errors}
