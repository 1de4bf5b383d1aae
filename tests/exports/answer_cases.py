"""Answers the table of cases on standard input with the generated package `errors`."""

import json
import sys

from errors import Budget, catalog

cases = json.load(sys.stdin)


def parse(case):
    body = case["body"].encode() if "body" in case else bytes.fromhex(case["body_hex"])
    problem = catalog.parse(case["status"], {}, body, url=case.get("url"))
    names = ("type", "slug", "status", "title", "detail", "instance", "extensions")
    return {name: getattr(problem, name) for name in names}


def parse_async(case):
    failure = catalog.parse_async(case["resource"])
    if failure is None:
        return None
    answer = failure._asdict()
    answer["known"] = answer.pop("entry") is not None
    return answer


def retry(case):
    body = json.dumps({"type": case.get("type")})
    outcome = case.get("no_response") or catalog.parse(case["status"], case.get("headers"), body)
    options = {"now": cases["now"], "random": cases["random"], **case["options"]}
    return catalog.retry(outcome, **options | {"budget": Budget(**options.get("budget", {}))})._asdict()


print(json.dumps({job.__name__: list(map(job, cases[job.__name__])) for job in (parse, parse_async, retry)}))
