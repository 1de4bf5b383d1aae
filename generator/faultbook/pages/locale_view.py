"""A registry as a reader of one locale sees it: the pieces that entries' pages and guides share."""

from collections.abc import Collection, Container, Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, get_args

from faultbook.common.cjk import unwrap
from faultbook.common.templating import filled
from faultbook.pages.blocks import Example, Items, Link, MemberRow, Members, Passage, Policy, Terms
from faultbook.registry.model import Entry, ProblemType, Registry, Text, TextList
from faultbook.runtime.core.messages import pieces, placeholders
from faultbook.runtime.core.problems import ASYNC_MEMBERS, MEDIA_TYPE, STANDARD_MEMBERS
from faultbook.runtime.core.statuses import RetryPolicy, lost_response_policy, phrase

DEFAULT = "default-"  # starts the name of a policy that nobody stated, which has its own words and colour


class LocaleView:
    """Wherever a method takes `entries_url`, that leads from the page to the index of entries."""

    passage: ClassVar[type[Passage]] = Passage  # a view may give passages the means to show themselves

    def __init__(self, registry: Registry, locale: str, strings: dict[str, Any]) -> None:
        self.registry = registry
        self.locale = locale
        self.strings = strings
        # The translations that are older than their source, each as (source, translation).
        self.outdated: Collection[tuple[object, object]] = ()
        self.policies = {name: self._policy(name, strings["retry"][name]) for name in get_args(RetryPolicy)}
        for name, words in strings["default_retry"].items():
            self.policies[DEFAULT + name] = self._policy(DEFAULT + name, words)
        self._member_tables: dict[object, Members] = {}

    def forget_tables(self) -> None:
        """Drop the tables that pages share, so that they are made again from the registry."""
        self._member_tables.clear()
        vars(self).pop("field_errors", None)

    def say(self, key: str, **words: object) -> str:
        return filled(self.strings[key], **words)

    def plain(self, field: Text) -> Passage | None:
        return self._shown(field, False, "")

    def markdown(self, field: Text, base: str = "") -> Passage | None:
        return self._shown(field, True, base)

    def shared(self, field: Text, entries_url: str) -> Passage | None:
        """The settings' prose, whose links are written as if on an ungrouped problem type's page."""
        return self._shown(field, True, entries_url + "-/")

    def message(self, field: Text, names: Container[str]) -> Passage | None:
        """With its variable parts, which are the placeholders among `names`."""
        passage = self.plain(field)
        if passage and "{" in passage.text:
            passage.pieces = list(pieces(passage.text, names))
            passage.text = "".join(f"{text}{{{name}}}" if name else text for text, name in passage.pieces)
        return passage

    def items(self, field: TextList, base: str = "", *, is_ordered: bool = False) -> Items | None:
        if not (shown := self.registry.shown_locale(field, self.locale)):
            return None
        lang, is_outdated = None if shown == self.locale else shown, self._is_outdated(field)
        return Items([self.passage(text, True, lang, base, is_outdated) for text in field[shown]], is_ordered)

    def _shown(self, field: Text, is_markdown: bool, base: str) -> Passage | None:
        if not (shown := self.registry.shown_locale(field, self.locale)):
            return None
        lang = None if shown == self.locale else shown
        return self.passage(field[shown], is_markdown, lang, base, self._is_outdated(field))

    def _is_outdated(self, field: Text | TextList) -> bool:
        if not self.outdated:
            return False
        return (field.get(self.registry.locales[0]), field.get(self.locale)) in self.outdated

    def title(self, entry: Entry) -> Passage:
        return self.plain(entry.title) or self.passage(entry.name)

    def link(self, entry: Entry, entries_url: str) -> Link:
        url, title = f"{entries_url}{entry.key}/", self.title(entry)
        title.is_link_title = True
        return Link(url, entry.key, entry.name, title, entry.deprecated is not None)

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
        return self._worded_policy(self.registry.policy_for(status), self.registry.states_policy_for(status))

    def guidance(self, status: int, entries_url: str) -> Passage | None:
        row = self.registry.statuses.get(status)
        return self.shared(row.guidance, entries_url) if row else None

    def member_table(
        self, uses: Iterable[tuple[str, bool]], entries_url: str, *, with_code: bool = False
    ) -> Members:
        """The standard members, then these, each with whether it is required."""
        key = (tuple(uses), entries_url, with_code)
        if key not in self._member_tables:
            rows = self._standard_rows(STANDARD_MEMBERS, "standard_members")
            code = [self.registry.code_member] if with_code else []
            required = dict.fromkeys(code, True) | {name: use for name, use in key[0] if name not in code}
            rows += [self.member_row(name, use, entries_url) for name, use in required.items()]
            self._member_tables[key] = Members(rows)
        return self._member_tables[key]

    def member_row(self, name: str, is_required: bool, entries_url: str) -> MemberRow:
        if (member := self.registry.members.get(name)) is None:  # only the code needs no definition
            return MemberRow(name, "string", is_required, self.passage(self.strings["code_member"], True))
        return MemberRow(
            name, type_of(member.schema), is_required, self.shared(member.description, entries_url)
        )

    def async_member_table(self) -> Members:
        if None not in self._member_tables:
            self._member_tables[None] = Members(self._standard_rows(ASYNC_MEMBERS, "async_members"))
        return self._member_tables[None]

    @cached_property
    def field_errors(self) -> Terms | None:
        meanings = [
            (
                code,
                self.message(texts, placeholders(self.registry.text(texts, self.locale))) or self.passage(""),
            )
            for code, texts in self.registry.field_errors.items()
        ]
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
        """Choose its wording. `after-change` is no status's default, so it is always a stated one."""
        return self.policies[name if is_stated or DEFAULT + name not in self.policies else DEFAULT + name]

    def _policy(self, name: str, words: Mapping[str, str]) -> Policy:
        text, header = words["text"], self.registry.idempotency_header
        if "keyed" in words and header:
            methods = "/".join(self.registry.idempotency_methods)
            text = unwrap(text + "\n" + filled(words["keyed"], methods=methods, header=header))
        return Policy(name, words["label"], words["answer"], self.passage(text, True))


def example_of(entry: Entry, body: Mapping[str, Any], number: int) -> Example:
    first = STANDARD_MEMBERS if isinstance(entry, ProblemType) else ASYNC_MEMBERS
    ordered = {name: body[name] for name in first if name in body} | dict(body)
    if isinstance(entry, ProblemType):
        return Example(number, f"HTTP {body['status']} {phrase(body['status'])} · {MEDIA_TYPE}", ordered)
    return Example(number, None, {"status": "failed", "error": ordered})


def type_of(schema: Any) -> str:
    types = schema.get("type", ()) if isinstance(schema, dict) else ()
    if types == "array" and (item := type_of(schema.get("items"))):
        return f"({item})[]" if "|" in item else f"{item}[]"
    return types if isinstance(types, str) else " | ".join(types)
