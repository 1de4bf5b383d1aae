"""An OpenAPI 3.1 document of components, for an API's own document to refer to."""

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
    registry = job.load_project().registry
    document = {
        "openapi": "3.1.0",
        "x-generated-by": "faultbook export openapi. Edit the registry, not this file.",
        "info": {"title": f"{registry.name} errors", "version": "1"},
        "externalDocs": {"url": registry.base_uri},
        "paths": {},
        "components": Components(registry).as_record(),
    }
    if suffix != ".json":
        return File(dump_yaml(document).encode(), _SIGNATURE)
    text = orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()
    # OpenAPI's tools read JSON with a YAML parser, which refuses bare control characters.
    return File(visible(text).encode(), _SIGNATURE)
