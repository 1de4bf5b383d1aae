"""The reference registry and guides state what is known of the API, in both languages."""

import json
import re
from urllib.parse import urljoin

import pytest

from faultbook.runtime import Catalog
from support import ROOT, succeed

BASE = "https://developers.deepframe.cloud/errors/"
STATUSES = {
    400: ("never", {"bad-request", "validation-error"}),
    401: ("never", {"unauthorized"}),
    402: ("after-change", set()),
    403: ("never", {"forbidden"}),
    404: ("never", {"resource-not-found"}),
    409: ("after-change", {"conflict", "idempotency-in-flight"}),
    422: ("never", {"unprocessable-entity", "idempotency-payload-mismatch"}),
    429: ("after-delay", {"rate-limit-exceeded"}),
    500: ("if-safe", {"internal-error"}),
    503: ("backoff", {"service-unavailable"}),
}


@pytest.fixture(scope="module")
def record():
    return json.loads(succeed(ROOT, "export", "catalog").stdout)


def guide(locale, name="guide.md"):
    return (ROOT / "docs" / locale / name).read_text(encoding="utf-8")


def test_it_passes_a_strict_check():
    assert succeed(ROOT, "check", "--strict", "--format", "json").stdout.strip() == "[]"


def test_statuses_types_and_policies(record):
    found = {int(status): (row["retry"], set()) for status, row in record["statuses"].items()}
    for problem in record["problems"]:
        policy, slugs = found[problem["status"]]
        slugs.add(problem["slug"])
        assert (problem["type"], problem["retry"]) == (BASE + problem["slug"], policy)
    assert found == STATUSES


def test_members(record):
    carried = {problem["slug"]: set(problem["members"]) for problem in record["problems"]}
    assert carried.pop("validation-error") == {"request_id", "errors"}
    assert carried.pop("unprocessable-entity") == {"request_id", "admission_constant", "admitted_values"}
    assert all(members == {"request_id"} for members in carried.values())


def test_the_known_wire_values(record):
    catalog = Catalog(record)
    assert (catalog.idempotency_header, catalog.idempotency_methods) == ("Idempotency-Key", {"POST"})
    assert catalog.error("idempotency-in-flight").problem.as_dict() == {
        "type": BASE + "idempotency-in-flight",
        "title": "Idempotency key is in use",
        "status": 409,
        "detail": "A request with this idempotency key is still being processed.",
    }
    assert catalog.async_error("processing_failed") == {
        "code": "processing_failed",
        "title": "Video processing failed",
        "detail": "The video could not be processed.",
        "next_action": "Upload the video again.",
    }


def test_no_4xx_but_429_is_retried(record):
    catalog = Catalog(record)
    retried = {
        status
        for status in range(400, 500)
        for uri in (*catalog.types, "about:blank")
        if catalog.retry(catalog.parse(status, {}, json.dumps({"type": uri})), method="GET", keyed=True).retry
    }
    assert retried == {429}


def test_each_entry_helps_alike_in_both_languages(record):
    for entry in (*record["problems"], *record["async_errors"]):
        assert 2 <= len(entry["resolution"]["en"]) <= 4
        english, japanese = (
            [entry["description"][locale], *entry["causes"][locale], *entry["resolution"][locale]]
            for locale in ("en", "ja")
        )
        for ours, theirs in zip(english, japanese, strict=True):
            pattern = r"`[^`]+`|\]\([^)]+\)"
            assert set(re.findall(pattern, ours)) == set(re.findall(pattern, theirs)), ours


def test_entries_link_to_headings_of_the_guide(record):
    links = {
        urljoin(entry["pages"]["en"], link)
        for entry in (*record["problems"], *record["async_errors"])
        for link in re.findall(r"\]\(([^)]+)\)", " ".join(entry["resolution"]["en"]))
    }
    headings = {urljoin(BASE, f"../guide/#{name}") for name in re.findall(r"\{#([\w-]+)\}", guide("en"))}
    assert links and links <= headings


@pytest.mark.parametrize("name", ["index.md", "guide.md"])
def test_the_guides_have_the_same_headings_and_registry_content(name):
    english, japanese = (
        sorted(re.findall(r"\{#[\w-]+\}|\{\{.*?\}\}|\]\([^)]+\)", guide(locale, name)))
        for locale in ("en", "ja")
    )
    assert english == japanese
    assert not re.search(r"^#.*[^}\n]$", guide("en", name) + guide("ja", name), re.M)
