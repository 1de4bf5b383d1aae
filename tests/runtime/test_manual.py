"""The code on the manual's pages for servers, clients and `explain`, run as written."""

import json
import os
import re
import subprocess
import sys

import httpx
import pytest

from faultbook.runtime.server.framework_types import GENERAL_NAMES
from support import BIN, ROOT, copy_reference, free_port, program, server, succeed, write
from support.runtime import problem, reference, reference_bytes, scripted_server

PAGES = {
    name: (ROOT / "docs/manual" / f"{name}.md").read_text("utf-8")
    for name in ("servers", "clients", "explain")
}
FILES = dict(re.findall(r'(?ms)^```\w+ title="(.+?)"\n(.*?)^```', "".join(PAGES.values())))
UVICORN = ["uvicorn", "--host", "127.0.0.1"]
SERVERS = {
    "fastapi_app.py": [*UVICORN, "fastapi_app:app", "--port"],
    "flask_app.py": ["flask", "--app", "flask_app", "run", "--host", "127.0.0.1", "--port"],
    "settings.py": [*UVICORN, "--factory", "django.core.asgi:get_asgi_application", "--port"],
    "rest_settings.py": [*UVICORN, "--factory", "django.core.asgi:get_asgi_application", "--port"],
}
# The page shows only the line that REST framework adds to Django's files.
REST_FILES = {
    "rest_settings.py": FILES["rest_settings.py"]
    + "from settings import *\nROOT_URLCONF = 'rest_urls'\n"
    + "INSTALLED_APPS = ['django.contrib.auth', 'django.contrib.contenttypes']\n",
    "rest_urls.py": FILES["urls.py"].replace(
        "def get_run", "from rest_framework.decorators import api_view\n@api_view()\ndef get_run"
    ),
}
MARSHMALLOW = """
from marshmallow import Schema, fields
from checking import catalog, check, too_long
try:
    person = fields.Nested({"age": fields.Int()})
    check(Schema.from_dict({"people": fields.List(person)})(), {"people": [{"age": "hunter2"}, 1]})
except catalog.error_class as error:
    print(error.problem.extensions["errors"], too_long.message())
"""
IN_FLIGHT = reference().problems["idempotency-in-flight"]
SCRIPTS = {
    "build.py": "",
    "by_hand.py": "",
    "in_japanese.py": "",
    "failed.py": "",
    "with_httpx.py": "Try later with the key {key}\n",
    "with_requests.py": f"{IN_FLIGHT.title()} {IN_FLIGHT.page('ja')}\n",
}


@pytest.fixture(scope="module")
def shop_catalog():
    return succeed(ROOT / "examples/shop", "export", "catalog").stdout.encode()


@pytest.fixture
def folder(tmp_path, shop_catalog):
    return write(
        tmp_path, {**FILES, **REST_FILES, "catalog.json": reference_bytes(), "shop.json": shop_catalog}
    )


@pytest.fixture
def api():
    with scripted_server() as api:
        api.script[:] = [problem("rate-limit-exceeded", Retry_After="0"), problem(IN_FLIGHT.slug)]
        yield api


def run(command, folder, api):
    env = {
        **os.environ,
        "API_URL": api.url,
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "no_proxy": "*",
    }
    result = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_every_block_of_python_is_run():
    assert FILES.keys() == {*SERVERS, *SCRIPTS, "urls.py", "checking.py", "existing.py", "response"}
    assert "```python\n" not in "".join(PAGES.values())


@pytest.mark.parametrize("name", SERVERS)
def test_a_server_sends_the_response_shown(folder, name):
    port = free_port()
    env = {**os.environ, "DJANGO_SETTINGS_MODULE": name.removesuffix(".py")}
    with server([sys.executable, "-m", *SERVERS[name], port], port, cwd=folder, env=env) as url:
        response = httpx.get(f"{url}/runs/7?token=x", trust_env=False)
    assert response.json() == json.loads(FILES["response"]) | {"request_id": response.headers["x-request-id"]}


def test_an_existing_service_keeps_its_old_fields(folder):
    port = free_port()
    with server([sys.executable, "-m", *UVICORN, "existing:app", "--port", port], port, cwd=folder) as url:
        body = httpx.get(f"{url}/invoices/inv_42", trust_env=False).json()
    assert (body["status"], body["invoice_id"]) == (404, "inv_42")
    assert body["error"] == {"code": "E1001", "message": "Invoice inv_42 was not found."}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script(folder, api, name):
    output = run([sys.executable, name], folder, api)
    assert output == SCRIPTS[name].format(key=api.seen and api.seen[1].key)


def test_marshmallow(folder, api):
    items = [
        {"code": "invalid", "detail": "Not a valid integer.", "pointer": "#/people/0/age"},
        {"code": "invalid", "detail": "Invalid input type.", "pointer": "#/people/1"},
    ]
    assert run([sys.executable, "-c", MARSHMALLOW], folder, api) == f"{items} Use at most 80 characters.\n"


def test_the_commands(tmp_path, api):
    program("curl")
    commands = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", "".join(PAGES.values())))
    output = run([program("sh"), "-ec", commands], copy_reference(tmp_path), api)
    for expected in (
        "409 Idempotency key is in use",
        "再試行できますか",
        "This response asks you to wait 0 s.",
    ):
        assert expected in output


def test_the_table_of_general_names_is_the_runtimes():
    rows = re.findall(r"(?m)^\| ([0-9]{3}|validation) \| (.*) \|$", PAGES["servers"])
    shown = {kind: tuple(re.findall("`(.+?)`", names)) for kind, names in rows}
    assert shown == {str(kind): names for kind, names in GENERAL_NAMES.items()}
