"""What an import adds to registry.yaml: locales, members and other settings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from faultbook.common.errors import UserError
from faultbook.common.findings import Finding, Place, warning
from faultbook.common.suggest import listed
from faultbook.importers.merge.changes import Change, as_edited
from faultbook.importers.merge.editor import Editor, KeyPath, localised, put_translations
from faultbook.importers.records import Definition, excerpt
from faultbook.registry.fields import file_fields
from faultbook.registry.loader.project import Project, load_entries, load_settings
from faultbook.registry.model import Registry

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
