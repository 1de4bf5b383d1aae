"""Loading, building and exceptions; and what must hold for any input."""

import io
import json
import pickle
import subprocess
import sys
from email.utils import formatdate

import flask
import httpx
import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st
from starlette.responses import Response as StarletteResponse

from faultbook.runtime import Budget, Catalog, CatalogError, ProblemError
from faultbook.runtime.client import parsing
from faultbook.runtime.client.responses import read_response
from support import SETTINGS
from support.runtime import BASE, catalog_of, reference, reference_bytes

catalog = reference()


def test_the_runtime_imports_only_the_standard_library():
    code = (
        "import sys; before = set(sys.modules)\n"
        "import faultbook.runtime, faultbook.runtime.server.responder, faultbook.runtime.client.retry_loop\n"
        "print(*{name.partition('.')[0] for name in sys.modules.keys() - before} - sys.stdlib_module_names)"
    )
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert imported - {"_missing_stdlib_info"} == {"faultbook"}  # Python 3.15's own, which it does not list


def test_load_takes_a_file_as_an_editor_may_save_it(tmp_path):
    path = tmp_path / "カタログ 1.json"
    path.write_bytes(b"\xef\xbb\xbf" + reference_bytes().replace(b"\n", b"\r\n"))
    assert Catalog.load(str(path)).problems.keys() == catalog.problems.keys()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": 2}', "format 2, and this runtime reads up to 1: upgrade"),
        (b"<html>", "it is not JSON"),
        (b"[" * 100_000, "it is not JSON"),
        (b"[]", "it has no `format`"),
        (b'{"format": 1}', "the field 'name' is missing"),
        (b'{"format": 1, "name": "x", "locales": 3}', "a field has the wrong type"),
    ],
    ids=lambda value: value[:20],
)
def test_load_refuses(tmp_path, content, message):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(CatalogError, match=f"bad.json.*{message}"):
        Catalog.load(tmp_path / "bad.json")


def test_a_known_type_leads_to_its_page_in_any_locale():
    problem = catalog.parse(409, None, json.dumps({"type": BASE + "conflict"}))
    assert problem.page() == problem.page("fr") == BASE + "conflict/"
    assert problem.page("ja-JP") == BASE.replace("/errors/", "/ja/errors/") + "conflict/"
    assert catalog.parse(409, None, None).page() is None


@pytest.mark.parametrize(
    "body",
    [
        b"[" * 10**6,
        b'{"a":' * 10**5,
        b'{"a":' + b"9" * 10**5 + b"}",
        b'{"detail":"d"}' + b" " * parsing.MAX_BODY_BYTES,
    ],
    ids=["arrays", "objects", "digits", "size"],
)
def test_an_absurd_body_is_blank(body):
    assert catalog.parse(502, {}, body).as_dict() == {
        "type": "about:blank",
        "title": "Bad Gateway",
        "status": 502,
    }


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text()
    | st.sampled_from(sorted(catalog.types)),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)
names = st.sampled_from([*sorted(parsing.STANDARD_MEMBERS), *catalog.members, "code", "error"])
bodies = st.binary() | st.dictionaries(names, json_values).map(json.dumps)


@given(st.integers(400, 599), st.text(), bodies, st.none() | st.text())
def test_anything_parses_and_gets_a_bounded_decision(status, retry_after, body, url):
    problem = catalog.parse(status, {"Retry-After": retry_after}, body, url=url)
    assert problem.status == status and isinstance(problem.type, str) and problem.title
    assert 0 <= catalog.retry(problem, method="GET").delay <= Budget().total_wait
    assert str(catalog.exception(problem)).replace("\u3000", "").isprintable()
    catalog.parse_async(body)


@given(
    st.integers(0, 10**7), st.sampled_from([429, 500, 503]), st.booleans(), st.floats(0, 1), st.integers(1, 3)
)
def test_no_retry_comes_early(seconds, status, as_date, random, attempt):
    now = 1_800_000_000
    problem = catalog.parse(
        status, {"Retry-After": formatdate(now + seconds, usegmt=True) if as_date else seconds}, b""
    )
    decision = catalog.retry(problem, method="GET", now=now, random=random, attempt=attempt)
    assert decision.delay >= seconds if seconds <= 60 else not decision.retry


def test_the_reference_registry_retries_no_4xx_but_429():
    retried = {
        status
        for status in range(400, 500)
        for uri in (*catalog.types, "about:blank", "urn:unknown")
        if catalog.retry(
            catalog.parse(status, {"Retry-After": "1"}, json.dumps({"type": uri})),
            method="GET",
            keyed=True,
            safe=True,
        )
    }
    assert retried == {429}


@pytest.fixture
def strict(tmp_path):
    members = """\
members:
  limit: {schema: {type: integer}, description: x}
  violated-policies: {schema: {type: array}, description: x}
"""
    entry = """\
status: 429
other_statuses: [403]
title: Spent
members: {limit: {required: true}, violated-policies: {}}
"""
    return catalog_of(
        tmp_path, {"registry/registry.yaml": SETTINGS + members, "registry/problems/spent.yaml": entry}
    )


def test_error_builds_the_body(strict):
    error = strict.error("spent", status=403, limit=0, members={"violated-policies": ("daily",)})
    assert error.problem.as_dict() == {
        "type": "https://docs.acme.example/errors/spent",
        "title": "Spent",
        "status": 403,
        "limit": 0,
        "violated-policies": ["daily"],
    }


@pytest.mark.parametrize(
    ("slug", "arguments", "kind", "message"),
    [
        ("spnet", {}, LookupError, "`spnet` is not a problem type of Acme API: did you mean `spent`"),
        ("spent", {}, TypeError, "`spent` requires the member `limit`"),
        ("spent", {"limit": None}, TypeError, "requires the member `limit`"),
        ("spent", {"limt": 1}, TypeError, "`limt` is not a member of `spent`: did you mean `limit`"),
        ("spent", {"limit": "1"}, TypeError, "has the type `integer`, not str"),
        ("spent", {"limit": float("nan")}, TypeError, "cannot be sent as JSON"),
        ("spent", {"limit": 1, "status": 500}, ValueError, "not sent with status 500"),
        ("spent", {"limit": 1, "detail": OSError()}, TypeError, "`detail` must be a string"),
        (
            "spent",
            {"limit": 1, "headers": {"A": "b\r\nC: d"}},
            ValueError,
            "the header 'a' holds a character",
        ),
    ],
)
def test_a_mistake_says_what_it_is(strict, slug, arguments, kind, message):
    with pytest.raises(kind, match=message):
        strict.error(slug, **arguments)


def test_a_subclass_is_raised_by_servers_and_caught_by_clients(strict):
    class Spent(ProblemError, catalog=strict, slug="spent"):
        pass

    assert type(strict.error("spent", limit=1)) is Spent
    assert not Spent(limit=1).problem.received
    with pytest.raises(Spent) as caught:  # though the required member is missing
        strict.raise_for(httpx.Response(429, json={"type": strict.problems["spent"].type}))
    assert caught.value.problem.received
    strict.raise_for(httpx.Response(200))


def test_an_error_crosses_processes_and_logs_no_cookie():
    error = catalog.exception(
        catalog.parse(
            409, {"Set-Cookie": "secret"}, json.dumps({"type": BASE + "conflict", "detail": "a\nb\x1b"})
        )
    )
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.problem.slug, str(copy)) == ("conflict", str(error))
    assert "a\\nb\\x1b" in str(error) and "secret" not in repr(error) + repr(error.problem)


def test_an_asynchronous_error_is_built_and_read_back():
    error = catalog.async_error("processing_failed", "Too dark.", locale="ja")
    failure = catalog.parse_async({"error": error})
    assert list(error) == ["code", "title", "detail", "next_action"]
    assert (failure.title, failure.detail) == (failure.entry.title("ja"), "Too dark.")
    with pytest.raises(LookupError, match="did you mean `processing_failed`"):
        catalog.async_error("processing-failed")


def from_requests():
    response = requests.Response()
    response.status_code, response.raw = 409, io.BytesIO(b"body")
    response.headers["X-A"] = "1"
    response.request = requests.Request("GET", "http://127.0.0.1/a").prepare()
    return response


def from_flask_client():
    app = flask.Flask(__name__)
    app.add_url_rule("/a", "a", lambda: ("body", 409, {"X-A": "1"}))
    return app.test_client().get("http://127.0.0.1/a")


@pytest.mark.parametrize(
    ("make", "url"),
    [
        (lambda: httpx.Response(409, headers={"X-A": "1"}, content=b"body"), None),
        (lambda: StarletteResponse(b"body", 409, {"X-A": "1"}), None),
        (lambda: flask.Response(b"body", 409, {"X-A": "1"}), None),
        (from_requests, "http://127.0.0.1/a"),
        (from_flask_client, "http://127.0.0.1/a"),
    ],
)
def test_each_librarys_response_is_read(make, url):
    response = read_response(make())
    assert (response.status, response.headers["x-a"], response.body, response.url) == (409, "1", b"body", url)


def test_djangos_response_is_read():
    # In a process of its own, because Django's settings are global.
    code = """\
import django.conf, django.http, django.test, django.urls
from faultbook.runtime.client.responses import read_response
django.conf.settings.configure(ROOT_URLCONF="__main__", ALLOWED_HOSTS=["testserver"])
urlpatterns = [django.urls.path("a", lambda request: django.http.HttpResponse("body", status=409))]
response = read_response(django.test.Client().get("/a"))
print(response.status, response.body, response.url)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", code], text=True)
        == "409 b'body' http://testserver/a\n"
    )
