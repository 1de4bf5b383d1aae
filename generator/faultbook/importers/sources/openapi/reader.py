"""OpenAPI 2.0 to 3.2: one record for each problem type or code, wherever it shows."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from faultbook.common.findings import UserError, warning
from faultbook.common.mappings import lists_by_key
from faultbook.importers.progress import progress
from faultbook.importers.records import Options, Source, excerpt
from faultbook.importers.sources.cells import why_no_type
from faultbook.importers.sources.documents import decode, parse, read_bytes
from faultbook.importers.sources.openapi.codes import (
    code_list,
    code_of,
    coded_shapes,
    codes_in_example,
    codes_in_shape,
)
from faultbook.importers.sources.openapi.mentions import Context, Mention, Weight, in_example, in_shape
from faultbook.importers.sources.openapi.shapes import Shape, Shapes, examples_in, is_error_name
from faultbook.importers.sources.openapi.to_records import RecordMaker
from faultbook.registry.yaml.document import Document
from faultbook.registry.yaml.references import Node, References
from faultbook.runtime.statuses import ERROR_STATUSES

_STATUS_IN_NAME = re.compile(r"(?<![0-9])[45][0-9][0-9](?![0-9])")


@dataclass(frozen=True)
class _Content:
    """A response's body in one JSON media type."""

    schema: Node
    examples: list[Node]
    context: Context


def is_openapi(data: Any) -> bool:
    """Files that others refer to often leave out the version."""
    if not isinstance(data, dict):
        return False
    root = Node(Document("", ""), (), data)
    sections = [root.child("components").get(name) for name in ("schemas", "responses")]
    is_versioned = any(re.match("[23]", str(data.get(name))) for name in ("openapi", "swagger"))
    return is_versioned or any(isinstance(section, dict) for section in sections)


def read_openapi(document: Document, path: Path, options: Options) -> Source:
    references = _references_from(document, path, options.encoding)
    found = _Search(Node(document, (), document.data), references).mentions()
    by_type = lists_by_key(((each.type, None if each.type else each.code), each) for each in found)
    source = Source(document.file, "OpenAPI", requested_style=options.placeholders)
    maker = RecordMaker(references, by_type.values(), source, options)
    for (uri, _), mentions in progress(by_type.items(), "reading types"):
        if uri and (reason := why_no_type(uri)):
            source.skip(
                mentions[0].node.place, reason if uri == "about:blank" else f"{excerpt(uri)}: {reason}"
            )
        else:
            maker.add(mentions)
    source.findings += sorted(references.findings)
    for repeat in document.findings:
        message = f"{repeat.message}; the later is read"
        source.findings.append(warning("contradiction", repeat.place.without_source(), message))
    if not by_type and not references.findings:
        hint = "import looks for the `type` or `code` of error bodies, in their schemas and examples"
        raise UserError(f"{document.file} is OpenAPI, and names no problem type or error code", hint)
    return source


class _Search:
    def __init__(self, root: Node, references: References) -> None:
        self.root = root
        self.references = references
        self.shapes = Shapes(references)
        self.seen_examples: set[int] = set()
        self.example_objects: dict[int, Node] = {}  # by the identity of their values
        self.seen_schemas: set[tuple[object, ...]] = set()
        self.by_type: dict[int, dict[str, Shape]] = {}
        self.statuses_of_codes: dict[object, set[int]] = {}  # by `code_list`
        self.typed_schemas: set[int] = set()  # those that name a problem type, which `type: error` does not

    def mentions(self) -> Iterator[Mention]:
        contents = [content for response in self._responses() for content in self._contents(*response)]
        statuses: dict[int, set[int]] = {}
        for content in contents:
            status, identity = content.context.status, self.shapes.identity(content.schema)
            if status and status not in statuses.setdefault(identity, set()):
                statuses[identity].add(status)
                for shape in coded_shapes(self.shapes.of(content.schema)):
                    self.statuses_of_codes.setdefault(code_list(shape), set()).add(status)
        for content in progress(contents, "reading responses"):
            is_shared = len(statuses.get(self.shapes.identity(content.schema), ())) > 1
            yield from self._in_content(content, is_shared=is_shared)
        # What no response uses is still documented.
        components = self.root.child("components")
        for name, schema in (*components.children("schemas"), *self.root.children("definitions")):
            if self.shapes.identity(schema) not in statuses:
                yield from self._in_content(_Content(schema, [], _named(name)), is_shared=False)
        for name, example in components.children("examples"):
            value = self._value_of(example)
            if id(value.value) not in self.seen_examples:
                yield from in_example(value, _named(name))

    def _responses(self) -> Iterator[tuple[Node, Context]]:
        seen: dict[int, set[str]] = {}
        for _, path in self.root.children("paths"):
            item = self.references.resolve(path)
            for _, operation in (*item.children(), *item.children("additionalOperations")):
                responses = self.references.resolve(self.references.resolve(operation).child("responses"))
                produces = operation.get("produces") or self.root.get("produces")  # 2.0
                for key, written in responses.children():
                    response = self.references.resolve(written)
                    if key not in seen.setdefault(id(response.value), set()):
                        seen[id(response.value)].add(key)
                        status = int(key) if _STATUS_IN_NAME.fullmatch(key) else None
                        is_success = key[:1] in ("1", "2", "3")
                        is_problem = not is_success and "problem+json" in str(produces).lower()
                        yield response, Context(response, status, not is_success, is_success, is_problem)
        for name, written in (
            *self.root.child("components").children("responses"),
            *self.root.children("responses"),
        ):
            response = self.references.resolve(written)
            if id(response.value) not in seen:
                status = int(match[0]) if (match := _STATUS_IN_NAME.search(name)) else None
                yield response, replace(_named(name), response=response, status=status, is_error=bool(status))

    def _contents(self, response: Node, context: Context) -> Iterator[_Content]:
        for media_type, written in response.children("content"):
            if "json" in media_type.lower() or media_type == "*/*":
                media = self.references.resolve(written)
                values = [
                    media.child("example"),
                    *(self._value_of(each) for _, each in media.children("examples")),
                ]
                is_problem = "problem+json" in media_type.lower()
                yield _Content(media.child("schema"), values, replace(context, is_problem=is_problem))
        if response.get("schema") or response.get("examples"):  # 2.0
            by_media_type = {
                name: each for name, each in response.children("examples") if "json" in name.lower()
            }
            is_problem = context.is_problem or any("problem+json" in name.lower() for name in by_media_type)
            yield _Content(
                response.child("schema"), [*by_media_type.values()], replace(context, is_problem=is_problem)
            )

    def _value_of(self, written: Node) -> Node:
        example = self.references.resolve(written)
        values = (example.child(name) for name in ("value", "dataValue", "serializedValue"))
        value = next((each for each in values if each.value is not None), example.child("value"))
        if value.value is None and isinstance(file := example.get("externalValue"), str):
            value = self.references.follow(example, file)
        self.example_objects[id(value.value)] = example
        return value

    def _in_content(self, content: _Content, *, is_shared: bool) -> list[Mention]:
        context, identity = content.context, self.shapes.identity(content.schema)
        shapes = self.shapes.of(content.schema)
        if identity not in self.by_type:
            self.by_type[identity] = {
                each.value: shape for shape in shapes for each in shape.types if each.is_fixed
            }
        own = self.by_type[identity]
        found: list[Mention] = []
        for example in content.examples:
            example = self.references.resolve(example)
            self.seen_examples.add(id(example.value))
            for mention in in_example(example, context):
                if mention.type in own:
                    mention.parts = own[mention.type].parts
                elif own:  # the example strayed into another type's response
                    mention.response = None
                elif len(shapes) == 1:
                    mention.parts = shapes[0].parts
                found.append(mention)
        # With examples of its own, a response overrides those of its schema.
        schema_context = replace(context, response=None, status=None) if found and not own else context
        # A schema of many types is read once a status, however many operations use it.
        key = (identity, replace(schema_context, response=None))
        if len(own) < 2 or key not in self.seen_schemas:
            self.seen_schemas.add(key)
            for shape in shapes:
                for mention in in_shape(
                    shape, schema_context, is_shared=is_shared, is_one_of_many=len(own) > 1
                ):
                    codes = shape.values("code")
                    if mention.is_own_schema and len(codes) == 1 and codes[0].is_fixed:
                        mention.code = code_of(codes[0].value, context.status)
                    found.append(mention)
                found += self._in_schema_examples(shape, schema_context, is_shared=is_shared)
        is_of_error = context.response is not None and (context.is_error or context.has_error_name)
        has_types = any(mention.type != "about:blank" for mention in found)
        if own and has_types:
            self.typed_schemas.add(identity)
        if is_of_error and not has_types and identity not in self.typed_schemas:
            found += self._codes(content, shapes, is_shared=is_shared)
        types = {mention.type or mention.code for mention in found if mention.response}
        for mention in found:
            mention.is_alone = len(types) == 1
            if context.is_success:  # an error inside a 200 has that response's headers by chance
                mention.response = None
            mention.statuses = [each for each in mention.statuses if each[1] in ERROR_STATUSES]
        return found

    def _codes(self, content: _Content, shapes: Sequence[Shape], *, is_shared: bool) -> Iterator[Mention]:
        context = content.context
        for example in map(self.references.resolve, content.examples):
            for mention in codes_in_example(example, shapes, context):
                mention.example = self.example_objects.get(id(example.value))
                yield mention
        # A schema of many codes is read once a status, however many operations use it.
        if (key := (self.shapes.identity(content.schema), context.status)) not in self.seen_schemas:
            self.seen_schemas.add(key)
            for shape in coded_shapes(shapes):
                has_shared_codes = len(self.statuses_of_codes.get(code_list(shape), ())) > 1
                yield from codes_in_shape(shape, context, is_shared=has_shared_codes)
                for part in () if is_shared else shape.parts[:1]:
                    yield from codes_in_example(part.node.child("example"), shapes, context)

    def _in_schema_examples(self, shape: Shape, context: Context, *, is_shared: bool) -> Iterator[Mention]:
        context = replace(context, has_error_name=context.has_error_name or shape.has_error_name)
        for part in shape.parts:
            for example in filter(lambda each: each.value, examples_in(part.node)):
                is_apart = is_shared or part.depth > 0
                around = replace(context, response=None, status=None) if is_apart else context
                for mention in in_example(example, around, Weight.SCHEMA_EXAMPLE):
                    mention.parts = [each for each in shape.parts if each.depth >= part.depth]
                    yield mention


def _named(name: str) -> Context:
    return Context(has_error_name=is_error_name(name))


def _references_from(document: Document, path: Path, encoding: str | None) -> References:
    documents = {os.path.realpath(path): document}

    def read(file: str) -> Document | str:
        if not os.path.isfile(file):  # nor a device or a pipe, which might never end
            return f"there is no file {file}"
        if (real := os.path.realpath(file)) not in documents:
            try:
                text, notes = decode(read_bytes(file), file, encoding)
                references.findings.update(notes)
                documents[real] = parse(text, file)
            except (UserError, OSError) as fault:
                return str(fault)
        return documents[real]

    references = References(read)
    return references
