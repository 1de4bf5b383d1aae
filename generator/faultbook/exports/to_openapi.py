"""An OpenAPI document of components, for an API's own document to refer to."""

from typing import Any

import orjson

from faultbook.common.findings import UserError
from faultbook.exports import Job
from faultbook.exports.openapi_components import Components
from faultbook.exports.output import File
from faultbook.exports.source import visible
from faultbook.registry.yaml.writer import dump_yaml

# Once someone has added paths, the document is theirs.
_SIGNATURE = (rb"""x-generated-by"?:\s*["']?faultbook export openapi""", rb'\bpaths"?:\s*\{\s*\}')


def render(job: Job) -> File:
    suffix = job.out.suffix.lower() if job.out else ".json"
    if suffix not in (".json", ".yaml", ".yml"):
        raise UserError(f"{job.out} does not say which format to write", hint="end it in .json or .yaml")
    document = _components(job)
    if suffix != ".json":
        return File(dump_yaml(document).encode(), _SIGNATURE)
    text = orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()
    # OpenAPI's tools read JSON with a YAML parser, which refuses bare control characters.
    return File(visible(text).encode(), _SIGNATURE)


def _components(job: Job) -> dict[str, Any]:
    registry, version = job.load_project().registry, job.openapi_version or "3.1"
    components = Components(registry, version, job.locale)
    group = registry.groups.get(registry.group_names[0]) if len(registry.group_names) == 1 else None
    title = (components.schemas.text(group.title) if group else "") or registry.name
    return {
        "openapi": {"3.0": "3.0.3", "3.1": "3.1.0"}[version],
        "x-generated-by": "faultbook export openapi. Edit the registry, not this file.",
        "info": {"title": f"{title} errors", "version": "1"},
        "externalDocs": {"url": components.schemas.index},
        "paths": {},
        "components": components.as_record(),
    }
