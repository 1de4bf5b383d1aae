import json

import pytest

from faultbook.explain.logs import errors_in_log
from faultbook.registry.catalog_reader import read_catalog
from support import ENTRY, ROOT, faultbook, succeed, write
from support.cases import CASES

SHOP = ROOT / "examples/shop"
BASE = "https://docs.shop.example/errors/"


def recognised(case, content):
    registry = read_catalog(json.dumps(CASES["catalogs"][case["catalog"]]).encode(), "cases.json")
    [result] = errors_in_log(content, registry)
    if result.is_mention:  # A client would not find it, because it is not in the code's member.
        return None, []
    return result.entry and result.entry.name, [entry.name for entry in result.candidates]


@pytest.mark.parametrize("case", CASES["recognise"], ids=lambda case: case["name"])
def test_a_response_leads_where_the_runtime_says(case):
    response = f"HTTP/1.1 {case['status']} X\r\nServer: x\r\n\r\n{case['body']}"
    assert recognised(case, response) == (case["expect"]["slug"], case["expect"]["candidates"])
    if case["expect"]["slug"]:
        assert recognised(case, case["body"])[0] == case["expect"]["slug"]


@pytest.mark.parametrize("case", CASES["recognise_async"], ids=lambda case: case["name"])
def test_a_failed_resource_leads_where_the_runtime_says(case):
    for resource in (case["resource"], {"status": "failed", **case["resource"]}):
        assert recognised(case, json.dumps(resource)) == (
            case["expect"]["name"],
            case["expect"]["candidates"],
        )


@pytest.mark.parametrize(
    ("arguments", "key"),
    [
        (["E1001"], "billing/invoice-not-found"),
        (["ｅ１００１"], "billing/invoice-not-found"),
        (["card-declined"], "billing/card-declined"),
        (["bounced"], "async/mail/bounced"),
        (['{"error": {"code": "E1001"}}'], "billing/invoice-not-found"),
        (["E2001", "--group", "mail"], "mail/template-not-found"),
    ],
)
def test_one_entry(arguments, key):
    text = succeed(SHOP, "explain", *arguments).stdout
    assert text.endswith(f"{BASE}{key}/\n")
    assert "\n---\n" not in text


@pytest.mark.parametrize("query", ["E2001", "template-not-found", '{"status": 404, "code": "E2001"}'])
def test_several_groups_are_listed_and_none_is_chosen(query):
    text = succeed(SHOP, "explain", query).stdout
    assert "fits more than one group" in text
    assert "It is one of these\n  - billing/template-not-found" in text
    assert "- mail/template-not-found" in text
    assert "Read more" not in text


def test_a_files_name_does_not_hide_another_groups_code(project):
    files = {"async/a/stuck.yaml": "title: Stuck", "problems/b/busy.yaml": ENTRY + "code: stuck"}
    assert "b/busy" in succeed(write(project / "registry", files).parent, "explain", "stuck").stdout


def test_each_code_in_a_recording_is_explained_once():
    lines = (json.dumps({"status": 404, "code": code}) for code in ("E1001", "x", "C400", "y", "E1001"))
    assert succeed(SHOP, "explain", stdin="\n".join(lines)).stdout.count("\n---\n") == 2


def test_a_near_code_is_suggested():
    assert "billing/card-declined" in faultbook(SHOP, "explain", "E10022").stderr


@pytest.mark.parametrize("name", ["statusCode", "status_code"])
def test_a_frameworks_own_body_is_explained_by_its_status(name):
    content = json.dumps({name: 429, "error": "Too Many Requests", "message": "x"})
    assert succeed(SHOP, "explain", content).stdout.startswith("429 Too Many Requests")


def test_a_field_errors_code_leads_to_the_types_that_carry_it():
    text = succeed(SHOP, "explain", "string_too_long").stdout
    assert "string_too_long" in text
    assert text.endswith(f"{BASE}validation-error/\n")


def test_a_misspelt_name_is_offered_every_group():
    hint = faultbook(SHOP, "explain", "templte-not-found").stderr
    assert "`billing/template-not-found`, `mail/template-not-found`" in hint
