"""Extension members are declared, well named, and have a usable schema."""

import re
from collections.abc import Iterator

from faultbook.common.findings import Finding, error, warning
from faultbook.common.suggest import did_you_mean
from faultbook.registry.loader.project import Project
from faultbook.registry.member_schemas.validation import schema_defect
from faultbook.registry.rule_names import Rule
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
