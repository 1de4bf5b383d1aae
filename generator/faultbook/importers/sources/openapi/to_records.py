"""Making one record of all the places where an OpenAPI description mentions one error."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from faultbook.common.cjk import unwrap
from faultbook.common.findings import warning
from faultbook.importers.records import (
    MemberDefinition,
    Options,
    Source,
    SourceRecord,
    definition_from_value,
    excerpt,
    is_extension,
    where,
)
from faultbook.importers.sources.cells import RETRY_POLICIES
from faultbook.importers.sources.languages import locale_of_texts, stated_locale
from faultbook.importers.sources.openapi.mentions import MESSAGE_MEMBERS, Mention, Rank
from faultbook.importers.sources.openapi.shapes import CODE_MEMBERS, examples_in
from faultbook.openapi.references import Node, References
from faultbook.registry import schemas
from faultbook.registry.loader.operations import INTERNAL
from faultbook.registry.member_schemas.validation import is_member_schema, schema_mismatch
from faultbook.runtime.core.statuses import phrase

MAX_EXAMPLES = 10  # and descriptions, of one type

_HEADER = re.compile(schemas.HEADER_PATTERN)
# Past these, and where a schema holds itself, any value is allowed.
MAX_SCHEMA_DEPTH = 12
MAX_SCHEMA_PARTS = 500

_DEEPEST_EXAMPLE = 2
_WIDEST_EXAMPLE = 20
_COPIED = (
    *("type", "format", "description", "const", "enum", "default", "pattern", "minLength", "maxLength"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minItems", "maxItems", "uniqueItems", "required"),
)


class RecordMaker:
    def __init__(
        self, references: References, mentions: Sequence[Mention], source: Source, options: Options
    ) -> None:
        self.references = references
        self.source = source
        self.locales = options.locales
        # A folder's name counts only for a locale of the registry: hr/openapi.yaml is seldom Croatian.
        named = stated_locale(source.file, options)
        self.stated = options.locale or (named if named in options.locales else None)
        self.title_locale = self._locale(*(mention.title or "" for mention in mentions))
        self.definitions: dict[int, MemberDefinition] = {}
        # By the identity of each response, the errors that it is about.
        self.errors_in: dict[int, set[object]] = {}
        for mention in mentions:
            if mention.response:
                self.errors_in.setdefault(id(mention.response.value), set()).add(mention.identity)

    def add(self, mentions: Sequence[Mention], *, is_internal: bool) -> None:
        mentions = sorted(mentions, key=lambda mention: mention.rank)
        first = mentions[0]
        record = SourceRecord(first.node.place, name=None if first.type else first.code)
        record.data = {"type": first.type} if first.type else {}
        codes = [mention for mention in mentions if mention.code]
        if len({mention.code for mention in codes if mention.rank == codes[0].rank}) == 1:
            record.data["code"] = codes[0].code
        self._add_status_and_title(record, mentions)
        detail = next((mention.detail for mention in mentions if mention.detail), None)
        record.set_text("detail", self.title_locale, detail)
        # A problem's texts are what is sent, so only braces are taken for placeholders.
        texts = (text for name in ("title", "detail") for text in record.data.get(name, {}).values())
        record.is_native = bool(record.type) and not any("{" in text for text in texts)
        # A schema's example may serve many errors, so it describes only one that has nothing better.
        best = [mention for mention in mentions if mention.rank < Rank.SCHEMA_EXAMPLE] or mentions
        own = [node for mention in best for node in mention.own_schemas]
        responses = [mention.response for mention in best if mention.response]
        own_responses = [response for response in responses if len(self.errors_in[id(response.value)]) == 1]
        examples = [mention.example for mention in best if mention.example]
        if first.rank == Rank.FIXED_BY_SCHEMA and first.type:
            self._add_description(record, [*([node] for node in own), examples, own_responses])
        else:
            self._add_description(record, [examples, own_responses, *([node] for node in own)])
        self._add_members(record, best)
        record.data["headers"] = self._headers(own_responses or responses)
        if is_internal or any(node.get(INTERNAL) is True for node in own):
            record.data["internal"] = True
        for node in reversed(own):
            if node.get("deprecated") is True:
                record.data["deprecated"] = True
            if node.get("x-retry") in RETRY_POLICIES:
                record.resolved_retry = node.get("x-retry")
            if isinstance(name := node.get("title"), str) and name.strip():
                record.spare_titles[self.title_locale] = unwrap(name.strip())
        self.source.records.append(record)

    def _locale(self, *texts: str) -> str:
        return self.stated or locale_of_texts(texts, self.locales)

    def _add_status_and_title(self, record: SourceRecord, mentions: Sequence[Mention]) -> None:
        """Take the first title, and all statuses of the best rank that has any. Report the others."""
        stating = [mention for mention in mentions if mention.statuses]
        best = (mention for mention in stating if mention.rank == stating[0].rank)
        record.statuses = tuple(dict.fromkeys(status for mention in best for status in mention.statuses))
        by_status = {status: mention for mention in stating for status in mention.statuses}
        for status, mention in by_status.items():
            if status not in record.statuses:
                self._contradiction(record, "status", (status, mention), (record.statuses, stating[0]))
        titles: dict[str, Mention] = {}
        for mention in mentions:
            if mention.title:
                titles.setdefault(unwrap(mention.title.strip()), mention)
        if titles:
            taken, *others = titles.items()
            record.set_text("title", self.title_locale, taken[0])
            for other in others:
                self._contradiction(record, "title", other, taken)

    def _contradiction(
        self, record: SourceRecord, name: str, other: tuple[Any, Mention], taken: tuple[Any, Mention]
    ) -> None:
        message = (
            f"{record.label}: the {name} here is {excerpt(other[0])}; "
            f"{excerpt(taken[0])} is kept, from {where(taken[1].node.place)}"
        )
        self.source.findings.append(warning("contradiction", other[1].node.place, message))

    def _add_description(self, record: SourceRecord, choices: Sequence[Sequence[Node]]) -> None:
        """Join the descriptions of the first choice of nodes that says more than the title or the status."""
        title = record.data.get("title", {}).get(self.title_locale, "")
        obvious = {_bare(text) for text in (title, "", *map(phrase, record.statuses))}
        for nodes in choices:
            texts = (text.strip() for node in nodes if isinstance(text := node.get("description"), str))
            if telling := [text for text in dict.fromkeys(texts) if _bare(text) not in obvious]:
                text = "\n\n".join(telling[:MAX_EXAMPLES])
                record.set_text("description", self._locale(text), text)
                return

    def _add_members(self, record: SourceRecord, mentions: Sequence[Mention]) -> None:
        """Add the members that the schemas declare or the examples show, and those examples."""
        distinct = {id(mention.parts[0].node.value): mention.parts for mention in mentions if mention.parts}
        required: list[set[str]] = []
        for parts in distinct.values():
            required.append({str(name.value) for part in parts for _, name in part.node.children("required")})
            for name, node in (pair for part in parts for pair in part.node.children("properties")):
                if _is_new_member(name, record):
                    record.definitions[name] = self._definition(node)
        for name, definition in record.definitions.items():
            record.add_member(name, definition, is_required=all(name in names for names in required))
        # Without a whole example, one is put together from the properties' examples, if `detail` has one.
        shown = {name: use.example for name, use in record.definitions.items() if use.example is not None}
        bodies = [mention.body for mention in mentions if mention.is_whole_example] or [
            shown | mention.body
            for mention in mentions
            if isinstance(mention.body.get("detail"), str) and not mention.detail
        ]
        examples: list[dict[str, Any]] = []
        for body in bodies:
            for name, value in body.items():
                if _is_new_member(name, record):
                    record.add_member(name, definition_from_value(value))
            example = {name: value for name, value in body.items() if name in record.definitions}
            texts = {name: body[name] for name in ("detail", "instance") if isinstance(body.get(name), str)}
            if (example := texts | example) and example not in examples[:MAX_EXAMPLES]:
                examples.append(example)
        record.data["examples"] = examples[:MAX_EXAMPLES]

    def _definition(self, node: Node) -> MemberDefinition:
        if id(node.value) not in self.definitions:
            schema = _Inliner(self.references).schema(node, ())
            text = str(schema.pop("description", "")).strip()
            example = shown_value(node, self.references)
            example = None if schema_mismatch(schema, example) else example
            self.definitions[id(node.value)] = MemberDefinition(
                schema, {self._locale(text): text} if text else {}, example
            )
        return self.definitions[id(node.value)]

    def _headers(self, responses: Sequence[Node]) -> list[str]:
        """List the headers that every one of the responses declares, and does not call optional."""
        declared = [
            {
                name.lower(): name
                for name, header in response.children("headers")
                if _HEADER.fullmatch(name) and self.references.resolve(header).get("required") is not False
            }
            for response in responses
        ]
        return [
            name
            for key, name in (declared[0] if declared else {}).items()
            if key != "content-type" and all(key in others for others in declared)
        ]


def _is_new_member(name: str, record: SourceRecord) -> bool:
    """Tell whether to add a member. Without a `type`, a body's code and message are not members."""
    is_own = not record.type and name in (*CODE_MEMBERS, *MESSAGE_MEMBERS)
    return is_extension(name) and not is_own and name not in record.definitions


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def shown_value(node: Node, references: References, depth: int = 0) -> Any:
    """Return the schema's example, or put one together from those of its items and properties."""
    target = references.resolve(node)
    shown = [node.child("example"), *examples_in(target)]
    value = next((example.value for example in shown if example.value is not None), None)
    if value is not None or depth == _DEEPEST_EXAMPLE:
        return value
    if target.get("items"):
        item = shown_value(target.child("items"), references, depth + 1)
        return None if item is None else [item]
    properties = islice(target.children("properties"), _WIDEST_EXAMPLE)
    values = {name: shown_value(child, references, depth + 1) for name, child in properties}
    return {name: value for name, value in values.items() if value is not None} or None


class _Inliner:
    """Copies a member's schema with each `$ref` replaced by its target."""

    def __init__(self, references: References) -> None:
        self.references = references
        self.parts = 0

    def schema(self, node: Node, above: tuple[int, ...]) -> dict[str, Any]:
        self.parts += 1
        target = self.references.resolve(node)
        is_endless = (
            id(target.value) in above or len(above) >= MAX_SCHEMA_DEPTH or self.parts > MAX_SCHEMA_PARTS
        )
        if is_endless or not isinstance(target.value, dict):
            return {}
        above = (*above, id(target.value))
        schema = _own_keywords(target.value | node.value)
        if properties := {name: self.schema(child, above) for name, child in target.children("properties")}:
            schema["properties"] = properties
        for keyword in ("items", "additionalProperties"):
            if isinstance(target.get(keyword), dict):
                schema[keyword] = self.schema(target.child(keyword), above)
        for keyword in ("allOf", "anyOf", "oneOf"):
            if choices := [self.schema(child, above) for _, child in target.children(keyword)]:
                # With a part cut short, "exactly one" may no longer hold.
                schema["allOf" if keyword == "allOf" else "anyOf"] = choices
        return schema


def _own_keywords(written: dict[str, Any]) -> dict[str, Any]:
    schema = {keyword: written[keyword] for keyword in _COPIED if keyword in written}
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if schema.get(exclusive) is True and bound in schema:  # before OpenAPI 3.1
            schema[exclusive] = schema.pop(bound)
    if (written.get("nullable") or written.get("x-nullable")) and isinstance(schema.get("type"), str):
        schema["type"] = [schema["type"], "null"]
    if is_member_schema(schema):
        return schema
    return {keyword: value for keyword, value in schema.items() if is_member_schema({keyword: value})}
