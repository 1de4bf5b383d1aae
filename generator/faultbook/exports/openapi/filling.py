"""Filling an API's own OpenAPI document with the error responses that its operations declare."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from faultbook.common.findings import Finding, FindingsError, UserError, fails
from faultbook.exports import Job
from faultbook.exports.openapi.addresses import RelativeAddresses
from faultbook.exports.openapi.bundle import Bundle, is_exported
from faultbook.exports.openapi.components import ComponentWriter
from faultbook.exports.openapi.contradictions import Contradictions, default_422, is_problem_media
from faultbook.exports.openapi.pruning import drop_internal, drop_slugs, unused_components
from faultbook.exports.output import digest
from faultbook.openapi.references import Node, References
from faultbook.registry.errors_member import validation_types
from faultbook.registry.groups import narrowed
from faultbook.registry.loader.operations import INTERNAL, Described, marked_slugs, read_api
from faultbook.registry.model import ProblemType, Registry, by_status
from faultbook.registry.rules.operations import named_types
from faultbook.runtime.core.problems import MEDIA_TYPE
from faultbook.runtime.server.framework_types import VALIDATION, has_general_name
from faultbook.runtime.server.openapi_schemas import JsonObject, reference
from faultbook.yaml_files.document import Document

_MAX_TITLES = 5


def filled_document(file: str, references: References, job: Job) -> tuple[JsonObject, list[Finding]]:
    """Return the document with its error responses, and the warnings about it.

    Raises FindingsError if the document has an error, such as an unknown slug or a broken reference.
    """
    project = job.load_whole_project()
    api = read_api(references, [file])
    if isinstance(root := references.root(file), str) or api.unreadable:
        raise UserError(api.unreadable[file], "give `--for` an OpenAPI 3.0 or 3.1 document")
    is_public = not project.has_internal_parts
    operations = [
        described for described in api.described if not (is_public and described.operation.internal)
    ]
    # `--group` removes no operation, so the errors that operations return stay too, whatever their group.
    slug_of = {problem.type: problem.slug for problem in project.registry.problems}
    returned = {slug for described in operations for slug in described.returned(slug_of)}
    registry = narrowed(project.registry, job.group, also=returned)
    addresses = RelativeAddresses(project.root, root.document.file, job.out)
    filler = _ResponseFiller(root, references, addresses, registry, job.locale)
    # A reference that leads nowhere is only a warning in `check`, but here it would leave a part out.
    broken = [
        replace(finding, severity="error") for finding in references.findings if finding.severity == "warning"
    ]
    # An internal entry is not unknown, and its slug is not published.
    hidden = project.whole.registry.entries.keys() - project.registry.entries.keys()
    marked = (pair for described in api.described for mark in described.marks for pair in marked_slugs(mark))
    hidden_places = {item.place for slug, item in marked if slug in hidden}
    named = named_types(api, project.registry, project.listing.entry_keys())
    findings = {*(finding for finding in named if finding.place not in hidden_places), *broken}
    for source in references.documents.values():  # A key that appears twice would lose one of its values.
        findings.update(source.findings if isinstance(source, Document) else ())
    if not fails(findings):
        if is_public:
            drop_internal(filler.bundle, root, references)
        if job.replace_errors:
            filler.replace_all(operations, _validation_type(registry, job.group))
        else:
            for described in operations:
                filler.fill(described, described.slugs)
                filler.contradictions.check_responses(described)
            filler.contradictions.check_default_422(operations)
            findings |= filler.contradictions.findings
    document = filler.bundle.finished()
    drop_slugs(document, hidden)
    findings |= filler.bundle.findings
    if fails(findings):
        raise FindingsError(sorted(findings))
    return document, sorted(findings)


def _validation_type(registry: Registry, group: str | None) -> str | None:
    """Return the slug that the servers of `--group` send for rejected fields, if there is one."""
    named = (problem for problem in registry.problems if has_general_name(problem.slug, VALIDATION))
    by_group = {registry.entries[slug].group: slug for slug in validation_types(registry, named)}
    return by_group.get(group) or by_group.get(None)


class _ResponseFiller:
    """Adds error responses to a bundled copy of the API's document, one operation at a time."""

    def __init__(
        self,
        root: Node,
        references: References,
        addresses: RelativeAddresses,
        registry: Registry,
        locale: str,
    ) -> None:
        version = "3.0" if str(root.get("openapi")).startswith("3.0") else "3.1"
        self.references = references
        self.problems = {problem.slug: problem for problem in registry.problems}
        self.components = ComponentWriter(registry, version, locale)
        self.exported = self.components.sections()
        self.bundle = Bundle(root, references, addresses, self.exported)
        self.contradictions = Contradictions(registry, references, self.bundle.finished(), version)

    def replace_all(self, operations: Sequence[Described], validation: str | None) -> None:
        """Give every error response a problem as its body, and drop the components that only it had used.

        `validation` is the slug that is sent in place of FastAPI's own 422.
        """
        never_used = unused_components(self.bundle.document)
        emptied = [list(self._empty_errors(described, validation)) for described in operations]
        for section, name in unused_components(self.bundle.document, never_used):
            self.bundle.remove(section, name)
        slug_of = {problem.type: slug for slug, problem in self.problems.items()}
        for described in operations:
            slugs = described.returned(slug_of)
            self.fill(described, [*slugs, validation] if validation and default_422(described) else slugs)
        for described, statuses in zip(operations, emptied, strict=True):
            responses = self.bundle.resolved(self._item_and_operation(described)[1].get("responses"))
            for status in statuses:  # One that has none of the operation's types may hold any problem.
                if "content" not in responses[status]:
                    content = self.exported["responses"]["Problem"]["content"]
                    responses[status]["content"] = self.bundle.with_components(content)

    def _empty_errors(self, described: Described, validation: str | None) -> Iterator[str]:
        """Take the bodies out of an operation's own error responses, and yield the status of each."""
        responses = self.bundle.resolved(self._item_and_operation(described)[1].get("responses"))
        has_success = any(str(status).startswith(("1", "2", "3")) for status in responses)
        for node, _ in described.responses:
            status = str(node.path[-1])
            if validation and node is default_422(described):
                responses.pop(status, None)
            # A `default` that stands alone describes success too.
            elif (status != "default" or has_success) and not is_exported(self.references.resolve(node)):
                written: Any = responses.get(status)
                if self.bundle.can_add_to(written, node) and (resolved := self.bundle.resolved(written)):
                    kept = (resolved | written).items()
                    responses[status] = {key: part for key, part in kept if key not in ("$ref", "content")}
                    yield status

    def _item_and_operation(self, described: Described) -> tuple[JsonObject, JsonObject]:
        item = self.bundle.resolved(
            self.bundle.resolved(self.bundle.document["paths"])[described.operation.path]
        )
        return item, self.bundle.resolved(item.get(described.operation.method.lower()))

    def fill(self, described: Described, returned: Iterable[str]) -> None:
        """Give an operation a response for each status of the `returned` types."""
        slugs = sorted(self.problems.keys() & returned)
        item, operation = self._item_and_operation(described)
        if described.operation.internal and not any(
            INTERNAL in part for part in (operation, item, self.bundle.document)
        ):
            operation[INTERNAL] = True  # The mark was further up in the file that the operation came from.
        responses = self.bundle.mapping_at(operation, "responses", described.node) if slugs else {}
        # Responses that are shared with other operations are copied, since those may have other errors.
        if shared := "$ref" in responses and self.bundle.resolved(responses):
            responses = operation["responses"] = deepcopy(shared) | responses
            del responses["$ref"]
        written = {node.path[-1]: (node, uris) for node, uris in described.responses}
        for status, problems in sorted(by_status(self.problems[slug] for slug in slugs).items()):
            node, uris = written.get(str(status), (described.node, frozenset()))
            if responses.get(str(status)) is None:
                responses[str(status)] = self._shared_response(status, problems)
                if of_range := written.get(f"{status // 100}XX"):  # The new response overrides that range.
                    self.contradictions.check_media_type(of_range[0], problems)
            elif not is_exported(self.references.resolve(node)):
                responses[str(status)] = self._completed(responses[str(status)], status, problems, node)
            elif not uris >= {problem.type for problem in problems}:
                # The document refers to an exported response that lacks some of the operation's types.
                both = [
                    problem
                    for problem in self.problems.values()
                    if problem.type in uris or problem in problems
                ]
                responses[str(status)] |= self._shared_response(status, both)
        if "default" in responses:  # It stays last.
            responses["default"] = responses.pop("default")

    def _shared_response(self, status: int, problems: Sequence[ProblemType]) -> Any:
        """Return a reference to the response that all operations with this status and these types share."""
        names = [self.components.names[problem.key] for problem in problems]
        tail = names[0] if len(names) == 1 else digest(" ".join(names))
        if (name := f"Status{status}_{tail}") not in self.exported["responses"]:
            self.exported["responses"][name] = self._response(status, problems)
        return self.bundle.with_components(reference("responses", name))

    def _response(self, status: int, problems: Sequence[ProblemType]) -> JsonObject:
        titles = [self.components.title(problem) for problem in problems[:_MAX_TITLES]]
        description = " / ".join([*titles, *(["…"] if problems[_MAX_TITLES:] else [])])
        return self.components.status_response(status, problems, description)

    def _completed(self, written: Any, status: int, problems: Sequence[ProblemType], node: Node) -> Any:
        """Add what it lacks to a response that the document already has: headers, a schema and examples.

        A response behind a `$ref` is copied if it needs a change, because other operations may use it too.
        """
        original = self.bundle.resolved(written)
        if not (self.bundle.can_add_to(written, node) and self.bundle.can_add_to(original, node)):
            return written
        if not original and "$ref" in written:
            return written  # The response is at a remote URL, which is not fetched.
        own = {key: value for key, value in written.items() if key != "$ref"}
        response, complete = deepcopy(original | own), self._response(status, problems)
        response.setdefault("description", complete["description"])
        for name, header in complete.get("headers", {}).items():
            headers = self.bundle.mapping_at(response, "headers", node)
            if name.lower() not in map(str.lower, headers):
                headers[name] = self.bundle.with_components(header)
        content, wanted = self.bundle.mapping_at(response, "content", node), complete["content"][MEDIA_TYPE]
        self.contradictions.check_media_type(node, problems)
        media = self.bundle.mapping_at(content, next(filter(is_problem_media, content), MEDIA_TYPE), node)
        if "schema" in media:
            accepts_all = self.contradictions.check_schema(node, media["schema"], status, problems)
        else:
            media["schema"], accepts_all = self.bundle.with_components(wanted["schema"]), True
        if accepts_all and "examples" in wanted and not media.keys() & {"example", "examples"}:
            media["examples"] = self.bundle.with_components(wanted["examples"])
        return written if response == original | own else response
