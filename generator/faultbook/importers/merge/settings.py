"""What an import adds to registry.yaml: locales, members and other settings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from faultbook.common.findings import Finding, Place, UserError
from faultbook.common.suggest import listed
from faultbook.importers.merge.changes import Change, as_edited
from faultbook.importers.merge.editor import Editor, localised, put_translations
from faultbook.importers.merge.entries import conflict
from faultbook.importers.records import Definition, excerpt
from faultbook.registry.addresses import Addresses, lies_under
from faultbook.registry.fields import file_fields
from faultbook.registry.loader.project import Project, load_entries, load_settings
from faultbook.registry.model import Registry
from faultbook.registry.starters import project_files
from faultbook.registry.yaml.layout import KeyPath
from faultbook.runtime.statuses import default_policy

MAX_MEMBER_VARIANTS = 50

_ORDER = tuple(file_fields(Registry))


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
        self._require(self._editor.put((), {name: value}, _ORDER), f"set `{name}` to {excerpt(value)}")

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

    def add_members(self, members: Mapping[str, Sequence[tuple[Definition, Place]]]) -> None:
        rows = {}
        for name, uses in members.items():
            member, place = _united([each for each, _ in uses]), uses[0][1]
            if (known := self.project.registry.members.get(name)) is None:
                rows[name] = self.row(
                    schema=member.schema or None,
                    description=member.description,
                    example=member.example,
                    common=member.common or None,
                )
                continue
            if member.is_declared and member.schema and not known.schema and known.example is None:
                self._require(
                    self._editor.put(("members", name), {"schema": member.schema}), f"add `{name}.schema`"
                )
            elif member.is_declared and member.schema and member.schema != known.schema:
                self.conflict(("members", name, "schema"), known.schema, member.schema, place)
            self.add_texts(("members", name, "description"), known.description, member.description, place)
        self.add_rows("members", rows)

    def row(self, **fields: Any) -> dict[str, Any]:
        """A row of `members` or `statuses`, without what is absent."""
        for name in fields.keys() & {"description", "guidance"}:
            fields[name] = localised(fields[name], self.project.registry.locales) or None
        return {name: value for name, value in fields.items() if value is not None}

    def add_rows(self, section: str, rows: Mapping[Any, Any]) -> None:
        if rows:
            is_done = self._editor.add_section(section, rows)
            self._require(is_done, f"add to `{section}`: {listed(rows)}")

    def add_texts_of_table(self, section: str, rows: Mapping[str, Any], origin: Place) -> None:
        """For a section that holds nothing but text."""
        kind, known = file_fields(Registry)[section].kind, getattr(self.project.registry, section)
        self.add_rows(section, kind.write({name: row for name, row in rows.items() if name not in known}))
        mine = {path: texts for path, _, texts in kind.texts(known)}
        for path, _, texts in kind.texts({name: row for name, row in rows.items() if name in known}):
            self.add_texts((section, *path), mine.get(path, {}), texts, origin)

    def add_texts(
        self, path: KeyPath, mine: Mapping[str, str], theirs: Mapping[str, str], origin: Place
    ) -> None:
        for locale in sorted(mine.keys() & theirs.keys()):
            if mine[locale] != theirs[locale]:
                self.conflict((*path, locale), mine[locale], theirs[locale], origin)
        if new := {locale: text for locale, text in theirs.items() if locale not in mine}:
            is_done = put_translations(self._editor, path, new, self.project.registry.locales)
            self._require(is_done, f"add to `{'.'.join(path)}`")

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
        self.project = load_settings(as_edited(self.original.files, self.changes()))


def _united(definitions: Sequence[Definition]) -> Definition:
    """A member is defined once, so its schema admits what any type puts in it."""
    distinct = list({id(each): each for each in definitions}.values())
    best = [each for each in distinct if each.is_declared] or distinct
    variants = list({repr(each.schema): each.schema for each in best if each.schema}.values())
    schema: Mapping[str, Any] = variants[0] if len(variants) == 1 else {}
    if any(each.is_declared and not each.schema for each in best):
        schema = {}
    elif 1 < len(variants) <= MAX_MEMBER_VARIANTS:
        schema = {"anyOf": variants}
    return Definition(
        schema,
        {locale: text for each in reversed(best) for locale, text in each.description.items()},
        next((each.example for each in best if each.example is not None), None),
        best[0].common,
        best[0].is_declared,
    )


def add_catalog_settings(settings: Settings, catalog: Registry, origin: Place) -> None:
    # Only the first of several catalogs finds the project empty.
    is_empty = not settings.project.listing.entries and not settings.changes()
    before = settings.project
    if is_empty:
        settings.set_in_site(_site_values(settings, catalog))
    for name in ("name", "base_uri", "locales", "idempotency_header", "idempotency_methods", "code_member"):
        mine, theirs = getattr(settings.project.registry, name), getattr(catalog, name)
        if theirs and mine != theirs and is_empty:
            settings.set(name, theirs)
        elif theirs and mine != theirs and name != "locales":
            settings.conflict((name,), mine or "unset", theirs, origin)
    if is_empty and before.site and before.guides.per_locale:
        settings.guide_changes = list(_home_pages(before, settings.project))
    settings.add_locales(catalog.locales)
    settings.add_members(
        {
            name: [
                (Definition(each.schema, each.description, each.example, each.common and is_empty), origin)
            ]
            for name, each in catalog.members.items()
        }
    )
    _add_statuses(settings, catalog, origin)
    for name in ("groups", "tags", "field_errors"):
        settings.add_texts_of_table(name, getattr(catalog, name), origin)


def _home_pages(before: Project, after: Project) -> Iterator[Change]:
    """Those that `init` wrote name the API and link to its errors, and the first locale needs one."""
    old, new = (
        project_files(each.root, None, name=each.registry.name, site_url=None, locales=each.registry.locales)
        for each in (before, after)
    )
    old_link, new_link = (f"]({each.addresses.folder}index.md)".encode() for each in (before, after))
    for locale in after.registry.locales:
        path = after.root / "docs" / locale / "index.md"
        original = path.read_bytes() if path.is_file() else None
        fresh = new[path].replace(b"](errors/index.md)", new_link)
        is_needed = locale == after.registry.locales[0] and not path.parent.exists()
        if original is None and is_needed:
            yield Change(after.relative(path), fresh)
        elif original is not None:
            content = fresh if original == old.get(path) else original.replace(old_link, new_link)
            if content != original:
                yield Change(after.relative(path), content, original, "follow the new settings")


def _add_statuses(settings: Settings, catalog: Registry, origin: Place) -> None:
    registry = settings.project.registry
    in_use = {*registry.statuses, *(problem.status for problem in settings.original.registry.problems)}
    rows = {}
    for status, row in catalog.statuses.items():
        path, retry = ("statuses", str(status)), row.retry
        # A new row must not change how the entries that are already here are retried.
        if status in in_use and retry != registry.policy_for(status):
            retry = registry.policy_for(status)
            settings.conflict((*path, "retry"), retry, row.retry, origin)
        if known := registry.statuses.get(status):
            settings.add_texts((*path, "guidance"), known.guidance, row.guidance, origin)
        else:
            is_implied = row.guidance and retry == default_policy(status)
            rows[status] = settings.row(retry=None if is_implied else retry, guidance=row.guidance)
    settings.add_rows("statuses", rows)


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
