"""Answers the table of cases with a copy of the runtime: Faultbook's own, or a generated package's.

As a script, it reads the table on standard input and uses the generated package `errors`.
"""

import json
import sys
import warnings
from importlib import import_module
from types import SimpleNamespace


class Answers:
    """One method per list of the table."""

    def __init__(self, package, cases):
        self.runtime = import_module(f"{package}.runtime")
        self.cases = cases
        self.catalog = self.runtime.Catalog(cases["catalog"])
        self.catalogs = {name: self.runtime.Catalog(record) for name, record in cases["catalogs"].items()}

    def parse(self, case):
        body = case["body"].encode() if "body" in case else bytes.fromhex(case["body_hex"])
        problem = self.catalog.parse(case["status"], {}, body, url=case.get("url"))
        return attributes(problem, "type slug status title detail instance extensions")

    def parse_async(self, case):
        failure = self.catalog.parse_async(case["resource"])
        assert failure == self.catalog.parse_async(json.dumps(case["resource"]).encode())
        if failure is None:
            return None
        return attributes(failure, "code title detail next_action extensions") | {
            "known": bool(failure.entry)
        }

    def retry(self, case):
        body = json.dumps({"type": case.get("type")})
        outcome = case.get("no_response") or self.catalog.parse(case["status"], case.get("headers"), body)
        options = {"now": self.cases["now"], "random": self.cases["random"], **case["options"]}
        options["budget"] = self.runtime.Budget(**options.get("budget", {}))
        decision = self.catalog.retry(outcome, **options)
        assert bool(decision) is decision.retry
        return decision._asdict()

    def fill(self, case):
        return import_module(".core.messages", self.runtime.__name__).fill(case["message"], case["values"])

    def recognise(self, case):
        problem = self.catalogs[case["catalog"]].parse(case["status"], case["headers"], case["body"])
        names = problem.entry.value_names if problem.entry else ()
        return attributes(problem, "type slug code request_id") | {
            "candidates": list(problem.candidates),
            "values": {name: value for name, value in problem.extensions.items() if name in names},
            "message": problem.message(case["locale"]),
        }

    def recognise_async(self, case):
        failure = self.catalogs[case["catalog"]].parse_async(case["resource"])
        return attributes(failure, "code detail") | {
            "name": failure.entry and failure.entry.name,
            "candidates": list(failure.candidates),
            "message": failure.message(case["locale"]),
            "advice": failure.advice(case["locale"]),
        }

    def build(self, case):
        error = unless_refused(self.catalogs[case["catalog"]].error, case["slug"], case)
        return error and error.problem.as_dict()

    def build_async(self, case):
        build = self.catalogs[case["catalog"]].async_error
        return unless_refused(build, case["error"], case, locale=case["locale"])

    def field_pointer(self, case):
        return self.runtime.FieldError("code", path=case["path"]).pointer

    def read_fields(self, case):
        problem = self.catalogs[case["catalog"]].parse(case["status"], {}, case["body"])
        return [attributes(field, "path code detail constraints") for field in problem.field_errors]

    def field_message(self, case):
        problem = self.catalogs[case["catalog"]].parse(422, {}, json.dumps({"errors": [case["item"]]}))
        return problem.field_errors[0].message(case["locale"])

    def build_fields(self, case):
        catalog, server = (
            self.catalogs[case["catalog"]],
            import_module(".server.responder", self.runtime.__name__),
        )
        error = catalog.invalid_fields(self.runtime.FieldError(**field) for field in case["fields"])
        request = SimpleNamespace(headers={"accept-language": case["accept_language"]})
        responder = server.Responder(catalog, negotiate_language=True)
        return json.loads(responder.for_problem(error, server.Incoming(request, "/")).body)["errors"]

    def quote_key(self, case):
        return import_module(".client.retry_loop", self.runtime.__name__).quoted_key(case["key"])


def attributes(value, names):
    return {name: getattr(value, name) for name in names.split()}


def unless_refused(build, name, case, **options):
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            return build(name, case.get("detail"), members=case["values"], **options)
    except TypeError:
        return None


def jobs(cases):
    return [name for name, value in cases.items() if isinstance(value, list)]


if __name__ == "__main__":
    cases = json.load(sys.stdin)
    answers = Answers("errors", cases)
    answers.catalog = import_module("errors").catalog
    print(json.dumps({job: list(map(getattr(answers, job), cases[job])) for job in jobs(cases)}))
