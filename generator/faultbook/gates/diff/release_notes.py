"""A difference as Markdown for the API's users."""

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
from faultbook.gates.diff.difference import Difference
from faultbook.pages import portable_markdown
from faultbook.registry.model import Entry, ProblemType

_SECTIONS = {
    **dict.fromkeys(("renamed", "code-moved"), "renamed"),
    **dict.fromkeys(("deprecated", "sunset-set", "sunset-advanced"), "deprecated"),
    **dict.fromkeys(("type-added", "code-added", "field-error-added"), "added"),
}


def release_notes(found: Difference, locale: str | None) -> str:
    writer = _Writer(found, _known_locale(found, locale))
    sections: dict[str, list[str]] = {name: [] for name in ("breaking", *_SECTIONS.values(), "other")}
    for change in sorted(found.changes, key=lambda change: change.key):
        # A kind without words, such as a change of prose, is no news to the API's users.
        # Nor is what the adapters would send: the API may not use them, or may choose its types itself.
        if change.kind in writer.strings["changes"]:
            section = "breaking" if change.is_breaking else _SECTIONS.get(change.kind, "other")
            sections[section].append(writer.item(change))
    environment = jinja_environment(template_folders(found.project.root))
    title = filled(writer.strings["title"], name=_text(found.project.registry.name))
    values = {"title": title, "sections": sections, "strings": writer.strings, "locale": writer.locale}
    notes = rendered(environment, "release-notes/notes.md.jinja", **values)
    return printable(notes.strip() + "\n")


def _known_locale(found: Difference, wanted: str | None) -> str:
    locales = found.project.registry.locales
    worded = (
        path.parent.name
        for folder in template_folders(found.project.root)
        for path in sorted(folder.glob("strings/*/release-notes.toml"))
    )
    return chosen_locale(wanted, list(dict.fromkeys((*locales, *found.baseline.registry.locales, *worded))))


class _Writer:
    def __init__(self, found: Difference, locale: str) -> None:
        self.found = found
        self.locale = locale
        self.registry = found.project.registry
        self.strings = load_strings(found.project.root, locale, "release-notes")
        self.policies = load_strings(found.project.root, locale, "entry")["retry"]

    def item(self, change: Change) -> str:
        entry = self.registry.entries.get(change.key) or self.found.baseline.registry.entries.get(change.key)
        words = {name: portable_markdown.code(getattr(change, name)) for name in ("part", "old", "new")}
        if change.kind.startswith("sunset"):
            words |= {"old": change.old, "new": change.new}
        if "retry" in change.kind.split("-"):
            words |= {name: self.policies[getattr(change, name)]["label"] for name in ("old", "new")}
        if entry:
            words |= {
                "entry": self._link(entry),
                "title": _text(self.registry.text(entry.title, self.locale)),
            }
        if isinstance(entry, ProblemType):
            code = [portable_markdown.code(entry.code)] if entry.code else []
            words["status"] = self.strings["between_values"].join([str(entry.status), *code])
        deprecation = entry.deprecated if entry else None
        successor = self.registry.entries.get(deprecation.replaced_by or "") if deprecation else None
        if successor and change.kind in ("renamed", "code-moved"):
            words["new"] = self._link(successor)
        wording = self.strings["changes"][change.kind]
        sentences = [filled(wording, **words)]
        if entry and "{entry}" not in wording:  # a param's schema, in the words for a member's
            sentences = [filled(self.strings["in_entry"], entry=words["entry"], change=sentences[0])]
        if change.kind == "renamed" and isinstance(successor, ProblemType):
            sentences.append(filled(self.strings["new_type"], type=portable_markdown.code(successor.type)))
        if change.values:
            pattern = self.strings[
                "values_added" if change.kind == "member-values-added" else "values_removed"
            ]
            values = self.strings["between_values"].join(map(portable_markdown.code, change.values))
            sentences.append(filled(pattern, values=values))
        remarks = []
        if change.kind in ("deprecated", "renamed", "code-moved") and deprecation:
            if deprecation.since:
                sentences.append(filled(self.strings["since"], since=_text(deprecation.since)))
            if deprecation.sunset:
                sentences.append(filled(self.strings["sunset"], sunset=deprecation.sunset))
            if successor and not deprecation.renamed:
                sentences.append(filled(self.strings["replaced_by"], entry=self._link(successor)))
            remarks.append(self.registry.text(deprecation.note, self.locale))
        if acceptance := self.found.accepted.get(change.id):
            note = acceptance.note
            remarks.append(note if isinstance(note, str) else self.registry.text(note, self.locale))
        item: str = self.strings["between_sentences"].join(sentences)
        return "\n\n".join([item, *(without_html(remark.strip()) for remark in remarks if remark.strip())])

    def _link(self, entry: Entry) -> str:
        if entry.key not in self.registry.entries:  # its page is gone
            return portable_markdown.code(entry.name)
        page = entry.pages.get(self.locale) or entry.pages[self.registry.locales[0]]
        return f"[{portable_markdown.code(entry.name)}]({quote(page, safe=':/%@')})"


def _text(plain: str) -> str:
    return escaped(" ".join(plain.splitlines()), also="]>&$#@")  # the last three mean something on GitHub
