"""Each framework as a real server, in debug mode, where it would rather send a traceback."""

import os
import re
import sys
from pathlib import Path

import httpx
import pytest

from support import free_port, server
from support.runtime import BASE, reference, reference_bytes

UVICORN = ["-m", "uvicorn", "--host", "127.0.0.1"]
COMMANDS = {
    "fastapi": [*UVICORN, "with_fastapi:app", "--port"],
    "flask": ["with_flask.py"],
    "django": ["with_django.py"],
    "django-asgi": [*UVICORN, "with_django:app", "--port"],
}
catalog = reference()


@pytest.fixture(scope="module", params=COMMANDS)
def client(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "catalog.json").write_bytes(reference_bytes())
    port = free_port()
    env = {**os.environ, "CATALOG": str(folder / "catalog.json")}
    command = [sys.executable, *COMMANDS[request.param], port]
    with (
        open(folder / "log", "wb") as log,
        server(command, port, cwd=Path(__file__).with_name("apps"), env=env, stdout=log, stderr=log) as url,
        # Uvicorn closes the connection after a crash.
        httpx.Client(base_url=url, trust_env=False, headers={"Connection": "close"}) as client,
    ):
        client.log, client.framework = folder / "log", request.param
        yield client


def body_of(response, status, slug):
    assert response.status_code == status
    assert response.headers["content-type"] == "application/problem+json"
    body = response.json()
    assert (body["type"], body["status"]) == (BASE + slug if slug else "about:blank", status)
    assert body["request_id"] == response.headers["x-request-id"]
    return body


def test_a_raised_problem(client):
    response = client.get("/fail/refused?token=secret", headers={"X-Request-ID": "req_1"})
    assert body_of(response, 422, "unprocessable-entity") == {
        "type": BASE + "unprocessable-entity",
        "title": catalog.problems["unprocessable-entity"].title("en"),
        "status": 422,
        "detail": "No 4K.",
        "instance": "/fail/refused",
        "request_id": "req_1",
        "admission_constant": "SIZE",
        "admitted_values": [720],
    }
    assert response.cookies["stamp"] == "1"


def test_its_headers_are_sent(client):
    assert client.get("/fail/limited").headers["retry-after"] == "7"
    assert client.get("/fail/anonymous").headers["www-authenticate"] == "Bearer"


def test_middleware_may_raise_one(client):
    response = client.get("/own", headers={"X-Fail": "limited"})
    body_of(response, 429, "rate-limit-exceeded")
    assert response.headers["retry-after"] == "7"


@pytest.mark.parametrize("how", ["limited", "crash"])
@pytest.mark.parametrize("place", ["view", "middleware"])
def test_a_browser_may_read_every_error(client, how, place):
    headers = {"Origin": "http://127.0.0.1:3000"} | ({"X-Fail": how} if place == "middleware" else {})
    assert client.get(f"/fail/{how}", headers=headers).headers["access-control-allow-origin"] == "*"


def test_an_unknown_route(client):
    response = client.get("/no such/動画")
    body = body_of(response, 404, "resource-not-found")
    assert body["instance"] == "/no%20such/%E5%8B%95%E7%94%BB"
    assert body.get("detail") == catalog.problems["resource-not-found"].detail()
    assert response.cookies["stamp"] == "1"


def test_a_wrong_method(client):
    response = client.delete("/fail/refused")
    assert body_of(response, 405, None)["title"] == "Method Not Allowed"
    assert "GET" in response.headers["allow"]


def test_the_frameworks_own_refusals(client):
    denied = client.get("/denied")
    body_of(denied, 403, "forbidden")
    bad_host = client.get("/own", headers={"Host": "hunter2.example"})
    body_of(bad_host, 400, "bad-request")
    assert "hunter2" not in denied.text + bad_host.text
    if client.framework.startswith("django"):
        body_of(client.post("/own"), 403, "forbidden")  # no CSRF token


@pytest.mark.parametrize("how", ["crash", "upstream", "misspelt"])
@pytest.mark.parametrize("place", ["view", "middleware"])
def test_an_unhandled_exception_is_logged_and_not_sent(client, how, place):
    start = client.log.stat().st_size
    response = client.get(f"/fail/{how}", headers={"X-Fail": how} if place == "middleware" else {})
    body = body_of(response, 500, "internal-error")
    assert "hunter2" not in response.text + str(response.headers.raw)
    client.get("/own")  # Uvicorn logs a crash after the response, and before it answers the next request
    log = client.log.read_bytes()[start:].decode(errors="replace")
    assert body["request_id"] in log
    assert len(re.findall(r"^[\w.]+: .*hunter2", log, re.MULTILINE)) == 1


def test_the_applications_own_responses_are_left_alone(client):
    assert client.get("/own").text == "my own words"
    moved = client.get("/moved")
    assert (moved.status_code, moved.headers["location"]) == (307, "/own")


def test_an_odd_request_id_is_replaced(client):
    response = client.get("/none", headers={"X-Request-ID": "<script>"})
    assert len(body_of(response, 404, "resource-not-found")["request_id"]) == 36


def test_the_language_follows_the_request(client):
    response = client.get("/fail/limited", headers={"Accept-Language": "fr, ja-JP;q=0.8, en;q=0.5"})
    entry = catalog.problems["rate-limit-exceeded"]
    body = body_of(response, 429, entry.slug)
    assert (body["title"], body["detail"]) == (entry.title("ja"), entry.detail("ja"))
    assert response.headers["content-language"] == "ja"
    assert "Accept-Language" in response.headers["vary"]
    assert client.get("/fail/refused", headers={"Accept-Language": "ja"}).json()["detail"] == "No 4K."
