"""Finishing the site: adding the entries, and the files about them, to what the engine built."""

import gzip
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from faultbook.common.files import write_atomically
from faultbook.common.findings import Finding
from faultbook.common.processes import in_shares
from faultbook.registry import schemas
from faultbook.registry.addresses import custom_type_paths, is_public
from faultbook.registry.catalog import catalog_bytes, entry_bytes, json_bytes
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.project import Project
from faultbook.registry.public import INTERNAL_MARKER
from faultbook.site.assembly.anchors import missing_anchors
from faultbook.site.assembly.locale_site import EntryListing, LocaleSite, Write
from faultbook.site.assembly.renderer import Renderer, SiteTemplates
from faultbook.site.assembly.site_wide import not_found_pages, sitemaps
from faultbook.site.assembly.themed_pages import take_themed_pages
from faultbook.site.hosts import host_files
from faultbook.site.output_folder import (
    MARKER,
    files_below,
    marker_content,
    once_closed,
    refuse_to_overwrite,
)
from faultbook.site.settings import published_addresses

Result = TypeVar("Result")
Listings = dict[str, tuple[EntryListing, ...]]  # Each entry's key has one listing for each locale.

_BATCH = 50  # This many entries are rendered together. Their prose must fit in the cache of `prose.to_html`.
_MANY_ENTRIES = 500  # With fewer entries, writing the overviews takes less time than starting a process.


@dataclass
class Assembly:
    """A finished site, which can bring itself up to date after an edit to its entries."""

    project: Project
    locales: list[LocaleSite]
    listings: Listings
    findings: list[Finding]

    def update(self, project: Project, out: Path) -> None:
        """Rewrite what depends on the entries that changed. The set of entries must be the same."""
        before, entries = self.project.registry.entries, project.registry.entries
        changed = {key for key, entry in entries.items() if entry is not before[key]}
        self.project = project
        for site in self.locales:
            site.renderer.use_project(project)
        successors = project.registry.successors
        referring = [
            key
            for key, entry in entries.items()
            if key not in changed
            and not changed.isdisjoint([*entry.related, *(successor.key for successor in successors(entry))])
        ]

        def write(path: str, content: bytes) -> None:
            once_closed(out / path, write_atomically, out / path, content)

        self.listings |= _write_entries(self.locales, self.entry_files([*changed, *referring]), write)
        _run_all(self.overviews(), write)

    def entry_files(self, keys: Iterable[str]) -> list[tuple[str, str]]:
        """Pair each key with its entry's file, from the registry's folder."""
        return [(key, self.project.documents[key].file.removeprefix(f"{FOLDER}/")) for key in keys]

    def built_page(self, out: Path, path: str) -> str | None:
        """Return the HTML of the page at `path`, or None if the site has no such page.

        An entry's page is rendered again, because it is not written to `out` if it has not changed.
        """
        pages: dict[str, bytes] = {}
        for site in self.locales:
            key = path.removeprefix(site.prefix + self.project.addresses.disk_folder).rpartition("/")[0]
            if key in self.project.registry.entries:
                _write_entries(self.locales, self.entry_files([key]), pages.__setitem__)
        if path in pages:
            return pages[path].decode()
        is_there = is_public(path) and os.path.isfile(out / path)
        return (out / path).read_text(encoding="utf-8", errors="replace") if is_there else None

    def overviews(self) -> list[Callable[[Write], None]]:
        """Return the jobs that write the files which may show any entry: each locale's, and the catalog."""
        catalog = self.project.addresses.disk_folder + "catalog.json"
        return [
            *(
                partial(site.write_overviews, [by_locale[index] for by_locale in self.listings.values()])
                for index, site in enumerate(self.locales)
            ),
            lambda write: write(catalog, catalog_bytes(self.project.registry)),
        ]


def _write_entries(locales: Sequence[LocaleSite], files: Sequence[tuple[str, str]], write: Write) -> Listings:
    """Write each entry's pages and its JSON file. This needs no `Project`, which is too large to pickle."""
    registry, folder = locales[0].renderer.registry, locales[0].renderer.addresses.disk_folder
    listings: Listings = {}
    for start in range(0, len(files), _BATCH):
        batch = dict(files[start : start + _BATCH])
        by_locale = [site.write_entries(batch, write) for site in locales]
        listings.update(zip(batch, zip(*by_locale, strict=True), strict=True))
        records = {f"{folder}{key}.json": entry_bytes(registry.entries[key]) for key in batch}
        for path, content in records.items():
            write(path, content)
    return listings


def _run_all(jobs: Iterable[Callable[[Write], None]], write: Write) -> None:
    for job in jobs:
        job(write)


def assemble(
    project: Project,
    out: Path,
    templates: SiteTemplates,
    *,
    foreign: Sequence[str] = (),
    is_unchanged: Callable[[str, bytes], bool] | None = None,
) -> Assembly:
    """Finish the site in `out`, where an engine has built every locale's plan.

    `foreign` names the files in `out` that someone else put there, which must not be overwritten. A file that
    `is_unchanged` since the last build is not written, but the folder's marker still lists it.
    """
    addresses, entries = project.addresses, project.registry.entries
    themed = {locale: take_themed_pages(project, out, locale) for locale in addresses.locales}
    writer = _FileWriter(out, foreign, is_unchanged)
    locales = [LocaleSite(Renderer(project, locale, templates), themed) for locale in addresses.locales]
    assembly = Assembly(project, locales, {}, [])

    write_entries = partial(writer.write_share, partial(_write_entries, locales))
    for listings, paths in in_shares(write_entries, assembly.entry_files(entries), least=100, spawn_cost=400):
        assembly.listings |= listings
        writer.paths |= paths

    taken = [*writer.paths, *foreign, *custom_type_paths(project.registry, addresses)]
    for site in locales:
        site.llms.skip_taken(taken)
    overviews = assembly.overviews()
    least = 1 if len(entries) >= _MANY_ENTRIES else len(overviews)
    for _, paths in in_shares(partial(writer.write_share, _run_all), overviews, least=least):
        writer.paths |= paths

    for site in assembly.locales:
        site.write_assets(writer.write)
    writer.write(addresses.disk_folder + "catalog.schema.json", json_bytes(schemas.schema("catalog")))
    for path, content in not_found_pages(locales).items():
        writer.write(path, content)
    for path, content in sitemaps(published_addresses(project), themed, entries).items():
        writer.write(path, content)
        writer.write(path + ".gz", gzip.compress(content, compresslevel=1, mtime=0))
    for name, source in project.guides.own[addresses.locales[0]].items():
        if name.startswith(".well-known/"):  # Both engines leave this folder out.
            writer.write(name, source.read_bytes())
    extra, assembly.findings = host_files(project, writer.paths)
    assembly.findings += missing_anchors(project, lambda path: assembly.built_page(out, path))
    for path, content in extra.items():
        writer.write(path, content)
    if project.has_internal_parts:
        writer.write(INTERNAL_MARKER, b"This site has internal errors and notes. Do not publish it.\n")
    writer.write(MARKER, marker_content(writer.paths))
    return assembly


class _FileWriter:
    """Writes files, and keeps the paths of all that belong to the site, starting with the engine's.

    Its writes are not atomic, so nobody may be reading yet.
    """

    def __init__(
        self, out: Path, foreign: Sequence[str], is_unchanged: Callable[[str, bytes], bool] | None
    ) -> None:
        self._out = f"{out}/"
        self._foreign = set(foreign) - {MARKER}
        self._is_unchanged = is_unchanged
        self._folders: set[str] = set()
        self.paths = set(files_below(out)).difference(foreign)

    def write_share(self, work: Callable[[Any, Write], Result], share: Any) -> tuple[Result, set[str]]:
        """Do one process's share of the work. The paths are returned too, since a worker has its own copy."""
        return work(share, self._write_if_changed), self.paths

    def _write_if_changed(self, path: str, content: bytes) -> None:
        if path not in self.paths and self._is_unchanged and self._is_unchanged(path, content):
            self.paths.add(path)
        else:
            self.write(path, content)

    def write(self, path: str, content: bytes) -> None:
        if path in self._foreign:
            refuse_to_overwrite(Path(self._out), path, content)
        folder = path.rpartition("/")[0]
        if folder not in self._folders:
            try:
                os.mkdir(self._out + folder)  # This is enough for nearly every entry, and takes less time.
            except OSError:
                os.makedirs(self._out + folder, exist_ok=True)
            self._folders.add(folder)
        with open(self._out + path, "wb") as file:
            file.write(content)
        self.paths.add(path)
