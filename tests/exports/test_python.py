import re
from pathlib import Path

import pytest

from faultbook import runtime
from support import ROOT, copy_reference, make_project, snapshot, succeed, write
from support.exports import MEMBERS, NASTY, awkward_project, bare_python, mypy

TYPED_USE = """\
from typing import assert_type

import awkward
import empty
from deepframe import AsyncCode, ProblemError, RateLimitExceeded, UnprocessableEntity, ValidationError

error: ProblemError = RateLimitExceeded(headers={"Retry-After": 3})
assert_type(UnprocessableEntity(admission_constant="X").admission_constant, str | None)
assert_type((ValidationError(errors=[{"pointer": "#/a"}]).errors or [])[0].get("detail"), str | None)
code: str = AsyncCode.ProcessingFailed
awkward.Everything(limit=1, plan="free", tree={"name": "a", "children": [{"name": "b", "note": None}]})
awkward.Everything(limit=1, scoped=[1.5], json={"a": {"b": "c"}}, class_="c", violated_policies="v")

UnprocessableEntity(admission_constant=1)  # type: ignore[arg-type]
RateLimitExceeded(admission_constant="X")  # type: ignore[call-arg]
RateLimitExceeded().admission_constant  # type: ignore[attr-defined]
awkward.Everything()  # type: ignore[call-arg]
awkward.Everything(limit=1, plan="gold")  # type: ignore[arg-type]
awkward.Everything(limit=1, scoped=["a"])  # type: ignore[list-item]
awkward.Everything(limit=1, tree={"name": "a", "children": [{}]})  # type: ignore[arg-type]
"""


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    # Every name that the module itself uses is a slug too.
    own_names = re.findall(r"\b[A-Z]\w+", (ROOT / "templates/exports/python.py.jinja").read_text())
    projects = {
        "deepframe": copy_reference(tmp_path_factory.mktemp("reference")),
        "awkward": awkward_project(tmp_path_factory.mktemp("awkward"), [*own_names, *runtime.__all__]),
        "empty": make_project(tmp_path_factory.mktemp("empty")),
    }
    for name, project in projects.items():
        succeed(project, "export", "python", "--out", folder / name)
    return folder


def test_strict_types_accept_right_use_and_catch_mistakes(packages):
    mypy(write(packages, {"use.py": TYPED_USE}), "use.py", "deepframe")


def test_the_runtime_is_copied_as_it_is(packages):
    source = {
        name: code for name, code in snapshot(Path(runtime.__file__).parent).items() if name.endswith(".py")
    }
    del source["core/common_members.py"]  # which is written for the registry
    copies = snapshot(packages / "empty/runtime")
    for library in ("django", "drf", "flask", "httpx", "httpx2", "requests", "starlette"):
        name = f"{library}.py"  # an adapter gains comments for type checkers
        assert re.fullmatch(rb"(#.*\n)+" + re.escape(source.pop(name)), copies[name])
    assert source.items() <= copies.items()


def test_what_a_server_raises_a_client_catches_without_faultbook(packages):
    code = """if True:
        import importlib.util, json, pickle, empty
        from deepframe import *

        assert importlib.util.find_spec("faultbook") is None
        sent = UnprocessableEntity("No.", admission_constant="X").problem
        try:
            raise catalog.exception(catalog.parse(sent.status, {}, json.dumps(sent.as_dict())))
        except UnprocessableEntity as error:
            error = pickle.loads(pickle.dumps(error))
            print(error.problem.status, error.problem.detail, error.admission_constant, error.admitted_values)
        print(type(catalog.error("rate-limit-exceeded")).__name__, RateLimitExceeded().problem.status)
        print(catalog.async_error(AsyncCode.ProcessingFailed)["next_action"])
    """
    assert bare_python(packages, code) == "422 No. X None\nRateLimitExceeded 429\nUpload the video again.\n"


def test_every_slug_and_member_works_and_text_stays_text(packages):
    code = f"""if True:
        import inspect, warnings, awkward
        from awkward import *

        warnings.filterwarnings("ignore", "`old` is deprecated")
        assert catalog.name == {NASTY!r}
        for slug in catalog.problems.keys() - {{"everything"}}:
            error_class = type(catalog.error(slug))
            assert getattr(awkward, error_class.__name__) is error_class
            assert (error_class().problem.slug, error_class().problem.title) == (slug, {NASTY!r})
            assert {NASTY!r} in error_class.__doc__
        assert sorted(AsyncCode) == sorted(catalog.async_errors)
        assert TimeoutError.__module__ == "builtins"

        keywords = set(inspect.signature(Everything).parameters)
        keywords -= {{"detail", "status", "instance", "headers"}}
        given = {{name: name for name in keywords}} | {{"limit": 1, "tree": {{}}, "scoped": []}}
        error = Everything(**given)
        assert {{name: getattr(error, name) for name in keywords}} == given
        assert error.problem.extensions.keys() == {set(MEMBERS)!r}
        print(Problem404().problem.slug, Import().problem.slug, error.problem.extensions["violated-policies"])
    """
    assert bare_python(packages, code) == "404 import violated_policies\n"


def test_the_package_works_inside_another(project):
    succeed(project, "export", "python", "--out", "sdk/errors")
    assert bare_python(project, "from sdk.errors import catalog; print(catalog.name)") == "Acme API\n"
