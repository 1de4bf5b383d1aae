import json

import pytest
from jsonschema import Draft202012Validator

from faultbook.common.findings import UserError
from faultbook.registry import schemas
from faultbook.registry.catalog import catalog_bytes
from faultbook.registry.catalog_reader import read_catalog
from faultbook.registry.check import load_sound_project
from faultbook.registry.model import RECORD_CLASSES
from support import ENTRY, MKDOCS, ROOT, SAMPLES, SETTINGS, needs_samples, succeed, write
from support.registry import catalog


def test_every_default_is_resolved(project):
    write(project, {"registry/problems/busy.yaml": "status: 503\ntitle: Busy\ncauses: [Load]"})
    uri = "https://docs.acme.example/errors/busy"
    assert catalog(project) == {
        "format": 1,
        "version": None,
        "name": "Acme API",
        "base_uri": "https://docs.acme.example/errors/",
        "locales": ["en", "ja"],
        "idempotency_header": None,
        "idempotency_methods": [],
        "idempotency_quoted": False,
        "members": {},
        "statuses": {},
        "async_errors": [],
        "code_member": "code",
        "groups": {},
        "tags": {},
        "field_errors": {},
        "problems": [
            {
                "slug": "busy",
                "group": None,
                "code": None,
                "params": {},
                "type": uri,
                "status": 503,
                "other_statuses": [],
                "retry": "backoff",
                "retry_stated": False,
                "title": {"en": "Busy"},
                "description": {},
                "causes": {"en": ["Load"]},
                "resolution": {},
                "detail": {},
                "members": {},
                "headers": [],
                "operations": [],
                "examples": [{"type": uri, "title": "Busy", "status": 503}],
                "related": [],
                "tags": [],
                "added": None,
                "deprecated": None,
                "internal": False,
                "pages": {"en": uri + "/", "ja": "https://docs.acme.example/ja/errors/busy/"},
            }
        ],
    }


def test_a_policy_comes_from_the_entry_then_the_status_then_http(project):
    write(project, {"registry/registry.yaml": SETTINGS + "statuses: {409: {retry: after-change}, 429: {}}"})
    entries = {
        "a": ENTRY + "retry: if-safe",
        "b": ENTRY,
        "c": ENTRY.replace("409", "429"),
        "d": ENTRY.replace("409", "501"),
    }
    write(project, {f"registry/problems/{slug}.yaml": text for slug, text in entries.items()})
    assert [problem["retry"] for problem in catalog(project)["problems"]] == [
        "if-safe",
        "after-change",
        "after-delay",
        "never",
    ]


def test_a_foreign_type_keeps_its_page_under_the_slug_and_the_sites_path(project):
    write(
        project,
        {
            "mkdocs.yml": MKDOCS.replace("example/", "example/docs"),
            "registry/problems/a.yaml": ENTRY + "type: urn:a",
        },
    )
    write(project, {"registry/registry.yaml": SETTINGS.replace("errors/", "docs/api/errors/")})
    [problem] = catalog(project)["problems"]
    assert (problem["type"], problem["pages"]["ja"]) == (
        "urn:a",
        "https://docs.acme.example/docs/ja/api/errors/a/",
    )


def test_the_bytes_do_not_depend_on_the_hash_seed():
    assert (
        len({succeed(ROOT, "export", "catalog", env={"PYTHONHASHSEED": seed}).stdout for seed in "123"}) == 1
    )


def test_the_catalog_fits_its_schema_and_reads_back():
    registry = load_sound_project(ROOT).registry
    Draft202012Validator(schemas.schema("catalog")).validate(json.loads(catalog_bytes(registry)))
    assert read_catalog(catalog_bytes(registry), "catalog.json") == registry


@pytest.mark.parametrize(
    ("content", "words"),
    [(b'{"format": 2}', "format 2"), (b"<html>", "not JSON"), (b'{"format": 1}', "malformed")],
)
def test_what_is_no_catalog_is_refused(content, words):
    with pytest.raises(UserError, match=words):
        read_catalog(content, "x.json")


@pytest.mark.parametrize("kind", [*RECORD_CLASSES, "catalog"])
def test_the_schemas_are_valid_and_describe_each_field(kind):
    schema = schemas.schema(kind)
    Draft202012Validator.check_schema(schema)
    for name, field in schema["properties"].items():
        definition = schema["$defs"].get(field.get("$ref", "").rpartition("/")[2], {})
        assert field.get("description") or definition.get("description"), name


@needs_samples
def test_examples_fit_the_rfcs_schema():
    rfc = json.loads((SAMPLES / "rfc9457/problem.schema.json").read_text())
    examples = [example for problem in catalog(ROOT)["problems"] for example in problem["examples"]]
    assert len(examples) >= 12
    for example in examples:
        Draft202012Validator(rfc).validate(example)
