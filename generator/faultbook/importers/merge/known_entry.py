"""Adding to an entry that exists what only the source has. Where they differ, the entry stays."""

from functools import cached_property
from typing import Any

from faultbook.common.findings import Finding, Place, warning
from faultbook.importers.merge.changes import Change
from faultbook.importers.merge.editor import Editor, put_translations
from faultbook.importers.merge.new_entry import NO_TITLE, field_order, fitting_examples
from faultbook.importers.records import FILLED_IN, Record, excerpt, where
from faultbook.registry.fields import Items, Localised
from faultbook.registry.loader.project import Project
from faultbook.registry.model import ProblemType

# The fields that are more than a value to add where it is missing.
_PARTICULAR = ("status", "other_statuses", "retry", "members", "examples")


class Completion:
    def __init__(self, record: Record, key: str, project: Project, findings: list[Finding]) -> None:
        self.record = record
        self.project = project
        self.entry = project.registry.entries[key]
        self.document = project.documents[key]
        self.findings = findings
        self.added: list[str] = []

    @cached_property
    def editor(self) -> Editor:
        return Editor(self.project.files, self.document.file)

    def change(self) -> Change | None:
        if isinstance(self.entry, ProblemType):
            self._add_to_problem(self.entry)
        for name in field_order(self.record):
            value, kind = self.record.data.get(name), self.record.kind_of(name)
            if not value or name in _PARTICULAR:
                continue
            if isinstance(kind, Localised):
                self._add_texts(name, value, kind.write(getattr(self.entry, name)))
            elif isinstance(kind, Items):
                fold = str.lower if name == "headers" else str
                known = set(map(fold, getattr(self.entry, name)))
                self._extend(name, [item for item in value if fold(item) not in known])
            elif not getattr(self.entry, name):
                self._put_new(name, value)
        self._add_examples()
        if not self.added:
            return None
        return Change(
            self.document.file, self.editor.content, self.editor.original, "add " + ", ".join(self.added)
        )

    def _add_texts(self, name: str, texts: dict[str, Any], written: dict[str, Any]) -> None:
        known = dict(written)
        locales = self.project.registry.locales
        if (
            name == "title"
            and self._has_stand_in(locales[0])
            and texts.get(locales[0], self.entry.name) != self.entry.name
        ):
            path = ("title", locales[0]) if isinstance(self.editor.get(("title",)), dict) else ("title",)
            self.editor.drop_comment(path, NO_TITLE)
            known[locales[0]] = texts[locales[0]]
            self._note(self.editor.put(path[:-1], {path[-1]: texts[locales[0]]}), f"title.{locales[0]}")
        for locale, text in texts.items():
            if known.get(locale, text) != text:
                self._conflict((name, locale), known[locale], text)
        if new := {locale: text for locale, text in texts.items() if locale not in known}:
            is_done = put_translations(self.editor, (name,), new, locales, field_order(self.record))
            self._note(is_done, ", ".join(f"{name}.{locale}" for locale in new))

    def _has_stand_in(self, locale: str) -> bool:
        return self.entry.title.get(locale) == self.entry.name and f"# {NO_TITLE}" in self.document.text

    def _add_to_problem(self, problem: ProblemType) -> None:
        record = self.record
        # Clients act on the status and the retry policy, so neither is ever a mere addition.
        if not set(record.statuses) <= set(problem.statuses):
            self._conflict(("status",), problem.statuses, record.statuses)
        if record.data.get("retry", problem.retry) != problem.retry:
            self._conflict(("retry",), problem.retry, record.data["retry"])
        new = [name for name in record.data.get("members", ()) if name not in problem.members]
        if new and isinstance(self.document.data.get("members"), dict):
            self._note(self.editor.put(("members",), dict.fromkeys(new, "optional")), "members")
        else:
            self._extend("members", new)

    def _add_examples(self) -> None:
        uses = self.entry.members if isinstance(self.entry, ProblemType) else {}
        examples = fitting_examples(self.record, uses, self.project.registry, self.findings)
        known = [_particulars(body) for body in self.entry.examples]
        new = [body for body in examples if _particulars(body) not in known]
        if new and self.document.data.get("examples"):
            self._conflict(("examples",), known[0], _particulars(new[0]))
        elif new:
            self._put_new("examples", [_particulars(body) for body in examples])

    def _extend(self, name: str, items: list[str]) -> None:
        if items and self.document.data.get(name):
            self._note(self.editor.append((name,), items), name)
        elif items:
            self._put_new(name, items)

    def _put_new(self, name: str, value: Any) -> None:
        if self.document.data.get(name) is False:
            self._conflict((name,), "false", value)
        else:
            self._note(self.editor.put((), {name: value}, field_order(self.record)), name)

    def _note(self, is_done: bool, what: str) -> None:
        if is_done:
            self.added.append(what)
        else:
            message = (
                f"cannot add `{what}` from {where(self.record.place)} without changing the rest of the file"
            )
            hint = "add it by hand, or write the field without anchors and braces"
            self.findings.append(warning("conflict", Place(self.document.file), message, hint))

    def _conflict(self, path: tuple[str, ...], mine: object, theirs: object) -> None:
        place = self.document.place(*path)
        message = (
            f"`{'.'.join(path)}` stays {excerpt(mine)}; {where(self.record.place)} has {excerpt(theirs)}"
        )
        self.findings.append(warning("conflict", Place(place.file, place.line, place.column), message, ""))


def _particulars(body: Any) -> dict[str, Any]:
    return {name: value for name, value in body.items() if name not in FILLED_IN}
