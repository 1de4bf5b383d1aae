"""Go and Java agree with Python: on the runtime's table, and on mutations of it."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from faultbook import exports
from faultbook.exports import output
from faultbook.registry.catalog_reader import read_catalog
from faultbook.registry.check import load_sound_project
from faultbook.runtime import Catalog
from faultbook.runtime.languages import preferred_locale
from support import make_project, write
from support.cases import CASES, CATALOG
from support.exports import run
from support.languages import build_go, build_java

HERE = Path(__file__).parent
# Go and Java leave the retry loop, validation and its messages to their own libraries.
OTHERS_JOBS = ("retry", "quote_key", "field_message", "build_fields")
JOBS = [name for name, value in CASES.items() if isinstance(value, list) and name not in OTHERS_JOBS]
RESPONSES = [
    {**case, "body": json.dumps({"type": case.get("type")})} for case in CASES["retry"] if "status" in case
]
LONGEST_WAIT = 9e9  # about as many seconds as 64 bits of nanoseconds hold


def export(language, project, record, folder, package):
    """Export the catalog `record` as if it were the project's registry."""
    # The programs that answer call the code for asynchronous errors, which a registry gets only with some.
    record = record | {"async_errors": record["async_errors"] or CASES["catalog"]["async_errors"]}
    project = replace(project, registry=read_catalog(json.dumps(record).encode(), "cases.json"))
    output.write(exports.render(exports.Job(language, lambda: project, folder, package=package)), folder)


@pytest.fixture(scope="module", params=["go", "java"])
def answers(request, tmp_path_factory):
    language, root = request.param, tmp_path_factory.mktemp(request.param)
    records = {None: CASES["catalog"], **CASES["catalogs"]}
    folders = {catalog: f"catalog{number}" for number, catalog in enumerate(records)}
    project = load_sound_project(make_project(tmp_path_factory.mktemp("project")))
    source = next(HERE.glob(f"*.{language}"))
    for catalog, name in folders.items():
        package = "main" if language == "go" else name
        export(language, project, records[catalog], root / name, package)
        write(
            root / name,
            {source.name: source.read_bytes().replace(b"package main", f"package {package}".encode())},
        )
    # One run of the compiler for them all.
    if language == "go":
        build_go(root)
        commands = {catalog: [root / "bin" / name] for catalog, name in folders.items()}
    else:
        java = build_java(root)
        commands = {catalog: [*java, f"{name}.AnswerCases"] for catalog, name in folders.items()}

    def answers(job, cases):
        """Yield each case with its answer. A case may name a `job` of its own."""
        for catalog in dict.fromkeys(case.get("catalog") for case in cases):
            own = [case for case in cases if case.get("catalog") == catalog]
            questions = [
                {"job": job, "now": CASES["now"], "body_hex": case.get("body", "").encode().hex()}
                | {name: value for name, value in case.items() if name not in ("expect", "options")}
                for case in own
            ]
            yield from zip(own, json.loads(run(commands[catalog], HERE, json.dumps(questions))), strict=True)

    return answers


def mutated(text, chance):
    place = chance.randrange(len(text) + 1)
    piece = chance.choice(["", *'0129 \t,.:;*e-"\\[]{}', "null", "\\u00e9", "日", "\xa0", ", 7"])
    return text[:place] + piece + text[place + chance.randrange(3) :]


@pytest.fixture(scope="module")
def answered_table(answers):
    """All jobs are asked together, so that each catalog's program starts only once."""
    return list(answers(None, [case | {"job": job} for job in JOBS for case in CASES[job]]))


@pytest.mark.parametrize("job", JOBS)
def test_the_table(answered_table, job):
    answered = [(case, found) for case, found in answered_table if case["job"] == job]
    assert len(answered) == len(CASES[job])
    for case, found in answered:
        assert found == case["expect"], case["name"]


def test_mutated_bodies(answers):
    chance = random.Random(1)
    bodies = [case for case in CASES["parse"] + CASES["recognise"] if "body" in case]
    cases = [
        {
            "catalog": case.get("catalog"),
            "status": chance.randrange(400, 600),
            "body": mutated(case["body"], chance),
        }
        for case in chance.choices(bodies, k=3000)
    ]
    catalogs = {None: CATALOG} | {name: Catalog(record) for name, record in CASES["catalogs"].items()}
    for case, found in answers("parse", cases):
        problem = catalogs[case["catalog"]].parse(case["status"], {}, case["body"])
        expected = {name: getattr(problem, name) for name in found}
        for fields in (found, expected):  # Go has one value for an empty text and a missing one
            fields.update(detail=fields["detail"] or None, instance=fields["instance"] or None)
        assert found == expected, case


def test_policies_and_waits(answers):
    chance = random.Random(1)
    timed = [case for case in RESPONSES if case.get("headers")]
    cases = RESPONSES + [{"status": status, "body": ""} for status in range(400, 600)]
    cases += [
        case | {"headers": {name: mutated(value, chance) for name, value in case["headers"].items()}}
        for case in chance.choices(timed, k=3000)
    ]
    for case, (policy, wait) in answers("policy", cases):
        problem = CATALOG.parse(case["status"], case.get("headers"), case["body"])
        expected = problem.retry_after(CASES["now"])
        assert policy == CATALOG.policy(problem), case
        assert (wait and min(wait, LONGEST_WAIT)) == pytest.approx(
            expected and min(expected, LONGEST_WAIT)
        ), case


def test_accept_language(answers):
    chance = random.Random(1)
    ranges = [
        "ja",
        "JA-jp",
        "en;q=0",
        "en-US;q=0.5",
        "pt",
        "pt_br;q=0",
        "zh-Hant-TW",
        "*",
        "*;q=0.1",
        "fr",
        "",
        "?",
    ]
    ranges += ["zh", "zh-TW", "zh-HK;q=0.9", "zh-CN", "zh-Hans-HK"]
    locales = ["en", "ja", "pt-BR", "pt-PT", "zh-Hant", "zh-CN", "zh-TW"]
    cases = [
        {"accept": ", ".join(chance.sample(ranges, 3)), "locales": chance.sample(locales, 3)}
        for _ in range(1000)
    ]
    for case, found in answers("negotiate", cases):
        assert found == preferred_locale(case["accept"], case["locales"]), case


def test_numbers_in_a_message(answers):
    numbers = {"a": 2**53 + 1, "b": 2**70, "c": 1234567.5, "d": 1e20, "e": 0.001}
    case = {"message": "{a} {b} {c} {d} {e}", "values": numbers}
    [(_, found)] = answers("fill", [case])
    assert found == f"{2**53 + 1} {2**70} 1234567.5 {10**20} 0.001"
