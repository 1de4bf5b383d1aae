"""From the engine's output to the finished site."""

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
from faultbook.registry.addresses import is_public, kept_paths
from faultbook.registry.catalog import catalog_bytes, entry_bytes, json_bytes
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.project import Project
from faultbook.registry.model import Entry
from faultbook.site.assembly.anchors import missing_anchors
from faultbook.site.assembly.locale_site import Listed, LocaleSite, Write
from faultbook.site.assembly.renderer import Renderer
from faultbook.site.assembly.site_wide import not_found_pages, sitemaps
from faultbook.site.assembly.themed_pages import take_themed_pages
from faultbook.site.engines.plan import published_addresses
from faultbook.site.hosts import host_files
from faultbook.site.output_folder import MARKER, files_below, marker_content, once_closed, refuse_to_overwrite

Result = TypeVar("Result")

_MANY_ENTRIES = 500  # with fewer, the overviews take less time than starting a process
_NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0)


@dataclass
class Assembly:
    """A finished site, with what is needed to bring it up to date."""

    project: Project
    locales: list[LocaleSite]
    listed: dict[str, tuple[Listed, ...]]  # by entry key, one per locale
    findings: list[Finding]

    def update(self, project: Project, out: Path) -> None:
        """Rewrite what depends on the entries that changed. The set of entries must be the same."""
        before, entries = self.project.registry.entries, project.registry.entries
        changed = {key for key, entry in entries.items() if entry is not before[key]}
        self.project = project
        for site in self.locales:
            site.renderer.follow(project)
        successors = project.registry.successors
        referring = [
            entry
            for key, entry in entries.items()
            if key not in changed
            and not changed.isdisjoint([*entry.related, *(each.key for each in successors(entry))])
        ]

        def write(path: str, content: bytes) -> None:
            once_closed(out / path, write_atomically, out / path, content)

        self.listed |= self.write_entries([*(entries[key] for key in changed), *referring], write)
        _run_all(self.overviews(), write)

    def write_entries(self, entries: Iterable[Entry], write: Write) -> dict[str, tuple[Listed, ...]]:
        folder = self.project.addresses.disk_folder
        listed = {}
        for entry in entries:
            file = self.project.documents[entry.key].file.removeprefix(f"{FOLDER}/")
            listed[entry.key] = tuple(site.write_entry(entry, file, write) for site in self.locales)
            write(f"{folder}{entry.key}.json", entry_bytes(entry))
        return listed

    def built_page(self, out: Path, path: str) -> str | None:
        """An entry's page is made again, because one that is already published is not written to `out`."""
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
        """Jobs that write the files that may show any entry: one for each locale, and the catalog's."""
        catalog = self.project.addresses.disk_folder + "catalog.json"
        return [
            *(
                partial(site.write_overviews, [row[index] for row in self.listed.values()])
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
    is_published: Callable[[str, bytes], bool] = lambda path, content: False,
) -> Assembly:
    """Finish the site in `out`, where an engine has built every locale's plan beside `foreign` files.

    A file of the entries that `is_published` is left out, except from the marker.
    """
    addresses, entries = project.addresses, project.registry.entries
    themed = take_themed_pages(project, out)
    paths = set(files_below(out)).difference(foreign)
    locales = [LocaleSite(Renderer(project, locale, templates), themed) for locale in addresses.locales]
    assembly = Assembly(project, locales, {}, [])

    def write_share(work: Callable[[Any, Write], Result], share: Sequence[Any]) -> tuple[Result, set[str]]:
        writer = _NewFiles(out, foreign)

        def write(path: str, content: bytes) -> None:
            if path in paths or not is_published(path, content):
                writer.write(path, content)
            writer.paths.add(path)

        return work(share, write), writer.paths

    write_entries = partial(write_share, assembly.write_entries)
    for listed, written in in_shares(write_entries, list(entries.values()), least=100):
        assembly.listed |= listed
        paths |= written

    taken = [*paths, *foreign, *kept_paths(project.registry, addresses)]
    for site in locales:
        site.llms.skip_taken(taken)
    overviews = assembly.overviews()
    least = 1 if len(entries) >= _MANY_ENTRIES else len(overviews)
    for _, written in in_shares(partial(write_share, _run_all), overviews, least=least):
        paths |= written

    writer = _NewFiles(out, foreign)
    for site in assembly.locales:
        site.write_assets(writer.write)
    writer.write(addresses.disk_folder + "catalog.schema.json", json_bytes(schemas.schema("catalog")))
    for path, content in not_found_pages(locales).items():
        writer.write(path, content)
    for path, content in sitemaps(published_addresses(project), themed, entries).items():
        writer.write(path, content)
        writer.write(path + ".gz", gzip.compress(content, compresslevel=1, mtime=0))
    for name, source in project.guides.own[addresses.locales[0]].items():
        if name.startswith(".well-known/"):  # both engines drop it
            writer.write(name, source.read_bytes())
    extra, assembly.findings = host_files(project, paths | writer.paths)
    assembly.findings += missing_anchors(project, lambda path: assembly.built_page(out, path))
    for path, content in extra.items():
        writer.write(path, content)
    writer.write(MARKER, marker_content(paths | writer.paths))
    return assembly


class _NewFiles:
    """Plain writes, for a folder that nobody reads yet."""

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
                os.mkdir(self._out + folder)  # for an entry's page, `makedirs` would look before it leaps
            except OSError:
                os.makedirs(self._out + folder, exist_ok=True)
            self._folders.add(folder)
        descriptor = os.open(self._out + path, _NEW_FILE, 0o666)  # `open` costs several more system calls
        try:
            while content:
                content = content[os.write(descriptor, content) :]
        finally:
            os.close(descriptor)
        self.paths.add(path)
