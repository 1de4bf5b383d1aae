import os
import re
import signal
import socket
import subprocess

import pytest

from support import BIN, faultbook, snapshot, wait_until, write
from support.resolver import client_of, site_project


def is_open(host, port):
    with socket.socket() as client:
        return client.connect_ex((host, port)) == 0


@pytest.mark.parametrize(
    ("options", "stop", "code"),
    [
        ([], lambda pid: os.killpg(pid, signal.SIGINT), 0),
        (["--watch"], lambda pid: os.kill(pid, signal.SIGTERM), 0),
        (["--watch", "--engine", "zensical"], lambda pid: os.kill(pid, signal.SIGKILL), -signal.SIGKILL),
    ],
    ids=["Ctrl-C", "terminated", "killed"],
)
def test_it_stays_on_loopback_and_leaves_nothing_behind(tmp_path, options, stop, code):
    project, temp = site_project(tmp_path / "project"), tmp_path / "temp"
    temp.mkdir()
    before = snapshot(project)
    with subprocess.Popen(
        [BIN / "faultbook", "serve", "--port", "0", *options],
        cwd=project,
        env={**os.environ, "TMPDIR": str(temp)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            origin, port = re.search(r"(http://127.0.0.1:(\d+))/errors/", process.stdout.readline()).groups()
            with client_of(origin) as client:
                assert client.get("/errors/conflict").status_code == 200
            assert not is_open("127.0.0.2", int(port))
        finally:
            stop(process.pid)
        # This returns only when every process that shares the pipes has gone.
        assert (process.communicate(timeout=60)[1], process.returncode) == ("", code)
    wait_until(lambda: not is_open("127.0.0.1", int(port)))
    assert [path for path in temp.iterdir() if path.is_dir()] == []
    assert snapshot(project) == before


def test_a_port_in_use_is_named(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = faultbook(project, "serve", "--port", port := taken.getsockname()[1])
    assert result.returncode == 2
    assert f"port {port}" in result.stderr and "--port" in result.stderr


def test_a_port_out_of_range_is_refused(project):
    assert "70000 is not a port" in faultbook(project, "serve", "--port", 70000).stderr


@pytest.mark.parametrize("options", [[], ["--watch"]])
def test_a_broken_project_is_not_served(project, options):
    write(project, {"registry/problems/a.yaml": "status: 200\n"})
    result = faultbook(project, "serve", "--port", 0, *options)
    assert result.returncode == 1
    assert "registry/problems/a.yaml:1:" in result.stderr
