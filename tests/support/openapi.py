"""A project with an OpenAPI document of its own."""

import json

from support import write
from support.gates import put_registry

API = "api/openapi.json"


def document(paths, version="3.1.0", **more):
    return {"openapi": version, "info": {"title": "Acme", "version": "1"}, "paths": paths, **more}


def operation(*slugs, **responses):
    """`r404=...` is the response for 404."""
    written = {"200": {"description": "Done."}, **{key[1:]: each for key, each in responses.items()}}
    return {"responses": written, **({"x-problem-types": list(slugs)} if slugs else {})}


def with_api(folder, api, edits=None, files=None):
    put_registry(folder, {"registry openapi": [f"../{API}"], **(edits or {})})
    others = {API: api, **(files or {})}
    return write(folder, {name: json.dumps(each, indent=1).encode() for name, each in others.items()})
