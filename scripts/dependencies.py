"""Check that the dependencies have wheels everywhere, and that their lowest declared versions work."""

import os
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

from environment import BIN, ROOT

PLATFORMS = ("windows", "aarch64-apple-darwin", "x86_64-apple-darwin", "linux")
PYTHONS = ("3.11", "3.12", "3.13", "3.14")


def uv(*arguments: str | Path) -> None:
    command = [sys.executable, "-m", "uv", "--quiet", "--no-python-downloads", *map(str, arguments)]
    if subprocess.call(command, cwd=ROOT, stdout=subprocess.DEVNULL):
        sys.exit(f"This failed: {' '.join(command)}")


def resolve_everywhere() -> None:
    for platform, python in product(PLATFORMS, PYTHONS):
        target = (f"--python-platform={platform}", f"--python-version={python}")
        uv("pip", "compile", "--only-binary=:all:", "--extra=zensical", *target, "pyproject.toml")


def work_on_lowest_versions(venv: Path) -> None:
    uv("venv", "--python", sys.executable, venv)
    lowest = ("--resolution=lowest-direct", "--only-binary=:all:", "--requirements=pyproject.toml")
    uv("pip", "install", "--python", venv, *lowest)
    uv("pip", "install", "--python", venv, "--no-deps", "--editable", ".")
    os.environ["FAULTBOOK_COMMAND"] = str(venv / BIN.name / "faultbook")
    if subprocess.call([sys.executable, "-m", "pytest", "-q", "tests/project/test_main_job.py"], cwd=ROOT):
        sys.exit("The main job fails on the lowest declared versions.")


resolve_everywhere()
with tempfile.TemporaryDirectory() as folder:
    work_on_lowest_versions(Path(folder, "venv"))
