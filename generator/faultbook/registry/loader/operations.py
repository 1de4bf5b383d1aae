"""The API's own OpenAPI documents, and what they say that each operation returns."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from faultbook.common.file_sources import FileSource
from faultbook.common.findings import Finding
from faultbook.openapi.references import Node, References
from faultbook.openapi.walk import FoundOperation, included_schemas, operations_in
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.model import Operation, Registry
from faultbook.runtime.server.fastapi_document import METHODS, PROBLEM_TYPES
from faultbook.yaml_files.document import Document
from faultbook.yaml_files.reader import FOREIGN_LIMITS, read_yaml_file

INTERNAL = "x-internal"

_COMBINATIONS = ("allOf", "anyOf", "oneOf")
_ERROR_STATUS = re.compile("[45][0-9Xx]{2}|default")


@dataclass(frozen=True, slots=True, kw_only=True)
class InternalRoute(Operation):
    """All that a public registry knows of an internal operation, which is its method and its path."""

    groups: frozenset[str]  # The groups of the types that it declares.


@dataclass(frozen=True)
class Described:
    """An operation of the API, with what its document says about the errors that it returns."""

    operation: Operation
    node: Node
    marks: Sequence[Node]  # Each `x-problem-types` that applies to it.
    # Each error response, with the type URIs that its schema fixes. So a `$ref` to the export counts.
    responses: Sequence[tuple[Node, frozenset[str]]]
    internal_marks: Sequence[Node]  # Each `x-internal` that applies to it.

    def returned(self, slug_of: Mapping[str, str]) -> list[str]:
        """List the slugs that it names, in a mark or by a type URI, which `slug_of` looks up."""
        return [*self.slugs, *(slug_of[uri] for _, uris in self.responses for uri in uris if uri in slug_of)]

    @property
    def slugs(self) -> list[str]:
        """List the slugs that the operation's `x-problem-types` name."""
        return list(dict.fromkeys(slug for mark in self.marks for slug, _ in marked_slugs(mark)))


@dataclass(frozen=True)
class Api:
    """All that was read from the API's OpenAPI documents."""

    described: Sequence[Described] = ()
    unreadable: Mapping[str, str] = field(default_factory=dict)  # For each such file, the reason.
    files: Sequence[str] = ()  # Every file that was read, referenced ones too.
    findings: Sequence[Finding] = ()


def marked_slugs(mark: Node) -> Iterator[tuple[str, Node]]:
    """Yield each slug of an `x-problem-types` as it was typed, even one such as `404`, with its node."""
    for _, item in mark.children() if isinstance(mark.value, list) else ():
        yield str(mark.document.spellings.get(item.path, item.value)), item


def document_files(settings: Registry) -> list[str]:
    """List the OpenAPI documents by their paths in the project. The settings give them from registry.yaml."""
    return [posixpath.normpath(posixpath.join(FOLDER, name)) for name in settings.openapi]


def references_in(files: FileSource, *, verbatim: bool = False) -> References:
    return References(partial(_read, files, verbatim=verbatim), remote="note")


def _read(files: FileSource, file: str, *, verbatim: bool) -> Document | str:
    """Read an OpenAPI file, or return the reason why it cannot be read."""
    if "\0" in file:
        return "no file's name holds a NUL"
    document = read_yaml_file(files, file, FOREIGN_LIMITS, foreign=True, verbatim=verbatim)
    if document.data is not None:
        return document
    fault = document.findings[-1]
    return f"{file}{f':{fault.place.line}' if document.text else ''}: {fault.message}"


def read_api(references: References, files: Iterable[str]) -> Api:
    described: list[Described] = []
    unreadable = {}
    fixed_types = _FixedTypes(references)
    for file in files:
        if isinstance(root := references.root(file), str):
            unreadable[file] = root
        elif not str(root.get("openapi")).startswith("3."):
            unreadable[file] = f"{file} has no `openapi` of version 3"
        else:
            described += _operations(root, references, fixed_types)
    return Api(described, unreadable, list(references.documents), sorted(references.findings))


def _operations(root: Node, references: References, fixed_types: "_FixedTypes") -> Iterator[Described]:
    for found in operations_in(root, references):
        if found.method not in METHODS or not found.path.startswith("/"):
            continue
        name, summary = (str(found.node.get(key) or "").strip() for key in ("operationId", "summary"))
        errors = (response for status, response in found.responses if _ERROR_STATUS.fullmatch(status))
        marks = internal_marks(found, root)
        operation = Operation(
            method=found.method.upper(),
            path=found.path,
            id=name or None,
            summary=summary or None,
            internal=hides(marks),
        )
        yield Described(
            operation,
            found.node,
            _marks(PROBLEM_TYPES, (found.node, found.path_item, root)),
            [(response, fixed_types.of(response)) for response in errors],
            marks,
        )


def _marks(key: str, holders: Iterable[Node]) -> list[Node]:
    return [holder.child(key) for holder in holders if holder.get(key) is not None]


def hides(marks: Iterable[Node]) -> bool:
    """Say whether these `x-internal` hide an operation. One that is not understood, such as `yes`, does."""
    return any(mark.value is not False for mark in marks)


def internal_marks(operation: FoundOperation, root: Node) -> list[Node]:
    """List each `x-internal` on or above an operation, along each `$ref` to it, and on its tags."""
    names = [name.value for _, name in operation.node.children("tags")]
    tags = (tag for _, tag in root.children("tags") if tag.get("name") in names)
    around = (
        holder for node in operation.written if node.value is not None for holder in node.with_ancestors()
    )
    holders = {id(holder.value): holder for holder in (*around, *tags) if isinstance(holder.value, dict)}
    return [holder.child(INTERNAL) for holder in holders.values() if INTERNAL in holder.value]


class _FixedTypes:
    """Finds the type URIs that a response's schemas allow for `type` with `const` or `enum`."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._known: dict[int, frozenset[str]] = {}  # Many operations share one response.

    def of(self, written: Node) -> frozenset[str]:
        response = self._references.resolve(written)
        if id(response.value) not in self._known:
            schemas = (media.child("schema") for _, media in response.children("content"))
            types = (part.child("properties").child("type") for part in self._parts(schemas))
            values = (
                value
                for part in self._parts(types)
                for value in (part.get("const"), *(item.value for _, item in part.children("enum")))
            )
            self._known[id(response.value)] = frozenset(value for value in values if isinstance(value, str))
        return self._known[id(response.value)]

    def _parts(self, schemas: Iterable[Node]) -> Iterator[Node]:
        for schema in schemas:
            yield from (part.node for part in included_schemas(schema, self._references, _COMBINATIONS))


def with_operations(registry: Registry, api: Api) -> Registry:
    """Give each problem type the operations that return it."""
    slug_of = {problem.type: problem.slug for problem in registry.problems}
    returned_by: dict[str, dict[Operation, None]] = {}
    operations: list[Operation] = []
    for described in sorted(api.described, key=lambda found: (found.operation.path, found.operation.method)):
        operations.append(described.operation)
        for slug in described.returned(slug_of):
            returned_by.setdefault(slug, {})[described.operation] = None
    problems = (
        replace(problem, operations=tuple(returned_by.get(problem.slug, ()))) for problem in registry.problems
    )
    return replace(registry, problems=tuple(problems), operations=tuple(operations))
