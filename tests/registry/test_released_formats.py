"""What the first release stored still opens whole. `format-1/` holds its files: never edit them."""

import json
import shutil

import pytest

from faultbook.registry.catalog import catalog_record
from faultbook.registry.catalog_reader import read_catalog
from faultbook.registry.check import load_sound_project
from faultbook.runtime import Catalog
from support import ROOT, succeed, write
from support.gates import findings_of, rules

STORED = ROOT / "tests/registry/format-1"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "project")


def test_the_registry_means_what_its_catalog_says():
    registry = read_catalog((STORED / "catalog.json").read_bytes(), "catalog.json")
    today = catalog_record(load_sound_project(STORED).registry)
    for record in (*today["problems"], *today["statuses"].values()):
        assert record.pop("retry_stated")  # which that release did not store
    assert registry == read_catalog(json.dumps(today).encode(), "today.json")
    assert not registry.entries["quota"].retry_stated
    assert registry.entries["old"].deprecated.replaced_by == "quota"


def test_the_runtime_loads_the_catalog():
    problem = Catalog.load(STORED / "catalog.json").error("quota", limit=3).problem
    assert (problem.type, problem.detail) == ("urn:acme:quota", "No quota is left.")


def test_the_lock_file_still_tells_what_is_stale(stored):
    assert "stale-translation" not in rules(findings_of(stored, "check")[1])
    quota = stored / "registry/problems/quota.yaml"
    quota.write_bytes(quota.read_bytes().replace(b"Wait.", b"Wait a day."))
    assert rules(findings_of(stored, "check")[1]).count("stale-translation") == 1


def test_the_accepted_break_is_still_accepted(stored):
    code, findings = findings_of(stored, "diff", "earlier-catalog.json", "--strict")
    assert (code, rules(findings)) == (0, ["accepted-break"])


def test_the_built_site_is_brought_up_to_date(stored):
    succeed(write(stored, {"site/CNAME": "docs.acme.example\n"}), "build")
    assert {path.name for path in stored.glob("site/errors/*.json")} == {
        "catalog.json",
        "catalog.schema.json",
        "old.json",
        "quota.json",
    }
    assert (stored / "site/CNAME").is_file()


def test_the_exported_folder_is_brought_up_to_date(stored):
    succeed(stored, "export", "python", "--out", "sdk")
    succeed(stored, "export", "python", "--out", "sdk", "--check")
    assert not (stored / "sdk/runtime/httpx_stream.py").exists()
    assert "Gone" not in (stored / "sdk/_catalog.py").read_text("utf-8")


def test_a_catalog_that_lacks_a_field_reads_with_its_default(stored):
    record = json.loads((STORED / "catalog.json").read_bytes())
    for entry in (*record["problems"], *record["async_errors"]):
        for name in ("description", "causes", "detail", "tags", "deprecated", "headers", "other_statuses"):
            entry.pop(name, None)
    del record["statuses"]
    quota = read_catalog(json.dumps(record).encode(), "catalog.json").entries["quota"]
    assert (quota.tags, quota.causes, quota.deprecated, quota.statuses) == ((), {}, None, (429,))
    assert Catalog(record).error("quota", limit=3).problem.detail is None
