"""The reference site, on both engines."""

import json
import subprocess
from xml.etree import ElementTree

import pytest

from support import BIN, ROOT, copy_reference, snapshot, succeed
from support.site import ENGINES, Page, assert_site_is_whole

SITE_URL = "https://developers.deepframe.cloud/"


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    for engine in ENGINES:
        assert succeed(ROOT, "build", "--engine", engine, "--out", folder / engine).stderr == ""
    return folder


@pytest.fixture(params=ENGINES)
def site(sites, request):
    return sites / request.param


def test_every_link_resolves(site):
    assert_site_is_whole(site)


def test_the_manual_is_not_in_the_reference_site(site):
    assert (site / "guide").is_dir() and not (site / "manual").exists()


def test_each_entry_has_its_pages_and_its_json(site):
    catalog = json.loads((site / "errors/catalog.json").read_bytes())
    sitemap = [location.text for location in ElementTree.parse(site / "sitemap.xml").iterfind(".//{*}loc")]
    for entry in catalog["problems"] + catalog["async_errors"]:
        key = entry.get("slug") or "async/" + entry["code"]
        assert json.loads((site / f"errors/{key}.json").read_bytes()) == entry
        for locale, url in entry["pages"].items():
            page = Page(site / url.removeprefix(SITE_URL) / "index.html")
            assert page.find("html")[0]["lang"] == locale
            assert page.find("link", rel="canonical")[0]["href"] == url
            assert {link["hreflang"]: link["href"] for link in page.find("link", rel="alternate")} == entry[
                "pages"
            ]
            assert f"<title>{entry['title'][locale]} - Deepframe API</title>" in page.html
            assert url in sitemap
    assert len(sitemap) == 2 * (13 + 3)
    assert (site / "errors/catalog.schema.json").is_file()


def test_export_catalog_writes_the_sites_bytes(site):
    assert succeed(ROOT, "export", "catalog").stdout == (site / "errors/catalog.json").read_text(
        encoding="utf-8"
    )


def test_an_entry_answers_in_order(site):
    text = Page(site / "errors/rate-limit-exceeded/index.html").text
    sections = ["What happened", "May I retry? Yes, after waiting.", "What to do now", "Common causes"]
    sections += ["Example response", "in common", "Headers Retry-After", "Related errors"]
    assert sorted(sections, key=text.index) == sections


def test_both_engines_build_the_same_paths(sites):
    theme = ("assets/javascripts/", "assets/stylesheets/")
    mkdocs, zensical = (
        {path for path in snapshot(sites / engine) if not path.removeprefix("ja/").startswith(theme)}
        for engine in ENGINES
    )
    assert mkdocs == zensical


def test_plain_mkdocs_gives_the_same_site(sites, tmp_path):
    subprocess.run([BIN / "mkdocs", "build", "--strict", "--quiet"], cwd=copy_reference(tmp_path), check=True)
    assert snapshot(tmp_path / "site") == snapshot(sites / "mkdocs")
