"""What an import adds to registry.yaml: locales, members and other settings."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import getitem
from os.path import commonprefix
from typing import Any

from faultbook.common.file_changes import FileChange
from faultbook.common.file_sources import Edited
from faultbook.common.findings import Finding, Place, UserError, warning
from faultbook.common.suggest import listed
from faultbook.importers.merge.compare import Difference, compare_value
from faultbook.importers.merge.entries import put_difference
from faultbook.importers.records import MemberDefinition, excerpt
from faultbook.importers.saved_sources import put_source
from faultbook.registry.fields import file_fields
from faultbook.registry.import_options import ImportOptions
from faultbook.registry.kinds import RETRY_POLICY, TableKind
from faultbook.registry.loader.notes import SettingsRow
from faultbook.registry.loader.project import Project, load_entries, load_settings
from faultbook.registry.member_schemas.validation import schema_mismatch
from faultbook.registry.model import Member, Registry
from faultbook.runtime.core.statuses import ERROR_STATUSES
from faultbook.yaml_files.editor import Editor, localised

MAX_MEMBER_VARIANTS = 50

_FIELDS = file_fields(Registry)
_TABLES = {name: field.kind for name, field in _FIELDS.items() if isinstance(field.kind, TableKind)}


class SettingsEditor:
    """The edits of registry.yaml. Each fills a gap, and none changes what the existing entries send."""

    def __init__(self, project: Project, findings: list[Finding]) -> None:
        self.project = project  # It includes the edits so far.
        self.change: FileChange | None = None
        self.described: Collection[str] = ()  # `plan.py` sets the keys of the entries that sources describe.
        self._original = project
        self._findings = findings
        # The loader must not take a new `x-` row for a private note just because no entry uses it yet.
        self._added_rows: set[SettingsRow] = set()

    def take_values(self, catalog: Registry, origin: Place) -> None:
        """Give a project without entries a catalog's settings, apart from its tables.

        In any other project, report the differences instead. Missing locales are always added.
        """
        is_new_project = not (self.project.listing.entries or self.change)
        taken = {}
        for name, field in _FIELDS.items():
            ours, theirs = getattr(self.project.registry, name), getattr(catalog, name)
            if name in _TABLES or not field.is_published or ours == theirs:
                continue
            if is_new_project and theirs not in (None, ()):
                taken[name] = field.kind.write(theirs)
            elif name != "locales":
                self._report(Difference((name,), field.kind, ours, theirs, is_absent=False), origin)
        if taken:
            self._edit(
                "; ".join(f"set `{name}` to {excerpt(value)}" for name, value in taken.items()),
                lambda editor: all(editor.put((), {name: taken[name]}, list(_FIELDS)) for name in taken),
            )
        self.add_locales(catalog.locales)
        if is_new_project and (site := self.project.site):
            url = _site_url(catalog, self._original.addresses.folder)
            if url != site.site_url:
                message, hint = (
                    f"the catalog's site is at {url}",
                    f"write {site.spelled('site_url', url)} here",
                )
                place = site.document.place("site_url").without_source()
                self._findings.append(warning("site-url", place, message, hint))

    def take_tables(self, catalog: Registry, origin: Place) -> None:
        for name in _TABLES:
            self.add_rows(name, {key: (row, origin) for key, row in getattr(catalog, name).items()})
        # A type with the default policy gets no `retry` of its own, so it follows this project's rows.
        following = {problem.status for problem in catalog.problems if catalog.has_default_policy(problem)}
        for status in sorted(following - catalog.statuses.keys()):
            ours, theirs = self.project.registry.policy_for(status), catalog.policy_for(status)
            if ours != theirs:
                path = ("statuses", str(status), "retry")
                self._report(Difference(path, RETRY_POLICY, ours, theirs, is_absent=False), origin)

    def save_source(self, options: ImportOptions) -> None:
        if options not in self.project.registry.sources:
            summary = f"save {listed(options.files)} in `sources`"
            self._edit(summary, lambda editor: put_source(editor, self.project, options))

    def add_locales(self, locales: Iterable[str]) -> None:
        known = self.project.registry.locales
        if new := [locale for locale in dict.fromkeys(locales) if locale not in known]:
            self._edit(f"add the locale {excerpt(new)}", lambda editor: editor.append(("locales",), new))

    def add_rows(self, section: str, rows: Mapping[Any, tuple[Any, Place]]) -> None:
        """Add the rows that a table lacks, and fill the gaps in the others. Each comes with its place."""
        kind, known = _TABLES[section].row, getattr(self.project.registry, section)
        for name, (_, origin) in rows.items():
            if (section, name) in self._original.notes:
                file = self.project.settings.file
                message = f"{origin.file} defines `{name}`, which is a note in `{section}` of {file}"
                raise UserError(message, "move that note beside the fields, such as to the top of the file")
        if new := {
            name: self._written(_TABLES[section], name, rows[name][0]) for name in rows if name not in known
        }:
            self._added_rows |= {(section, name) for name in new}
            summary = f"add to `{section}`: {listed(new)}"
            if not self._edit(summary, lambda editor: editor.add_section(section, new)):
                # Add them empty, and below take each of their fields that does no harm.
                self._edit(summary, lambda editor: editor.add_section(section, {name: {} for name in new}))
        known, written = getattr(self.project.registry, section), self.project.settings.data.get(section, {})
        gaps = []
        for name, (row, origin) in rows.items():
            path = (section, str(name))
            for difference in compare_value(kind, path, known[name], row, written.get(str(name))):
                if difference.is_absent:
                    gaps.append((difference, origin))
                else:
                    self._report(difference, origin)
        self._fill(gaps)

    def _written(self, table: TableKind, name: Any, row: Any) -> Any:
        written = table.write({name: row})
        for path, _, texts in table.texts({name: row}):
            *parents, field = path
            reduce(getitem, parents, written)[field] = localised(texts, self.project.registry.locales)
        return written[str(name)]

    def _fill(self, gaps: Sequence[tuple[Difference, Place]]) -> None:
        """Fill all gaps at once. If that does harm, halve them until the harmful ones stand alone."""
        locales = self.project.registry.locales
        if not gaps or self._edit(
            "add " + listed(difference.label for difference, _ in gaps),
            lambda editor: all(put_difference(editor, difference, locales) for difference, _ in gaps),
        ):
            return
        if len(gaps) == 1:
            self._report(*gaps[0], "this would change what existing entries send or say, so set it by hand")
        else:
            self._fill(gaps[: len(gaps) // 2])
            self._fill(gaps[len(gaps) // 2 :])

    def _edit(self, summary: str, edit: Callable[[Editor], bool]) -> bool:
        """Make an edit, and return True. If it would change existing entries, make none and return False.

        Raise UserError if the file cannot be edited in place.
        """
        file = self.project.settings.file
        editor = Editor(self.project.files, file)
        if not edit(editor):
            hint = "do that by hand, or write that part without anchors and braces; a file's limit is 1 MiB"
            raise UserError(f"cannot {summary} in {file} without changing the rest", hint)
        files = Edited(self._original.files, {file: editor.content})
        edited = load_entries(load_settings(files, names=self._added_rows), like=self._original)
        if _left_alone(edited.registry, self.described) != _left_alone(self.project.registry, self.described):
            return False
        earlier = self.change or FileChange(file, b"", editor.original)
        self.project = edited
        self.change = replace(
            earlier, content=editor.content, summary="; ".join(filter(None, (earlier.summary, summary)))
        )
        return True

    def _report(self, difference: Difference, origin: Place, hint: str = "") -> None:
        self._findings.append(difference.as_finding(self.project.settings, origin, hint))


def _site_url(catalog: Registry, usual_folder: str) -> str:
    """Work out where a catalog's site starts. That is where the URLs of its locales part ways."""
    pages = next((list(entry.pages.values()) for entry in catalog.entries.values()), [])
    if len(pages) < 2:
        return catalog.base_uri.removesuffix(usual_folder)
    return commonprefix(pages).rpartition("/")[0] + "/"  # noqa: RUF071


def _left_alone(registry: Registry, described: Collection[str]) -> list[object]:
    """Collect all that no import may change, so that it can be compared before and after an edit.

    That is every problem type that no source describes, with its members' schemas and its statuses' guidance,
    and, once there are entries, how their codes are sent and each status's retry policy.
    """
    code_schema = registry.members.get(registry.code_member, Member()).schema
    codes = [registry.wire_code(code) for code in registry.problems_by_code]
    facts: list[object] = [(code, schema_mismatch(code_schema, code)) for code in codes]
    facts += map(registry.policy_for, ERROR_STATUSES if registry.entries else ())
    guided = {status for status, row in registry.statuses.items() if row.guidance}
    for problem in registry.problems:
        if problem.key not in described:
            schemas = [definition.schema for definition in registry.definitions(problem).values()]
            # A new locale adds a page to every entry.
            facts += [replace(problem, pages={}), schemas, guided.intersection(problem.statuses)]
    return facts


def united_member(definitions: Sequence[MemberDefinition], *, is_known: bool) -> Member:
    """Define a member once for all errors, with a schema that admits what any of them puts in it."""
    distinct = list({id(definition): definition for definition in definitions}.values())
    best = [definition for definition in distinct if definition.is_declared] or distinct
    variants = list({repr(use.schema): use.schema for use in best if use.schema}.values())
    schema: Mapping[str, Any] = variants[0] if len(variants) == 1 else {}
    allows_anything = any(use.is_declared and not use.schema for use in best)
    # A schema that was only inferred from a value is no reason to change the registry's own.
    is_mere_guess = is_known and not all(use.is_declared for use in best)
    if allows_anything or is_mere_guess:
        schema = {}
    elif 1 < len(variants) <= MAX_MEMBER_VARIANTS:
        schema = {"anyOf": variants}
    return Member(
        schema=schema,
        description={locale: text for use in reversed(best) for locale, text in use.description.items()},
        example=next((use.example for use in best if use.example is not None), None),
    )
