"""The API's own OpenAPI document, with the error responses that its operations declare."""

import hashlib
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from faultbook.common.findings import Finding, FindingsError, UserError, fails
from faultbook.exports import Job
from faultbook.exports.openapi_addresses import RelativeAddresses
from faultbook.exports.openapi_bundle import Bundle, is_exported
from faultbook.exports.openapi_components import Components
from faultbook.exports.openapi_contradictions import Contradictions, is_problem_media
from faultbook.exports.openapi_schemas import Record, reference
from faultbook.openapi.references import Node, References
from faultbook.registry.groups import narrowed
from faultbook.registry.loader.operations import Described, read_api
from faultbook.registry.model import ProblemType, Registry, by_status
from faultbook.registry.rules.operations import named_types
from faultbook.runtime.core.problems import MEDIA_TYPE
from faultbook.yaml_files.document import Document

_MOST_TITLES = 5


def filled_document(file: str, references: References, job: Job) -> tuple[Record, list[Finding]]:
    """The document, and the warnings. Raises FindingsError if it names what is not there."""
    project = job.load_whole_project()
    api = read_api(references, [file])
    if isinstance(root := references.root(file), str) or api.unreadable:
        raise UserError(api.unreadable[file], "give `--for` an OpenAPI 3.0 or 3.1 document")
    # Every operation stays in the document, so it keeps its errors, whatever their group.
    slug_of = {problem.type: problem.slug for problem in project.registry.problems}
    returned = {slug for described in api.described for slug in described.returned(slug_of)}
    registry = narrowed(project.registry, job.group, also=returned)
    addresses = RelativeAddresses(project.root, root.document.file, job.out)
    filling = _Filling(root, references, addresses, registry, job.locale)
    # A reference that leads nowhere would leave a hole. The bundle itself reports a remote one.
    holes = [replace(each, severity="error") for each in references.findings if each.severity == "warning"]
    findings = {*named_types(api, project.registry, project.listing.entry_keys()), *holes}
    for source in references.documents.values():  # A key that appears twice would lose one of its values.
        findings.update(source.findings if isinstance(source, Document) else ())
    if not fails(findings):
        for described in api.described:
            filling.fill(described)
    document = filling.bundle.finished()
    findings |= {*filling.bundle.findings, *filling.contradictions.findings}
    if fails(findings):
        raise FindingsError(sorted(findings))
    return document, sorted(findings)


class _Filling:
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
        self.components = Components(registry, version, locale)
        self.ours = self.components.as_record()
        self.bundle = Bundle(root, references, addresses, self.ours)
        self.contradictions = Contradictions(registry, references, self.bundle.finished(), version)
        self._bundled = Document(root.document.file, "", self.bundle.document)
        self._within = References(lambda file: "")

    def fill(self, described: Described) -> None:
        self.contradictions.check_responses(described)
        slugs = sorted(self.problems.keys() & described.slugs)
        item = self._resolved(self._resolved(self.bundle.document["paths"])[described.operation.path])
        operation = self._resolved(item.get(described.operation.method.lower()))
        responses = self.bundle.table(operation, "responses", described.node) if slugs else {}
        if shared := "$ref" in responses and self._resolved(responses):  # Other operations differ.
            responses = operation["responses"] = deepcopy(shared) | responses
            del responses["$ref"]
        written = {node.path[-1]: (node, uris) for node, uris in described.responses}
        for status, problems in sorted(by_status(self.problems[slug] for slug in slugs).items()):
            node, uris = written.get(str(status), (described.node, frozenset()))
            if responses.get(str(status)) is None:
                responses[str(status)] = self._shared(status, problems)
                if of_range := written.get(f"{status // 100}XX"):  # ours now overrides it for this status
                    self.contradictions.check_media_type(of_range[0], problems)
            elif not is_exported(self.references.resolve(node)):
                responses[str(status)] = self._completed(responses[str(status)], status, problems, node)
            elif not uris >= {problem.type for problem in problems}:
                both = [each for each in self.problems.values() if each.type in uris or each in problems]
                responses[str(status)] |= self._shared(status, both)
        if "default" in responses:
            responses["default"] = responses.pop("default")

    def _shared(self, status: int, problems: Sequence[ProblemType]) -> Any:
        """A reference: every operation with these types has the same response."""
        names = [self.components.names[problem.key] for problem in problems]
        tail = names[0] if len(names) == 1 else hashlib.sha256(" ".join(names).encode()).hexdigest()[:8]
        if (name := f"Status{status}_{tail}") not in self.ours["responses"]:
            self.ours["responses"][name] = self._response(status, problems)
        return self.bundle.adopted(reference("responses", name))

    def _response(self, status: int, problems: Sequence[ProblemType]) -> Record:
        titles = [self.components.title(problem) for problem in problems[:_MOST_TITLES]]
        description = " / ".join([*titles, *(["…"] if problems[_MOST_TITLES:] else [])])
        return self.components.of_status(status, problems, description)

    def _completed(self, written: Any, status: int, problems: Sequence[ProblemType], node: Node) -> Any:
        """The source's response with what it lacks. A shared one is copied: other operations differ."""
        original = self._resolved(written)
        if not (self.bundle.can_add_to(written, node) and self.bundle.can_add_to(original, node)):
            return written
        if not original and "$ref" in written:
            return written  # it is remote
        own = {key: value for key, value in written.items() if key != "$ref"}
        response, ours = deepcopy(original | own), self._response(status, problems)
        response.setdefault("description", ours["description"])
        for name, header in ours.get("headers", {}).items():
            if name.lower() not in map(str.lower, headers := self.bundle.table(response, "headers", node)):
                headers[name] = self.bundle.adopted(header)
        content, wanted = self.bundle.table(response, "content", node), ours["content"][MEDIA_TYPE]
        self.contradictions.check_media_type(node, problems)
        media = self.bundle.table(content, next(filter(is_problem_media, content), MEDIA_TYPE), node)
        if "schema" in media:
            is_fitting = self.contradictions.check_schema(node, media["schema"], status, problems)
        else:
            media["schema"], is_fitting = self.bundle.adopted(wanted["schema"]), True
        if is_fitting and "examples" in wanted and not media.keys() & {"example", "examples"}:
            media["examples"] = self.bundle.adopted(wanted["examples"])
        return written if response == original | own else response

    def _resolved(self, value: Any) -> Record:
        found = self._within.resolve(Node(self._bundled, (), value)).value
        return found if isinstance(found, dict) else {}
