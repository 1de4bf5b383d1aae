"""Writing a record as a new entry's file, or into the file of an entry that exists."""

from collections.abc import Mapping, Sequence
from typing import Any

from faultbook.common.cjk import unwrap
from faultbook.common.file_changes import FileChange
from faultbook.common.findings import Finding, Place, warning
from faultbook.common.suggest import listed
from faultbook.importers.merge.compare import Difference
from faultbook.importers.plain_text import first_sentence
from faultbook.importers.records import SourceRecord, where, without_fixed_members
from faultbook.importers.titles import NO_TITLE, stand_in_title, title_from_message
from faultbook.registry import kinds
from faultbook.registry.fields import file_fields
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.resolve import NEVER_INHERITED
from faultbook.registry.member_schemas.validation import schema_mismatch
from faultbook.registry.model import RECORD_CLASSES, ProblemType, Registry
from faultbook.yaml_files.editor import Editor, localised, put_translations


def new_entry(record: SourceRecord, name: str, registry: Registry) -> dict[str, Any]:
    """Return the data of a new entry's file, without what is empty or follows from the settings."""
    data = {field: value for field, value in record.data.items() if value}
    first = registry.locales[0]
    if not record.is_earlier_name:
        titles = (record.spare_titles | data.get("title", {})) or _titles_from_descriptions(record)
        data["title"] = {first: stand_in_title(name, first)} | titles
    for field in data:
        if isinstance(record.kind_of(field), kinds.Localised):
            data[field] = localised(data[field], registry.locales)
    data["params"] = _written_params(data.get("params", {}))
    data["other_statuses"] = sorted(data.get("other_statuses", ()))
    data["members"] = _written_members(kinds.MEMBER_USES.read(data.get("members", {}), first), registry)
    if data.get("type") == registry.base_uri + name:
        del data["type"]
    status = data.get("status", 0)
    if registry.states_policy_for(status) and data.get("retry") == registry.policy_for(status):
        del data["retry"]
    # An earlier name inherits from its successor, so it must state even an empty field that differs.
    overrides = record.data.keys() - NEVER_INHERITED if record.is_earlier_name else ()
    return {
        field: data.get(field, record.data.get(field))
        for field in file_fields(RECORD_CLASSES[record.kind])
        if field in overrides or data.get(field)
    }


def _titles_from_descriptions(record: SourceRecord) -> dict[str, str]:
    return {
        locale: unwrap(title)
        for locale, description in record.data.get("description", {}).items()
        if (title := title_from_message(first_sentence(description) or ""))
    }


def _written_params(params: Any) -> Any:
    """Write params that have only names as a list."""
    return params if isinstance(params, dict) and any(params.values()) else list(params)


def _written_members(uses: Mapping[str, bool], registry: Registry) -> Any:
    members = registry.members
    own = {name: use for name, use in uses.items() if use or name not in members or not members[name].common}
    return kinds.MEMBER_USES.write(own) if any(own.values()) else list(own)


def drop_unfit_examples(record: SourceRecord, registry: Registry, findings: list[Finding]) -> None:
    """Leave out the examples that `check` would refuse, and those that the entry would generate anyway."""
    if not (examples := record.data.get("examples")):
        return
    entry = registry.entries.get(record.key)
    given = kinds.MEMBER_USES.read(record.data.get("members", {}), "")
    uses = entry.members if isinstance(entry, ProblemType) else given
    record.data["examples"] = fitting = []
    for body in examples:
        faults = [f"lacks the required `{name}`" for name in uses if uses[name] and name not in body]
        faults += [
            f"has a `{name}` that does not fit its schema"
            for name, value in body.items()
            if name in registry.members and schema_mismatch(registry.members[name].schema, value)
        ]
        if faults and record.kind == "problem":
            message = f"{record.label}: an example is left out, because it {faults[0]}"
            findings.append(warning("left-out", record.place, message))
        else:
            fitting.append(without_fixed_members(body, entry, registry) if entry else body)
    if entry and fitting == [without_fixed_members(body, entry, registry) for body in entry.examples]:
        fitting.clear()


def edit_entry(
    record: SourceRecord, differences: Sequence[Difference], project: Project, findings: list[Finding]
) -> FileChange | None:
    """Write the source's side of the differences into the entry's file: all of them, or else none."""
    file = project.documents[record.key].file
    editor = Editor(project.files, file)
    order = list(file_fields(RECORD_CLASSES[record.kind]))
    for difference in differences:
        if difference.path == ("params",):
            is_done = _put_params(editor, difference, record, order)
        else:
            is_done = put_difference(editor, difference, project.registry.locales, order)
        if not is_done:
            what = f"`{difference.label}` from {where(record.place)}"
            message = f"cannot write {what} without changing the rest of the file"
            hint = "add it by hand, or write the field without anchors and braces"
            findings.append(warning("conflict", Place(file), message, hint))
            return None
    for difference in differences:
        if difference.path == ("params",) and (new := {*difference.in_source} - {*difference.in_registry}):
            message = (
                f"servers must now give {listed(sorted(new))}, for the message from {where(record.place)}"
            )
            findings.append(warning("param-added", Place(file), message))
    added = ", ".join(difference.label for difference in differences if difference.is_absent)
    changed = ", ".join(difference.label for difference in differences if not difference.is_absent)
    summary = "; ".join(
        f"{verb} {labels}" for verb, labels in (("add", added), ("change", changed)) if labels
    )
    return FileChange(file, editor.content, editor.original, summary)


def put_difference(
    editor: Editor, difference: Difference, locales: Sequence[str], order: Sequence[str] = ()
) -> bool:
    """Write the source's value into the file, and tell whether that was possible."""
    path, kind, value = difference.path, difference.kind, difference.in_source
    if isinstance(kind, kinds.Localised):
        value = list(value) if isinstance(value, tuple) else value
        if difference.in_registry is None:
            return put_translations(editor, path[:-1], {path[-1]: value}, locales, order)
        if not isinstance(editor.get(path[:-1]), dict):  # the text is written without its locale
            path = path[:-1]
        editor.drop_comment(path, NO_TITLE)
    elif kind is kinds.STATUS:
        status, *others = value
        return editor.put((), {"status": status} | ({"other_statuses": others} if others else {}), order)
    elif (isinstance(kind, kinds.ListOf) or kind is kinds.MEMBER_USES) and (written := editor.get(path)):
        if isinstance(written, dict):
            return editor.put(path, dict.fromkeys(value, "optional"))
        return editor.append(path, value)
    return editor.put(path[:-1], {path[-1]: value}, order)


def _put_params(editor: Editor, difference: Difference, record: SourceRecord, order: Sequence[str]) -> bool:
    """Write the new list of params. One that stays keeps the schema and description that it has."""
    written, given = editor.get(("params",)), record.data.get("params", {})
    rows = {name: row for table in (given, written) if isinstance(table, dict) for name, row in table.items()}
    params = {name: rows.get(name) or {} for name in difference.in_source}
    return editor.put((), {"params": _written_params(params)}, order)
