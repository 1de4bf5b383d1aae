"""The API's own OpenAPI documents, and what they say that each operation returns."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from faultbook.common.file_sources import FileSource
from faultbook.common.findings import Finding
from faultbook.openapi.references import Node, References
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.model import Operation, Registry
from faultbook.runtime.server.fastapi_document import METHODS, PROBLEM_TYPES
from faultbook.yaml_files.document import Document
from faultbook.yaml_files.reader import FOREIGN_LIMITS, read_yaml_file

INTERNAL = "x-internal"

_ERROR_STATUS = re.compile("[45][0-9Xx]{2}|default")


@dataclass(frozen=True, slots=True, kw_only=True)
class InternalRoute(Operation):
    """All that the model knows of an internal operation. `verify` needs it to tell whose request it sees."""

    groups: frozenset[str]  # of the types that it declares


@dataclass(frozen=True)
class Described:
    """An operation in its document."""

    operation: Operation
    node: Node
    marks: Sequence[Node]  # each `x-problem-types` that applies
    # Each error response, with the type URIs that its schema fixes. So a `$ref` to the export counts.
    responses: Sequence[tuple[Node, frozenset[str]]]
    internal_marks: Sequence[Node]  # each `x-internal` that applies

    @property
    def is_internal(self) -> bool:
        """Tell whether it is private. A mark that is not understood, such as `yes`, must not publish it."""
        return any(mark.value is not False for mark in self.internal_marks)

    def returned(self, slug_of: Mapping[str, str]) -> list[str]:
        """List the slugs that it names, in a mark or by a type URI, which `slug_of` looks up."""
        return [*self.slugs, *(slug_of[uri] for _, uris in self.responses for uri in uris if uri in slug_of)]

    @property
    def slugs(self) -> list[str]:
        return list(dict.fromkeys(slug for mark in self.marks for slug, _ in marked_slugs(mark)))


@dataclass(frozen=True)
class Api:
    described: Sequence[Described] = ()
    unreadable: Mapping[str, str] = field(default_factory=dict)  # why, by file
    files: Sequence[str] = ()  # all that were read
    findings: Sequence[Finding] = ()


def marked_slugs(mark: Node) -> Iterator[tuple[str, Node]]:
    """YAML may have taken a slug such as `404` for a number."""
    for _, item in mark.children() if isinstance(mark.value, list) else ():
        yield str(mark.document.spellings.get(item.path, item.value)), item


def document_files(settings: Registry) -> list[str]:
    """Relative to the project. In the settings they are relative to registry.yaml."""
    return [posixpath.normpath(posixpath.join(FOLDER, name)) for name in settings.openapi]


def references_in(files: FileSource, *, verbatim: bool = False) -> References:
    return References(partial(_read, files, verbatim=verbatim), remote="note")


def _read(files: FileSource, file: str, *, verbatim: bool) -> Document | str:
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
    for path, written in references.resolve(root.child("paths")).children():
        item = references.resolve(written)
        for method in METHODS if path.startswith("/") else ():
            if isinstance((node := references.resolve(item.child(method))).value, dict):
                name, summary = (str(node.get(key) or "").strip() for key in ("operationId", "summary"))
                responses = references.resolve(node.child("responses")).children()
                # `x-internal` may stand beside any `$ref` on the way.
                holders = [*references.chain(item.child(method)), *references.chain(written), root]
                yield Described(
                    Operation(method=method.upper(), path=path, id=name or None, summary=summary or None),
                    node,
                    _marks(PROBLEM_TYPES, (node, item, root)),
                    [(each, fixed_types.of(each)) for key, each in responses if _ERROR_STATUS.fullmatch(key)],
                    _marks(INTERNAL, holders),
                )


def _marks(key: str, holders: Iterable[Node]) -> list[Node]:
    return [holder.child(key) for holder in holders if holder.get(key) is not None]


class _FixedTypes:
    """The values that a response's schemas allow for `type`, where they list any."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._known: dict[int, frozenset[str]] = {}  # many operations share one response

    def of(self, written: Node) -> frozenset[str]:
        response = self._references.resolve(written)
        if id(response.value) not in self._known:
            schemas = [media.child("schema") for _, media in response.children("content")]
            types = [each.child("properties").child("type") for each in self._parts(schemas)]
            values = (
                value
                for each in self._parts(types)
                for value in (each.get("const"), *(item.value for _, item in each.children("enum")))
            )
            self._known[id(response.value)] = frozenset(each for each in values if isinstance(each, str))
        return self._known[id(response.value)]

    def _parts(self, pending: list[Node]) -> Iterator[Node]:
        """The schemas, and all that describe the same value."""
        seen = set()
        while pending:
            if isinstance((node := pending.pop()).value, dict) and id(node.value) not in seen:
                seen.add(id(node.value))
                yield node
                if isinstance(reference := node.get("$ref"), str):
                    pending.append(self._references.follow(node, reference))
                pending += (each for key in ("allOf", "anyOf", "oneOf") for _, each in node.children(key))


def with_operations(registry: Registry, api: Api) -> Registry:
    """Give each problem type its public operations, which are all that any output lists."""
    slug_of = {problem.type: problem.slug for problem in registry.problems}
    group_of = {problem.slug: problem.group for problem in registry.problems}
    returned_by: dict[str, dict[Operation, None]] = {}
    operations: list[Operation] = []
    for described in sorted(api.described, key=lambda found: (found.operation.path, found.operation.method)):
        operation, slugs = described.operation, described.returned(slug_of)
        if described.is_internal:
            groups = frozenset(filter(None, map(group_of.get, slugs)))
            operations.append(InternalRoute(method=operation.method, path=operation.path, groups=groups))
            continue
        operations.append(operation)
        for slug in slugs:
            returned_by.setdefault(slug, {})[operation] = None
    problems = (replace(each, operations=tuple(returned_by.get(each.slug, ()))) for each in registry.problems)
    return replace(registry, problems=tuple(problems), operations=tuple(operations))
