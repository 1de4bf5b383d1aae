"""What an import adds to registry.yaml: locales, members and other settings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import getitem
from typing import Any

from faultbook.common.findings import Finding, Place, UserError
from faultbook.common.suggest import listed
from faultbook.importers.merge.changes import Change
from faultbook.importers.merge.editor import Editor, localised, put_translations
from faultbook.importers.merge.entries import conflict
from faultbook.importers.records import Definition, excerpt
from faultbook.registry.addresses import Addresses, lies_under
from faultbook.registry.fields import Kind, file_fields
from faultbook.registry.file_sources import Edited
from faultbook.registry.kinds import Localised, Table
from faultbook.registry.loader.project import Project, load_entries, load_settings
from faultbook.registry.member_schemas.validation import misfit
from faultbook.registry.model import Member, Registry, Status
from faultbook.registry.starters import home_page
from faultbook.registry.yaml.layout import KeyPath

MAX_MEMBER_VARIANTS = 50

_FIELDS = file_fields(Registry)


class Settings:
    def __init__(self, original: Project, findings: list[Finding]) -> None:
        self.original = original
        self.project = original  # with the changes so far; once there is one, without its entries
        self._findings = findings
        self._editor = Editor(original.files, original.settings.file)
        self._done: list[str] = []
        self._site_changes: list[Change] = []
        self.guide_changes: list[Change] = []

    def changes(self) -> list[Change]:
        editor = self._editor
        own = Change(editor.document.file, editor.content, editor.original, "; ".join(self._done))
        return self.guide_changes + self._site_changes + ([own] if editor.content != editor.original else [])

    def whole_project(self) -> Project:
        """With the changes so far, and the entries that it had before."""
        return (
            self.project if self.project is self.original else load_entries(self.project, like=self.original)
        )

    def set(self, name: str, value: object) -> None:
        self._require(self._editor.put((), {name: value}, list(_FIELDS)), f"set `{name}` to {excerpt(value)}")

    def set_in_site(self, values: Mapping[str, str]) -> None:
        if not (site := self.project.site) or not values:
            return
        editor = Editor(self.original.files, site.path.name, foreign=True)
        summary = "; ".join(f"set `{name}` to {excerpt(value)}" for name, value in values.items())
        if not editor.put((), values):
            raise UserError(
                f"cannot {summary} in {site.path.name} without changing the rest", "do it by hand"
            )
        self._site_changes = [Change(site.path.name, editor.content, editor.original, summary)]
        self._reload()

    def add_locales(self, locales: Iterable[str]) -> None:
        if new := [
            locale for locale in dict.fromkeys(locales) if locale not in self.project.registry.locales
        ]:
            self._require(self._editor.append(("locales",), new), f"add the locale {excerpt(tuple(new))}")

    def add_rows(self, section: str, rows: Mapping[Any, tuple[Any, Place]]) -> None:
        """Each with its origin. A row that is here gains only translations, and a bare member its schema."""
        table, known = _FIELDS[section].kind, getattr(self.project.registry, section)
        assert isinstance(table, Table)
        new = {}
        for name, (row, origin) in rows.items():
            if (section, name) == ("members", self.project.registry.code_member):
                row = self._fitting_codes(row, origin)
            if name in known:
                self._complete((section, str(name)), table.row, known[name], row, origin)
            else:
                new[name] = self._written(table.row, row)
        if new:
            self._require(self._editor.add_section(section, new), f"add to `{section}`: {listed(new)}")

    def _fitting_codes(self, member: Member, origin: Place) -> Member:
        """The code member's schema decides how the codes that are already here are sent."""
        registry = self.original.registry
        if not any(misfit(member.schema, registry.wire_code(code)) for code in registry.problems_by_code):
            return member
        known = registry.members.get(registry.code_member)
        schema = (known and known.schema) or {"type": "string"}
        self.conflict(("members", registry.code_member, "schema"), schema, member.schema, origin)
        return replace(member, schema=schema, example=None)

    def _written(self, kind: Kind, row: Any) -> Any:
        written = {"row": kind.write(row)}
        for path, _, texts in kind.texts(row):
            *parents, name = ("row", *path)
            reduce(getitem, parents, written)[name] = localised(texts, self.project.registry.locales)
        return written["row"]

    def _complete(self, path: KeyPath, kind: Kind, mine: Any, theirs: Any, origin: Place) -> None:
        if isinstance(kind, Localised):
            for locale in sorted(mine.keys() & theirs.keys()):
                if mine[locale] != theirs[locale]:
                    self.conflict((*path, locale), mine[locale], theirs[locale], origin)
            if new := {locale: text for locale, text in theirs.items() if locale not in mine}:
                is_done = put_translations(self._editor, path, new, self.project.registry.locales)
                self._require(is_done, f"add to `{'.'.join(path)}`")
        elif kind.record_class:
            if isinstance(mine, Member) and theirs.schema and not mine.schema and mine.example is None:
                self._require(self._editor.put(path, {"schema": theirs.schema}), f"add `{path[-1]}.schema`")
                mine = replace(mine, schema=theirs.schema)
            for name, field in file_fields(kind.record_class).items():
                if field.change != "nothing":
                    self._complete(
                        (*path, name), field.kind, getattr(mine, name), getattr(theirs, name), origin
                    )
        elif theirs and mine != theirs:
            self.conflict(path, mine, theirs, origin)

    def conflict(self, path: KeyPath, mine: object, theirs: object, origin: Place) -> None:
        self._findings.append(conflict(self.project.settings, path, mine, theirs, origin.file))

    def _require(self, is_done: bool, what: str) -> None:
        if not is_done:
            hint = (
                "do that by hand, or write that part without anchors and braces; the limit of a file is 1 MiB"
            )
            raise UserError(f"cannot {what} in {self.project.settings.file} without changing the rest", hint)
        self._done.append(what)
        self._reload()

    def _reload(self) -> None:
        edits = {change.file: change.content for change in self.changes()}
        self.project = load_settings(Edited(self.original.files, edits))


def united_member(definitions: Sequence[Definition], *, is_known: bool) -> Member:
    """A member is defined once, so its schema admits what any type puts in it."""
    distinct = list({id(each): each for each in definitions}.values())
    best = [each for each in distinct if each.is_declared] or distinct
    variants = list({repr(each.schema): each.schema for each in best if each.schema}.values())
    schema: Mapping[str, Any] = variants[0] if len(variants) == 1 else {}
    # What only follows from a value says nothing against the registry's own definition.
    if any(not each.schema if each.is_declared else is_known for each in best):
        schema = {}
    elif 1 < len(variants) <= MAX_MEMBER_VARIANTS:
        schema = {"anyOf": variants}
    return Member(
        schema=schema,
        description={locale: text for each in reversed(best) for locale, text in each.description.items()},
        example=next((each.example for each in best if each.example is not None), None),
    )


def add_catalog_settings(settings: Settings, catalog: Registry, origin: Place) -> None:
    # Only the first of several catalogs finds the project empty.
    is_empty = not settings.project.listing.entries and not settings.changes()
    before = settings.project
    if is_empty:
        settings.set_in_site(_site_values(settings, catalog))
    tables = [name for name, field in _FIELDS.items() if isinstance(field.kind, Table)]
    for name, field in _FIELDS.items():
        mine, theirs = getattr(settings.project.registry, name), getattr(catalog, name)
        if name in tables or not field.is_published or mine == theirs:
            continue
        if is_empty and theirs not in (None, ()):
            settings.set(name, field.kind.write(theirs))
        elif name != "locales":
            mine, theirs = ("unset" if each in (None, ()) else each for each in (mine, theirs))
            settings.conflict((name,), mine, theirs, origin)
    if is_empty and before.site and before.guides.per_locale:
        settings.guide_changes = list(_home_pages(before, settings.project))
    settings.add_locales(catalog.locales)
    # No new row may change the entries that are here: what they carry, or how they are retried.
    members = (
        (name, replace(each, common=each.common and is_empty)) for name, each in catalog.members.items()
    )
    adjusted = {"members": members, "statuses": _with_kept_policies(settings, catalog, origin, is_empty)}
    for name in tables:
        rows = adjusted.get(name) or getattr(catalog, name).items()
        settings.add_rows(name, {key: (row, origin) for key, row in rows})


def _home_pages(before: Project, after: Project) -> Iterator[Change]:
    """Those that `init` wrote name the API and link to its errors, and the first locale needs one."""
    old_link, new_link = (f"]({each.addresses.folder}index.md)".encode() for each in (before, after))
    for locale in after.registry.locales:
        path = after.root / "docs" / locale / "index.md"
        original = path.read_bytes() if path.is_file() else None
        old, new = (home_page(each.root, locale, each.registry.name) for each in (before, after))
        fresh = new.replace(b"](errors/index.md)", new_link)
        is_needed = locale == after.registry.locales[0] and not path.parent.exists()
        if original is None and is_needed:
            yield Change(after.relative(path), fresh)
        elif original is not None:
            content = fresh if original == old else original.replace(old_link, new_link)
            if content != original:
                yield Change(after.relative(path), content, original, "follow the new settings")


def _with_kept_policies(
    settings: Settings, catalog: Registry, origin: Place, is_empty: bool
) -> Iterator[tuple[int, Status]]:
    registry = settings.project.registry
    for status, row in catalog.statuses.items():
        retry = row.retry if is_empty and status not in registry.statuses else registry.policy_for(status)
        if retry != row.retry:
            settings.conflict(("statuses", str(status), "retry"), retry, row.retry, origin)
        yield status, replace(row, retry=retry)


def _site_values(settings: Settings, catalog: Registry) -> dict[str, str]:
    if (site := settings.project.site) is None:
        return {}
    steps = catalog.base_uri.split("/")
    urls = [site.site_url] if site.site_url and lies_under(catalog.base_uri, site.site_url) else []
    urls += ["/".join(steps[:depth]) + "/" for depth in range(3, len(steps))]
    url = next((url for url in urls if _gives_same_pages(url, catalog)), urls[0])
    values = {} if url == site.site_url else {"site_url": url}
    if site.values.get("site_name") == settings.project.registry.name != catalog.name:
        values["site_name"] = catalog.name
    return values


def _gives_same_pages(site_url: str, catalog: Registry) -> bool:
    """The URL of a page in a later locale shows where the site starts."""
    addresses = Addresses.of(catalog.base_uri, site_url, catalog.locales)
    entry = next(iter(catalog.entries.values()), None)
    return entry is None or addresses.pages(entry.key) == entry.pages
