"""Release notes: the changes since a baseline, as Markdown for the API's users."""

from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from faultbook.common.prose import escaped, without_html
from faultbook.common.report import printable
from faultbook.common.templating import (
    chosen_locale,
    filled,
    jinja_environment,
    load_strings,
    rendered,
    template_folders,
)
from faultbook.gates.diff.changes import Change
from faultbook.gates.diff.pairing import pair_entries
from faultbook.gates.diff.result import DiffResult
from faultbook.pages import portable_markdown
from faultbook.registry.model import Entry, ProblemType
from faultbook.runtime.core.statuses import default_policy

_SECTIONS = {
    **dict.fromkeys(("renamed", "code-moved"), "renamed"),
    **dict.fromkeys(("deprecated", "sunset-set", "sunset-advanced"), "deprecated"),
    **dict.fromkeys(("type-added", "code-added", "field-error-added"), "added"),
}


def release_notes(result: DiffResult, locale: str | None) -> str:
    writer = _NotesWriter(result, _known_locale(result, locale))
    sections: dict[str, list[str]] = {name: [] for name in ("breaking", *_SECTIONS.values(), "other")}
    for change in sorted(result.changes, key=lambda change: change.key):
        # The strings have no wording for kinds that the API's users do not see, such as a change of prose.
        # They have none for the adapters' choice of a type either, because the API may not use the adapters.
        if change.kind in writer.strings["changes"]:
            section = "breaking" if change.is_breaking else _SECTIONS.get(change.kind, "other")
            sections[section].append(writer.item(change))
    environment = jinja_environment(template_folders(Path()))
    registry = result.newer.registry
    title = filled(writer.strings["title"], name=_text(f"{registry.name} {registry.version or ''}".strip()))
    values = {"title": title, "sections": sections, "strings": writer.strings, "locale": writer.locale}
    notes = rendered(environment, "release-notes/notes.md.jinja", **values)
    return printable(notes.strip() + "\n")


def _known_locale(result: DiffResult, wanted: str | None) -> str:
    """Choose the notes' locale among those of both registries, and those that have wording for the notes."""
    locales = result.newer.registry.locales
    worded = (
        path.parent.name
        for folder in template_folders(Path())
        for path in sorted(folder.glob("strings/*/release-notes.toml"))
    )
    return chosen_locale(wanted, list(dict.fromkeys((*locales, *result.baseline.registry.locales, *worded))))


class _NotesWriter:
    """Words the changes in one locale."""

    def __init__(self, result: DiffResult, locale: str) -> None:
        self.result = result
        self.locale = locale
        self.registry = result.newer.registry
        self.strings = load_strings(Path(), locale, "release-notes")
        self.entry_strings = load_strings(Path(), locale, "entry")

    def item(self, change: Change) -> str:
        """Return the Markdown for one change: its sentences, and then any notes that the team wrote."""
        entry = self.registry.entries.get(change.key) or self.result.baseline.registry.entries.get(change.key)
        words = self._placeholder_values(change, entry)
        deprecation = entry.deprecated if entry else None
        successor = self.registry.entries.get(deprecation.replaced_by or "") if deprecation else None
        if successor and change.kind in ("renamed", "code-moved"):
            words["new"] = self._link(successor)
        wording = self.strings["changes"][change.kind]
        sentences = [filled(wording, **words)]
        if entry and "{entry}" not in wording:  # A param's schema is worded like a member's.
            sentences = [filled(self.strings["in_entry"], entry=words["entry"], change=sentences[0])]
        if change.kind == "renamed" and isinstance(successor, ProblemType):
            sentences.append(filled(self.strings["new_type"], type=portable_markdown.code(successor.type)))
        if change.values:
            name = "values_added" if change.kind == "member-values-added" else "values_removed"
            values = self.strings["between_values"].join(map(portable_markdown.code, change.values))
            sentences.append(filled(self.strings[name], values=values))
        remarks = []
        if change.kind in ("deprecated", "renamed", "code-moved") and deprecation:
            if deprecation.since:
                sentences.append(filled(self.strings["since"], since=_text(deprecation.since)))
            if deprecation.sunset:
                sentences.append(filled(self.strings["sunset"], sunset=deprecation.sunset))
            if successor and not deprecation.renamed:
                sentences.append(filled(self.strings["replaced_by"], entry=self._link(successor)))
            remarks.append(self.registry.text(deprecation.note, self.locale))
        if acceptance := self.result.accepted.get(change.id):
            note = acceptance.note
            remarks.append(note if isinstance(note, str) else self.registry.text(note, self.locale))
        item: str = self.strings["between_sentences"].join(sentences)
        return "\n\n".join([item, *(without_html(remark.strip()) for remark in remarks if remark.strip())])

    def _placeholder_values(self, change: Change, entry: Entry | None) -> dict[str, str]:
        """Return the Markdown for each placeholder that the wording of a change may use."""
        words = {name: portable_markdown.code(getattr(change, name)) for name in ("part", "old", "new")}
        if change.kind.startswith("sunset"):
            words |= {"old": change.old, "new": change.new}
        if "retry" in change.kind.split("-"):
            words |= self._policy_labels(change)
        if entry:
            words |= {
                "entry": self._link(entry),
                "title": _text(self.registry.text(entry.title, self.locale)),
            }
        if isinstance(entry, ProblemType):
            code = [portable_markdown.code(entry.code)] if entry.code else []
            words["status"] = self.strings["between_values"].join([str(entry.status), *code])
        return words

    def _policy_labels(self, change: Change) -> dict[str, str]:
        """Return the labels of the old and the new retry policy. As on a page, a default is called one."""
        old, new = self.result.baseline.registry, self.registry
        if change.kind == "retry-changed":
            was_default = change.key in self._had_default_policy
        else:
            # An earlier release's catalog does not say what was stated, so the policy itself is compared too.
            status = int(change.part)
            was_default = not old.states_policy_for(status) and change.old == default_policy(status)
        if isinstance(problem := new.entries.get(change.key), ProblemType):
            is_default = not problem.retry_stated
        else:
            is_default = not new.states_policy_for(int(change.part))
        return {
            "old": self._policy_label(change.old, was_default),
            "new": self._policy_label(change.new, is_default),
        }

    @cached_property
    def _had_default_policy(self) -> set[str]:
        """Today's keys of the types whose policy nobody had stated in the baseline."""
        old = self.result.baseline.registry
        pairs, _, _ = pair_entries(old, self.registry)
        return {now.key for was, now in pairs if isinstance(was, ProblemType) and old.has_default_policy(was)}

    def _policy_label(self, policy: str, is_default: bool) -> str:
        return str(self.entry_strings["default_retry" if is_default else "retry"][policy]["label"])

    def _link(self, entry: Entry) -> str:
        if entry.key not in self.registry.entries:  # A removed entry has no page.
            return portable_markdown.code(entry.name)
        page = entry.pages.get(self.locale) or entry.pages[self.registry.locales[0]]
        return f"[{portable_markdown.code(entry.name)}]({quote(page, safe=':/%@')})"


def _text(plain: str) -> str:
    """Write plain text as one line of Markdown that shows the same text."""
    return escaped(" ".join(plain.splitlines()), also="]>&$#@")  # GitHub gives `$#@` a meaning.
