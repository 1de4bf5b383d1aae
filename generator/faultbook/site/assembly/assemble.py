"""Finishing the site: adding the entries, and the files about them, to what the engine built."""

import gzip
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from jinja2 import Environment

from faultbook.common.files import write_atomically
from faultbook.common.findings import Finding
from faultbook.common.processes import in_shares
from faultbook.registry import schemas
from faultbook.registry.addresses import custom_type_paths, is_public
from faultbook.registry.catalog import catalog_bytes, entry_bytes, json_bytes
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.project import Project
from faultbook.registry.model import Entry
from faultbook.registry.public import INTERNAL_MARKER
from faultbook.site.assembly.anchors import missing_anchors
from faultbook.site.assembly.locale_site import EntryListing, LocaleSite, Write
from faultbook.site.assembly.renderer import Renderer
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

_MANY_ENTRIES = 500  # With fewer entries, writing the overviews takes less time than starting a process.


@dataclass
class Assembly:
    """A finished site, which can bring itself up to date after an edit to its entries."""

    project: Project
    locales: list[LocaleSite]
    listings: dict[str, tuple[EntryListing, ...]]  # Each entry's key has one listing for each locale.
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
            entry
            for key, entry in entries.items()
            if key not in changed
            and not changed.isdisjoint([*entry.related, *(successor.key for successor in successors(entry))])
        ]

        def write(path: str, content: bytes) -> None:
            once_closed(out / path, write_atomically, out / path, content)

        self.listings |= self.write_entries([*(entries[key] for key in changed), *referring], write)
        _run_all(self.overviews(), write)

    def write_entries(self, entries: Iterable[Entry], write: Write) -> dict[str, tuple[EntryListing, ...]]:
        """Write each entry's pages and its JSON file, and return its listings by its key."""
        folder = self.project.addresses.disk_folder
        listings = {}
        for entry in entries:
            file = self.project.documents[entry.key].file.removeprefix(f"{FOLDER}/")
            listings[entry.key] = tuple(site.write_entry(entry, file, write) for site in self.locales)
            write(f"{folder}{entry.key}.json", entry_bytes(entry))
        return listings

    def built_page(self, out: Path, path: str) -> str | None:
        """Return the HTML of the page at `path`, or None if the site has no such page.

        An entry's page is rendered again, because it is not written to `out` if it has not changed.
        """
        pages: dict[str, bytes] = {}
        for site in self.locales:
            key = path.removeprefix(site.prefix + self.project.addresses.disk_folder).rpartition("/")[0]
            if entry := self.project.registry.entries.get(key):
                self.write_entries([entry], pages.__setitem__)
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


def _run_all(jobs: Iterable[Callable[[Write], None]], write: Write) -> None:
    for job in jobs:
        job(write)


def assemble(
    project: Project,
    out: Path,
    templates: Environment,
    *,
    foreign: Sequence[str] = (),
    is_unchanged: Callable[[str, bytes], bool] = lambda path, content: False,
) -> Assembly:
    """Finish the site in `out`, where an engine has built every locale's plan.

    `foreign` names the files in `out` that someone else put there, which must not be overwritten. A file that
    `is_unchanged` since the last build is not written, but the folder's marker still lists it.
    """
    addresses, entries = project.addresses, project.registry.entries
    themed = {locale: take_themed_pages(project, out, locale) for locale in addresses.locales}
    paths = set(files_below(out)).difference(foreign)
    locales = [LocaleSite(Renderer(project, locale, templates), themed) for locale in addresses.locales]
    assembly = Assembly(project, locales, {}, [])

    def write_share(work: Callable[[Any, Write], Result], share: Sequence[Any]) -> tuple[Result, set[str]]:
        """Do one process's share of the work, and also return the paths of the files that it made."""
        writer = _FileWriter(out, foreign)

        def write(path: str, content: bytes) -> None:
            if path in paths or not is_unchanged(path, content):
                writer.write(path, content)
            writer.paths.add(path)

        return work(share, write), writer.paths

    write_entries = partial(write_share, assembly.write_entries)
    for listings, written in in_shares(write_entries, list(entries.values()), least=100):
        assembly.listings |= listings
        paths |= written

    taken = [*paths, *foreign, *custom_type_paths(project.registry, addresses)]
    for site in locales:
        site.llms.skip_taken(taken)
    overviews = assembly.overviews()
    least = 1 if len(entries) >= _MANY_ENTRIES else len(overviews)
    for _, written in in_shares(partial(write_share, _run_all), overviews, least=least):
        paths |= written

    writer = _FileWriter(out, foreign)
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
    extra, assembly.findings = host_files(project, paths | writer.paths)
    assembly.findings += missing_anchors(project, lambda path: assembly.built_page(out, path))
    for path, content in extra.items():
        writer.write(path, content)
    if project.has_internal_parts:
        writer.write(INTERNAL_MARKER, b"This site has internal errors and notes. Do not publish it.\n")
    writer.write(MARKER, marker_content(paths | writer.paths))
    return assembly


class _FileWriter:
    """Writes files and remembers their paths. Its writes are not atomic, so nobody may be reading yet."""

    def __init__(self, out: Path, foreign: Iterable[str]) -> None:
        self._out = f"{out}/"
        self._foreign = set(foreign) - {MARKER}
        self._folders: set[str] = set()
        self.paths: set[str] = set()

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
