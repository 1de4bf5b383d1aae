"""The Python export as a team ships it: params, renames, status classes, and type checkers."""

import importlib.util
import json
import shutil
import sysconfig
import venv
from pathlib import Path

import pytest

from support import BIN, ROOT, SETTINGS, faultbook, make_project, program, succeed, write
from support.exports import awkward_project, bare_python, mypy, run

TYPED_USE = """\
from typing import assert_type

import httpx

import knotty
import shop
from shop.runtime.httpx import RetryTransport

httpx.Client(transport=RetryTransport(shop.catalog, httpx.HTTPTransport(), safe=lambda sent: sent.url == ""))
error = shop.BillingCardDeclined(amount=1, last4="0005")
assert_type(error.amount, int | None)
assert_type(error.request_id, str | None)
assert_type(shop.MailVariableMissing(names=["a"]).names, list[str] | None)
shop.async_error.BillingExportFailed(month="May", locale="ja")
try:
    pass
except knotty.http_errors.Conflict as unlisted:
    assert_type(unlisted.shard, int | None)
    assert_type(unlisted.attempts, int)

shop.BillingCardDeclined(amount=1)  # type: ignore[call-arg]
shop.BillingCardDeclined(amount="1", last4="0005")  # type: ignore[arg-type]
shop.async_error.BillingExportFailed()  # type: ignore[call-arg]
shop.async_error.BillingExportFailed(month=5)  # type: ignore[arg-type]
"""
KNOTTY = {
    "registry/registry.yaml": SETTINGS
    + """\
members:
  shard: {schema: {type: integer}, common: true}
  code: {schema: {type: integer}, common: true}
  attempts: {schema: {type: integer}, example: 9}
""",
    "registry/problems/first.yaml": "deprecated: {replaced_by: second}\n",
    "registry/problems/second.yaml": "deprecated: {replaced_by: third}\n",
    "registry/problems/other.yaml": "deprecated: {replaced_by: third}\nstatus: 404\nparams: [size]\n",
    "registry/problems/third.yaml": """
        status: 409
        other_statuses: [423]
        code: "1001"
        title: Third
        members: {code: required, attempts: optional}
        params: {size: {schema: {type: integer}, example: 1}}
    """,
    "registry/problems/odd.yaml": """
        status: 400
        title: Names
        detail: "{class} {headers} {members} {str}"
        params: [class, headers, members, str, status_code, ProblemError]
    """,
    "registry/async/old.yaml": "deprecated: {replaced_by: names}\n",
    "registry/async/names.yaml": "title: Names\nparams: [locale, catalog, members, name]\n",
}


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdk")
    shop = shutil.copytree(ROOT / "examples/shop", folder / "project")
    succeed(shop, "export", "python", "--out", folder / "shop")
    succeed(
        shop,
        "export",
        "python",
        "--out",
        folder / "mail",
        "--group",
        "mail",
        "--locale",
        "ja",
        "--client-only",
    )
    for name, project in {
        "knotty": make_project(tmp_path_factory.mktemp("knotty"), KNOTTY),
        "awkward": awkward_project(tmp_path_factory.mktemp("awkward")),
    }.items():
        succeed(project, "export", "python", "--out", folder / name, "--client-only")
    return write(folder, {"use.py": TYPED_USE})


@pytest.fixture(scope="module")
def only_httpx(tmp_path_factory):
    """The interpreter of an environment that holds httpx and what it depends on."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    for name in ("httpx", "httpcore", "h11", "anyio", "certifi", "idna"):
        shutil.copytree(Path(importlib.util.find_spec(name).origin).parent, Path(paths["purelib"], name))
    return shutil.which("python", path=paths["scripts"])


def test_mypy_passes_beside_httpx_alone(packages, only_httpx):
    mypy(packages, "--python-executable", only_httpx, "use.py", "shop", "mail", "knotty")


def test_pyright_passes_beside_httpx_alone(packages, only_httpx):
    settings = {"include": ["use.py", "shop", "mail", "knotty", "awkward"]}
    write(packages, {"pyrightconfig.json": json.dumps(settings)})
    # The copy inside the Python package, whose own command would look for a newer one.
    pyright = Path(importlib.util.find_spec("pyright").origin).with_name("dist") / "index.js"
    run([program("node"), pyright, "--warnings", "--pythonpath", only_httpx], packages)


def test_a_client_only_package_has_no_server_and_works(packages, only_httpx):
    modules = {path.stem for path in (packages / "mail/runtime").iterdir()}
    assert modules >= {"httpx", "httpx2", "requests"}
    assert not modules & {"starlette", "fastapi", "flask", "django", "drf", "responder", "validation"}
    code = """if True:
        import httpx, mail
        from mail.runtime.httpx import RetryTransport

        body = {"error": {"code": "E2001", "template": "welcome"}}
        server = httpx.MockTransport(lambda _: httpx.Response(404, json=body))
        transport = RetryTransport(mail.catalog, server)
        try:
            mail.catalog.raise_for(httpx.Client(transport=transport).get("http://127.0.0.1/"))
        except mail.MailTemplateNotFound as error:
            print(error.problem.message("ja"), *error.__doc__.split())
    """
    assert run([only_httpx, "-X", "utf8", "-c", code], packages) == (
        "welcome という名前のメールテンプレートはありません。 404 メールテンプレートが見つかりません "
        "https://docs.shop.example/ja/errors/mail/template-not-found/\n"
    )


def test_every_name_of_a_renamed_type_catches_every_other(packages):
    code = """if True:
        import json, pickle, warnings
        from knotty import *

        for slug in ("first", "second", "other", "third"):
            for status, by_status in ((409, http_errors.Conflict), (423, http_errors.Locked)):
                body = json.dumps({"type": catalog.problems[slug].type})
                error = pickle.loads(pickle.dumps(catalog.exception(catalog.parse(status, {}, body))))
                assert all(isinstance(error, name) for name in (First, Second, Other, Third, by_status))
                assert error.problem.slug == slug
        assert isinstance(Third(size=1), First)

        with warnings.catch_warnings(record=True, action="always") as caught:
            print(First(size=1).problem.slug)
            async_error.Old(locale_="", catalog="", members="", name="")
        print(*(f"{warning.filename}:{warning.lineno}" for warning in caught))
    """
    assert bare_python(packages, code) == "first\n<string>:14 <string>:15\n"


def test_values_named_like_something_else_keep_apart_from_it(packages):
    code = """if True:
        from knotty import *

        error = Third(size=1, attempts=9, shard=2)
        print(error.code, error.code_ + 1, error.attempts, error.attempts_)
        error = Odd(class_="a", headers_="b", members="c", str_="d", status_code="e", ProblemError_="f")
        print(error.problem.detail, error.status_code, error.status_code_)
        print(*async_error.Names(locale_="a", catalog="b", members="c", name="d").values())
        print(catalog.exception(catalog.parse(409, {}, '{"type": "urn:new", "shard": 2}')).shard)
    """
    assert bare_python(packages, code) == "1001 1002 1 9\na b c d 400 e\nnames Names b a c d\n2\n"


def test_a_received_error_with_required_params_passes_through_celery(packages):
    code = """if True:
        import celery, shop

        problem = shop.catalog.parse(502, {}, '{"code": "E1001", "invoice_id": "7"}')
        backend = celery.Celery(backend="cache+memory://").backend
        backend.mark_as_failure("task", shop.catalog.exception(problem._replace(attempts=2)))
        error = backend.get_task_meta("task")["result"]
        print(type(error).__name__, error.invoice_id, error.attempts)
        assert isinstance(error, shop.http_errors.BadGateway)
    """
    assert run([BIN / "python", "-c", code], packages) == "BillingInvoiceNotFound 7 2\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["python", "--out", "errors", "--locale", "fr"], "there is no locale `fr`"),
        (["catalog", "--client-only"], "--client-only is not an option of the catalog export"),
    ],
)
def test_an_option_that_cannot_be_met_is_refused(project, arguments, message):
    result = faultbook(project, "export", *arguments)
    assert result.returncode == 2 and message in result.stderr
