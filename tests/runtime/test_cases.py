"""The table that the TypeScript module must pass too."""

import json
from pathlib import Path

import pytest

from faultbook.runtime import Budget, Catalog

CASES = json.loads(Path(__file__).with_name("cases.json").read_bytes())
catalog = Catalog(CASES["catalog"])


def each(group):
    return pytest.mark.parametrize("case", CASES[group], ids=lambda case: case["name"])


@each("parse")
def test_parse(case):
    body = case["body"].encode() if "body" in case else bytes.fromhex(case["body_hex"])
    problem = catalog.parse(case["status"], {}, body, url=case.get("url"))
    assert {name: getattr(problem, name) for name in case["expect"]} == case["expect"]


@each("parse_async")
def test_parse_async(case):
    for resource in (case["resource"], json.dumps(case["resource"]).encode()):
        failure = catalog.parse_async(resource)
        found = failure and failure._asdict()
        if found:
            found["known"] = found.pop("entry") is not None
        assert found == case["expect"]


@each("retry")
def test_retry(case):
    body = json.dumps({"type": case.get("type")})
    outcome = case.get("no_response") or catalog.parse(case["status"], case.get("headers"), body)
    options = {"now": CASES["now"], "random": CASES["random"], **case["options"]}
    options["budget"] = Budget(**options.get("budget", {}))
    decision = catalog.retry(outcome, **options)
    assert decision._asdict() == case["expect"]
    assert bool(decision) is decision.retry
