"""If a framework drops an undocumented name that its adapter uses, the application goes on working.

Each test takes one such name away. The tests for Express and Hono are in tests/exports/serving.mjs.
"""

import sys

import flask
import pytest
import requests
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from starlette.testclient import TestClient

from faultbook.runtime import flask as flask_adapter
from faultbook.runtime import requests as requests_adapter
from faultbook.runtime import starlette as starlette_adapter
from support import write
from support.exports import run
from support.runtime import Answer, problem, reference, reference_bytes, scripted_server

PROBLEM = "application/problem+json"
catalog = reference()


def conflict(*_):
    raise catalog.error("conflict")


def starlette_app():
    return Starlette(routes=[Route("/", lambda _: PlainTextResponse("fine")), Route("/conflict", conflict)])


@pytest.mark.parametrize("name", ["build_middleware_stack", "user_middleware", "exception_handlers"])
def test_starlette_without_a_name_is_left_as_it_is(name, monkeypatch, caplog):
    app = starlette_app()
    with monkeypatch.context() as during_install:
        during_install.delattr(app if name in vars(app) else Starlette, name)
        starlette_adapter.install(app, catalog)
    client = TestClient(app)
    assert (client.get("/").text, client.get("/none").text) == ("fine", "Not Found")
    assert f"`Starlette.{name}` was not found" in caplog.text


def test_starlette_with_other_layers_still_sends_problems():
    app = starlette_app()
    build = app.build_middleware_stack

    def opaque(app):
        async def layer(scope, receive, send):
            await app(scope, receive, send)

        return layer

    def build_differently():
        app.user_middleware = [*app.user_middleware, (opaque, (), {})]
        return opaque(build())

    app.build_middleware_stack = build_differently
    starlette_adapter.install(app, catalog)
    client = TestClient(app)
    assert client.get("/").text == "fine"
    assert [client.get(path).json()["status"] for path in ("/conflict", "/none")] == [409, 404]


@pytest.mark.parametrize("changed", [None, lambda: None], ids=["removed", "another signature"])
def test_flask_without_its_lookup_keeps_its_handlers_and_still_sends_problems(changed, monkeypatch):
    find = flask.Flask._find_error_handler

    def only_for_flask(app):
        if sys._getframe(1).f_globals["__name__"].startswith("flask."):
            return find.__get__(app)
        if changed is None:
            raise AttributeError("_find_error_handler")
        return changed

    monkeypatch.setattr(flask.Flask, "_find_error_handler", property(only_for_flask))
    app = flask.Flask(__name__)
    app.get("/conflict")(conflict)
    app.add_url_rule("/own", "own", lambda: {}["key"])
    app.register_error_handler(KeyError, lambda error: "mine")
    flask_adapter.install(app, catalog, exceptions={KeyError: "conflict"})
    client = app.test_client()
    assert client.get("/own").text == "mine"
    assert [client.get(path).json["status"] for path in ("/conflict", "/none")] == [409, 404]


DJANGO_PROJECT = """if True:
    import sys, types
    import django, django.middleware.csrf
    from django.conf import settings
    from django.http import HttpResponse
    from django.test import Client
    from django.urls import path
    from faultbook.runtime import Catalog
    from faultbook.runtime.django import install

    def conflict(request):
        raise catalog.error("conflict")

    def handler404(request, exception):
        return HttpResponse("mine", status=404)

    catalog, middleware = Catalog.load("catalog.json"), ["django.middleware.csrf.CsrfViewMiddleware"]
    urlpatterns = [path("conflict", conflict), path("crash", lambda request: 1 / 0)]
    install(middleware, catalog)
    settings.configure(ALLOWED_HOSTS=["testserver"], ROOT_URLCONF=__name__, MIDDLEWARE=middleware)
    django.setup()
    {removal}
    client = Client(raise_request_exception=False, enforce_csrf_checks=True)
    for response in *map(client.get, ["/conflict", "/crash", "/none"]), client.post("/conflict"):
        media_type = response["Content-Type"].partition(";")[0]
        print(response.status_code, "mine" if response.content == b"mine" else media_type)
"""


@pytest.mark.parametrize(
    ("removal", "crash"),
    [
        # Django has imported what it needs from this module already, and the adapter finds it empty.
        ('sys.modules["django.core.handlers.exception"] = types.ModuleType("empty")', "text/html"),
        # This function sets `_has_been_logged`.
        ("django.middleware.csrf.log_response = lambda *args, **named: None", PROBLEM),
    ],
    ids=["response_for_exception", "_has_been_logged"],
)
def test_django_without_a_name_sends_its_own_pages_and_still_a_views_problem(removal, crash, tmp_path):
    write(tmp_path, {"catalog.json": reference_bytes()})
    output = run([sys.executable, "-c", DJANGO_PROJECT.format(removal=removal)], tmp_path)
    assert output.splitlines() == [f"409 {PROBLEM}", f"500 {crash}", "404 mine", "403 text/html"]


def test_requests_without_its_attribute_still_retries_and_keeps_cookies(monkeypatch):
    monkeypatch.setattr(requests_adapter, "_COOKIE_SOURCE", "_renamed")
    refused = problem("conflict", Set_Cookie="a=b")
    with scripted_server() as api, requests.Session() as session:
        api.script[:] = [Answer(503), refused]
        session.trust_env = False
        session.mount(api.url, requests_adapter.RetryAdapter(catalog, sleep=lambda seconds: None))
        response = session.get(api.url)
    assert (len(api.seen), response.content, session.cookies["a"]) == (2, refused.body, "b")
