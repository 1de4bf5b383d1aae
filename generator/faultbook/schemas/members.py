"""The JSON Schemas that users write for their members."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import jsonschema_rs


def member_validator(member_schema: Mapping[str, Any]) -> jsonschema_rs.Draft202012Validator:
    """For a schema that a user wrote. Raises ValueError if it is invalid or refers outside itself."""
    return _compiled(json.dumps(member_schema))


def is_member_schema(candidate: Mapping[str, Any]) -> bool:
    try:
        member_validator(candidate)
    except (ValueError, jsonschema_rs.ReferencingError):
        return False
    return True


@lru_cache(maxsize=4096)
def _compiled(schema_text: str) -> jsonschema_rs.Draft202012Validator:
    return jsonschema_rs.Draft202012Validator(json.loads(schema_text), retriever=_refuse_retrieval)


def _refuse_retrieval(uri: str) -> Any:
    raise ValueError(f"{uri} is outside the schema")
