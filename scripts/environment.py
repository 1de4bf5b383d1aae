"""The checkout's virtual environment, made on first use. Standard library only."""

import compileall
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")


def install(extra: str = "") -> None:
    """Install Faultbook from this checkout, unless that was done for today's pyproject.toml."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an old Python reaches first
        sys.exit("Faultbook needs Python 3.11 or later.")
    # pip compiles what it installs, but not an editable source, which would then start slowly wherever
    # PYTHONDONTWRITEBYTECODE is set.
    compileall.compile_dir(ROOT / "generator", quiet=1)
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed-{extra or 'core'}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv ...", file=sys.stderr)
    if not any(BIN.glob("pip*")):
        venv.create(VENV, with_pip=True)
    target = f".[{extra}]" if extra else "."
    if run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted)


def run(program: str, *arguments: str) -> int:
    try:
        return subprocess.call([BIN / program, *arguments], cwd=ROOT)
    except KeyboardInterrupt:
        return 130
