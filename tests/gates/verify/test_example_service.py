"""`verify` on traffic recorded from examples/service.py, as it is and made to drift."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest
import requests

from faultbook.testing import verify_response
from support import ROOT, copy_reference, free_port, program, server, succeed, write
from support.gates import findings_of, har, har_entry

RUNS = "/api/v1alpha1/runs"
# The service is deployed with a catalog that was edited by hand, and code to match.
DRIFTS = {
    "resource-not-found": {"title": {"en": "No such thing"}},
    "idempotency-payload-mismatch": {"type": "urn:deepframe:mismatch"},
    "validation-error": {"status": 422},
    "rate-limit-exceeded": {"headers": []},
}
LAUNCHER = """
import service
from fastapi.responses import JSONResponse

app = service.app


@app.post("/limit/{count}")
async def limit(count: int):
    service.service.limit = count


@app.get("/by-hand")
async def by_hand():
    return JSONResponse({"detail": "No"}, 403)
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_reference(tmp_path_factory.mktemp("reference"))
    succeed(folder, "export", "catalog", "--out", "catalog.json")
    return folder


@contextmanager
def running(folder, catalog, replacements=()):
    source = (ROOT / "examples/service.py").read_text("utf-8")
    for old, new in replacements:
        assert old in source
        source = source.replace(old, new)
    write(
        folder, {"service.py": source.encode(), "launcher.py": LAUNCHER, "catalog.json": json.dumps(catalog)}
    )
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "--port", port, "--log-level", "error", "launcher:app"]
    with server(command, port, cwd=folder) as url, httpx.Client(base_url=url, trust_env=False) as client:
        yield client


def traffic(client):
    def start(key, **fields):
        return client.post(RUNS, json=fields, headers={"Idempotency-Key": key})

    client.post("/limit/1000")
    responses = [
        start("a", video="broken.avi"),
        client.get(f"{RUNS}/run_1"),
        start("a", video="other.mp4"),
        start("b", video="a.mp4", quality="best"),
        start("c"),
        client.get(f"{RUNS}/run_9?token=secret"),
        client.delete(RUNS),
    ]
    client.post("/limit/0")
    return [*responses, client.get(f"{RUNS}/run_1")]


def recorded(responses, folder):
    entries = (
        har_entry(response.status_code, response.text, response.headers, str(response.url))
        for response in responses
    )
    return write(folder, {"traffic.har": har(*entries)}) / "traffic.har"


def test_the_service_passes(project, tmp_path):
    with running(tmp_path, json.loads((project / "catalog.json").read_bytes())) as client:
        responses = traffic(client)
        url = str(client.base_url.join(f"{RUNS}/run_1"))
        printed = subprocess.run([program("curl"), "-si", "--noproxy", "*", url, url], capture_output=True)
        with requests.Session() as session:
            session.trust_env = False
            responses += [session.get(url), session.head(url)]
    assert [response.status_code for response in responses] == [
        202,
        200,
        422,
        422,
        400,
        404,
        405,
        429,
        429,
        429,
    ]
    files = (recorded(responses[:-1], tmp_path), "-")
    code, [unseen] = findings_of(project, "verify", *files, "--strict", stdin=printed.stdout.decode())
    assert (code, unseen["message"][:26]) == (0, "7 of 13 entries never seen")
    for response in responses[:-1]:
        assert verify_response(response, project) == verify_response(response, project / "catalog.json") == []
    assert [finding.rule for finding in verify_response(responses[-1], project)] == ["body-not-recorded"]


def test_each_drift_is_named(project, tmp_path):
    catalog = json.loads((project / "catalog.json").read_bytes())
    problems = {row["slug"]: row for row in catalog["problems"]}
    for slug, changes in DRIFTS.items():
        problems[slug] |= changes
    catalog["async_errors"][0]["code"] = "encoding_failed"
    catalog["members"]["admitted_values"]["schema"] = {"type": "string"}
    replacements = [
        (', headers={"Retry-After": wait}', ""),
        ("processing_failed", "encoding_failed"),
        ("admitted_values=QUALITIES", 'admitted_values="draft"'),
    ]
    with running(tmp_path, catalog, replacements) as client:
        responses = [*traffic(client), client.get("/by-hand")]

    # Meanwhile the registry has moved on too.
    registry = shutil.copytree(project, tmp_path / "project")
    entry = registry / "registry/problems/rate-limit-exceeded.yaml"
    entry.write_text(entry.read_text("utf-8") + "deprecated: true\nmembers: {errors: required}\n", "utf-8")
    code, findings = findings_of(registry, "verify", recorded(responses, tmp_path))
    assert code == 1
    assert {
        (finding["rule"], *finding["message"].split("`")[1:2])
        for finding in findings
        if finding["severity"] != "note"
    } == {
        ("unregistered-code", "encoding_failed"),
        ("unregistered-type", "urn:deepframe:mismatch"),
        ("ill-typed-member", "unprocessable-entity"),
        ("status-mismatch", "validation-error"),
        ("title-drift", "resource-not-found"),
        ("missing-header", "rate-limit-exceeded"),
        ("missing-member", "rate-limit-exceeded"),
        ("deprecated-type", "rate-limit-exceeded"),
        ("wrong-media-type", "application/json"),
        ("missing-type", "type"),
    }
    with pytest.raises(AssertionError, match=r"title-drift.*`resource-not-found`"):
        verify_response(responses[5], project)
