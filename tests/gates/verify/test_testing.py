"""`verify_response`, on the responses of the frameworks' test clients."""

import json
import subprocess
import sys

import flask
import httpx
import pytest
from starlette.responses import JSONResponse

from faultbook.common.findings import UserError
from faultbook.testing import verify_response
from support import write
from support.gates import PROBLEM_JSON, body, put_registry


def by_httpx(content):
    return httpx.Response(409, content=json.dumps(content), headers={"Content-Type": PROBLEM_JSON})


def by_starlette(content):
    return JSONResponse(content, 409, media_type=PROBLEM_JSON)


def by_flask(content):
    app = flask.Flask(__name__)
    app.get("/")(lambda: (content, 409, {"Content-Type": PROBLEM_JSON}))
    return app.test_client().get("/")


@pytest.mark.parametrize("respond", [by_httpx, by_starlette, by_flask])
def test_a_drifted_response_fails(tmp_path, respond):
    assert verify_response(respond(body()), put_registry(tmp_path)) == []
    with pytest.raises(AssertionError, match=r"error\[title-drift\]"):
        verify_response(respond(body(title="Busy")), str(tmp_path))


DJANGO = """
import sys
import django
from django.conf import settings
from django.http import HttpResponse
from django.test import Client
from django.urls import path
from faultbook.testing import verify_response

settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["*"], SECRET_KEY="test")
django.setup()
urlpatterns = [path("", lambda request: HttpResponse(sys.argv[1], "application/problem+json", status=409))]
findings = verify_response(Client().get("/")) + verify_response(Client().head("/"))
print(*(finding.rule for finding in findings))
"""


def test_django_with_the_project_found_above_the_working_directory(tmp_path):
    # In a process of its own: Django's settings are global.
    write(put_registry(tmp_path), {"api/tests/run.py": DJANGO})
    command = [sys.executable, "run.py", json.dumps(body(title=...))]
    result = subprocess.run(command, cwd=tmp_path / "api/tests", capture_output=True, text=True)
    assert result.stdout == "missing-member body-not-recorded\n", result.stderr


def test_warnings_fail_only_when_strict(tmp_path):
    put_registry(tmp_path, {"problems/conflict deprecated": True})
    assert [finding.rule for finding in verify_response(by_httpx(body()), tmp_path)] == ["deprecated-type"]
    with pytest.raises(AssertionError, match="deprecated-type"):
        verify_response(by_httpx(body()), tmp_path, strict=True)


def test_misuse_is_not_a_pass(tmp_path):
    with pytest.raises(TypeError, match="not dict"):
        verify_response(body(), put_registry(tmp_path / "sound"))
    with pytest.raises(UserError, match=r"conflict\.yaml"):
        verify_response(
            by_httpx(body()), put_registry(tmp_path / "faulty", {"problems/conflict title": None})
        )
