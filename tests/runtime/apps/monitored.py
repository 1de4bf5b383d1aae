"""Prints what Sentry, OpenTelemetry and the log see of some requests: `monitored.py FRAMEWORK STEP...`.

The steps are taken in order. It runs as a process of its own, because Sentry patches frameworks for good.
"""

import json
import logging
import pkgutil
import sys

import sentry_sdk
from sentry_sdk.integrations.logging import LoggingIntegration
from sentry_sdk.transport import Transport
from shared import catalog, fail

INTEGRATIONS = {
    "fastapi": [
        "sentry_sdk.integrations.starlette:StarletteIntegration",
        "sentry_sdk.integrations.fastapi:FastApiIntegration",
    ],
    "flask": ["sentry_sdk.integrations.flask:FlaskIntegration"],
    "django": ["sentry_sdk.integrations.django:DjangoIntegration"],
}

framework, *steps = sys.argv[1:]
events, records, spans = [], [], []


class InMemory(Transport):
    def capture_envelope(self, envelope):
        if event := envelope.get_event():
            values = event.get("exception", {}).get("values", [])
            events.append([[value["type"], value["mechanism"]["handled"]] for value in values])


class Recorder(logging.Handler):
    def emit(self, record):
        records.append(self.format(record))


def sentry(*integrations):
    # By default Sentry imports every library that it knows, which takes longer than all the requests.
    sentry_sdk.init(
        "http://key@127.0.0.1/1",
        transport=InMemory,
        auto_enabling_integrations=False,
        integrations=[*integrations, *(pkgutil.resolve_name(name)() for name in INTEGRATIONS[framework])],
    )


def fastapi():
    from fastapi import FastAPI
    from opentelemetry.instrumentation.fastapi import FastAPIInstrumentor
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
    from starlette.testclient import TestClient

    from faultbook.runtime.starlette import install

    app, exporter, provider = FastAPI(debug=True), InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    app.get("/view/{how}")(fail)

    @app.middleware("http")
    async def maybe_fail(request, call_next):
        fail_in_middleware(request.url.path)
        return await call_next(request)

    def get(path):
        exporter.clear()
        response = TestClient(app, raise_server_exceptions=False).get(path)
        for span in exporter.get_finished_spans():
            if span.parent is None:
                spans.append([span.status.status_code.name, [event.name for event in span.events]])
        return response.status_code, response.text

    return get, {
        "install": lambda: install(app, catalog),
        "otel": lambda: FastAPIInstrumentor.instrument_app(app, tracer_provider=provider),
    }


def flask():
    from flask import Flask, request

    from faultbook.runtime.flask import install

    app = Flask(__name__)
    app.get("/view/<how>")(fail)
    app.before_request(lambda: fail_in_middleware(request.path))
    app.add_url_rule("/late/<how>", "late", lambda how: "")

    @app.after_request
    def fail_late(response):
        return fail(request.view_args["how"]) if request.endpoint == "late" else response

    def get(path):
        response = app.test_client().get(path)
        return response.status_code, response.text

    return get, {"install": lambda: install(app, catalog)}


def django():
    from django import setup
    from django.conf import settings
    from django.test import Client
    from django.urls import path

    from faultbook.runtime.django import install

    settings.configure(
        ALLOWED_HOSTS=["testserver"], ROOT_URLCONF=__name__, MIDDLEWARE=[f"{__name__}.django_middleware"]
    )
    setup()
    urlpatterns.append(path("view/<how>", lambda request, how: fail(how)))

    def get(path):
        response = Client(raise_request_exception=False).get(path)
        return response.status_code, response.text

    return get, {"install": lambda: install(settings.MIDDLEWARE, catalog)}


urlpatterns = []


def django_middleware(get_response):
    return lambda request: fail_in_middleware(request.path) or get_response(request)


def fail_in_middleware(path):
    if path.startswith("/middleware/"):
        fail(path.removeprefix("/middleware/"))


get, actions = {"fastapi": fastapi, "flask": flask, "django": django}[framework]()
actions |= {
    "sentry": sentry,
    "sentry-with-log": lambda: sentry(LoggingIntegration(event_level=logging.ERROR)),
}
for step in steps:
    actions[step]()
logging.getLogger("faultbook.runtime").addHandler(Recorder())

seen = {}
for place in ("view", "middleware", "late") if framework == "flask" else ("view", "middleware"):
    for how in ("crash", "upstream", "caused", "while-handling", "unavailable", "limited", "anonymous"):
        events, records, spans = [], [], []
        status, text = get(f"/{place}/{how}")
        seen[f"{place}/{how}"] = {
            "status": status,
            "text": text,
            "events": events,
            "log": records,
            "spans": spans,
        }
print(json.dumps(seen))
