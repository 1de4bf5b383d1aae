"""The runtime is copied into other people's packages, and read there."""

import ast
import sys
from pathlib import Path

from faultbook import runtime

FRAMEWORKS = {
    "django": {"asgiref", "django"},
    "drf": {"django", "rest_framework"},
    "flask": {"flask", "werkzeug"},
    "httpx": {"httpx"},
    "httpx2": {"httpx2"},
    "requests": {"requests", "urllib3"},
    "starlette": {"starlette"},
}
MODULES = {path.stem: ast.parse(path.read_bytes()) for path in Path(runtime.__file__).parent.rglob("*.py")}


def imported_packages(module):
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_it_imports_only_the_standard_library_and_each_adapter_its_framework():
    found = {name: {*imported_packages(each)} - sys.stdlib_module_names for name, each in MODULES.items()}
    assert {name: packages for name, packages in found.items() if packages} == FRAMEWORKS


def test_what_users_import_has_a_docstring():
    names = {*runtime.__all__, "install", "problems", "handler", "RetryAdapter", "RetryTransport"}
    public = [
        node
        for name, module in MODULES.items()
        for node in module.body
        if getattr(node, "name", None) in names or (name == "http_errors" and isinstance(node, ast.ClassDef))
    ]
    assert len(public) > 50
    assert [node.name for node in public if not ast.get_docstring(node)] == []
