"""`export openapi`: components for an API's own document to refer to, or that document filled in."""

from pathlib import Path
from typing import Any

import orjson

from faultbook.common.findings import Finding, FindingsError, UserError, error
from faultbook.common.rule_names import Rule
from faultbook.exports import Job
from faultbook.exports.naming import Meaning
from faultbook.exports.openapi.bundle import GENERATED_BY
from faultbook.exports.openapi.components import ComponentWriter
from faultbook.exports.output import FileExport
from faultbook.exports.source_code import escape_invisible
from faultbook.registry.loader.operations import references_in
from faultbook.registry.model import Registry
from faultbook.yaml_files.verbatim import STANDARD_TAG, Verbatim, as_json
from faultbook.yaml_files.writer import dump_yaml

# A document that someone has added paths to does not match, and so is never replaced.
_SIGNATURE = (rb"""x-generated-by"?:\s*["']?faultbook export openapi""", rb'\bpaths"?:\s*\{\s*\}')
_FILLED_SIGNATURE = (rb"""x-(errors-)?generated-by"?:\s*["']?faultbook export openapi --for""",)
_FILLED_BY = "faultbook export openapi --for. Edit its source or the registry, not this file."


def render(job: Job) -> FileExport:
    suffix = job.out.suffix.lower() if job.out else ".json"
    if suffix not in (".json", ".yaml", ".yml"):
        raise UserError(f"{job.out} does not say which format to write", hint="end it in .json or .yaml")
    document, warnings = (
        (_components_document(job), []) if job.api_document is None else _api_document(job, job.api_document)
    )
    signature = _SIGNATURE if job.api_document is None else _FILLED_SIGNATURE
    if suffix != ".json":
        return FileExport(dump_yaml(document).encode(), signature, tuple(warnings))
    not_json: list[Verbatim] = []
    document = as_json(document, orjson.Fragment, not_json)
    if not_json:
        raise FindingsError(sorted(set(map(_not_json_finding, not_json))))
    text = orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()
    # OpenAPI's tools read JSON with a YAML parser, which refuses bare control characters.
    return FileExport(escape_invisible(text).encode(), signature, tuple(warnings))


def public_names(registry: Registry) -> dict[Meaning, str]:
    """Return the names of the schemas and the headers, by what each stands for."""
    components = ComponentWriter(registry, "3.1", registry.locales[0])
    headers = {Meaning("", header, "header"): name for header, name in components.header_names.items()}
    return components.schemas.names.by_meaning() | headers


def _not_json_finding(value: Verbatim) -> Finding:
    what = f"the tag `{value.tag.replace(STANDARD_TAG, '!!')}`" if value.tag else f"the number `{value}`"
    return error(
        Rule.WRONG_TYPE, value.place, f"JSON cannot hold {what}", "give --out a name that ends in .yaml"
    )


def _components_document(job: Job) -> dict[str, Any]:
    if job.replace_errors:
        raise UserError("--replace-errors needs a document", hint="name it with --for")
    registry, version = job.load_project().registry, job.openapi_version or "3.1"
    components = ComponentWriter(registry, version, job.locale)
    group = registry.groups.get(registry.group_names[0]) if len(registry.group_names) == 1 else None
    title = (components.schemas.text(group.title) if group else "") or registry.name
    return {
        "openapi": {"3.0": "3.0.3", "3.1": "3.1.0"}[version],
        "x-generated-by": GENERATED_BY,
        "info": {"title": f"{title} errors", "version": registry.version or "1"},
        "externalDocs": {"url": components.schemas.index_url},
        "paths": {},
        "components": components.sections(),
    }


def _api_document(job: Job, file: str) -> tuple[dict[str, Any], list[Finding]]:
    from faultbook.exports.openapi.filling import filled_document  # jsonschema is slow to import.

    if job.openapi_version:
        raise UserError("--for writes a document in its own version", hint="leave out --openapi-version")
    project = job.load_whole_project()
    references = references_in(project.files, verbatim=True)
    document, warnings = filled_document(Path(file).as_posix(), references, job)
    sources = (project.root / name for name in references.documents)
    if job.out and job.out.exists() and any(path.exists() and job.out.samefile(path) for path in sources):
        raise UserError(f"{job.out} is a source of this export", hint="choose another --out")
    # If another tool has signed the document, its `x-generated-by` stays.
    is_taken = document.get("x-generated-by", GENERATED_BY) not in (GENERATED_BY, _FILLED_BY)
    document["x-errors-generated-by" if is_taken else "x-generated-by"] = _FILLED_BY
    return document, warnings
