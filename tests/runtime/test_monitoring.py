"""Sentry and OpenTelemetry see the same failures with `install` as without it."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from support.runtime import BASE, reference_bytes

SETUPS = [
    "fastapi sentry otel install",
    "fastapi install otel sentry-with-log",
    "flask sentry install",
    "flask install sentry-with-log",
    "django sentry install",
    "django install sentry-with-log",
]
WITHOUT_INSTALL = {"fastapi": "fastapi sentry otel", "flask": "flask sentry", "django": "django sentry"}
PLACES = [(setup, place) for setup in SETUPS for place in ("view", "middleware")]
AFTER_REQUEST = [(setup, "late") for setup in SETUPS if setup.startswith("flask")]
everywhere = pytest.mark.parametrize(("setup", "place"), PLACES + AFTER_REQUEST)


@pytest.fixture(scope="module")
def observe(tmp_path_factory):
    catalog = tmp_path_factory.mktemp("monitored") / "catalog.json"
    catalog.write_bytes(reference_bytes())

    @cache
    def run(setup):
        command = [sys.executable, Path(__file__).with_name("apps") / "monitored.py", *setup.split()]
        env = {**os.environ, "CATALOG": str(catalog)}
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


# Flask itself logs a crash in `after_request` twice, so that is compared without the log.
@pytest.mark.parametrize(("setup", "place"), [*PLACES, ("flask sentry install", "late")])
@pytest.mark.parametrize("how", ["crash", "upstream"])
def test_a_crash_is_reported_as_without_install(observe, setup, place, how):
    seen = observe(setup)[f"{place}/{how}"]
    without = observe(WITHOUT_INSTALL[setup.split()[0]])[f"{place}/{how}"]
    assert (seen["events"], seen["spans"]) == (without["events"], without["spans"])
    [event] = seen["events"]
    assert event[-1][1] is False  # unhandled
    assert seen["spans"] == ([["ERROR", ["exception"]]] if "otel" in setup else [])
    body = json.loads(seen["text"])
    assert body["type"] == BASE + "internal-error" and "hunter2" not in seen["text"]
    [line] = seen["log"]
    assert body["request_id"] in line


@everywhere
@pytest.mark.parametrize("how", ["caused", "while-handling"])
def test_a_5xx_problem_is_reported_once_with_its_cause(observe, setup, place, how):
    seen = observe(setup)[f"{place}/{how}"]
    assert seen["status"] == 503 and "hunter2" not in seen["text"]
    [event], [record] = seen["events"], seen["log"]
    assert [name for name, _ in event] == ["ConnectionError", "ServiceUnavailable"]
    assert json.loads(seen["text"])["request_id"] in record and "ConnectionError: hunter2" in record


@everywhere
@pytest.mark.parametrize(("how", "status"), [("limited", 429), ("anonymous", 401), ("unavailable", 503)])
def test_a_refusal_is_no_failure(observe, setup, place, how, status):
    seen = observe(setup)[f"{place}/{how}"]
    assert (seen["status"], seen["events"], seen["log"]) == (status, [], [])
    assert not any(events for _, events in seen["spans"])
