"""Loading a project's whole registry."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from faultbook.addresses import Addresses, reserved_names
from faultbook.errors import UserError
from faultbook.findings import Finding, Place, error
from faultbook.loader.discover import FOLDER, EntryFile, Listing, discover
from faultbook.loader.document import Document
from faultbook.loader.guides import GuidePage, Guides, find_guides, is_page, read_page
from faultbook.loader.resolve import resolve_entry, resolve_settings
from faultbook.loader.site_settings import SiteSettings, find_site_settings, read_site_settings
from faultbook.loader.validate import validate
from faultbook.loader.yaml_reader import read_yaml_file
from faultbook.model import Entry, Registry
from faultbook.schemas import FileKind
from faultbook.system.processes import in_shares


@dataclass(frozen=True)
class Project:
    """A project as read. Where `findings` holds an error, `registry` is only what could be made out."""

    root: Path
    site: SiteSettings | None  # None without a readable mkdocs.yml
    listing: Listing
    settings: Document
    addresses: Addresses
    registry: Registry
    findings: tuple[Finding, ...]
    documents: dict[str, Document] = field(default_factory=dict)  # by entry key

    @cached_property
    def guides(self) -> Guides:
        if self.site is None:
            return find_guides(self.root / "docs", self.registry.locales)
        excluded, drafts = (str(self.site.values.get(name) or "") for name in ("exclude_docs", "draft_docs"))
        return find_guides(self.site.docs_dir, self.registry.locales, excluded, drafts)

    @cached_property
    def guide_pages(self) -> list[GuidePage]:
        return [
            read_page(locale, name, path, self.relative(path))
            for locale, files in self.guides.own.items()
            for name, path in files.items()
            if is_page(name)
        ]

    def reserved_slugs(self) -> set[str]:
        return reserved_names(self.addresses, (name for own in self.guides.own.values() for name in own))

    def relative(self, path: Path) -> str:
        """`path` as findings name it."""
        return Path(os.path.relpath(path, self.root)).as_posix()

    def entries(self) -> Iterator[tuple[Entry, Document]]:
        return ((entry, self.documents[key]) for key, entry in self.registry.entries.items())

    def has_setting(self, name: str) -> bool:
        return name in (self.settings.data or {})


def load_project(root: Path) -> Project:
    return load_entries(load_settings(root))


def load_settings(root: Path, config_file: Path | None = None) -> Project:
    """The project without its entries, which is enough to start the site's engine."""
    root = root.resolve()
    if not (root / FOLDER).is_dir():
        raise UserError(
            f"there is no {FOLDER}/ folder in {root}",
            hint="start a project with `faultbook init`, or name one with `faultbook -C DIR`",
        )
    listing = discover(root)
    config_file = config_file or find_site_settings(root)
    site, site_findings = read_site_settings(config_file) if config_file else (None, [])
    if listing.settings:
        settings, findings = _read(root, listing.settings, "settings")
    else:
        settings = Document(f"{FOLDER}/registry.yaml", "")
        hint = "create it, with `name`, `base_uri` and `locales`"
        findings = [
            error("missing-settings", Place(settings.file), "the registry's settings file is missing", hint)
        ]
    registry = resolve_settings(settings)
    addresses = Addresses.of(registry.base_uri, site.site_url if site else None, registry.locales)
    return Project(
        root, site, listing, settings, addresses, registry, (*listing.findings, *site_findings, *findings)
    )


def load_entries(project: Project, only: Collection[str] | None = None) -> Project:
    """The project with its entries. With `only`, just those files are read again."""
    keys = project.listing.entry_keys()
    findings = [finding for finding in project.findings if finding.place.file not in (only or ())]
    documents = dict(project.documents)
    loaded = dict(project.registry.entries)
    sources = [source for source in project.listing.entries if only is None or source.file in only]

    def read_share(share: Sequence[EntryFile]) -> list[tuple[Document, list[Finding]]]:
        return [_read(project.root, source.file, source.kind) for source in share]

    read = chain.from_iterable(in_shares(read_share, sources, least=500))
    for source, (document, found) in zip(sources, read, strict=True):
        findings += found
        documents[source.key] = document
        loaded.pop(source.key, None)
        if document.data is not None:
            loaded[source.key] = resolve_entry(source, document, project.registry, project.addresses, keys)
    entries = [loaded[source.key] for source in project.listing.entries if source.key in loaded]
    registry = project.registry.with_entries(entries)
    return replace(project, registry=registry, documents=documents, findings=tuple(findings))


def _read(root: Path, file: str, kind: FileKind) -> tuple[Document, list[Finding]]:
    document, findings = read_yaml_file(root / file, file)
    return document, findings + validate(document, kind)
