"""examples/: the service under uvicorn on loopback, and its client."""

import asyncio
import runpy
import shutil
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest
import uvicorn

from faultbook.runtime import ProblemError
from support import ROOT, wait_until
from support.runtime import reference, reference_bytes


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = shutil.copytree(ROOT / "examples", tmp_path_factory.mktemp("copy") / "examples")
    (folder / "catalog.json").write_bytes(reference_bytes())
    served = runpy.run_path(str(folder / "service.py"))
    example = SimpleNamespace(folder=folder, service=served["service"], keys=[])
    example.client = SimpleNamespace(**runpy.run_path(str(folder / "client.py")))

    async def recording(scope, receive, send):
        example.keys.append(dict(scope["headers"]).get(b"idempotency-key"))
        await served["app"](scope, receive, send)

    config = uvicorn.Config(recording, lifespan="off", ws="none", log_config=None)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        example.port = listener.getsockname()[1]
        example.url = f"http://127.0.0.1:{example.port}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield example
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def service(example):
    example.service.__init__()
    example.service.limit = 1000
    example.keys.clear()
    return example.service


def create(example, video="clip.mp4", key=None, url=None, sleep=pytest.fail):
    """Unless `sleep` is given, a retry fails the test."""
    with example.client.connect(url or example.url, sleep=sleep) as client:
        return example.client.create_run(client, video, key=key)


def test_a_replay_returns_the_original_response(example, service):
    assert create(example, key="k") == create(example, key="k") == {"id": "run_1", "status": "queued"}
    assert list(service.runs) == ["run_1"]


def test_another_body_under_the_key_is_refused(example, service):
    create(example, key="k")
    with pytest.raises(ProblemError) as caught:
        create(example, "other.mp4", key="k")
    assert (caught.value.problem.status, caught.value.problem.slug) == (422, "idempotency-payload-mismatch")


def test_a_key_in_flight_is_not_retried(example, service, monkeypatch):
    finish, start = threading.Event(), service.start

    async def start_slowly(request):
        await asyncio.to_thread(finish.wait, 60)
        return await start(request)

    monkeypatch.setattr(service, "start", start_slowly)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(create, example, key="k")
        try:
            wait_until(lambda: service.keys)
            with pytest.raises(ProblemError) as caught:
                create(example, key="k")
        finally:
            finish.set()
    assert (caught.value.problem.status, caught.value.problem.slug) == (409, "idempotency-in-flight")
    assert example.keys == [b"k", b"k"]
    assert create(example, key="k") == first.result()


def test_a_429_waits(example, service):
    waits = []

    def sleep(seconds):
        waits.append(seconds)
        time.sleep(seconds)

    with example.client.connect(example.url, sleep=sleep) as client:
        service.limit = 1
        while not waits:  # until two requests fall into one window
            example.client.create_run(client, "clip.mp4")
    assert waits == [1]
    assert len(example.keys) == len(service.runs) + 1


def test_a_503_backs_off_with_the_same_key(example, service):
    waits = []

    def sleep(seconds):
        waits.append(seconds)
        service.available = len(waits) == 3

    service.available = False
    assert create(example, sleep=sleep)["id"] == "run_1"
    assert [low <= wait <= 2 * low for low, wait in zip((0.25, 0.5, 1), waits, strict=True)] == [True] * 3
    assert example.keys == [example.keys[0]] * 4


@pytest.mark.parametrize(
    ("slug", "kept"), [("rate-limit-exceeded", False), ("service-unavailable", False), ("conflict", True)]
)
def test_a_key_keeps_a_failure_unless_it_means_not_now(example, service, monkeypatch, slug, kept):
    async def refuse(request):
        raise reference().error(slug)

    def post():
        options = {"json": {"video": "clip.mp4"}, "headers": {"Idempotency-Key": "k"}, "trust_env": False}
        return httpx.post(f"{example.url}/api/v1alpha1/runs", **options).status_code

    with monkeypatch.context() as patch:
        patch.setattr(service, "start", refuse)
        status = post()
    assert status == reference().problems[slug].status
    assert post() == (status if kept else 202)


@contextmanager
def relay_that_drops_the_first_response(port):
    def relay():
        for deliver in (False, True):
            client, _ = listener.accept()
            with client, socket.create_connection(("127.0.0.1", port)) as upstream:
                upstream.sendall(json_message(client))
                response = json_message(upstream)
                if deliver:
                    client.sendall(response)

    def json_message(connection):
        message = b""
        while not message.endswith(b"}") and (chunk := connection.recv(65536)):
            message += chunk
        return message

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(30)
        relaying = pool.submit(relay)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        relaying.result()


def test_a_dropped_response_does_not_run_the_work_twice(example, service):
    done_before_retry = []
    with relay_that_drops_the_first_response(example.port) as url:
        run = create(example, url=url, sleep=lambda _: done_before_retry.extend(service.runs))
    assert done_before_retry == list(service.runs) == [run["id"]]
    assert example.keys == [example.keys[0]] * 2


@pytest.mark.parametrize(
    ("arguments", "code", "output"),
    [
        (["clip.mp4"], 0, "run_1 succeeded\n"),
        (["notes.txt"], 1, "run_1 failed\nprocessing_failed: Upload the video again.\n"),
        (["clip.mp4", "best"], 1, ")\nChoose from: draft full\n"),
    ],
)
def test_the_client_reads_success_a_failed_resource_and_a_refusal(example, service, arguments, code, output):
    command = [sys.executable, example.folder / "client.py", example.url, *arguments]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stderr) == (code, "")
    assert result.stdout.endswith(output)
