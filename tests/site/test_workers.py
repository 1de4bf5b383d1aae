"""A large build shares its entries among processes, which are forked on Linux and spawned elsewhere."""

import os
import subprocess

import pytest

from support import BIN, ENTRY, ROOT, make_project, snapshot, succeed, write

pytestmark = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one core starts no worker")

WITHOUT_FORK = (ROOT / "tests/without_fork/sitecustomize.py").read_text()
STARTS = pytest.mark.parametrize("start", ["", WITHOUT_FORK], ids=["fork", "spawn"])
# The last entry is in a worker's share.
ON_LAST_PAGE = """
import multiprocessing, os, signal, sys

def act(event, details):
    if event == "open" and str(details[0]).endswith("/ja/errors/last/index.html"):
        assert multiprocessing.parent_process()
        {action}

sys.addaudithook(act)
"""


def large_project(folder, count):
    entries = {f"registry/problems/e{n}.yaml": f"{ENTRY}related: [last]\n" for n in range(count)}
    return make_project(folder, entries | {"registry/problems/last.yaml": ENTRY + "related: [e0]\n"})


def starting_with(folder, code):
    return {"PYTHONPATH": str(write(folder, {"sitecustomize.py": code}))}


def test_the_site_is_the_same_however_the_work_is_shared(tmp_path):
    project = large_project(tmp_path / "project", 2500)  # This many are also read by two processes.
    write(project, {"templates/site/link.html": "{{ link.key }} of {{ range(3) | sum }}"})
    in_a_worker = ON_LAST_PAGE.format(action="pass")
    starts = {
        "alone": "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])",
        "fork": in_a_worker,
        "spawn": WITHOUT_FORK + in_a_worker,
    }
    for name, code in starts.items():
        succeed(project, "build", "--out", name, env=starting_with(tmp_path / name, code))
    alone = snapshot(project / "alone")
    assert b"e0 of 3" in alone["ja/errors/last/index.html"]
    for name in ("fork", "spawn"):
        shared = snapshot(project / name)
        assert [path for path in alone | shared if alone.get(path) != shared.get(path)] == []


@STARTS
@pytest.mark.parametrize(
    ("action", "code", "message"),
    [
        ("raise OSError(28, 'No space left on device')", 2, "No space left on device"),
        ("os.kill(os.getpid(), signal.SIGKILL)", 2, "a worker process stopped unexpectedly"),
        ("os.killpg(0, signal.SIGINT); signal.pause()", 130, ""),
    ],
    ids=["full disk", "killed", "Ctrl-C"],
)
def test_trouble_in_a_worker_leaves_a_message_and_nothing_else(tmp_path, start, action, code, message):
    project = large_project(tmp_path / "project", 600)
    before = snapshot(project)
    env = os.environ | starting_with(tmp_path, start + ON_LAST_PAGE.format(action=action))
    # This returns only when every process that shares the pipes has gone.
    result = subprocess.run(
        [BIN / "faultbook", "build"],
        cwd=project,
        env=env,
        capture_output=True,
        text=True,
        timeout=120,
        start_new_session=True,
    )
    assert result.returncode == code
    assert message in result.stderr and "Traceback" not in result.stderr
    assert snapshot(project) == before
