"""A received error in the tools that log, store and rebuild it."""

import copy
import io
import json
import pickle
import secrets

import celery
import httpx
import pytest
import requests
import sentry_sdk
import structlog
from sentry_sdk.transport import Transport

from faultbook.exports import output, to_python
from faultbook.registry.catalog_reader import read_catalog
from faultbook.runtime import Budget, ProblemError
from faultbook.runtime.httpx import RetryTransport
from faultbook.runtime.requests import RetryAdapter
from support import BIN
from support.exports import run
from support.runtime import BASE, HANG_UP, problem, reference, reference_bytes, scripted_server

SECRET = secrets.token_hex()  # not in the source, which Sentry quotes
ONCE = Budget(attempts=1)
catalog = reference()


def with_httpx(url):
    with httpx.Client(transport=RetryTransport(catalog, budget=ONCE)) as client:
        client.headers["X-Api-Token"] = SECRET
        catalog.raise_for(client.get(url))


def with_requests(url):
    with requests.Session() as session:
        session.trust_env = False
        session.headers["X-Api-Token"] = SECRET
        session.mount(url, RetryAdapter(catalog, budget=ONCE))
        catalog.raise_for(session.get(url))


def failure(call, answer):
    with scripted_server() as api:
        api.script[:] = [answer]
        del answer  # this frame is reported too
        with pytest.raises((ProblemError, httpx.TransportError, requests.ConnectionError)) as caught:
            call(api.url)
    return caught.value


def sentry_frames(error):
    events = []

    class InMemory(Transport):
        def capture_envelope(self, envelope):
            events.append(envelope.get_event())

    with sentry_sdk.new_scope() as scope:
        scope.set_client(sentry_sdk.Client(transport=InMemory(), default_integrations=False))
        scope.capture_exception(error)
    return events[0]["exception"]["values"][-1]["stacktrace"]["frames"]


@pytest.mark.parametrize("call", [with_httpx, with_requests])
def test_a_responses_credentials_reach_no_tracker_log_or_pickle(call):
    error = failure(call, problem("conflict", Set_Cookie=SECRET, X_New_Token=SECRET, X_Request_ID="r-1"))
    log = io.StringIO()
    processors = [structlog.processors.dict_tracebacks, structlog.processors.JSONRenderer()]
    structlog.wrap_logger(structlog.PrintLogger(log), processors).error(
        "failed", problem=error.problem, exc_info=error
    )
    for record in (json.dumps(sentry_frames(error)), log.getvalue(), repr(pickle.dumps(error))):
        assert "r-1" in record and SECRET not in record


@pytest.mark.parametrize("call", [with_httpx, with_requests])
def test_our_frames_show_no_header_of_the_request(call):
    frames = sentry_frames(failure(call, HANG_UP))
    ours = [frame["vars"] for frame in frames if frame["module"].startswith("faultbook.")]
    assert any("call" in variables for variables in ours) and SECRET not in json.dumps(ours)


def test_the_headers_that_a_client_acts_on_are_kept():
    kept = dict.fromkeys(("retry-after", "x-ratelimit-reset", "ratelimit", "www-authenticate", "allow"), "1")
    others = dict.fromkeys(("Set-Cookie", "Authorization", "Location", "X-RateLimit-Key"), SECRET)
    assert catalog.parse(401, kept | others, b"").headers == kept


def through_celery(error):
    backend = celery.Celery(backend="cache+memory://", set_as_current=False).backend
    backend.mark_as_failure("task", error)
    return backend.get_task_meta("task", cache=False)["result"]


typed = reference()


class Conflict(ProblemError, catalog=typed, slug="conflict"):
    pass


class NotFound(ProblemError, catalog=typed, slug="resource-not-found"):
    def __init__(self, name="thing"):
        super().__init__(f"There is no {name}.")


@pytest.mark.parametrize("slug", ["conflict", "resource-not-found", "forbidden", "unlisted"])
@pytest.mark.parametrize(
    "rebuild", [through_celery, copy.copy, copy.deepcopy, lambda error: pickle.loads(pickle.dumps(error))]
)
def test_a_rebuilt_error_is_still_a_received_one(rebuild, slug):
    # Celery's JSON takes an object with these two names for one of its own.
    body = {"type": BASE + slug, "detail": "動画", "more": {"__type__": "x", "__value__": 1}}
    error = typed.exception(typed.parse(409, {"Retry-After": "3"}, json.dumps(body)))
    rebuilt = rebuild(rebuild(error))
    assert (type(rebuilt), str(rebuilt), rebuilt.problem.slug) == (
        type(error),
        str(error),
        error.problem.slug,
    )
    assert rebuilt.problem._replace(entry=None) == error.problem._replace(entry=None)


def test_our_own_error_stays_ours():
    rebuilt = through_celery(Conflict("Taken."))
    assert (rebuilt.problem.received, rebuilt.problem.detail) == (False, "Taken.")


def test_generated_classes_stay_received_through_celery(tmp_path):
    output.write(
        to_python.package(read_catalog(reference_bytes(), "catalog.json"), "en"), tmp_path / "errors"
    )
    code = """if True:
        import celery, json
        from errors import catalog

        backend = celery.Celery(backend="cache+memory://").backend
        for uri, entry in catalog.types.items():
            error = catalog.exception(catalog.parse(entry.status, {}, json.dumps({"type": uri})))
            backend.mark_as_failure(entry.slug, error)
            rebuilt = backend.get_task_meta(entry.slug)["result"]
            print(type(rebuilt) is type(error) and rebuilt.problem.received)
    """
    assert run([BIN / "python", "-c", code], tmp_path).split() == ["True"] * len(catalog.types)
