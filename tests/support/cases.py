"""The runtime's table of cases as whole responses, for the tools that explain one."""

import json
from typing import NamedTuple

from faultbook.registry.catalog_reader import read_catalog
from faultbook.runtime import Catalog
from support import ROOT

CASES = json.loads((ROOT / "tests/runtime/cases.json").read_bytes())
CATALOG = Catalog(CASES["catalog"])
REGISTRY = read_catalog(json.dumps(CASES["catalog"]).encode(), "cases.json")


class Row(NamedTuple):
    name: str
    status: int
    body: bytes
    url: str | None

    @property
    def curl_output(self):
        return b"HTTP/1.1 %d X\r\nServer: x\r\n\r\n%s" % (self.status, self.body)

    @property
    def answer(self):
        """The runtime's slug and policy, which test_cases.py holds to the table."""
        problem = CATALOG.parse(self.status, {}, self.body, url=self.url)
        return problem.slug, CATALOG.policy(problem)


def _rows():
    for case in CASES["parse"]:
        body = case["body"].encode() if "body" in case else bytes.fromhex(case["body_hex"])
        yield Row(case["name"], case["status"], body, case.get("url"))
    for case in CASES["retry"]:
        if "status" in case:
            yield Row(case["name"], case["status"], json.dumps({"type": case.get("type")}).encode(), None)


# Many retry cases differ only in the request.
ROWS = list({row[1:]: row for row in _rows()}.values())
