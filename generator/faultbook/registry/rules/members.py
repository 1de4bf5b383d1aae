"""Checks of extension members and params: their names, their schemas, and the examples that use them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from faultbook.common.findings import Finding, error, note, warning
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import NameSearch, did_you_mean, listed
from faultbook.registry.errors_member import validation_types
from faultbook.registry.loader.project import Project
from faultbook.registry.member_schemas.validation import schema_defect, schema_mismatch
from faultbook.registry.model import FIELD_ERRORS_MEMBER, Entry, Member, Param, ProblemType, Registry
from faultbook.runtime.core.problems import ASYNC_MEMBERS, STANDARD_MEMBERS
from faultbook.runtime.server.framework_types import VALIDATION, has_general_name
from faultbook.yaml_files.document import DataPath, Document

_RECOMMENDED_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{2,}")


def _definitions(project: Project) -> Iterator[tuple[str, Member | Param, Document, DataPath]]:
    """Yield each member of the settings and each param of an entry, with where it is defined."""
    for name, member in project.registry.members.items():
        yield name, member, project.settings, ("members", name)
    for entry, document in project.entries():
        written = document.data.get("params", ())
        for index, name in enumerate(written):
            yield name, entry.params[name], document, ("params", name if isinstance(written, dict) else index)


def member_names(project: Project) -> Iterator[Finding]:
    """Report members and params that have a standard member's name, or one that RFC 9457 advises against."""
    names = [(name, document, at) for name, _, document, at in _definitions(project)]
    if project.has_setting("code_member") and project.registry.code_member not in project.registry.members:
        names.append((project.registry.code_member, project.settings, ("code_member",)))
    for name, document, at in names:
        if name.lower() in STANDARD_MEMBERS:
            message = f"`{name}` is named like the standard member `{name.lower()}`"
            yield error(
                Rule.RESERVED_MEMBER, document.place(*at, key=True), message, "give it a name of its own"
            )
        elif not _RECOMMENDED_NAME.fullmatch(name):
            message = f"`{name}` may not survive in formats other than JSON"
            hint = "RFC 9457 recommends a letter, then two or more letters, digits or `_`"
            yield note(Rule.MEMBER_NAME, document.place(*at, key=True), message, hint)


def param_names(project: Project) -> Iterator[Finding]:
    """Report a param that has the name of another member of its entry, since a param is sent as a member."""
    for entry, document in project.entries():
        if entry.params:
            others = (
                (*entry.members, project.registry.code_member)
                if isinstance(entry, ProblemType)
                else ASYNC_MEMBERS
            )
            for name in sorted(entry.params.keys() & others):
                message = f"`{name}` is both a param and another member of this entry"
                hint = "rename the param; a required member can fill a placeholder without being one"
                yield error(Rule.RESERVED_MEMBER, document.place("params", name, key=True), message, hint)


def member_schemas(project: Project) -> Iterator[Finding]:
    """Report an unusable schema of a member or a param, and an `example` that does not fit its schema."""
    for name, definition, document, at in _definitions(project):
        if defect := schema_defect(definition.schema):
            message = f"the schema of `{name}` is not a usable JSON Schema"
            yield error(
                Rule.INVALID_SCHEMA, document.place(*at, "schema", *defect.path), message, defect.hint
            )
        elif definition.example is not None:
            yield from _misfit(name, definition, definition.example, document, (*at, "example"))


def unknown_members(project: Project) -> Iterator[Finding]:
    if project.settings.data is None:
        return
    declared = project.registry.members
    search = NameSearch(declared)
    for problem in project.registry.problems:
        document = project.documents[problem.key]
        written = document.data.get("members", ())
        for index, name in enumerate(written):
            if name not in declared:
                place = document.place("members", name if isinstance(written, dict) else index, key=True)
                hint = did_you_mean(
                    name, search.choices(), f"define it under `members` in {project.settings.file}"
                )
                if name in STANDARD_MEMBERS:
                    hint = "every problem may carry the standard members: list only extensions"
                yield error(Rule.UNKNOWN_MEMBER, place, f"`{name}` is not a defined member", hint)


def fields_sent_as_text(project: Project) -> Iterator[Finding]:
    """Report a validation type that cannot list the rejected fields in the registry's own `errors`."""
    registry = project.registry
    named = [problem for problem in registry.problems if has_general_name(problem.slug, VALIDATION)]
    member = registry.members.get(FIELD_ERRORS_MEMBER)
    if not (named and member) or schema_defect(member.schema):
        return
    for slug, lists_fields in validation_types(registry, named).items():
        if lists_fields:
            continue
        message = f"`{slug}` will send rejected fields as text in `detail`, because "
        built_in = f"remove `errors` from {project.settings.file} to get the built-in member"
        if any(problem.slug == slug and FIELD_ERRORS_MEMBER in problem.members for problem in named):
            place = project.settings.place("members", FIELD_ERRORS_MEMBER, key=True)
            message += "they do not fit the schema of `errors`"
            hint = f"{built_in}, or allow a list of objects that need only `detail`, `pointer` and `code`"
        else:
            place = project.documents[slug].place("members", key=True)
            message += "it does not list `errors`"
            hint = f"add `errors` to its `members`, or {built_in}"
        yield warning(Rule.FIELDS_AS_TEXT, place, message, hint)


def idempotency_methods_without_header(project: Project) -> Iterator[Finding]:
    if project.has_setting("idempotency_methods") and not project.has_setting("idempotency_header"):
        place = project.settings.place("idempotency_methods", key=True)
        message = "`idempotency_methods` has no effect without `idempotency_header`"
        yield error(Rule.MISSING_FIELD, place, message, "name the header, or remove the methods")


def entry_examples(project: Project) -> Iterator[Finding]:
    """Report written examples that disagree with their entry, and generated ones that lack a member."""
    registry = project.registry
    for entry, document in project.entries():
        if document.data.get("examples"):
            for index, body in enumerate(entry.examples):
                yield from _disagreements(entry, body, registry, document, ("examples", index))
                yield from _member_faults(entry, body, registry, document, ("examples", index))
            continue
        for name in _absent_members(entry, entry.examples[0], registry):
            field, file = (
                ("params", document.file) if name in entry.params else ("members", project.settings.file)
            )
            message = f"the generated example lacks the required member `{name}`"
            hint = f"give `{name}` an `example` in {file}"
            yield warning(Rule.INCOMPLETE_EXAMPLE, document.place(field, name, key=True), message, hint)


def _disagreements(
    entry: Entry, body: Mapping[str, Any], registry: Registry, document: Document, at: DataPath
) -> Iterator[Finding]:
    for name, values in registry.fixed_members(entry).items():
        if values and body[name] not in values:
            message = f"the example's `{name}` is `{body[name]}`, but the entry's is {listed(values)}"
            yield error(
                Rule.EXAMPLE_MISMATCH, document.place(*at, name), message, "leave it out: it is filled in"
            )


def _member_faults(
    entry: Entry, body: Mapping[str, Any], registry: Registry, document: Document, at: DataPath
) -> Iterator[Finding]:
    for name, value in body.items():
        if name in entry.params:
            yield from _misfit(name, entry.params[name], value, document, (*at, name))
        elif not isinstance(entry, ProblemType) or (entry.code and name == registry.code_member):
            continue
        elif name not in entry.members and name not in STANDARD_MEMBERS:
            known = [*entry.members, *entry.params, *STANDARD_MEMBERS]
            hint = did_you_mean(name, known, "list it under the entry's `members`")
            message = f"the example has `{name}`, which the entry does not declare"
            yield error(Rule.EXAMPLE_MISMATCH, document.place(*at, name, key=True), message, hint)
        elif name in registry.members:
            yield from _misfit(name, registry.members[name], value, document, (*at, name))
    for name in _absent_members(entry, body, registry):
        message = f"the example lacks the required member `{name}`"
        yield error(
            Rule.EXAMPLE_MISMATCH, document.place(*at), message, "add it, or make the member optional"
        )


def _absent_members(entry: Entry, body: Mapping[str, Any], registry: Registry) -> list[str]:
    return [name for name in entry.value_names if name not in body and name in registry.definitions(entry)]


def _misfit(
    name: str, member: Member | Param, value: Any, document: Document, at: DataPath
) -> Iterator[Finding]:
    if found := schema_mismatch(member.schema, value):
        path, how = found
        subject = ".".join(map(str, (name, *path)))
        hint = f"correct the example, or the schema of `{name}`"
        yield error(
            Rule.EXAMPLE_MISMATCH, document.place(*at, *path), f"in the example, `{subject}` {how}", hint
        )
