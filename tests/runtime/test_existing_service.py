"""A service keeps its handlers, its CORS headers and the content of its errors after `install`."""

import asyncio
import inspect
import os
import sys
from pathlib import Path

import flask
import httpx
import pytest
from fastapi import FastAPI, HTTPException, WebSocket
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException as StarletteHTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.routing import Mount, Route
from werkzeug import exceptions as werkzeug

from faultbook.runtime import ProblemError
from faultbook.runtime import flask as flask_adapter
from faultbook.runtime.starlette import install
from support import free_port, server
from support.runtime import BASE, catalog_of, reference, reference_bytes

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


@pytest.mark.parametrize("trapping", [{}, {"DEBUG": True}, {"TRAP_HTTP_EXCEPTIONS": True}])
def test_flask_sends_a_problem_for_an_http_exception_that_is_trapped_or_returned(trapping):
    app = flask_app()
    app.config.update(trapping)
    app.add_url_rule("/gone", "gone", lambda: werkzeug.Gone())
    flask_adapter.install(app, catalog)
    statuses = [app.test_client().get(path).json["status"] for path in ("/number", "/none", "/gone")]
    assert statuses == [400, 404, 410]


def test_a_starlette_handler_may_be_an_asynchronous_object():
    class Handler:
        async def __call__(self, request, error):
            return PlainTextResponse("mine", 418)

    app = fastapi_app()
    app.add_exception_handler(404, Handler())
    install(app, catalog)
    assert call(app, "/none").text == "mine"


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
    assert seen == [ZeroDivisionError, type(catalog.error("rate-limit-exceeded"))]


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


def test_a_problem_passes_through_a_mounts_middleware():
    cors = Middleware(CORSMiddleware, allow_origins=[ORIGIN])
    app = FastAPI(routes=[Mount("/v2", routes=[Route("/", lambda _: fail("limited"))], middleware=[cors])])
    install(app, catalog)
    response = call(app, "/v2/", Origin=ORIGIN)
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (429, ORIGIN)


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
        ({"score": float("nan"), "range": [0, float("inf")]}, {"score": None, "range": [0, None]}),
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


def answer(framework, error, handled=None, **options):
    """The response to a route that raises `error`. The application has a handler for the class `handled`."""

    def refuse():
        raise error

    if framework == "flask":
        app = flask.Flask(__name__)
        app.get("/")(refuse)
        if handled:
            app.register_error_handler(handled, lambda error: (type(error).__name__, 418))
        flask_adapter.install(app, catalog, **options)
        return app.test_client().get("/")
    app = FastAPI()
    app.get("/")(refuse)
    if handled:
        app.add_exception_handler(
            handled, lambda request, error: PlainTextResponse(type(error).__name__, 418)
        )
    install(app, catalog, **options)
    return call(app, "/")


both = pytest.mark.parametrize("framework", ["fastapi", "flask"])


@both
@pytest.mark.parametrize(
    ("error", "exceptions", "status"),
    [
        (KeyError(), {LookupError: "conflict"}, 409),
        (KeyError(), {LookupError: "conflict", KeyError: "forbidden"}, 403),
        (KeyError(), {KeyError: lambda error: None}, 500),
        (KeyError(), {KeyError: lambda error: "conflict"}, 500),
        (KeyError(), {KeyError: lambda error: 1 / 0}, 500),
        (catalog.exception(catalog.parse(401, {}, "{}")), {ProblemError: "service-unavailable"}, 503),
        (catalog.error("conflict"), {ProblemError: "service-unavailable"}, 409),
        (ExceptionGroup("", [ExceptionGroup("", [KeyError()])]), {KeyError: "conflict"}, 409),
    ],
)
def test_exceptions_are_mapped_by_their_nearest_class(framework, error, exceptions, status):
    response = answer(framework, error, exceptions=exceptions)
    assert (response.status_code, response.headers["content-type"]) == (status, PROBLEM)


@pytest.mark.parametrize(
    ("framework", "error"), [("fastapi", HTTPException(404)), ("flask", werkzeug.Gone())]
)
def test_a_frameworks_exception_may_be_mapped(framework, error):
    assert answer(framework, error, exceptions={type(error): "conflict"}).status_code == 409


@both
@pytest.mark.parametrize(("handled", "status"), [(KeyError, 418), (ProblemError, 418), (Exception, 409)])
def test_a_mapped_exception_meets_handlers_as_a_problem_does(framework, handled, status):
    response = answer(framework, KeyError(), handled, exceptions={KeyError: "conflict"})
    assert response.status_code == status
    assert status == 409 or response.text == ("KeyError" if handled is KeyError else "Conflict")


@both
def test_an_exception_that_is_mapped_to_a_5xx_is_logged(framework, caplog):
    response = answer(
        framework, ConnectionError("hunter2"), exceptions={ConnectionError: "service-unavailable"}
    )
    assert "hunter2" not in response.text and "ConnectionError: hunter2" in caplog.text


def test_a_slugs_values_are_the_exceptions_attributes(tmp_path):
    own = catalog_of(tmp_path, {"registry/problems/gone.yaml": "status: 410\ntitle: Gone\nparams: [name]\n"})
    app = FastAPI()
    install(app, own, exceptions={NameError: "gone", KeyError: "gone"})

    @app.get("/{known}")
    def refuse(known: bool):
        raise NameError(name=7) if known else KeyError()

    assert call(app, "/true").json()["name"] == "7"
    with pytest.raises(TypeError, match="`gone` requires `name`, and KeyError has no such attribute"):
        call(app, "/false", raising=True)


@both
@pytest.mark.parametrize("render", [lambda body: body.clear(), lambda body: body["none"]])
def test_the_problem_is_sent_if_render_fails(framework, render, caplog):
    assert BASE + "conflict" in answer(framework, catalog.error("conflict"), render=render).text
    assert "The `render` function failed" in caplog.text


def test_a_problem_from_flasks_after_request_passes_through_the_other_functions():
    app = flask_app()
    flask_adapter.install(app, catalog)
    app.add_url_rule("/", "home", lambda: "")
    app.after_request(lambda response: response.set_cookie("stamp") or response)
    app.after_request(lambda response: fail("limited") if response.status_code == 200 else response)
    response = app.test_client().get("/")
    assert response.status_code == 429 and "stamp" in response.headers["set-cookie"]


@pytest.mark.parametrize(
    ("late", "status"), [(["crash"], 500), (["limited"], 429), (["limited", "crash"], 500)]
)
def test_flask_may_pass_a_context_first(late, status):
    """Flask 3.2 gives `handle_exception` and `process_response` a context, and then what 3.1 gives them."""
    app, context, late = flask_app(), object(), list(late)
    handle_exception, process_response = app.handle_exception, app.process_response
    assert "ctx" not in inspect.signature(handle_exception).parameters, (
        "Flask does this itself: drop the test"
    )

    def with_context(method):
        def call(ctx, value):
            assert ctx is context
            return method(value)

        return call

    app.handle_exception = with_context(handle_exception)
    flask_adapter.install(app, catalog)
    app.after_request(lambda response: fail(late.pop(0)) if late else response)

    def process_with_context(*values):
        # The installed Flask's own call, which follows a crash, has no context.
        assert values[0] is context or values[0].status_code == 500
        return process_response(values[-1])

    app.process_response = process_with_context
    with app.test_request_context():
        with pytest.raises(Exception) as caught:
            process_response(flask.Response())
        response = app.handle_exception(context, caught.value)
    assert (response.status_code, response.mimetype) == (status, "application/problem+json")


@pytest.mark.parametrize("place", ["route", "middleware"])
def test_a_problem_in_a_task_group_is_that_problem(place):
    app = fastapi_app()
    install(app, catalog)

    async def work(*_):
        async def task():
            fail("limited")

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(asyncio.Event().wait())
            tasks.create_task(task())

    app.add_route("/", work) if place == "route" else app.middleware("http")(work)
    assert call(app, "/", raising=True).status_code == 429


def test_a_problem_refuses_a_websocket():
    app, sent = FastAPI(), []
    install(app, catalog)

    @app.websocket("/")
    async def refuse(socket: WebSocket):
        fail("limited")

    async def send(message):
        sent.append(message)

    scope = {"type": "websocket", "path": "/", "headers": [], "query_string": b""}
    asyncio.run(app(scope, asyncio.Queue().get, send))
    assert (sent[0]["type"], sent[0]["status"]) == ("websocket.http.response.start", 429)


def test_the_description_of_a_werkzeug_subclass_is_kept():
    class OutOfCredit(werkzeug.Forbidden):
        description = "Your credit is used up."

    def refuse():
        raise OutOfCredit

    app = flask.Flask(__name__)
    app.get("/")(refuse)
    flask_adapter.install(app, catalog)
    assert app.test_client().get("/").json["detail"] == "Your credit is used up."
