"""Reading an OpenAPI document, versions 2.0 to 3.2, into one record for each problem type or error code."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from faultbook.common.encodings import decode, read_bytes
from faultbook.common.findings import UserError, warning
from faultbook.common.mappings import lists_by_key
from faultbook.common.progress import progress
from faultbook.importers.records import Options, Source, excerpt
from faultbook.importers.sources.cells import why_no_type
from faultbook.importers.sources.documents import parse
from faultbook.importers.sources.openapi.mentions import (
    Mention,
    Rank,
    Surroundings,
    in_example,
    in_schema,
    names_in,
)
from faultbook.importers.sources.openapi.shapes import CODE_MEMBERS, Shape, Shapes, examples_in, is_error_name
from faultbook.importers.sources.openapi.to_records import RecordMaker
from faultbook.openapi.references import Node, References
from faultbook.openapi.walk import operations_in
from faultbook.registry.loader.operations import hides, internal_marks
from faultbook.yaml_files.document import Document

_STATUS_IN_NAME = re.compile(r"(?<![0-9])[45][0-9][0-9](?![0-9])")


@dataclass(frozen=True)
class _Content:
    """A response's body in one JSON media type."""

    schema: Node
    examples: list[Node]
    context: Surroundings


def is_openapi(data: Any) -> bool:
    """Recognise OpenAPI by its version, or by its components where the version is left out."""
    if not isinstance(data, dict):
        return False
    root = Node(Document("", ""), (), data)
    sections = [root.child("components").get(name) for name in ("schemas", "responses")]
    is_versioned = any(re.match("[23]", str(data.get(name))) for name in ("openapi", "swagger"))
    return is_versioned or any(isinstance(section, dict) for section in sections)


def read_openapi(document: Document, path: Path, options: Options) -> Source:
    references = _references_from(document, path, options.encoding)
    search = _Search(Node(document, (), document.data), references)
    found = search.mentions()
    by_type = lists_by_key((mention.identity, mention) for mention in found)
    source = Source(document.file, "OpenAPI", requested_style=options.placeholders)
    maker = RecordMaker(references, found, source, options)
    for (uri, _), mentions in progress(by_type.items(), "reading types"):
        if uri and (reason := why_no_type(uri)):
            source.skip(
                mentions[0].node.place, reason if uri == "about:blank" else f"{excerpt(uri)}: {reason}"
            )
        else:
            maker.add(mentions, is_internal=search.is_internal(mentions))
    source.findings += sorted(references.findings)
    for repeat in document.findings:
        message = f"{repeat.message}; the later is read"
        source.findings.append(warning("contradiction", repeat.place.without_source(), message))
    if not by_type and not references.findings:
        hint = "import looks for the `type` or `code` of error bodies, in their schemas and examples"
        raise UserError(f"{document.file} is OpenAPI, and names no problem type or error code", hint)
    return source


class _Search:
    """A walk over all responses, and then over the components that no response uses."""

    def __init__(self, root: Node, references: References) -> None:
        self.root = root
        self.references = references
        self.shapes = Shapes(references)
        self.example_objects: dict[int, Node] = {}  # The key is the `id` of the example's value.
        self.statuses: dict[object, set[int]] = {}  # The statuses that use each schema or `enum`.
        self.long_schemas: set[tuple[int, Surroundings]] = set()  # The schemas of several errors, once read.
        # By the `id` of a response's value, this says whether only internal operations use it.
        self.is_private: dict[int, bool] = {}

    def is_internal(self, mentions: list[Mention]) -> bool:
        """Say whether some operation returns an error, and every one that does is marked `x-internal`."""
        responses = (id(mention.response.value) for mention in mentions if mention.response)
        return {self.is_private[response] for response in responses if response in self.is_private} == {True}

    def mentions(self) -> list[Mention]:
        contents = [content for response in self._responses() for content in self._contents(*response)]
        for content in contents:
            self._note_status(content)
        components = self.root.child("components")
        for name, schema in (*components.children("schemas"), *self.root.children("definitions")):
            if self.shapes.identity(schema) not in self.statuses:
                contents.append(_Content(schema, [], Surroundings(is_error=is_error_name(name))))
        used = {id(example.value) for content in contents for example in content.examples}
        found = [
            mention for content in progress(contents, "reading responses") for mention in self._in(content)
        ]
        for name, example in components.children("examples"):
            if id((value := self._value_of(example)).value) not in used:
                found += in_example(value, Surroundings(is_error=is_error_name(name)))
        return found

    def _note_status(self, content: _Content) -> None:
        """Record that a response's status uses its schema, and that schema's list of types or codes."""
        status, identity = content.context.status, self.shapes.identity(content.schema)
        if status and status not in self.statuses.setdefault(identity, set()):
            self.statuses[identity].add(status)
            for shape in self.shapes.of(content.schema):
                for name in (*shape.types[:1], *shape.codes[:1]):
                    self.statuses.setdefault(_address(name.node), set()).add(status)

    def _responses(self) -> Iterator[tuple[Node, Surroundings]]:
        """Yield each response once for each status that uses it, and then those that no operation uses."""
        seen: dict[int, set[str]] = {}
        for operation in operations_in(self.root, self.references):
            produces = operation.node.get("produces") or self.root.get("produces")  # OpenAPI 2.0 has these.
            is_hidden = hides(internal_marks(operation, self.root))
            for key, written in operation.responses:
                response = self.references.resolve(written)
                self.is_private[id(response.value)] = is_hidden and self.is_private.get(
                    id(response.value), True
                )
                if key not in seen.setdefault(id(response.value), set()):
                    seen[id(response.value)].add(key)
                    status = int(key) if _STATUS_IN_NAME.fullmatch(key) else None
                    is_success = key[:1] in ("1", "2", "3")
                    is_problem = not is_success and "problem+json" in str(produces).lower()
                    yield response, Surroundings(response, status, not is_success, is_success, is_problem)
        for name, written in (
            *self.root.child("components").children("responses"),
            *self.root.children("responses"),
        ):
            response = self.references.resolve(written)
            if id(response.value) not in seen:
                status = int(match[0]) if (match := _STATUS_IN_NAME.search(name)) else None
                yield response, Surroundings(response, status, is_error=bool(status) or is_error_name(name))

    def _contents(self, response: Node, context: Surroundings) -> Iterator[_Content]:
        for media_type, written in response.children("content"):
            if "json" in media_type.lower() or media_type == "*/*":
                media = self.references.resolve(written)
                values = [
                    self.references.resolve(media.child("example")),
                    *(self._value_of(example) for _, example in media.children("examples")),
                ]
                is_problem = "problem+json" in media_type.lower()
                yield _Content(media.child("schema"), values, replace(context, is_problem=is_problem))
        if response.get("schema") or response.get("examples"):  # 2.0
            by_media_type = {
                name: self.references.resolve(example)
                for name, example in response.children("examples")
                if "json" in name.lower()
            }
            is_problem = context.is_problem or any("problem+json" in name.lower() for name in by_media_type)
            yield _Content(
                response.child("schema"), [*by_media_type.values()], replace(context, is_problem=is_problem)
            )

    def _value_of(self, written: Node) -> Node:
        """Return the value of an Example Object, which may be in another file."""
        example = self.references.resolve(written)
        values = (example.child(name) for name in ("value", "dataValue", "serializedValue"))
        value = next((node for node in values if node.value is not None), example.child("value"))
        if value.value is None and isinstance(file := example.get("externalValue"), str):
            value = self.references.follow(example, file)
        value = self.references.resolve(value)
        self.example_objects[id(value.value)] = example
        return value

    def _in(self, content: _Content) -> list[Mention]:
        """Find the problem types in a body. If an error response has none, find its codes."""
        context, identity = content.context, self.shapes.identity(content.schema)
        found = self._with_examples(content, context)
        has_types = (identity, replace(context, response=None)) in self.long_schemas or any(
            mention.type != "about:blank" for mention in found
        )
        if context.response and context.is_error and not has_types:
            found += self._with_examples(content, replace(context, by_code=True))
        return found

    def _with_examples(self, content: _Content, context: Surroundings) -> list[Mention]:
        """Find the errors in a body's examples, and then those that its schema names."""
        shapes, identity = self.shapes.of(content.schema), self.shapes.identity(content.schema)
        if context.by_code:  # Codes inside an error that has its own code are only its details.
            coded = [shape for shape in shapes if shape.properties.keys() & CODE_MEMBERS]
            shapes = [shape for shape in coded if not shape.is_wrapped] or coded
        found = [mention for example in content.examples for mention in in_example(example, context)]
        key = (identity, replace(context, response=None))
        if key in self.long_schemas and not found:  # It was read for this status already.
            return []
        fixed = {name.value: shape for shape in shapes for name in names_in(shape, context) if name.is_fixed}
        for mention in found:
            mention.example = self.example_objects.get(id(mention.node.value)) if context.by_code else None
            if shape := fixed.get(mention.type or mention.code) or (len(shapes) == 1 and shapes[0]):
                mention.parts = shape.parts
            if mention.type and fixed and mention.type not in fixed:  # The response is another type's.
                mention.response, mention.parts = None, ()
        if key in self.long_schemas:
            return found
        # A response's own examples override those of its schema.
        context = context.without_response() if found and not fixed else context
        of_schema = [
            mention for shape in shapes for mention in self._in_shape(shape, identity, context, len(fixed))
        ]
        if len(fixed) > 1 and of_schema:
            self.long_schemas.add(key)
        return found + of_schema

    def _in_shape(
        self, shape: Shape, identity: int, context: Surroundings, fixed_count: int
    ) -> Iterator[Mention]:
        """Read one shape of a response's schema, which is fixed to `fixed_count` errors in all.

        A schema that serves several statuses takes none of them, unless it is fixed to one error.
        """
        names = names_in(shape, context)
        is_fixed_to_one = bool(shape.mapped) or (len(names) == 1 and names[0].is_fixed)
        # Schemas that extend one base share its list of names, and its examples.
        key = _address(names[0].node) if names and not is_fixed_to_one else identity
        is_shared = len(self.statuses.get(key, ())) > 1
        is_own = is_fixed_to_one and fixed_count == 1
        yield from in_schema(shape, context.without_response() if is_shared and not is_own else context)
        for part in shape.parts:
            around = context.without_response() if is_shared or part.depth else context
            around = replace(around, is_error=around.is_error or shape.is_named_as_error)
            for example in examples_in(part.node):
                for mention in in_example(example, around, Rank.SCHEMA_EXAMPLE):
                    mention.parts = [other for other in shape.parts if other.depth >= part.depth]
                    yield mention


def _address(node: Node) -> tuple[object, ...]:
    return node.document.file, node.path


def _references_from(document: Document, path: Path, encoding: str | None) -> References:
    """Prepare to follow the document's references into other files, each of which is read once."""
    documents = {os.path.realpath(path): document}

    def read(file: str) -> Document | str:
        if not os.path.isfile(file):  # A device or a pipe might never end.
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
