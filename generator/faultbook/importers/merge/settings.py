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
from faultbook.registry.loader.notes import prefixed_rows
from faultbook.registry.loader.project import Project, load_entries, load_settings
from faultbook.registry.member_schemas.validation import misfit
from faultbook.registry.model import Member, ProblemType, Registry, Status
from faultbook.registry.starters import home_page
from faultbook.registry.yaml.layout import KeyPath

MAX_MEMBER_VARIANTS = 50

_FIELDS = file_fields(Registry)
_TABLES = [name for name, field in _FIELDS.items() if isinstance(field.kind, Table)]


class Settings:
    def __init__(self, original: Project, findings: list[Finding]) -> None:
        self.original = original
        self.project = original  # with the changes so far; once there is one, without its entries
        self._findings = findings
        self._editor = Editor(original.files, original.settings.file)
        self._done: list[str] = []
        # The `x-` rows that are names. The entries that use them are not read again, or not written yet.
        self._names = prefixed_rows(original.settings)
        self._site_changes: list[Change] = []
        self._model: Place | None = None  # the catalog whose settings a project without entries takes
        self.bystanders: Sequence[ProblemType] = ()  # the types that no source describes

    def changes(self) -> list[Change]:
        editor = self._editor
        own = Change(editor.document.file, editor.content, editor.original, "; ".join(self._done))
        return self._site_changes + ([own] if editor.content != editor.original else [])

    def whole_project(self) -> Project:
        """With the changes so far, and the entries that it had before."""
        return (
            self.project if self.project is self.original else load_entries(self.project, like=self.original)
        )

    def take_values(self, catalog: Registry, origin: Place) -> None:
        """All but the tables, which wait until the entries have their keys."""
        before = self.project
        if is_model := not (before.listing.entries or self._model):
            self._model = origin
            self._set_in_site(_site_values(before, catalog))
        for name, field in _FIELDS.items():
            mine, theirs = getattr(self.project.registry, name), getattr(catalog, name)
            if name in _TABLES or not field.is_published or mine == theirs:
                continue
            if is_model and theirs not in (None, ()):
                is_done = self._editor.put((), {name: field.kind.write(theirs)}, list(_FIELDS))
                self._require(is_done, f"set `{name}` to {excerpt(theirs)}")
            elif name != "locales":
                mine, theirs = ("unset" if each in (None, ()) else each for each in (mine, theirs))
                self._conflict((name,), mine, theirs, origin)
        if is_model and before.site and before.guides.per_locale:
            self._site_changes[:0] = _home_pages(before, self.project)
        self.add_locales(catalog.locales)

    def take_tables(self, catalog: Registry, origin: Place) -> None:
        for name in _TABLES:
            self.add_rows(name, {key: (row, origin) for key, row in getattr(catalog, name).items()})
        # A type with the default policy gets no `retry` of its own, so it follows the rows that are here.
        following = {problem.status for problem in catalog.problems if catalog.has_default_policy(problem)}
        for status in sorted(following - catalog.statuses.keys()):
            if (retry := self.project.registry.policy_for(status)) != catalog.policy_for(status):
                self._conflict(("statuses", str(status), "retry"), retry, catalog.policy_for(status), origin)

    def _set_in_site(self, values: Mapping[str, str]) -> None:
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
            # No row may change the entries that are here: their bodies, their retries or their advice.
            if isinstance(row, Member):
                row = self._harmless_member(name, row, origin)
            elif isinstance(row, Status):
                row = self._harmless_status(name, row, origin)
            if (section, name) in self.original.notes:
                hint = "move that note beside the fields, such as to the top level of the file"
                file = self.project.settings.file
                raise UserError(
                    f"{origin.file} defines `{name}`, which is a note in `{section}` of {file}", hint
                )
            if name in known:
                self._complete((section, str(name)), table.row, known[name], row, origin)
            else:
                new[name] = self._written(table, name, row)
                self._names.add((section, name))
        if new:
            self._require(self._editor.add_section(section, new), f"add to `{section}`: {listed(new)}")

    def _harmless_member(self, name: str, row: Member, origin: Place) -> Member:
        registry = self.original.registry
        row = replace(row, common=row.common and origin == self._model)
        schema = registry.members[name].schema if name in registry.members else {}
        codes = map(registry.wire_code, registry.problems_by_code if name == registry.code_member else ())
        if any(misfit(row.schema, code) for code in codes):  # this schema decides how they are sent
            schema = schema or {"type": "string"}
        elif schema or not (row.schema and any(name in each.members for each in self.bystanders)):
            return row
        self._conflict(("members", name, "schema"), schema, row.schema, origin)
        return replace(row, schema=schema, example=None)

    def _harmless_status(self, status: int, row: Status, origin: Place) -> Status:
        registry, at = self.project.registry, ("statuses", str(status))
        known, retry = registry.statuses.get(status), registry.policy_for(status)
        if retry != row.retry and (known or origin != self._model):
            self._conflict((*at, "retry"), retry, row.retry, origin)
            row = replace(row, retry=retry, retry_stated=False)
        is_in_use = any(status in problem.statuses for problem in self.bystanders)
        if is_in_use:  # their pages would give the default as if someone had stated it for them
            row = replace(row, retry_stated=False)
        is_new_advice = row.guidance and not (known and known.guidance)
        if is_new_advice and is_in_use:
            self._conflict((*at, "guidance"), "unset", next(iter(row.guidance.values())), origin)
            row = replace(row, guidance={})
        return row

    def _written(self, table: Table, key: Any, row: Any) -> Any:
        written = table.write({key: row})
        for path, _, texts in table.texts({key: row}):
            *parents, name = path
            reduce(getitem, parents, written)[name] = localised(texts, self.project.registry.locales)
        return written[str(key)]

    def _complete(self, path: KeyPath, kind: Kind, mine: Any, theirs: Any, origin: Place) -> None:
        if isinstance(kind, Localised):
            for locale in sorted(mine.keys() & theirs.keys()):
                if mine[locale] != theirs[locale]:
                    self._conflict((*path, locale), mine[locale], theirs[locale], origin)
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
            self._conflict(path, mine, theirs, origin)

    def _conflict(self, path: KeyPath, mine: object, theirs: object, origin: Place) -> None:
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
        self.project = load_settings(Edited(self.original.files, edits), names=self._names)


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


def _site_values(project: Project, catalog: Registry) -> dict[str, str]:
    if (site := project.site) is None:
        return {}
    steps = catalog.base_uri.split("/")
    urls = [site.site_url] if site.site_url and lies_under(catalog.base_uri, site.site_url) else []
    urls += ["/".join(steps[:depth]) + "/" for depth in range(3, len(steps))]
    url = next((url for url in urls if _gives_same_pages(url, catalog)), urls[0])
    values = {} if url == site.site_url else {"site_url": url}
    if site.values.get("site_name") == project.registry.name != catalog.name:
        values["site_name"] = catalog.name
    return values


def _gives_same_pages(site_url: str, catalog: Registry) -> bool:
    """The URL of a page in a later locale shows where the site starts."""
    addresses = Addresses.of(catalog.base_uri, site_url, catalog.locales)
    entry = next(iter(catalog.entries.values()), None)
    return entry is None or addresses.pages(entry.key) == entry.pages
