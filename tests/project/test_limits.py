"""Each size in the manual's table of refusals, just past its value, under a cap on memory and CPU time."""

import json
import resource
import socket
import subprocess
import zipfile

import openpyxl
import pytest

from support import BIN, ENTRY, MKDOCS, free_port, server, write

MIB = 1024**2
A = "registry/problems/a.yaml"


def sparse(name, size, head=b""):
    def make(folder):
        with open(folder / name, "wb") as file:
            file.write(head)
            file.truncate(size)

    return make


def files(content):
    return lambda folder: write(folder, content)


def aliases(characters):
    return "a: &a " + "x" * 9_990 + "\nb: [" + "*a, " * (characters // 10_000 + 1) + "]\n"


def reference_chain(steps):
    schemas = {f"s{n}": {"$ref": f"#/components/schemas/s{n + 1}"} for n in range(steps)} | {f"s{steps}": {}}
    response = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/s0"}}}}
    paths = {"/": {"get": {"responses": {"400": response}}}}
    return json.dumps({"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}})


def packed_zeros(folder):
    with zipfile.ZipFile(folder / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", bytes(128 * MIB + 1))


def wide_sheet(folder):
    book = openpyxl.Workbook()
    book.active.append(["code", "status", "title"])
    for row in range(2, 5_000_000 // 250 + 3):
        book.active.cell(row, 250, "x")
    book.save(folder / "a.xlsx")


INHERITANCE = {f"{n}.yml": f"INHERIT: {n + 1}.yml" for n in range(1, 11)} | {"11.yml": "a: b"}
CASES = {
    "registry file": (sparse(A, MIB + 1), "check", "1 MiB"),
    "registry nesting": (files({A: "title: " + "[" * 64 + "]" * 64}), "check", "64 levels"),
    "registry aliases": (files({A: aliases(1_000_000)}), "check", "1,000,000"),
    "mkdocs.yml": (sparse("mkdocs.yml", MIB + 1), "check", "1 MiB"),
    "inheritance": (files({"mkdocs.yml": MKDOCS + "INHERIT: 1.yml", **INHERITANCE}), "check", "10 files"),
    "slug": (files({f"registry/problems/{'a' * 201}.yaml": ENTRY}), "check", "at most 200"),
    "catalog": (sparse("old.json", 256 * MIB + 1), "diff old.json", "256 MiB"),
    "accepted": (sparse("faultbook-accepted.yaml", 16 * MIB + 1), "diff catalog.json", "16 MiB"),
    "probe's jobs": (files({}), "probe http://127.0.0.1:9 --jobs 65", "64"),
    "import's file": (sparse("a.csv", 64 * MIB + 1), "import a.csv", "64 MiB"),
    "import's nesting": (files({"a.yaml": "a: " + "[" * 128 + "]" * 128}), "import a.yaml", "128 levels"),
    "import's aliases": (files({"a.yaml": aliases(20_000_000)}), "import a.yaml", "20,000,000"),
    "chain of $ref": (files({"a.json": reference_chain(101)}), "import a.json", "100"),
    "header's row": (files({"a.csv": "a note,\n" * 50 + "code,title\na,A"}), "import a.csv", "--map"),
    "cell": (files({"a.csv": "code,title\na," + "x" * 131_073}), "import a.csv", "131"),
    "workbook": (packed_zeros, "import a.xlsx", "128 MiB"),
    "cells": (wide_sheet, "import a.xlsx", "5,000,000"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2048 * MIB, 2048 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize("name", CASES)
def test_just_past_the_limit_is_refused_by_name(project, name):
    make, command, words = CASES[name]
    (project / "registry/problems").mkdir()
    if command == "diff catalog.json":
        subprocess.run(
            [BIN / "faultbook", "export", "catalog", "--out", "catalog.json"], cwd=project, check=True
        )
    make(project)
    result = subprocess.run(
        [BIN / "faultbook", *command.split()], cwd=project, preexec_fn=cap, capture_output=True, text=True
    )
    assert result.returncode in (1, 2) and "Traceback" not in result.stderr, result.stderr
    assert words in result.stdout + result.stderr


def test_a_request_head_may_reach_the_limit_but_not_go_on_past_it(project):
    start, limit, port = b"GET / HTTP/1.1\r\nHost: a\r\nX-Long: ", 64 * 1024, free_port()
    whole, unfinished = start.ljust(limit - 4, b"x") + b"\r\n\r\n", start.ljust(limit + 1, b"x")
    with server([BIN / "faultbook", "serve", "--port", port], port, cwd=project):
        for head, status in ((whole, b"200"), (unfinished, b"400")):
            with socket.create_connection(("127.0.0.1", port), timeout=30) as client:
                client.sendall(head)
                assert client.recv(100).split()[1] == status
