"""Helpers for driving Faultbook from outside, as a user does."""

import os
import re
import shutil
import socket
import subprocess
import sysconfig
import textwrap
import time
from collections import namedtuple
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT.parent / "shared" / "samples"
BIN = Path(sysconfig.get_path("scripts"))

MKDOCS = """\
site_name: Acme API
site_url: https://docs.acme.example/
theme: {name: material}
plugins: [search, faultbook]
"""
SETTINGS = """\
name: Acme API
base_uri: https://docs.acme.example/errors/
locales: [en, ja]
"""
ENTRY = """\
status: 409
title:
  en: Conflict
  ja: 競合しています
"""

needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the public sample files are absent")


def faultbook(folder, *arguments, stdin=None, env=None, timeout=120):
    """Run the installed command in `folder`. A traceback always fails the test."""
    result = subprocess.run(
        [BIN / "faultbook", *map(str, arguments)],
        cwd=folder,
        input=stdin,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
    )
    assert "Traceback (most recent call last)" not in result.stderr, result.stderr
    return result


def succeed(folder, *arguments, **options):
    result = faultbook(folder, *arguments, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def shell(folder, script, **env):
    """Run lines from the manual as a user's shell does. They must succeed."""
    path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", "-e", "-c", script]
    environment = {**os.environ, "PATH": path, **env}
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result


Block = namedtuple("Block", "language title text")


def manual_blocks(page, language=None):
    text = (ROOT / "docs/manual" / f"{page}.md").read_text("utf-8")
    blocks = map(Block._make, re.findall(r'(?ms)^```(\w+)(?: title="(.+?)")?\n(.*?)^```', text))
    return [block for block in blocks if language in (None, block.language)]


def write(folder, files):
    """Write {relative path: text, bytes, or None to delete}. Text is dedented."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink(missing_ok=True)
        else:
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
    return Path(folder)


def make_project(folder, files=None):
    """An English and Japanese project with no entries, plus `files`."""
    return write(folder, {"mkdocs.yml": MKDOCS, "registry/registry.yaml": SETTINGS, **(files or {})})


def copy_reference(folder):
    for name in ("registry", "docs/en", "docs/ja"):
        shutil.copytree(ROOT / name, Path(folder, name))
    shutil.copy(ROOT / "mkdocs.yml", folder)
    return Path(folder)


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def missing(reason):
    """Skip for want of a program, except in CI, which must have them all."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(*names):
    search_path = os.pathsep.join([str(BIN), os.environ.get("PATH", ""), "/usr/sbin"])
    found = next(filter(None, (shutil.which(name, path=search_path) for name in names)), None)
    return found or missing(f"{names[0]} is not installed")


def node_package(relative):
    """A file from the npm packages in tests/package.json, which scripts/test.py installs."""
    program("node")
    path = ROOT / "tests" / "node_modules" / relative
    return path if path.exists() else missing(f"{relative} is not installed: run `npm install` in tests/")


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


@contextmanager
def server(command, port, **options):
    """Run a server process on loopback until the block ends. Yields its URL."""

    def listening():
        assert process.poll() is None, "the server exited"
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([str(word) for word in command], **options) as process:
        try:
            wait_until(listening)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
