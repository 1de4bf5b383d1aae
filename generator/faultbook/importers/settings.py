"""What an import adds to registry.yaml: locales, members and a catalog's settings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from faultbook.addresses import Addresses, lies_under
from faultbook.errors import UserError
from faultbook.findings import Finding, Place, warning
from faultbook.importers.changes import Change
from faultbook.importers.editor import Editor, KeyPath, localised, put_translations
from faultbook.importers.records import Definition, excerpt
from faultbook.loader.project import Project
from faultbook.loader.resolve import resolve_settings
from faultbook.loader.validate import validate
from faultbook.loader.yaml_reader import read_yaml
from faultbook.model import Registry
from faultbook.runtime.statuses import default_policy

MAX_MEMBER_VARIANTS = 50

_ORDER = ("name", "base_uri", "locales", "idempotency_header", "idempotency_methods", "members", "statuses")


class Settings:
    """`project` is the project as it would be with the changes so far, without new entries."""

    def __init__(self, project: Project, findings: list[Finding]) -> None:
        self.project = project
        self._findings = findings
        self._editor = Editor((project.root / project.settings.file).read_bytes(), project.settings.file)
        self._done: list[str] = []
        self._site_changes: list[Change] = []

    def changes(self) -> list[Change]:
        editor = self._editor
        own = Change(editor.document.file, editor.content, editor.original, "; ".join(self._done))
        return self._site_changes + ([own] if editor.content != editor.original else [])

    def add_catalog(self, catalog: Registry, file: str) -> None:
        """A project without entries becomes the catalog's. Any other keeps what it has."""
        is_empty = not self.project.listing.entries
        for name in _ORDER[:5]:
            mine, theirs = getattr(self.project.registry, name), getattr(catalog, name)
            if mine == theirs or not theirs or (name == "locales" and not is_empty):
                continue
            if is_empty or not mine:
                self._require(
                    self._editor.put((), {name: theirs}, _ORDER), f"set `{name}` to {excerpt(theirs)}"
                )
            else:
                self._conflict((name,), mine, theirs, Place(file))
        if is_empty:
            self._follow_site_url(catalog)
        self.add_locales(catalog.locales)
        members = {
            name: Definition(m.schema, m.description, m.example, m.common)
            for name, m in catalog.members.items()
        }
        self.add_members({name: [(member, Place(file))] for name, member in members.items()})
        rows = {}
        for status, row in catalog.statuses.items():
            path, known = ("statuses", str(status)), self.project.registry.statuses.get(status)
            policy = self.project.registry.policy_for(status)
            # A new row must not change how the entries that are already here are retried.
            if row.retry != policy and (known or self._has_problem(status)):
                self._conflict((*path, "retry"), policy, row.retry, Place(file))
                row = replace(row, retry=policy)
            if known:
                self._add_texts((*path, "guidance"), known.guidance, row.guidance, Place(file))
            else:
                is_default = row.retry == default_policy(status) and row.guidance
                rows[status] = self._filled(
                    {"retry": None if is_default else row.retry}, "guidance", row.guidance
                )
        self._add_rows("statuses", rows)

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
                row = self._filled({"schema": member.schema or None}, "description", member.description)
                extras = {"example": member.example, "common": member.common or None}
                rows[name] = row | {key: value for key, value in extras.items() if value is not None}
                continue
            if member.is_declared and member.schema and not known.schema:
                self._require(
                    self._editor.put(("members", name), {"schema": member.schema}), f"add `{name}.schema`"
                )
            elif member.is_declared and member.schema and member.schema != known.schema:
                self._conflict(("members", name, "schema"), known.schema, member.schema, place)
            self._add_texts(("members", name, "description"), known.description, member.description, place)
        self._add_rows("members", rows)

    def _has_problem(self, status: int) -> bool:
        return any(problem.status == status for problem in self.project.registry.problems)

    def _filled(self, row: dict[str, Any], name: str, texts: Mapping[str, str]) -> dict[str, Any]:
        row = {key: value for key, value in row.items() if value is not None}
        return row | ({name: localised(texts, self.project.registry.locales)} if texts else {})

    def _add_rows(self, section: str, rows: Mapping[Any, Any]) -> None:
        if rows:
            editor = self._editor
            is_done = (
                editor.put((section,), rows)
                if editor.get((section,))
                else editor.put((), {section: rows}, _ORDER)
            )
            self._require(is_done, f"add to `{section}`: {excerpt(', '.join(map(str, rows)))}")

    def _add_texts(
        self, path: KeyPath, mine: Mapping[str, str], theirs: Mapping[str, str], origin: Place
    ) -> None:
        for locale in sorted(mine.keys() & theirs.keys()):
            if mine[locale] != theirs[locale]:
                self._conflict((*path, locale), mine[locale], theirs[locale], origin)
        if new := {locale: text for locale, text in theirs.items() if locale not in mine}:
            is_done = put_translations(self._editor, path, new, self.project.registry.locales)
            self._require(is_done, f"add to `{'.'.join(path)}`")

    def _follow_site_url(self, catalog: Registry) -> None:
        """The URL of a page in a later locale shows where the site starts."""
        site, last = self.project.site, catalog.locales[-1]
        entry = next(iter(catalog.entries.values()), None)
        steps = catalog.base_uri.split("/")
        urls = (
            [site.site_url] if site and site.site_url and lies_under(catalog.base_uri, site.site_url) else []
        )
        urls += ["/".join(steps[:depth]) + "/" for depth in range(3, len(steps))]
        pages = {url: Addresses.of(catalog.base_uri, url, catalog.locales).pages for url in urls}
        url = next(
            (url for url in urls if not entry or pages[url](entry.key)[last] == entry.pages.get(last)),
            urls[0],
        )
        if site and url != site.site_url:
            editor = Editor(site.path.read_bytes(), site.path.name, foreign=True)
            if not editor.put((), {"site_url": url}):
                raise UserError(
                    f"cannot set `site_url` in {site.path.name}", f"write `site_url: {url}` there"
                )
            summary = f"set `site_url` to {excerpt(url)}"
            self._site_changes = [Change(site.path.name, editor.content, editor.original, summary)]
            self.project = replace(self.project, site=replace(site, values=site.values | {"site_url": url}))
            self._reload()

    def _conflict(self, path: KeyPath, mine: object, theirs: object, origin: Place) -> None:
        place = self.project.settings.place(*path)
        message = f"`{'.'.join(path)}` stays {excerpt(mine)}; {origin.file} has {excerpt(theirs)}"
        self._findings.append(warning("conflict", Place(place.file, place.line, place.column), message, ""))

    def _require(self, is_done: bool, what: str) -> None:
        if not is_done:
            hint = (
                "do that by hand, or write that part without anchors and braces; the limit of a file is 1 MiB"
            )
            raise UserError(f"cannot {what} in {self.project.settings.file} without changing the rest", hint)
        self._done.append(what)
        self._reload()

    def _reload(self) -> None:
        project = self.project
        document = read_yaml(self._editor.content, project.settings.file)[0]
        findings = validate(document, "settings")
        registry = resolve_settings(document)
        registry = replace(
            registry, problems=project.registry.problems, async_errors=project.registry.async_errors
        )
        site_url = project.site.site_url if project.site else None
        addresses = Addresses.of(registry.base_uri, site_url, registry.locales)
        self.project = replace(
            project, settings=document, registry=registry, addresses=addresses, findings=tuple(findings)
        )


def _united(definitions: Sequence[Definition]) -> Definition:
    """A member is defined once, so its schema admits what any type puts in it."""
    distinct = list({id(each): each for each in definitions}.values())
    best = [each for each in distinct if each.is_declared] or distinct
    variants = list({repr(each.schema): each.schema for each in best if each.schema}.values())
    schema: Mapping[str, Any] = variants[0] if len(variants) == 1 else {}
    if 1 < len(variants) <= MAX_MEMBER_VARIANTS:
        schema = {"anyOf": variants}
    return Definition(
        schema,
        {locale: text for each in reversed(best) for locale, text in each.description.items()},
        next((each.example for each in best if each.example is not None), None),
        best[0].common,
        best[0].is_declared,
    )
