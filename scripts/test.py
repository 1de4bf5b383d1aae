"""Run the tests, or with `--quick` those that take under a minute together. Other arguments go to pytest."""

import shutil
import subprocess
import sys

from environment import ROOT, install, run

install("test")
arguments = sys.argv[1:]
if "--quick" in arguments:
    arguments[arguments.index("--quick")] = "@tests/quick.txt"
elif npm := shutil.which("npm"):
    # If this fails, the tests that need TypeScript or axe-core say so.
    subprocess.call([npm, "install", "--silent", "--no-audit", "--no-fund"], cwd=ROOT / "tests")
sys.exit(run("pytest", "--numprocesses=auto", "--dist=loadfile", *arguments))
