"""Run the tests. Arguments go to pytest."""

import shutil
import subprocess
import sys

from environment import ROOT, install, run

install("test")
if npm := shutil.which("npm"):
    # If this fails, the tests that need TypeScript or axe-core say so.
    subprocess.call([npm, "install", "--silent", "--no-audit", "--no-fund"], cwd=ROOT / "tests")
sys.exit(run("pytest", "--numprocesses=auto", "--dist=loadfile", *sys.argv[1:]))
