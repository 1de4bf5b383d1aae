"""Loading a project: its settings, its entries and its guides, with the documents that they came from."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, pairwise
from pathlib import Path
from urllib.parse import unquote

from faultbook.common.file_sources import DiskFolder, FileSource
from faultbook.common.files import relative_name
from faultbook.common.findings import Finding, FindingsError, Place, UserError
from faultbook.common.processes import in_shares
from faultbook.common.prose import link_targets
from faultbook.common.rule_names import Rule
from faultbook.registry.addresses import Addresses, reserved_names
from faultbook.registry.errors_member import with_built_in_member, without_unused_member
from faultbook.registry.fields import localised_values
from faultbook.registry.loader.discover import FOLDER, EntryFile, Listing, discover
from faultbook.registry.loader.guides import GuidePage, Guides, find_guides, is_page, read_page
from faultbook.registry.loader.notes import SettingsRow, prefixed_rows, used_rows, without_rows
from faultbook.registry.loader.operations import Api, document_files, read_api, references_in, with_operations
from faultbook.registry.loader.resolve import give_errors_member, resolve_entry, resolve_settings
from faultbook.registry.loader.site_settings import SiteSettings, read_site_settings
from faultbook.registry.loader.text_fields import TEXT_FIELDS
from faultbook.registry.loader.validate import validate
from faultbook.registry.model import FIELD_ERRORS_MEMBER, Entry, FileKind, Registry
from faultbook.yaml_files.document import DataPath, Document
from faultbook.yaml_files.reader import REGISTRY_LIMITS, read_yaml_file


@dataclass(frozen=True)
class Project:
    """A loaded project. If `findings` holds an error, `registry` is only the part that could be read."""

    files: FileSource
    site: SiteSettings | None  # It is None if there is no readable configuration.
    listing: Listing
    written_settings: Document  # These are the settings as the file has them.
    settings: Document  # These are validated, and lack the rows that are private notes.
    addresses: Addresses
    registry: Registry
    findings: tuple[Finding, ...]
    notes: set[SettingsRow]  # No file that has been read uses these `x-` rows of the settings.
    names: Collection[SettingsRow]  # These rows count as used, whatever the entries say.
    documents: dict[str, Document] = field(default_factory=dict)  # Each is under its entry's key.
    api: Api = field(default_factory=Api)
    unfiltered: "Project | None" = None  # If what is internal has been left out, this still has it.

    @property
    def whole(self) -> "Project":
        """The project with its internal entries. Nothing of it may reach an output unasked."""
        return self.unfiltered or self

    @property
    def has_internal_parts(self) -> bool:
        """True unless what is internal has been left out. For an output, it means `--internal`."""
        return self.unfiltered is None

    @property
    def root(self) -> Path:
        return self.files.root

    @cached_property
    def guides(self) -> Guides:
        values = self.site.values if self.site else {}
        excluded, drafts = (str(values.get(name) or "") for name in ("exclude_docs", "draft_docs"))
        docs_dir = self.site.docs_dir if self.site else self.root / "docs"
        pending = {self.root / name for name in self.files.pending if is_page(name)}
        return find_guides(docs_dir, self.registry.locales, excluded, drafts, pending)

    @cached_property
    def guide_pages(self) -> list[GuidePage]:
        return [
            read_page(self.files, self.relative(path), locale, name)
            for locale, files in self.guides.own.items()
            for name, path in files.items()
            if is_page(name)
        ]

    def reserved_slugs(self) -> set[str]:
        """Return the slugs, in lower case, that the site's own files and the guides take."""
        return reserved_names(self.addresses, (name for own in self.guides.own.values() for name in own))

    def relative(self, path: Path) -> str:
        """Return a path from the project's folder, as findings show it."""
        return relative_name(path, self.root)

    def entries(self) -> Iterator[tuple[Entry, Document]]:
        """Yield each entry with the document that it was read from."""
        return ((entry, self.documents[key]) for key, entry in self.registry.entries.items())

    def has_setting(self, name: str) -> bool:
        """Say whether the settings file itself gives a valid value for this setting."""
        return name in (self.settings.data or {})

    @property
    def defines_errors(self) -> bool:
        """True if the settings define the member `errors`. If they do not, it is the built-in one."""
        return FIELD_ERRORS_MEMBER in (self.settings.data or {}).get("members", ())


def load_project(source: Path | FileSource, *, like: Project | None = None) -> Project:
    """Read a project's settings and entries, without applying the rules of `check`.

    `like` is another version of the project. A file that is the same there is not parsed again, and the
    OpenAPI documents are taken from it.
    """
    return load_entries(load_settings(source), like=like)


def load_settings(
    source: Path | FileSource,
    config_file: str | None = None,
    *,
    engine: str | None = None,
    names: Collection[SettingsRow] = (),
) -> Project:
    """Read the project without its entries, which is enough to start the site's engine.

    `engine` overrides the project's choice of engine.
    `names` are rows of the settings that the caller knows to be in use, so that none is taken as a note.
    """
    files = _project_folder(source) if isinstance(source, Path) else source
    listing = discover(files)
    site_findings: Sequence[Finding] = ()
    try:
        site = read_site_settings(files, config_file, engine)
    except FindingsError as stopped:
        site, site_findings = None, stopped.findings
    if listing.settings:
        written = read_yaml_file(files, listing.settings, text_fields=TEXT_FIELDS)
    else:
        file, hint = f"{FOLDER}/registry.yaml", "create it, with `name`, `base_uri` and `locales`"
        written = Document.unread(
            Rule.MISSING_SETTINGS, Place(file), "the registry's settings file is missing", hint
        )
    notes = _notes(written, listing, (), names)
    settings = _validated(without_rows(written, notes), "settings")
    registry = resolve_settings(settings)
    addresses = Addresses.of(
        registry.base_uri, site.root_url(registry.base_uri) if site else None, registry.locales
    )
    findings = (*listing.findings, *site_findings, *settings.findings)
    return Project(files, site, listing, written, settings, addresses, registry, findings, notes, names)


def load_entries(
    project: Project,
    *,
    only: Collection[str] | None = None,
    like: Project | None = None,
    may_spawn: bool = False,
) -> Project:
    """Return the project with its entries read. With `only`, just those files are read again.

    With `may_spawn`, a large registry is read on every core even where forking is not safe. A new Python
    imports the main script again, so this is not for a function that users' scripts call.
    """
    keys = project.listing.entry_keys()
    documents = dict(project.documents)
    loaded = dict(project.registry.entries)
    sources = [source for source in project.listing.entries if only is None or source.file in only]
    known = like.whole.documents if like else {}
    read_share = partial(_read_unknown_files, project.files, known)
    shares = in_shares(read_share, sources, least=500, spawn_cost=1500 if may_spawn else None)
    for source, fresh in zip(sources, chain.from_iterable(shares), strict=True):
        documents[source.key] = fresh or known[source.key]
    findings = [finding for finding in project.findings if finding.place.file not in (only or ())]
    findings += (finding for source in sources for finding in documents[source.key].findings)

    notes = _notes(project.written_settings, project.listing, documents.values(), project.names)
    if notes != project.notes:  # The settings gain or lose rows, which any entry may show.
        settings = _validated(without_rows(project.written_settings, notes), "settings")
        findings = [finding for finding in findings if finding not in project.settings.findings]
        findings += settings.findings
        project = replace(project, settings=settings, registry=resolve_settings(settings), notes=notes)
        sources = [source for source in project.listing.entries if source.key in documents]
    if not project.defines_errors:
        project = replace(project, registry=with_built_in_member(project.registry))
    for source in sources:
        loaded.pop(source.key, None)
        if (document := documents[source.key]).data is not None:
            loaded[source.key] = resolve_entry(source, document, project.registry, project.addresses, keys)
    if not project.defines_errors:
        give_errors_member(loaded, project.listing, documents, project.registry, project.addresses)
    _complete_earlier_names(project, loaded, documents, keys)
    entries = [loaded[source.key] for source in project.listing.entries if source.key in loaded]
    registry = project.registry.with_entries(entries)
    if not project.defines_errors:
        registry = without_unused_member(registry)
    api = project.api
    if only is None:
        api = like.api if like else read_api(references_in(project.files), document_files(registry))
    if api.described:
        registry = with_operations(registry, api)
    return replace(project, registry=registry, documents=documents, api=api, findings=tuple(findings))


def read_entry_file(files: FileSource, source: EntryFile) -> Document:
    return _validated(read_yaml_file(files, source.file, text_fields=TEXT_FIELDS), source.kind)


def _read_unknown_files(
    files: FileSource, known: Mapping[str, Document], sources: Sequence[EntryFile]
) -> list[Document | None]:
    """Read entries' files. One that is `known` already is None, so it need not travel between processes."""
    return [
        None if _is_same(files, source.file, known.get(source.key)) else read_entry_file(files, source)
        for source in sources
    ]


def _notes(
    settings: Document, listing: Listing, entries: Iterable[Document], names: Iterable[SettingsRow]
) -> set[SettingsRow]:
    """Find the `x-` rows of the settings that nothing uses, which makes them private notes."""
    rows = prefixed_rows(settings)
    return rows and rows.difference(names, used_rows(settings, listing.groups(), entries))


def _complete_earlier_names(
    project: Project, loaded: dict[str, Entry], documents: dict[str, Document], keys: set[str]
) -> None:
    """Give each renamed entry the fields of its successor, which may have been renamed too."""
    pending = {key: entry.renamed_to for key, entry in loaded.items() if entry.renamed_to}
    sources = {source.key: source for source in project.listing.entries} if pending else {}
    for key in list(pending):
        steps = [key]
        while steps[-1] in pending:
            steps.append(pending.pop(steps[-1]))
        for old, new in reversed(list(pairwise(steps))):
            if type(loaded.get(new)) is type(loaded[old]):  # Otherwise a rule reports it.
                loaded[old] = resolve_entry(
                    sources[old], documents[old], project.registry, project.addresses, keys, loaded[new]
                )


def _project_folder(root: Path) -> DiskFolder:
    root = root.resolve()
    if not (root / FOLDER).is_dir():
        raise UserError(
            f"there is no {FOLDER}/ folder in {root}",
            hint="start a project with `faultbook init`, or name one with `faultbook -C DIR`",
        )
    return DiskFolder(root)


def _is_same(files: FileSource, file: str, known: Document | None) -> bool:
    with suppress(OSError):
        if known and known.file == file:
            return files.read(file, REGISTRY_LIMITS.file_bytes) == known.text.encode()
    return False


def _validated(document: Document, kind: FileKind) -> Document:
    document.findings += tuple(validate(document, kind))
    return document


@dataclass(slots=True)
class LocalisedField:
    """One localised field of an entry or of the settings, with its text in each locale."""

    owner: str | None  # This is an entry's key, or None for the settings.
    document: Document
    path: DataPath
    values: Mapping[str, str | tuple[str, ...]]  # It holds at least one locale.
    is_prose: bool  # If so, the text is CommonMark.

    @property
    def label(self) -> str:
        return ".".join(map(str, self.path))

    def links(self) -> Iterator[tuple[str, str]]:
        """Yield the locale and the target of each link in the field's texts."""
        for locale, value in self.values.items() if self.is_prose else ():
            for target in link_targets(value if isinstance(value, str) else "\n\n".join(value)):
                yield locale, target

    def place_of_link(self, locale: str, target: str) -> Place:
        return self.document.place_of_text(unquote(target), *self.path, locale)


def localised_fields(project: Project, *, clues: str = "") -> Iterator[LocalisedField]:
    """Yield every localised field of the settings and the entries.

    With `clues`, skip each entry whose file has neither one of those characters nor a backslash, which could
    spell one.
    """
    for path, kind, values in localised_values(project.registry):
        if project.defines_errors or path[:2] != ("members", FIELD_ERRORS_MEMBER):  # Ours is in no file.
            yield LocalisedField(None, project.settings, path, values, kind.is_markdown)
    for entry, document in project.entries():
        if not clues or any(map(document.text.__contains__, clues + "\\")):
            for path, kind, values in localised_values(entry):
                if path[0] in document.data:  # A renamed entry's other texts belong to its successor.
                    yield LocalisedField(entry.key, document, path, values, kind.is_markdown)
