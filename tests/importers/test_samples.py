"""Public files, with counts taken from them by other means."""

import csv
import json
import re
import sys

import httpx
import pytest

from support import SAMPLES, free_port, needs_samples, server, snapshot, succeed, write
from support.importers import run_import

pytestmark = needs_samples

APP = """\
    from fastapi import FastAPI
    from faultbook.runtime import Catalog
    from faultbook.runtime.fastapi import install

    app, catalog = FastAPI(), Catalog.load("catalog.json")
    install(app, catalog, negotiate_language=True)

    @app.get("/")
    def fail():
        raise catalog.error("400-00001", value1="Language")
    """


def import_and_build(project, names, *options):
    paths = [SAMPLES / name for name in names]
    result = run_import(project, paths, *options)
    written = snapshot(project)
    succeed(project, "import", *paths, *options)
    assert snapshot(project) == written
    succeed(project, "build")
    pages = {path.parent.name for path in project.glob("site/ja/errors/*/index.html")}
    assert pages == {path.stem for path in project.glob("registry/problems/*")}
    return result


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("eoap/bundled-openapi.yaml", r"(?:type|const): (https://\S+)"),
        ("nene2/openapi.yaml", r"https://nene2.dev/problems/\S+"),
        ("vonage/subaccounts.yml", r'example: "(https://developer.nexmo.com/api-errors[^"]+)'),
        ("smartbear/responses.jsonl", r'"type": "(https[^"]+)'),
    ],
)
def test_every_type_uri_becomes_an_entry(project, name, pattern):
    result = import_and_build(project, [name], "--status=500")
    uris = set(re.findall(pattern, (SAMPLES / name).read_text(encoding="utf-8")))
    assert sorted(entry["type"] for entry in result.entries.values()) == sorted(uris)
    assert not any("other_statuses" in entry for entry in result.entries.values())


def test_every_row_with_an_error_status_becomes_an_entry(project):
    with (SAMPLES / "telethon/errors.csv").open(encoding="utf-8") as stream:
        rows = {row["name"]: list(map(int, row["codes"].split())) for row in csv.DictReader(stream)}
    entries = import_and_build(project, ["telethon/errors.csv"]).entries
    statuses = {name: [entry["status"], *entry.get("other_statuses", [])] for name, entry in entries.items()}
    assert statuses == {name: codes for name, codes in rows.items() if codes[0] >= 400}


def test_two_bundles_become_one_bilingual_site_and_server(project):
    names = ["exastro/API_EN.json", "exastro/API_JA.json"]
    english, japanese = (json.loads((SAMPLES / name).read_bytes()) for name in names)
    result = import_and_build(project, names, "--status=500", r"--status-from=^(\d{3})-")
    assert result.counts == {"new": len(english | japanese), "merged": len(english.keys() & japanese.keys())}
    page = (project / "site/ja/errors/400-00001/index.html").read_text(encoding="utf-8")
    assert japanese["400-00001"].replace("{}", "…") in page

    succeed(project, "export", "catalog", "--out", "catalog.json")
    write(project, {"app.py": APP})
    port = free_port()
    with server([sys.executable, "-m", "uvicorn", "app:app", "--port", port], port, cwd=project) as url:
        for locale, bundle in (("en", english), ("ja", japanese)):
            response = httpx.get(url, headers={"Accept-Language": locale}, trust_env=False)
            sent = (response.status_code, response.json()["code"], response.json()["detail"])
            assert sent == (400, "400-00001", bundle["400-00001"].format("Language"))
