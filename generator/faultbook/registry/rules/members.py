"""Extension members are declared, well named and have a usable schema, and examples agree with them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from faultbook.common.findings import Finding, error, warning
from faultbook.common.suggest import did_you_mean, listed
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.resolve import NO_STATUS
from faultbook.registry.member_schemas.validation import (
    is_member_schema,
    member_validator,
    mismatch,
    schema_defect,
)
from faultbook.registry.model import Entry, Member, ProblemType, Registry
from faultbook.registry.rule_names import Rule
from faultbook.registry.yaml.document import DataPath, Document
from faultbook.runtime.problems import STANDARD_MEMBERS

_RECOMMENDED_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{2,}")


def member_names(project: Project) -> Iterator[Finding]:
    for name in project.registry.members:
        if name.lower() in STANDARD_MEMBERS:
            place = project.settings.place("members", name, key=True)
            message = f"`{name}` is named like the standard member `{name.lower()}`"
            yield error(Rule.RESERVED_MEMBER, place, message, "give the extension member a name of its own")
        elif not _RECOMMENDED_NAME.fullmatch(name):
            place = project.settings.place("members", name, key=True)
            hint = "RFC 9457 recommends a letter, then two or more letters, digits or `_`"
            yield warning(
                Rule.MEMBER_NAME, place, f"`{name}` may not survive in formats other than JSON", hint
            )


def member_schemas(project: Project) -> Iterator[Finding]:
    for name, member in project.registry.members.items():
        if defect := schema_defect(member.schema):
            path, hint = defect
            place = project.settings.place("members", name, "schema", *path)
            yield error(
                Rule.INVALID_SCHEMA, place, f"the schema of `{name}` is not a usable JSON Schema", hint
            )


def unknown_members(project: Project) -> Iterator[Finding]:
    if project.settings.data is None:
        return
    declared = project.registry.members
    for problem in project.registry.problems:
        document = project.documents[problem.key]
        listed = document.data.get("members", ())
        for index, name in enumerate(listed):
            if name not in declared:
                place = document.place("members", name if isinstance(listed, dict) else index, key=True)
                hint = did_you_mean(name, declared, f"define it under `members` in {project.settings.file}")
                if name in STANDARD_MEMBERS:
                    hint = "every problem may carry the standard members: list only extensions"
                yield error(Rule.UNKNOWN_MEMBER, place, f"`{name}` is not a defined member", hint)


def idempotency_methods_without_header(project: Project) -> Iterator[Finding]:
    if project.has_setting("idempotency_methods") and not project.has_setting("idempotency_header"):
        place = project.settings.place("idempotency_methods", key=True)
        message = "`idempotency_methods` has no effect without `idempotency_header`"
        yield error(Rule.MISSING_FIELD, place, message, "name the header, or remove the methods")


def member_examples(project: Project) -> Iterator[Finding]:
    for name, member in project.registry.members.items():
        if member.example is not None:
            yield from _misfit(name, member, member.example, project.settings, ("members", name, "example"))


def entry_examples(project: Project) -> Iterator[Finding]:
    for entry, document in project.entries():
        if document.data.get("examples"):
            for index, body in enumerate(entry.examples):
                yield from _disagreements(entry, body, document, ("examples", index))
                if isinstance(entry, ProblemType):
                    yield from _member_faults(entry, body, project.registry, document, ("examples", index))
        elif isinstance(entry, ProblemType):
            for name in _absent_members(entry, entry.examples[0], project.registry):
                message = f"the generated example lacks the required member `{name}`"
                hint = f"give `{name}` an `example` in {project.settings.file}"
                yield warning(
                    Rule.INCOMPLETE_EXAMPLE, document.place("members", name, key=True), message, hint
                )


def _disagreements(
    entry: Entry, body: Mapping[str, Any], document: Document, at: DataPath
) -> Iterator[Finding]:
    allowed: dict[str, list[Any]] = {"title": list(entry.title.values())}
    if isinstance(entry, ProblemType):
        allowed |= {"type": [entry.type], "status": [] if entry.status == NO_STATUS else list(entry.statuses)}
    else:
        allowed["code"] = [entry.code]
    for name, values in allowed.items():
        if values and body[name] not in values:
            message = f"the example's `{name}` is `{body[name]}`, but the entry's is {listed(values)}"
            yield error(
                Rule.EXAMPLE_MISMATCH, document.place(*at, name), message, "leave it out: it is filled in"
            )


def _member_faults(
    problem: ProblemType, body: Mapping[str, Any], registry: Registry, document: Document, at: DataPath
) -> Iterator[Finding]:
    for name, value in body.items():
        if name not in problem.members and name not in STANDARD_MEMBERS:
            hint = did_you_mean(
                name, [*problem.members, *STANDARD_MEMBERS], "list it under the entry's `members`"
            )
            message = f"the example has `{name}`, which the entry does not declare"
            yield error(Rule.EXAMPLE_MISMATCH, document.place(*at, name, key=True), message, hint)
        elif name in registry.members:
            yield from _misfit(name, registry.members[name], value, document, (*at, name))
    for name in _absent_members(problem, body, registry):
        message = f"the example lacks the required member `{name}`"
        yield error(
            Rule.EXAMPLE_MISMATCH, document.place(*at), message, "add it, or make the member optional"
        )


def _absent_members(problem: ProblemType, body: Mapping[str, Any], registry: Registry) -> list[str]:
    return [
        name
        for name, required in problem.members.items()
        if required and name in registry.members and name not in body
    ]


def _misfit(name: str, member: Member, value: Any, document: Document, at: DataPath) -> Iterator[Finding]:
    if is_member_schema(member.schema) and (found := mismatch(member_validator(member.schema), value)):
        path, how = found
        subject = ".".join(map(str, (name, *path)))
        hint = f"correct the example, or the schema of `{name}`"
        yield error(
            Rule.EXAMPLE_MISMATCH, document.place(*at, *path), f"in the example, `{subject}` {how}", hint
        )
