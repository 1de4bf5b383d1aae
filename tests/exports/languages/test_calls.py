"""Go and Java take values by name, and a problem keeps its type however it travels."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from support import SETTINGS, make_project, program, succeed, write
from support.exports import run
from support.languages import SHORT_LIVED, build_go, build_java

RANGE = """\
title: Out of range
detail: {en: "Use from {min} to {max}.", ja: "{min} から {max} までです。"}
params: {min: {schema: {type: integer}}, max: {schema: {type: integer}}}
"""
MEMBERS = """\
members:
  request_id: {schema: {type: string}, common: true}
  step: {schema: {type: integer}}
  ratio: {schema: {type: number}}
"""
FILES = {
    "registry/registry.yaml": SETTINGS + MEMBERS,
    "registry/problems/out-of-range.yaml": RANGE + "status: 422\ncode: E1\nmembers: {step: optional}\n",
    "registry/problems/conflict.yaml": "status: 409\ncode: E2\ntitle: Conflict\nmembers: {ratio: optional}\n",
    "registry/async/too-slow.yaml": RANGE,
}
VALUES = {"title": "Out of range", "detail": "Use from 1 to 100.", "min": 1, "max": 100}
BODY = VALUES | {"type": "https://docs.acme.example/errors/out-of-range", "status": 422, "code": "E1"}
REQUEST = {"instance": "/", "request_id": "req_1"}
SENT = BODY | REQUEST
CRASH = {"type": "about:blank", "title": "Internal Server Error", "status": 500} | REQUEST


def compiled(language, folder):
    project = make_project(folder / "project", FILES)
    succeed(project, "export", language, "--out", folder / "api", "--package", "api")
    shutil.copy(next((Path(__file__).parent / "calls").glob(f"*.{language}")), folder)
    command = build_go(folder) if language == "go" else [*build_java(folder), "Calls"]
    return json.loads(run(command, folder)) | {"folder": folder}


@pytest.fixture(scope="module")
def go(tmp_path_factory):
    return compiled("go", tmp_path_factory.mktemp("go"))


@pytest.fixture(scope="module")
def java(tmp_path_factory):
    return compiled("java", tmp_path_factory.mktemp("java"))


@pytest.fixture(params=["go", "java"])
def found(request):
    return request.getfixturevalue(request.param)


def lines_refused(command, folder, name):
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=300)
    return {int(line.split(":")[1]) for line in result.stderr.splitlines() if f"{name}:" in line}


def test_values_are_named(found):
    assert found["named"] == SENT
    assert found["optional"] == SENT | {"step": 5}
    assert found["async"] == VALUES | {"code": "too-slow", "detail": "1 から 100 までです。"}


def test_go_refuses_values_by_position(go):
    source = b"""package old; import "example.test/shop/api"
        var _ = api.NewOutOfRange(1, 100)
        var _, _ = api.NewAsyncTooSlow(1, 100, "ja")
        var _ = api.OutOfRange{1, 100}
        var _ = api.AsyncTooSlow{struct{ Failure *api.Failure }{}, 1, 100}
        var _ error = api.OutOfRange{Min: 1, Max: 100}
    """
    folder = write(go["folder"], {"old/old.go": source})
    assert lines_refused([program("go"), "build", "./old"], folder, "old.go") == {2, 3, 4, 5}


def test_java_refuses_values_by_position(java):
    source = b"""class Old {
        Object problem = new api.Problems.OutOfRange(1, 100);
        Object failure = new api.Problems.AsyncTooSlow(1, 100, "ja");
        Object empty = new api.Problems.OutOfRange();
        Object needsNothing = new api.Problems.Conflict();
    }"""
    command = [program("javac"), *(f"-J{option}" for option in SHORT_LIVED), "-cp", "classes", "Old.java"]
    assert lines_refused(command, write(java["folder"], {"Old.java": source}), "Old.java") == {2, 3, 4}


def test_a_go_literal_is_the_error(go):
    assert go["pointer"] == go["wrapped"] == SENT
    assert go["matches"] == [True] * 7
    assert go["text"] == "422 Out of range: Use from 1 to 100."
    assert (go["marshalled"], go["marshalled async"]) == (BODY, VALUES | {"code": "too-slow"})
    assert 'the member "ratio" of conflict cannot be sent' in go["not JSON"]


def test_go_sends_a_zero_that_is_required_or_asked_for(go):
    assert go["zero"] == SENT | {"min": 0, "detail": "Use from 0 to 100."}
    assert go["optional zero"] == SENT | {"step": 0}


def test_a_filled_go_struct_stands_for_its_problem(go):
    assert go["added to"] == SENT | {"detail": "Mine.", "step": 5}
    assert go["original"] == SENT | {"detail": "Mine."}
    assert go["relayed"] == [CRASH, CRASH]


def test_java_names_a_missing_value(java):
    assert java["missing"] == [
        "java.lang.IllegalArgumentException: `out-of-range` requires `max`",
        "java.lang.IllegalArgumentException: `too-slow` requires `min`",
    ]


def test_java_sends_a_problem_from_inside_a_future(java):
    assert java["carried"] == [SENT] * 3
    assert java["carried received"] == [CRASH] * 3
    assert java["cause"] == CRASH


def test_java_keeps_a_problem_that_a_fork_join_task_copies(java):
    own, received, translated = java["forked"]
    assert (own["detail"], received, translated["status"]) == ("Mine.", CRASH, 409)


def test_java_reads_each_kind_of_body(java):
    bodies = java["bodies"]
    for kind in ("stream", "lines", "file", "map"):
        assert bodies[kind] == "api.Problems$OutOfRange: 422 Out of range: Use from 1 to 100.", kind
    assert bodies["discarded"] == bodies["endless"] == "api.ProblemException: 422 Unprocessable Content"
    assert "IllegalArgumentException: the body of this 422 response is a java.lang.Integer" in bodies["other"]


def test_only_the_registrys_detail_is_translated(found):
    assert (found["own detail"], found["registry detail"]) == ("Mine.", "1 から 100 までです。")


def test_a_gateways_502_is_a_lost_response(found):
    assert (found["gateway"], found["own 502"]) == ("backoff", "if-safe")
