"""Every command and program in docs/manual/exports.md, and the OpenAPI components in use."""

import re
import shlex
import sys
import zipfile

import pytest

from support import BIN, ROOT, SETTINGS, copy_reference, manual_blocks, shell, succeed, write
from support.exports import bare_python, run

MANUAL = (ROOT / "docs/manual/exports.md").read_text(encoding="utf-8")


def code(language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.S | re.M)
    assert blocks
    return "".join(blocks)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    project = copy_reference(tmp_path_factory.mktemp("manual"))
    for line in code("sh").splitlines():
        succeed(project, *shlex.split(line)[1:])
    return project


def test_python(exported):
    assert bare_python(exported, code("python") + "print(received.slug)") == "unprocessable-entity\n"


def test_publishing_the_python_package(project):
    recipe = manual_blocks("exports", "toml")[0].text
    write(project, {"registry/registry.yaml": SETTINGS + 'version: "1.4"', "pyproject.toml": recipe})
    succeed(project, "export", "python", "--out", "api_errors")
    run([sys.executable, "-c", "from setuptools.build_meta import build_wheel; build_wheel('dist')"], project)
    wheel = project / "dist/api_errors-1.4-py3-none-any.whl"
    assert "api_errors/py.typed" in zipfile.ZipFile(wheel).namelist()
    program = (
        f"import sys; sys.path[0] = {str(wheel)!r}; import api_errors; print(api_errors.catalog.version)"
    )
    assert bare_python(project, program) == "1.4\n"


def test_openapi(exported):
    shell(exported, manual_blocks("operations", "sh")[-1].text)
    write(exported, {"api.yaml": manual_blocks("operations", "yaml")[-1].text})
    assert run([BIN / "openapi-spec-validator", "api.yaml"], exported) == "api.yaml: OK\n"


def test_the_table_of_names(project):
    rows = re.findall(r"^\| (.+?) \| (.+?) \|", MANUAL.partition("## Names")[2].partition("##")[0], re.M)[1:]
    slugs = [slug for cell, _ in rows for slug in re.findall("`(.+?)`", cell) if not slug.isupper()]
    names = [name for _, cell in rows for name in re.findall("`(.+?)`", cell)]
    write(project, {f"registry/problems/{slug}.yaml": "status: 400\ntitle: T\n" for slug in slugs})
    succeed(project, "export", "python", "--out", "errors")
    found = bare_python(
        project, f"from errors import *; print(*(type(catalog.error(s)).__name__ for s in {slugs}))"
    )
    assert found.split() == names != []
