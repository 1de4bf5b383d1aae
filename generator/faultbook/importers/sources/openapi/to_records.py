"""All mentions of one problem type, made into one record."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from faultbook.common.cjk import unwrap
from faultbook.common.findings import warning
from faultbook.importers.records import (
    Definition,
    Options,
    Record,
    Source,
    definition_from_value,
    excerpt,
    is_extension,
    where,
)
from faultbook.importers.sources.cells import RETRY_POLICIES
from faultbook.importers.sources.languages import locale_of_texts, stated_locale
from faultbook.importers.sources.openapi.codes import CODE_MEMBERS, MESSAGE_MEMBERS, code_of
from faultbook.importers.sources.openapi.mentions import Mention, Weight
from faultbook.importers.sources.openapi.shapes import Part, examples_in
from faultbook.registry import schemas
from faultbook.registry.member_schemas.validation import is_member_schema, misfit
from faultbook.registry.yaml.references import Node, References
from faultbook.runtime.statuses import phrase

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
        self,
        references: References,
        errors: Iterable[Sequence[Mention]],
        source: Source,
        options: Options,
    ) -> None:
        self.references = references
        self.source = source
        self.locales = options.locales
        # hr/openapi.yaml is seldom Croatian.
        named = stated_locale(source.file, options)
        self.stated = options.locale or (named if named in options.locales else None)
        titles = (title for each in errors for mention in each for _, title, _ in mention.titles)
        self.title_locale = self._locale(*titles)
        self.definitions: dict[int, Definition] = {}

    def add(self, mentions: Sequence[Mention]) -> None:
        mentions = sorted(mentions, key=lambda each: each.weight)
        first = mentions[0]
        record = (
            Record(first.node.place, data={"type": first.type})
            if first.type
            else Record(first.node.place, first.code)
        )
        self._add_statuses(record, mentions)
        status = record.data.get("status")
        codes: set[str | None] = {each.code for each in mentions if each.code} or {
            code_of(each.body.get("code"), status)
            for each in mentions
            if each.body and each.weight == Weight.BODY
        }
        if len(codes) == 1 and (code := codes.pop()):
            record.data["code"] = code
        self._add_title(record, mentions)
        record.set_text(
            "detail", self.title_locale, next((each.detail for each in mentions if each.detail), None)
        )
        # A problem's texts are what is sent, so only braces are taken for placeholders.
        texts = (text for name in ("title", "detail") for text in record.data.get(name, {}).values())
        record.is_native = bool(record.type) and not any("{" in text for text in texts)
        # Use a shared schema's example only if the type has none of its own.
        best = [each for each in mentions if each.weight < Weight.SCHEMA_EXAMPLE] or mentions
        own = [part.node for each in best if each.is_own_schema for part in each.parts if part.depth == 0]
        self._add_description(record, best, own)
        self._add_members(record, best)
        record.data["headers"] = self._headers(best)
        if any(node.get("deprecated") is True for node in own):
            record.data["deprecated"] = True
        for node in own:
            if node.get("x-retry") in RETRY_POLICIES:
                record.resolved_retry = node.get("x-retry")
        self.source.records.append(record)

    def _locale(self, *texts: str) -> str:
        return self.stated or locale_of_texts(texts, self.locales)

    def _add_statuses(self, record: Record, mentions: Sequence[Mention]) -> None:
        claims = sorted((claim for each in mentions for claim in each.statuses), key=lambda claim: claim[0])
        record.statuses = tuple(
            dict.fromkeys(status for weight, status, _ in claims if weight == claims[0][0])
        )
        others = {status: node for weight, status, node in claims if weight < Weight.HINT}
        for status, node in others.items():
            if status not in record.statuses:
                self._contradiction(record, "status", status, node, record.statuses, claims[0][2])

    def _add_title(self, record: Record, mentions: Sequence[Mention]) -> None:
        claims = sorted((claim for each in mentions for claim in each.titles), key=lambda claim: claim[0])
        if claims:
            kept = unwrap(claims[0][1].strip())
            record.set_text("title", self.title_locale, kept)
            for title, node in {unwrap(title.strip()): node for _, title, node in claims}.items():
                if title != kept:
                    self._contradiction(record, "title", title, node, kept, claims[0][2])

    def _contradiction(
        self, record: Record, name: str, value: Any, node: Node, kept: Any, origin: Node
    ) -> None:
        message = f"{record.label}: the {name} here is {excerpt(value)}; {excerpt(kept)} is kept, from "
        self.source.findings.append(warning("contradiction", node.place, message + where(origin.place)))

    def _add_description(self, record: Record, mentions: Sequence[Mention], own: Sequence[Node]) -> None:
        title = record.data.get("title", {}).get(self.title_locale, "")
        obvious = {_bare(text) for text in (title, "", *map(phrase, record.statuses))}

        def descriptions(nodes: Sequence[Node]) -> list[str]:
            texts = (text.strip() for node in nodes if isinstance(text := node.get("description"), str))
            return [text for text in dict.fromkeys(texts) if _bare(text) not in obvious]

        of_schema = descriptions(own)[:1]
        of_responses = descriptions([each.response for each in mentions if each.response and each.is_alone])
        of_responses = descriptions([each.example for each in mentions if each.example]) or of_responses
        is_fixed = mentions[0].weight == Weight.FIXED
        texts = (of_schema or of_responses) if is_fixed else (of_responses or of_schema)
        if text := "\n\n".join(texts[:MAX_EXAMPLES]):
            record.set_text("description", self._locale(text), text)
        if names := [
            name.strip() for node in own if isinstance(name := node.get("title"), str) and name.strip()
        ]:
            record.spare_titles[self.title_locale] = unwrap(names[0])

    def _add_members(self, record: Record, mentions: Sequence[Mention]) -> None:
        schemas_seen = {id(each.parts[0].node.value): each.parts for each in mentions if each.parts}
        required: list[set[str]] = []
        for parts in schemas_seen.values():
            required.append({str(name.value) for part in parts for _, name in part.node.children("required")})
            self._add_declared(record, parts)
        for name, definition in record.definitions.items():
            record.add_member(name, definition, is_required=all(name in names for names in required))
        examples: list[dict[str, Any]] = []
        shown = {name: each.example for name, each in record.definitions.items() if each.example is not None}
        bodies = [each.body for each in mentions if each.body]
        # A schema's own example is only as good as its properties' examples, so whole bodies come first.
        for body in bodies or [shown | each.example_values for each in mentions if each.example_values]:
            for name, value in body.items():
                if _is_new_member(name, record):
                    record.add_member(name, definition_from_value(value))
            example = {name: value for name, value in body.items() if name in record.definitions}
            texts = {name: body[name] for name in ("detail", "instance") if isinstance(body.get(name), str)}
            if (example := texts | example) and example not in examples[:MAX_EXAMPLES]:
                examples.append(example)
        record.data["examples"] = examples[:MAX_EXAMPLES]

    def _add_declared(self, record: Record, parts: Sequence[Part]) -> None:
        for part in parts:
            for name, node in part.node.children("properties"):
                if _is_new_member(name, record):
                    record.definitions[name] = self._definition(node)

    def _definition(self, node: Node) -> Definition:
        if id(node.value) not in self.definitions:
            schema = _Inliner(self.references).schema(node, ())
            text = str(schema.pop("description", "")).strip()
            example = shown_value(node, self.references)
            example = None if misfit(schema, example) else example
            self.definitions[id(node.value)] = Definition(
                schema, {self._locale(text): text} if text else {}, example
            )
        return self.definitions[id(node.value)]

    def _headers(self, mentions: Sequence[Mention]) -> list[str]:
        """Those that every response of this type declares, and does not call optional."""
        responses = [each for each in mentions if each.response]
        declared = [
            {
                name.lower(): name
                for name, header in each.response.children("headers")
                if _HEADER.fullmatch(name) and self.references.resolve(header).get("required") is not False
            }
            for each in [each for each in responses if each.is_alone] or responses
            if each.response
        ]
        return [
            name
            for key, name in (declared[0] if declared else {}).items()
            if key != "content-type" and all(key in others for others in declared)
        ]


def _is_new_member(name: str, record: Record) -> bool:
    """Without a `type`, a body's code and message are the entry's own."""
    is_own = not record.type and name in (*CODE_MEMBERS, *MESSAGE_MEMBERS)
    return is_extension(name) and not is_own and name not in record.definitions


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def shown_value(node: Node, references: References, depth: int = 0) -> Any:
    """The schema's example, or one put together from those of its items and properties."""
    target = references.resolve(node)
    shown = [node.child("example"), *examples_in(target)]
    value = next((each.value for each in shown if each.value is not None), None)
    if value is not None or depth == _DEEPEST_EXAMPLE:
        return value
    if target.get("items"):
        item = shown_value(target.child("items"), references, depth + 1)
        return None if item is None else [item]
    properties = islice(target.children("properties"), _WIDEST_EXAMPLE)
    values = {name: shown_value(each, references, depth + 1) for name, each in properties}
    return {name: each for name, each in values.items() if each is not None} or None


class _Inliner:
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
        if properties := {name: self.schema(each, above) for name, each in target.children("properties")}:
            schema["properties"] = properties
        for keyword in ("items", "additionalProperties"):
            if isinstance(target.get(keyword), dict):
                schema[keyword] = self.schema(target.child(keyword), above)
        for keyword in ("allOf", "anyOf", "oneOf"):
            if choices := [self.schema(each, above) for _, each in target.children(keyword)]:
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
