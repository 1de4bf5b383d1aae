"""What users wait for, where there is no peer."""

import json
import re
import shutil
import statistics
import subprocess
import sys
import timeit
from collections.abc import Iterator
from pathlib import Path

import content
import httpx
from measure import BIN, Command, free_port, medians, running
from peers import wait_for

from faultbook.runtime import Catalog

HEAD = ("Work, with 2,000 entries", "Result")
Row = tuple[str, str]


def rows(work: Path, runs: int) -> Iterator[Row]:
    made = content.entries(2000)
    project = content.write_registry(work / "interfaces", made)
    export = [BIN / "faultbook", "export", "catalog", "--out", "catalog.json"]
    subprocess.run(export, cwd=project, check=True, capture_output=True)
    bodies = [each["examples"][0] for each in json.loads((project / "catalog.json").read_bytes())["problems"]]
    with (project / "log.jsonl").open("w") as log:
        log.writelines(
            json.dumps(bodies[n % 2000] | {"request_id": f"req_{n}"}) + "\n" for n in range(1_000_000)
        )

    slug, code = made[1000].slug, made[1000].fields["code"]
    commands = {
        "`check`": Command(project, ["faultbook", "check"]),
        "`coverage`": Command(project, ["faultbook", "coverage"]),
        "`explain SLUG`, in the project": Command(project, ["faultbook", "explain", slug]),
        "`explain CODE`, in the project": Command(project, ["faultbook", "explain", code]),
        "`explain SLUG --catalog`": Command(
            project, ["faultbook", "explain", slug, "--catalog", "catalog.json"]
        ),
        "`verify`, a million JSON lines": Command(project, ["faultbook", "verify", "log.jsonl"]),
    }
    for name, seconds in zip(commands, medians(list(commands.values()), runs), strict=True):
        yield name, f"{seconds:.2f} s"
    yield from _runtime(project / "catalog.json", bodies[0], runs)

    port = free_port()
    with running(Command(project, ["faultbook", "serve", "--port", str(port)])), httpx.Client() as client:
        wait_for(client, f"http://127.0.0.1:{port}/errors/{slug}", slug)
        yield "resolver, 200 connections", _load(f"http://127.0.0.1:{port}/errors/{slug}")


def _runtime(path: Path, body: dict[str, object], runs: int) -> Iterator[Row]:
    script = "import time; t = time.perf_counter(); import faultbook.runtime; print(time.perf_counter() - t)"
    imports = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(runs)]
    yield "`import faultbook.runtime`", f"{statistics.median(imports) * 1e3:.0f} ms"
    loads = timeit.repeat(lambda: Catalog.load(path), number=1, repeat=runs)
    yield "`Catalog.load`", f"{statistics.median(loads) * 1e3:.0f} ms"
    catalog, headers, sent = Catalog.load(path), {"Retry-After": "2"}, json.dumps(body).encode()
    problem = catalog.parse(429, headers, sent)
    calls = {
        "`catalog.parse`": lambda: catalog.parse(429, headers, sent),
        "`catalog.retry`": lambda: catalog.retry(problem, method="POST", keyed=True, attempt=1),
    }
    for name, call in calls.items():
        yield name, f"{statistics.median(timeit.repeat(call, number=10_000, repeat=runs)) * 100:.1f} µs"


def _load(url: str) -> str:
    if not shutil.which("wrk"):
        return "not run: wrk is not installed"
    told = subprocess.check_output(["wrk", "-t1", "-c200", "-d5s", "--latency", url], text=True)
    rate, slowest = re.findall(r"Requests/sec:\s+([\d.]+)", told)[0], re.findall(r"99%\s+(\S+)", told)[0]
    failures = "some" if "Non-2xx" in told or "Socket errors" in told else "no"
    return f"{float(rate):,.0f} requests/s, 99% within {slowest}, {failures} failures"
