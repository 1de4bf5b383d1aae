"""`diff` compares every field that the model declares as part of the contract."""

from dataclasses import is_dataclass, replace

import pytest

from faultbook.gates.diff.compare import compare
from faultbook.registry import model
from faultbook.registry.fields import fields_of
from faultbook.registry.loader.project import load_project
from support.gates import put_registry

EVERYTHING = {
    "problems/too-fast code": "E1",
    "problems/too-fast params": ["region"],
    "async/broken_file params": ["file"],
    "registry field_errors.missing": "Give it.",
}
OTHER_VALUES = {
    "Member": {"schema": {"type": "boolean"}, "common": True},
    "Param": {"schema": {"type": "boolean"}},
    "Status": {"retry": "backoff"},
    "ProblemType": {
        "slug": "other",
        "group": "other",
        "type": "urn:other",
        "status": 503,
        "other_statuses": (403,),
        "code": "E2",
        "retry": "never",
        "members": {},
        "params": {},
        "headers": (),
    },
    "AsyncError": {"code": "other", "group": "other", "params": {}},
    "Registry": {
        "base_uri": "https://other.example/",
        "locales": ("en",),
        "idempotency_header": "Other-Key",
        "idempotency_methods": (),
        "idempotency_quoted": True,
        "code_member": "other",
        "members": {},
        "statuses": {},
        "field_errors": {},
        "problems": (),
        "async_errors": (),
    },
}
CONTRACT = [
    (name, field)
    for name, record_class in vars(model).items()
    if is_dataclass(record_class) and record_class is not model.EntryFields
    for field, declared in fields_of(record_class).items()
    if declared.change == "contract"
]


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    return load_project(put_registry(tmp_path_factory.mktemp("contract"), EVERYTHING)).registry


def with_value(value, class_name, change):
    """`value`, with `change` made to every record of that class in it."""
    if type(value).__name__ == class_name:
        return replace(value, **change)
    if is_dataclass(value):
        names = fields_of(type(value))
        return replace(
            value, **{name: with_value(getattr(value, name), class_name, change) for name in names}
        )
    if isinstance(value, dict):
        return {key: with_value(item, class_name, change) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(with_value(item, class_name, change) for item in value)
    return value


@pytest.mark.parametrize(("class_name", "field"), CONTRACT)
def test_a_change_to_this_field_alone_is_found(registry, class_name, field):
    changed = with_value(registry, class_name, {field: OTHER_VALUES[class_name][field]})
    assert {change.kind for change in compare(registry, changed)} - {"text-changed", "settings-text-changed"}
