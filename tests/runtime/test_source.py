"""The runtime is copied into other people's packages, and read there."""

import ast
import doctest
import sys
from importlib import import_module
from pathlib import Path

import httpx
import httpx2
import pytest
from fastapi import FastAPI
from starlette.testclient import TestClient

from faultbook import runtime
from faultbook.runtime.django import ProblemMiddleware
from support.runtime import reference, reference_bytes, scripted_server

FRAMEWORKS = {
    "django": {"asgiref", "django"},
    "drf": {"django", "rest_framework"},
    "flask": {"flask", "werkzeug"},
    "httpx": {"httpx"},
    "httpx2": {"httpx2"},
    "requests": {"requests", "urllib3"},
    "starlette": {"starlette"},
}
# These names have an example in their docstring. The keys are their modules.
WITH_EXAMPLES = {
    "catalog": {"Catalog", "parse"},
    "client.retry_decision": {"decide"},
    "core.errors": {"ProblemError"},
    "core.field_errors": {"FieldError"},
    "core.problems": {"Problem"},
    "django": {"install"},
    "fastapi": {"problems"},
    "flask": {"install"},
    "httpx": {"RetryTransport"},
    "httpx2": {"RetryTransport"},
    "requests": {"RetryAdapter"},
    "starlette": {"install"},
}
# Their base class explains these attributes.
EXPLAINED_ELSEWHERE = {"ProblemEntry.name", "AsyncEntry.name", "AsyncEntry.key"}
FOLDER = Path(runtime.__file__).parent
SOURCES = {
    ".".join(path.relative_to(FOLDER).with_suffix("").parts): path.read_text("utf-8")
    for path in sorted(FOLDER.rglob("*.py"))
}


def imported_packages(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_it_imports_only_the_standard_library_and_each_adapter_its_framework():
    found = {name: {*imported_packages(source)} - sys.stdlib_module_names for name, source in SOURCES.items()}
    assert {name: packages for name, packages in found.items() if packages} == FRAMEWORKS


def public_names(scope, lines):
    """Yield each public name in a module or a class, and whether a docstring or a comment explains it."""
    for node in scope.body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            if not node.name.startswith("_"):
                yield node.name, bool(ast.get_docstring(node))
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                yield from (
                    (f"{node.name}.{name}", is_explained) for name, is_explained in public_names(node, lines)
                )
        is_method = isinstance(scope, ast.ClassDef) and isinstance(node, ast.FunctionDef)
        for statement in ast.walk(node) if is_method else [node]:
            if not isinstance(statement, ast.Assign | ast.AnnAssign) or "TypeVar(" in ast.unparse(statement):
                continue
            target = ast.unparse(
                statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
            )
            name = target.removeprefix("self.")
            if name.isidentifier() and not name.startswith("_") and (name != target or not is_method):
                above, line = lines[statement.lineno - 2 : statement.lineno]
                yield name, above.lstrip().startswith("#") or "  # " in line


@pytest.mark.parametrize("module", sorted(SOURCES))
def test_every_public_name_has_a_docstring_or_a_comment(module):
    tree = ast.parse(SOURCES[module])
    names = list(public_names(tree, SOURCES[module].splitlines()))
    # An attribute that is assigned in several places needs only one comment.
    explained = {name for name, is_explained in names if is_explained} | EXPLAINED_ELSEWHERE
    assert ast.get_docstring(tree)
    assert {name for name, _ in names} - explained == set()


def test_the_examples_below_are_all_that_there_are():
    assert {module for module, source in SOURCES.items() if ">>> " in source} == WITH_EXAMPLES.keys()


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings_work(module, tmp_path, monkeypatch):
    (tmp_path / "catalog.json").write_bytes(reference_bytes())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(ProblemMiddleware, "responder", None)  # Django's `install` sets it for the process.
    with scripted_server() as api:
        given = {"catalog": reference(), "api_url": api.url, "FastAPI": FastAPI, "TestClient": TestClient}
        given |= {"httpx": httpx, "httpx2": httpx2}
        given |= vars(import_module(f"faultbook.runtime.{module}"))
        examples = {
            node.name: doctest.DocTestParser().get_doctest(text, given, node.name, module, node.lineno)
            for node in ast.walk(ast.parse(SOURCES[module]))
            if isinstance(node, ast.ClassDef | ast.FunctionDef)
            and ">>> " in (text := ast.get_docstring(node) or "")
        }
        assert examples.keys() == WITH_EXAMPLES[module]
        assert [name for name, test in examples.items() if doctest.DocTestRunner().run(test).failed] == []
