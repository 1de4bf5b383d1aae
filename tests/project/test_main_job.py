"""From a workbook to a served site. scripts/dependencies.py runs this on the lowest versions too."""

import os
import subprocess

import httpx
import xlsxwriter

from support import BIN, free_port, server, snapshot

COMMAND = os.environ.get("FAULTBOOK_COMMAND", BIN / "faultbook")


def test_a_filtered_workbook_becomes_a_served_site(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    with xlsxwriter.Workbook(project / "errors.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["code", "status", "title"])
        sheet.write_row(1, 0, ["E1", 404, "No such invoice"])
        sheet.autofilter("A1:C2")
        sheet.filter_column("C", "x == No*")
    for line in ("init --locales en", "import errors.xlsx", "build", "export python --out acme_errors"):
        subprocess.run([COMMAND, *line.split()], check=True, timeout=120, cwd=project)
    assert b"No such invoice" in b"".join(snapshot(project / "acme_errors").values())
    port = free_port()
    with server([COMMAND, "serve", "--watch", "--port", port], port, cwd=project) as url:
        answer = httpx.get(f"{url}/errors/E1/", trust_env=False, timeout=60)
    assert answer.status_code == 200 and "No such invoice" in answer.text
