"""A record as an entry's file: a new one without defaults, or additions to one that exists."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from faultbook.common.cjk import unwrap
from faultbook.common.findings import Finding, Place, warning
from faultbook.common.suggest import listed
from faultbook.importers.merge.changes import Change
from faultbook.importers.merge.editor import Editor, localised, put_translations
from faultbook.importers.plain_text import first_sentence
from faultbook.importers.records import Record, excerpt, where, without_fixed_members
from faultbook.registry import kinds
from faultbook.registry.fields import file_fields
from faultbook.registry.kinds import ListOf, Localised
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.resolve import NEVER_INHERITED
from faultbook.registry.member_schemas.validation import misfit
from faultbook.registry.model import MESSAGE_FIELDS, RECORD_CLASSES, ProblemType, Registry
from faultbook.registry.yaml.document import Document
from faultbook.registry.yaml.writer import commented
from faultbook.runtime.messages import placeholders

# Also tells a later import that the title is nobody's edit, and may be replaced.
NO_TITLE = "the source has no title"
# The fields that are more than a value to add where it is missing.
_MERGED_SEPARATELY = ("status", "other_statuses", "retry", "members", "examples", "params")


def field_order(record: Record) -> list[str]:
    return list(file_fields(RECORD_CLASSES[record.kind]))


def new_entry(record: Record, name: str, registry: Registry, findings: list[Finding]) -> dict[str, Any]:
    data = {field: value for field, value in record.data.items() if value}
    first = registry.locales[0]
    titles = (record.spare_titles | data.get("title", {})) or _spare_titles(record)
    if not record.is_earlier_name:
        data["title"] = titles if first in titles else titles | {first: commented(name, NO_TITLE)}
    for field in data:
        if isinstance(record.kind_of(field), Localised):
            data[field] = localised(data[field], registry.locales)
    data["params"] = _params(data.get("params", {}))
    uses = kinds.MEMBER_USES.read(data.get("members", {}), first)
    data["examples"] = fitting_examples(record, uses, registry, findings)
    defaults = {}
    if record.kind == "problem":
        data |= {
            "other_statuses": sorted(data.get("other_statuses", ())),
            "members": _members(uses, registry),
        }
        defaults = {"type": registry.base_uri + name, "retry": registry.policy_for(data.get("status", 0))}
    # An earlier name's defaults are its successor's, and it has only what differs from those.
    overrides = record.data.keys() - NEVER_INHERITED if record.is_earlier_name else ()
    return {
        field: data.get(field, record.data.get(field))
        for field in field_order(record)
        if field in overrides or (data.get(field) and data[field] != defaults.get(field))
    }


def _spare_titles(record: Record) -> dict[str, str]:
    """For a record without a title: what the source offers, or else its description's first sentence."""
    descriptions = record.data.get("description", {}).items()
    sentences = {
        locale: unwrap(sentence) for locale, text in descriptions if (sentence := first_sentence(text))
    }
    return sentences


def _params(params: Any) -> Any:
    """Names alone are a list."""
    return params if isinstance(params, dict) and any(params.values()) else list(params)


def _members(uses: Mapping[str, bool], registry: Registry) -> Any:
    members = registry.members
    own = {name: use for name, use in uses.items() if use or name not in members or not members[name].common}
    return kinds.MEMBER_USES.write(own) if any(own.values()) else list(own)


def fitting_examples(
    record: Record, uses: Mapping[str, bool], registry: Registry, findings: list[Finding]
) -> list[dict[str, Any]]:
    """Those that `check` will accept. Examples in the wild often disagree with their own schema."""
    examples: list[dict[str, Any]] = record.data.get("examples", [])
    if record.kind != "problem":
        return examples
    fitting = []
    for body in examples:
        faults = [f"lacks the required `{name}`" for name in uses if uses[name] and name not in body]
        faults += [
            f"has a `{name}` that does not fit its schema"
            for name, value in body.items()
            if name in registry.members and misfit(registry.members[name].schema, value)
        ]
        if faults:
            message = f"{record.label}: an example is left out, because it {faults[0]}"
            findings.append(warning("left-out", record.place, message))
        else:
            fitting.append(body)
    return fitting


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
            kind, value = self.record.kind_of(name), self.record.data.get(name)
            if not value or name in _MERGED_SEPARATELY:
                continue
            if isinstance(kind, Localised):
                self._add_texts(name, value, kind.write(getattr(self.entry, name)))
            elif isinstance(kind, ListOf):
                fold = str.lower if name == "headers" else str
                known = set(map(fold, getattr(self.entry, name)))
                self._extend(name, [item for item in value if fold(item) not in known])
            elif not (known_value := getattr(self.entry, name)):
                self._put_new(name, value)
            elif not kind.record_class and kind.write(known_value) != value:
                self._conflict((name,), known_value, value)
        self._add_params()
        self._add_examples()
        if not self.added:
            return None
        return Change(
            self.document.file, self.editor.content, self.editor.original, "add " + ", ".join(self.added)
        )

    def _add_texts(self, name: str, texts: dict[str, Any], written: dict[str, Any]) -> None:
        known = dict(written)
        if known | texts == known or self._is_inherited(name):
            return
        locales = self.project.registry.locales
        for locale, text in texts.items():
            if known.get(locale, text) != text and self._is_unedited(name, locale, known[locale]):
                path = (name, locale) if isinstance(self.editor.get((name,)), dict) else (name,)
                self.editor.drop_comment(path, NO_TITLE)
                self._note(self.editor.put(path[:-1], {path[-1]: text}), f"{name}.{locale}")
            elif known.get(locale, text) != text:
                self._conflict((name, locale), known[locale], text)
        if new := {locale: text for locale, text in texts.items() if locale not in known}:
            is_done = put_translations(self.editor, (name,), new, locales, field_order(self.record))
            self._note(is_done, ", ".join(f"{name}.{locale}" for locale in new))

    def _is_unedited(self, name: str, locale: str, text: str) -> bool:
        """It is a stand-in, or the source's text with its placeholders as the source spells them."""
        is_stand_in = name == "title" and text == self.entry.name and f"# {NO_TITLE}" in self.document.text
        return is_stand_in or text == self.record.source_texts.get(name, {}).get(locale)

    def _add_params(self) -> None:
        """Servers must give a param, so an entry gains one only for a message that is now in its file."""
        params = self.record.data.get("params", {})
        if not (offered := [name for name in params if name not in self.entry.params]):
            return
        written = [self.editor.get((name,)) for name in MESSAGE_FIELDS]
        texts = (text for each in written for text in (each.values() if isinstance(each, dict) else [each]))
        used = placeholders(" ".join(map(str, texts)))
        if (new := [name for name in offered if name in used]) != offered:
            self._conflict(("params",), [*self.entry.params, *new] or "unset", list(params))
        if not new:
            return
        message = f"servers must now give {listed(new)}, for the message from {where(self.record.place)}"
        self.findings.append(warning("param-added", Place(self.document.file), message))
        rows: dict[str, Any] = {name: params[name] if isinstance(params, dict) else {} for name in new}
        if isinstance(self.document.data.get("params"), dict):
            self._note(self.editor.put(("params",), rows), "params")
        elif self.entry.params:
            self._extend("params", new)
        else:
            self._put_new("params", _params(rows))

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
        known, examples = (
            [without_fixed_members(body, self.entry, self.project.registry) for body in each]
            for each in (self.entry.examples, examples)
        )
        new = [body for body in examples if body not in known]
        if new and self.document.data.get("examples"):
            self._conflict(("examples",), known[0], new[0])
        elif new:
            self._put_new("examples", examples)

    def _extend(self, name: str, items: list[str]) -> None:
        if items and self.document.data.get(name):
            self._note(self.editor.append((name,), items), name)
        elif items:
            self._put_new(name, items)

    def _put_new(self, name: str, value: Any) -> None:
        if self.document.data.get(name) is False:
            self._conflict((name,), "false", value)
        elif not self._is_inherited(name):
            self._note(self.editor.put((), {name: value}, field_order(self.record)), name)

    def _is_inherited(self, name: str) -> bool:
        """Reports it if so. In an earlier name's file, a field would replace all that it inherits of it."""
        if not self.entry.renamed_to or name in NEVER_INHERITED or name in self.document.data:
            return False
        message = f"`{name}` stays that of `{self.entry.renamed_to}`; {where(self.record.place)} differs"
        hint = "this is an earlier name: edit its successor, or write the whole field here"
        self.findings.append(warning("conflict", Place(self.document.file), message, hint))
        return True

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
        self.findings.append(conflict(self.document, path, mine, theirs, where(self.record.place)))


def conflict(document: Document, path: tuple[str, ...], mine: object, theirs: object, source: str) -> Finding:
    message = f"`{'.'.join(path)}` stays {excerpt(mine)}; {source} has {excerpt(theirs)}"
    return warning("conflict", document.place(*path).without_source(), message)
