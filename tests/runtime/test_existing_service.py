"""A service keeps its handlers, its CORS headers and the content of its errors after `install`."""

import asyncio
import os
import sys
from pathlib import Path

import flask
import httpx
import pytest
from fastapi import FastAPI, HTTPException
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException as StarletteHTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from werkzeug import exceptions as werkzeug

from faultbook.runtime import ProblemError
from faultbook.runtime import flask as flask_adapter
from faultbook.runtime.starlette import install
from runtime_support import BASE, reference, reference_bytes
from support import free_port, server

catalog = reference()
ORIGIN = "http://127.0.0.1:3000"
PROBLEM = "application/problem+json"


def fail(how):
    if how == "limited":
        raise catalog.error("rate-limit-exceeded", headers={"Retry-After": 30})
    if how == "upstream":
        raise catalog.exception(catalog.parse(401, {}, "{}"))
    raise ZeroDivisionError("hunter2")


def fastapi_app():
    app = FastAPI(debug=True)
    app.get("/fail/{how}")(fail)

    @app.get("/number")
    def number(n: int):
        raise HTTPException(n)

    @app.middleware("http")
    async def refuse(request, call_next):
        if request.url.path == "/middleware/anonymous":
            raise HTTPException(401)
        if request.url.path.startswith("/middleware/"):
            fail(request.url.path.removeprefix("/middleware/"))
        return await call_next(request)

    return app


def flask_app():
    app = flask.Flask(__name__)
    app.get("/fail/<how>")(fail)
    app.add_url_rule("/number", "number", lambda: flask.abort(int(flask.request.args["n"])))
    return app


def call(app, path, method="GET", *, raising=False, **headers):
    async def send():
        transport = httpx.ASGITransport(app, raise_app_exceptions=raising)
        async with httpx.AsyncClient(transport=transport) as client:
            return await client.request(method, "http://127.0.0.1" + path, headers=headers)

    return asyncio.run(send())


def answered_by_own_handler(get):
    paths = ["/fail/crash", "/fail/upstream", "/fail/limited", "/none", "/number?n=403", "/number"]
    responses = {path: get(path) for path in paths}
    others = [response for response in responses.values() if response.text != "mine"]
    assert all(response.headers["content-type"] == PROBLEM for response in others)
    return [path for path, response in responses.items() if response.text == "mine"]


@pytest.mark.parametrize("order", [1, -1], ids=["before", "after"])
@pytest.mark.parametrize(
    ("key", "paths"),
    [
        (Exception, ["/fail/crash", "/fail/upstream"]),
        (500, ["/fail/crash", "/fail/upstream"]),
        (404, ["/none"]),
        (StarletteHTTPException, ["/none", "/number?n=403"]),
        (RequestValidationError, ["/number"]),
        (ProblemError, ["/fail/upstream", "/fail/limited"]),
    ],
)
def test_fastapi_handlers_stay_in_force(key, paths, order):
    app = fastapi_app()
    steps = [
        lambda: app.add_exception_handler(key, lambda request, error: PlainTextResponse("mine", 418)),
        lambda: install(app, catalog),
    ]
    for step in steps[::order]:
        step()
    assert answered_by_own_handler(lambda path: call(app, path)) == paths
    assert (call(app, "/middleware/anonymous").text == "mine") == (key is StarletteHTTPException)


@pytest.mark.parametrize("order", [1, -1], ids=["before", "after"])
@pytest.mark.parametrize(
    ("key", "paths"),
    [
        (Exception, ["/fail/crash", "/fail/upstream", "/none", "/number?n=403", "/number"]),
        (500, ["/fail/crash", "/fail/upstream"]),
        (404, ["/none"]),
        (werkzeug.HTTPException, ["/fail/crash", "/fail/upstream", "/none", "/number?n=403", "/number"]),
        (ProblemError, ["/fail/upstream", "/fail/limited"]),
    ],
)
def test_flask_handlers_stay_in_force(key, paths, order):
    app = flask_app()
    steps = [
        lambda: app.register_error_handler(key, lambda error: ("mine", 418)),
        lambda: flask_adapter.install(app, catalog),
    ]
    for step in steps[::order]:
        step()
    assert answered_by_own_handler(app.test_client().get) == paths


def test_a_flask_handler_may_decline():
    app = flask_app()
    app.register_error_handler(werkzeug.HTTPException, lambda error: error)
    flask_adapter.install(app, catalog)
    assert answered_by_own_handler(app.test_client().get) == []


@pytest.mark.parametrize("debug", ["", "1"], ids=["production", "debug"])
def test_django_handlers_stay_in_force(tmp_path, debug):
    (tmp_path / "catalog.json").write_bytes(reference_bytes())
    port = free_port()
    env = {**os.environ, "CATALOG": str(tmp_path / "catalog.json"), "DEBUG": debug}
    command = [sys.executable, "with_django_handlers.py", port]
    with (
        server(command, port, cwd=Path(__file__).with_name("apps"), env=env) as url,
        httpx.Client(base_url=url, trust_env=False) as client,
    ):
        assert client.get("/denied").text == client.post("/denied").text == "mine"
        for response in client.get("/none"), client.get("/fail/crash"):
            # In debug mode Django skips these two handlers, and would send its debug page.
            assert response.headers["content-type"] == PROBLEM if debug else response.text == "mine"
        assert client.get("/fail/limited").json()["status"] == 429
        assert client.get("/none", headers={"Host": "other.example"}).json()["status"] == 400


def test_a_crash_reaches_middleware_and_the_test_client():
    app, seen = fastapi_app(), []
    install(app, catalog)

    @app.middleware("http")
    async def watch(request, call_next):
        try:
            return await call_next(request)
        except Exception as error:
            seen.append(type(error))
            raise

    app.add_middleware(CORSMiddleware, allow_origins=[ORIGIN])
    with pytest.raises(ZeroDivisionError):
        call(app, "/fail/crash", raising=True)
    assert call(app, "/middleware/limited", raising=True).status_code == 429
    assert seen == [ZeroDivisionError, ProblemError]


def test_a_crash_reaches_the_test_client_of_flask():
    app = flask_app()
    flask_adapter.install(app, catalog)
    app.testing = True
    with pytest.raises(ZeroDivisionError):
        app.test_client().get("/fail/crash")


def test_a_crash_in_a_mounted_application_is_answered_once(caplog):
    app, mounted = fastapi_app(), fastapi_app()
    app.mount("/v2", mounted)
    install(app, catalog)
    install(mounted, catalog)
    body = call(app, "/v2/fail/crash").json()
    assert caplog.messages == [f"ZeroDivisionError at /v2/fail/crash (request id {body['request_id']})"]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/middleware/limited", 429),
        ("/middleware/anonymous", 401),
        ("/middleware/crash", 500),
        ("/fail/crash", 500),
    ],
)
def test_errors_keep_their_cors_headers(path, status):
    app = fastapi_app()
    install(app, catalog)
    app.add_middleware(CORSMiddleware, allow_origins=[ORIGIN], expose_headers=["Retry-After"])
    response = call(app, path, Origin=ORIGIN)
    assert (response.status_code, response.headers["content-type"]) == (status, PROBLEM)
    assert response.headers["access-control-allow-origin"] == ORIGIN
    assert response.headers["access-control-expose-headers"] == "Retry-After"
    assert "access-control-allow-origin" not in call(app, path, Origin="http://127.0.0.1:4000").headers


def test_a_refused_preflight_stays_refused():
    app = fastapi_app()
    app.add_middleware(CORSMiddleware, allow_origins=[ORIGIN])
    app.user_middleware.reverse()
    install(app, catalog)
    preflight = {"Origin": ORIGIN, "Access-Control-Request-Method": "GET"}
    assert call(app, "/middleware/limited", "OPTIONS", **preflight).status_code == 429


@pytest.mark.parametrize(
    ("detail", "members"),
    [
        ({"code": "E1", "message": "No run."}, {"code": "E1", "message": "No run."}),
        ({"detail": "No run.", "ids": [1]}, {"detail": "No run.", "ids": [1]}),
        ([{"id": 1}, "two"], {"details": [{"id": 1}, "two"]}),
        (
            {"type": "a", "title": "b", "status": "c", "instance": 4, "detail": [5]},
            {"detail_type": "a", "detail_title": "b", "detail_status": "c"}
            | {"detail_instance": 4, "detail_detail": [5]},
        ),
        ({"status": 1, "detail_status": 2}, {"detail_detail_status": 1, "detail_status": 2}),
    ],
)
def test_a_structured_detail_keeps_its_content(detail, members):
    def refuse():
        raise HTTPException(404, detail)

    with_fastapi, with_flask = FastAPI(), flask.Flask(__name__)
    with_fastapi.get("/")(refuse)
    with_flask.add_url_rule("/", "refuse", lambda: flask.abort(404, description=detail))
    install(with_fastapi, catalog)
    flask_adapter.install(with_flask, catalog)
    title = catalog.problems["resource-not-found"].title()
    expected = {
        "type": BASE + "resource-not-found",
        "title": title,
        "status": 404,
        "instance": "/",
        **members,
    }
    for body in call(with_fastapi, "/").json(), with_flask.test_client().get("/").json:
        assert {name: body.get(name) for name in expected} == expected


def test_the_description_of_a_werkzeug_subclass_is_kept():
    class OutOfCredit(werkzeug.Forbidden):
        description = "Your credit is used up."

    def refuse():
        raise OutOfCredit

    app = flask.Flask(__name__)
    app.get("/")(refuse)
    flask_adapter.install(app, catalog)
    assert app.test_client().get("/").json["detail"] == "Your credit is used up."
