"""The package works away from the checkout, as a wheel and from git."""

import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile

import pytest
from packaging.requirements import Requirement

from support import ROOT, program, snapshot

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in ("generator", "templates"):
        shutil.copytree(
            ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info")
        )
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = [program("git"), "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "Source"]):
        subprocess.run([*git, *words], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, f"git+{source.as_uri()}"], check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_source_and_template(source, wheel):
    expected = {
        *snapshot(source / "generator"),
        *("faultbook/templates/" + name for name in snapshot(source / "templates")),
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("faultbook/")} == expected


@pytest.mark.parametrize(
    ("name", "breaking"), [("comrak-ext", "0.3"), ("httpx", "1.0.dev1"), ("openpyxl", "3.2")]
)
def test_a_dependency_is_capped_below_its_next_breaking_version(name, breaking):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    [required] = (found for found in map(Requirement, project["dependencies"]) if found.name == name)
    assert not required.specifier.contains(breaking, prereleases=True)


def test_from_an_empty_folder_to_a_site(wheel, tmp_path):
    venv.create(tmp_path / "venv")
    # The dependencies come from this environment. Its own Faultbook does not: that needs its .pth file run.
    (next(tmp_path.glob("venv/lib/*/site-packages")) / "dependencies.pth").write_text(
        sysconfig.get_path("purelib")
    )
    python = tmp_path / "venv/bin/python"
    subprocess.run([*PIP, "--python", python, "install", *OFFLINE, "--ignore-installed", wheel], check=True)
    project = tmp_path / "新しい project"
    project.mkdir()
    steps = ("init", "check --strict", "new gone --status 410", "check", "build", "export python --out sdk")
    for words in steps:
        subprocess.run([tmp_path / "venv/bin/faultbook", *words.split()], cwd=project, check=True)
    assert "410 Gone" in (project / "site/ja/errors/gone/index.html").read_text(encoding="utf-8")
    where = subprocess.check_output(
        [python, "-c", "import faultbook.templates as t; print(t.__file__)"], cwd=project, text=True
    )
    assert where.startswith(str(tmp_path))
