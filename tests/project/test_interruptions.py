"""Commands that write users' files, killed at each step of their writing."""

import itertools
import shutil
import signal
import subprocess
import sys

import pytest

from support import ENTRY, snapshot, succeed, write

KILLED_AT_STEP = """
import os, signal, sys
from faultbook.cli import main

steps = int(sys.argv.pop(1))

def count(event, details):
    global steps
    if event in ("os.rename", "os.remove") or (event == "open" and details[2] & os.O_CREAT):
        steps -= 1
        if steps < 0:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count)
sys.exit(main())
"""


def visible(folder):
    return {name: content for name, content in snapshot(folder).items() if not name.endswith("-partial")}


@pytest.mark.parametrize(
    "command",
    [
        "export python --out sdk",
        "export openapi --out errors.yaml",
        "translations --accept",
        "import errors.csv",
    ],
)
def test_each_file_is_the_old_or_the_new_and_the_next_run_finishes(project, tmp_path, command):
    words = command.split()
    write(project, {"registry/problems/a.yaml": ENTRY, "errors.csv": "code,status,title\nb,404,Gone\n"})
    succeed(project, *words)
    write(project, {"errors.csv": "code,status,title_en,title_de\nb,404,Gone,Weg\nc,400,Bad,Schlecht\n"})
    write(project, {"registry/problems/a.yaml": ENTRY.replace("Conflict", "Clash")})
    old = visible(project)
    finished = shutil.copytree(project, tmp_path / "finished")
    succeed(finished, *words)
    new = visible(finished)
    assert new != old

    for step in itertools.count():
        copy = shutil.copytree(project, tmp_path / str(step))
        result = subprocess.run([sys.executable, "-B", "-c", KILLED_AT_STEP, str(step), *words], cwd=copy)
        if result.returncode == 0:
            break
        assert result.returncode == -signal.SIGKILL
        left = visible(copy)
        assert [name for name in old | new if left.get(name) not in (old.get(name), new.get(name))] == []
        succeed(copy, *words)
        assert visible(copy) == new
    assert step >= 2
