"""A registry as it reads in one locale. Entries' pages and guides both take their texts from here."""

from collections.abc import Collection, Container, Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, get_args

from faultbook.common.cjk import unwrap
from faultbook.common.templating import filled
from faultbook.pages.blocks import Example, Items, Link, MemberRow, Members, Passage, Policy, Prose, Terms
from faultbook.registry.model import Entry, ProblemType, Registry, Text, TextList
from faultbook.runtime.core.messages import pieces, placeholders
from faultbook.runtime.core.problems import ASYNC_MEMBERS, MEDIA_TYPE, STANDARD_MEMBERS
from faultbook.runtime.core.statuses import RetryPolicy, lost_response_policy, phrase

# A policy that the registry does not state has this prefix in its name, and its own wording and colour.
DEFAULT = "default-"
COMMON_MEMBERS = "common-members"  # Under this anchor, the index explains the members that all errors share.


class LocaleView:
    """Picks the registry's texts for one locale, and falls back to another where one is not translated.

    `strings` are Faultbook's own words in that locale. Wherever a method takes `entries_url`, that is the
    relative URL from the page that is being made to the index of all entries.
    """

    passage: ClassVar[type[Passage]] = Passage  # The site uses a subclass that can render itself as HTML.

    def __init__(self, registry: Registry, locale: str, strings: dict[str, Any]) -> None:
        self.registry = registry
        self.locale = locale
        self.strings = strings
        # These are the pairs of a source and its translation in which the source has changed since.
        self.outdated: Collection[tuple[object, object]] = ()
        self.policies = {name: self._policy(name, strings["retry"][name]) for name in get_args(RetryPolicy)}
        for name, words in strings["default_retry"].items():
            self.policies[DEFAULT + name] = self._policy(DEFAULT + name, words)
        self.async_policy = Policy(
            DEFAULT + "async", "", strings["async_retry_answer"], self.passage(strings["async_retry_text"])
        )
        self._links_to_members: dict[str, Prose] = {}

    def forget_tables(self) -> None:
        """Drop the tables that pages share, so that they are made again from the registry."""
        vars(self).pop("field_errors", None)

    def say(self, key: str, **words: object) -> str:
        """Return one of Faultbook's own strings, with its placeholders filled from `words`."""
        return filled(self.strings[key], **words)

    def outdated_notice(self, parts: Iterable[str]) -> str:
        """Say that the translation may be out of date, and in which parts of the page, if any are given."""
        names = self.strings["list_separator"].join(parts)
        where = self.say("outdated_parts", parts=names) if names else ""
        return unwrap(f"{self.strings['outdated']}\n{where}")

    def plain(self, field: Text) -> Passage | None:
        """Return a field that holds plain text, or None if no locale has it."""
        return self._passage_of(field, False, "")

    def markdown(self, field: Text, base: str = "") -> Passage | None:
        """Return a field that holds Markdown, whose relative links start from `base`."""
        return self._passage_of(field, True, base)

    def shared(self, field: Text, entries_url: str) -> Passage | None:
        """Return Markdown from `registry.yaml`, which many pages show.

        Its relative links are written as if it stood on the page of an ungrouped problem type.
        """
        return self._passage_of(field, True, entries_url + "-/")

    def message(self, field: Text, names: Container[str]) -> Passage | None:
        """Return a message, split at those of its placeholders that are among `names`."""
        passage = self.plain(field)
        if passage and "{" in passage.text:
            passage.pieces = list(pieces(passage.text, names))
            passage.text = "".join(f"{text}{{{name}}}" if name else text for text, name in passage.pieces)
        return passage

    def items(self, field: TextList, base: str = "", *, is_ordered: bool = False) -> Items | None:
        """Return a field that holds a list of Markdown texts, or None if no locale has it."""
        if not (shown := self.registry.shown_locale(field, self.locale)):
            return None
        lang, is_outdated = None if shown == self.locale else shown, self._is_outdated(field)
        return Items([self.passage(text, True, lang, base, is_outdated) for text in field[shown]], is_ordered)

    def _passage_of(self, field: Text, is_markdown: bool, base: str) -> Passage | None:
        if self.locale in field:
            return self.passage(field[self.locale], is_markdown, None, base, self._is_outdated(field))
        shown = self.registry.shown_locale(field, self.locale) if field else None
        return self.passage(field[shown], is_markdown, shown, base) if shown else None

    def _is_outdated(self, field: Text | TextList) -> bool:
        if not self.outdated:
            return False
        return (field.get(self.registry.locales[0]), field.get(self.locale)) in self.outdated

    def title(self, entry: Entry) -> Passage:
        return self.plain(entry.title) or self.passage(entry.name)

    def link(self, entry: Entry, entries_url: str) -> Link:
        url, title = f"{entries_url}{entry.key}/", self.title(entry)
        title.is_quoted = True
        marks = (("deprecated", entry.deprecated), ("internal", entry.internal))
        words = [self.strings[mark] for mark, applies in marks if applies]
        return Link(url, entry.key, entry.name, title, entry.deprecated is not None, words)

    def group_title(self, group: str) -> Passage:
        row = self.registry.groups.get(group)
        return (self.plain(row.title) if row else None) or self.passage(group)

    def group_description(self, group: str, entries_url: str) -> Passage | None:
        row = self.registry.groups.get(group)
        return self.shared(row.description, entries_url) if row else None

    def tag_label(self, tag: str) -> Passage:
        return self.plain(self.registry.tags.get(tag, {})) or self.passage(tag)

    def policy_of(self, problem: ProblemType) -> Policy:
        return self._worded_policy(problem.retry, problem.retry_stated)

    def policy_of_foreign_response(self, status: int) -> Policy:
        """Return the policy of a response that is no problem of this API, such as a gateway's page."""
        lost = lost_response_policy(status, self.registry.policy_for(status))
        return self._worded_policy(lost, is_stated=False) if lost else self.policy_of_status(status)

    def policy_of_status(self, status: int) -> Policy:
        """Return the policy of a status, for a problem whose type does not decide it."""
        return self._worded_policy(self.registry.policy_for(status), self.registry.states_policy_for(status))

    def guidance(self, status: int, entries_url: str) -> Passage | None:
        """Return the registry's advice for every error with this status, if it has any."""
        row = self.registry.statuses.get(status)
        return self.shared(row.guidance, entries_url) if row else None

    def member_table(self, uses: Iterable[tuple[str, bool]], entries_url: str) -> Members:
        """Return a table of the standard members, followed by the members in `uses`.

        Each use is a member's name and whether it is required.
        """
        rows = [self.member_row(name, is_required, entries_url) for name, is_required in uses]
        return Members(self._standard_rows(STANDARD_MEMBERS, "standard_members") + rows)

    def common_members(self, entries_url: str) -> list[tuple[str, Members]]:
        """Return the tables of the members that entries' pages leave out, each with its caption."""
        registry, tables = self.registry, []
        if registry.problems:
            code = [registry.code_member] if any(problem.code for problem in registry.problems) else []
            common = [name for name, member in registry.members.items() if member.common]
            table = self.member_table(dict.fromkeys(code + common, False).items(), entries_url)
            tables.append((self.strings["members_of_problems"], table))
        if registry.async_errors:
            tables.append((self.strings["members_of_failures"], self.async_member_table()))
        return tables

    def link_to_common_members(self, entries_url: str) -> Prose:
        if entries_url not in self._links_to_members:
            sentence = self.say("see_common_members", url=f"{entries_url}#{COMMON_MEMBERS}")
            self._links_to_members[entries_url] = Prose(self.passage(sentence, True), "aside")
        return self._links_to_members[entries_url]

    def member_row(self, name: str, is_required: bool, entries_url: str) -> MemberRow:
        if (member := self.registry.members.get(name)) is None:  # Only the code member may be undefined.
            return MemberRow(name, "string", is_required, self.passage(self.strings["code_member"], True))
        return MemberRow(
            name, type_of(member.schema), is_required, self.shared(member.description, entries_url)
        )

    def async_member_table(self) -> Members:
        return Members(self._standard_rows(ASYNC_MEMBERS, "async_members"))

    @cached_property
    def field_errors(self) -> Terms | None:
        """The table of the registry's field errors, with the code and the message of each."""
        meanings = []
        for code, texts in self.registry.field_errors.items():
            names = placeholders(self.registry.text(texts, self.locale))
            meanings.append((code, self.message(texts, names) or self.passage("")))
        return Terms(meanings, (self.strings["code"], self.strings["message"])) if meanings else None

    def _standard_rows(self, names: Iterable[str], topic: str) -> list[MemberRow]:
        words = self.strings[topic]
        return [
            MemberRow(
                name, "integer" if name == "status" else "string", False, self.passage(words[name], True)
            )
            for name in names
        ]

    def _worded_policy(self, name: RetryPolicy, is_stated: bool) -> Policy:
        """Return a policy, worded as a default unless the registry states it.

        `after-change` has only one wording, because it is no status's default.
        """
        return self.policies[name if is_stated or DEFAULT + name not in self.policies else DEFAULT + name]

    def _policy(self, name: str, words: Mapping[str, str]) -> Policy:
        text, header = words["text"], self.registry.idempotency_header
        if "keyed" in words and header:
            methods = "/".join(self.registry.idempotency_methods)
            text = unwrap(text + "\n" + filled(words["keyed"], methods=methods, header=header))
        return Policy(name, words["label"], words["answer"], self.passage(text, True))


def example_of(entry: Entry, body: Mapping[str, Any], number: int) -> Example:
    """Make the block for an example body, with the standard members first."""
    first = STANDARD_MEMBERS if isinstance(entry, ProblemType) else ASYNC_MEMBERS
    ordered = {name: body[name] for name in first if name in body}
    ordered.update(body)
    if isinstance(entry, ProblemType):
        return Example(number, f"HTTP {body['status']} {phrase(body['status'])} · {MEDIA_TYPE}", ordered)
    return Example(number, None, {"status": "failed", "error": ordered})


def type_of(schema: Any) -> str:
    """Name the type of a JSON Schema for a table, as in `string`, `integer[]` or `string | null`."""
    types = schema.get("type", ()) if isinstance(schema, dict) else ()
    if types == "array" and (item := type_of(schema.get("items"))):
        return f"({item})[]" if "|" in item else f"{item}[]"
    return types if isinstance(types, str) else " | ".join(types)
