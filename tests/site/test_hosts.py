"""The built folder on real servers."""

import re
import shutil
from urllib.parse import unquote

import pytest

from support import ROOT, succeed
from support.deploy import file_server, nginx, probe, rules
from support.resolver import ORIGIN, client_of, serving, site_project

MANUAL = (ROOT / "docs/manual/deploying.md").read_text("utf-8")
LAYOUTS = {
    "root": ("/", "errors/"),
    "sub-path": ("/docs/v1.0/", ""),
    "awkward": ("/a;%20b/%E6%96%87%E6%9B%B8/", "x+y/%E3%82%A8/"),
}


@pytest.fixture(scope="module", params=LAYOUTS.values(), ids=LAYOUTS)
def deployed(request, tmp_path_factory):
    """The project, its site's folder below www/, and nginx on it."""
    root, folder = request.param
    work = tmp_path_factory.mktemp("deployed")
    at_the_top = {} if folder else {"registry/problems/404.yaml": None}  # there, it would be 404.html
    project = site_project(work / "project", root, folder, at_the_top)
    site = work / f"www{unquote(root)}"
    succeed(project, "build", "--out", site)
    block = re.search(r"```nginx\n(.*?)```", MANUAL, re.S)[1]
    block = block.replace("/var/www/html/nginx.conf", f'"{site}/nginx.conf"')
    block = block.replace("/var/www/html;", f'"{work}/www"; add_header X-Own kept always;')
    with nginx(work, block) as url, client_of(url) as client:
        yield project, site, client, root, folder


def test_probe_passes_on_every_server(deployed):
    project, site, client, root, _ = deployed
    assert probe(project, client.base_url) == []
    with file_server(project.parent / "www") as url:
        assert probe(project, url + root) == []
    with serving(project) as served:
        assert probe(project, served.base_url) == []
    with file_server(site) as url:
        assert rules(probe(project, url)) == ([] if root == "/" else [("site-root", "registry.yaml")])


def test_probe_names_the_uris_of_a_removed_page_and_of_a_replaced_one(deployed, tmp_path):
    project, site, client, root, folder = deployed
    entries = site / unquote(folder)
    shutil.copytree(entries, tmp_path / "kept")
    try:
        shutil.rmtree(entries / "a.b")
        shutil.copy(site / "index.html", entries / "conflict/index.html")
        with file_server(project.parent / "www") as url:
            for findings in (probe(project, client.base_url), probe(project, url)):
                assert rules(findings) == [("dead-page", "a.b.yaml"), ("home-page", "conflict.yaml")]
                named = [finding["message"].split()[0] for finding in findings]
                assert named == [f"{ORIGIN}{root}{folder}{slug}" for slug in ("a.b", "conflict")]
    finally:
        shutil.copytree(tmp_path / "kept", entries, dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("language", "prefix"),
    [("", ""), ("ja-JP,en;q=0.9", "ja/"), ("en,ja;q=0.9", ""), ("ja;q=0", ""), ("jam", "")],
)
def test_nginx_redirects_by_language_without_naming_its_port(deployed, language, prefix):
    _, _, client, root, folder = deployed
    answer = client.get(f"{root}{folder}a.b?x=1", headers={"accept-language": language})
    assert answer.headers["location"].startswith("/")
    assert unquote(answer.headers["location"]) == unquote(f"{root}{prefix}{folder}a.b/?x=1")
    assert answer.headers["vary"] == "Accept, Accept-Language"


@pytest.mark.parametrize(
    ("accept", "is_json"),
    [
        ("application/json", True),
        ("application/json, text/plain, */*", True),
        ("application/json;q=0", False),
        ("application/json;q=0.1, */*", False),
        ("text/html, application/json", False),
    ],
)
def test_nginx_never_answers_json_against_the_weights(deployed, accept, is_json):
    _, _, client, root, folder = deployed
    answer = client.get(f"{root}{folder}async/job-failed", headers={"accept": accept}, follow_redirects=True)
    assert answer.headers["content-type"] == ("application/json" if is_json else "text/html; charset=utf-8")
    assert answer.headers.get("access-control-allow-origin") == ("*" if is_json else None)
    assert answer.headers["x-own"] == "kept"


@pytest.mark.parametrize("key", ["billing/conflict", "async/billing/export-failed"])
def test_nginx_negotiates_at_a_grouped_uri(deployed, key):
    _, _, client, root, folder = deployed
    uri = root + folder + key
    assert client.get(uri, headers={"accept": "application/json"}).json()["group"] == "billing"
    location = client.get(uri, headers={"accept-language": "ja"}).headers["location"]
    assert unquote(location) == unquote(f"{root}ja/{folder}{key}/")
    assert client.get(f"{root}{folder}billing", follow_redirects=True).status_code == 200


def test_nginx_serves_the_rest_of_the_site(deployed):
    _, _, client, root, folder = deployed
    assert client.get(f"{root}{folder}catalog.json").headers["access-control-allow-origin"] == "*"
    assert client.get(f"{root}.well-known/security.txt").status_code == 200
    for path in filter(None, (f"{root}guide", f"{root}ja/{folder}conflict", root[:-1])):
        assert unquote(client.get(path).headers["location"]) == unquote(path) + "/"
    absent = [f"{folder}absent", f"{folder}catalog", "assets/", ".faultbook-site", "nginx.conf", "ja/absent"]
    for path in absent:
        answer = client.get(root + path, headers={"accept": "application/json"})
        assert answer.status_code == 404
        assert f'<html lang="{"ja" if path.startswith("ja/") else "en"}"' in answer.text


@pytest.mark.parametrize("deployed", [LAYOUTS["root"]], indirect=True)
def test_the_manual_s_commands_run(deployed):
    project, _, client, _, _ = deployed
    commands = re.findall(r"(?m)^faultbook (.*?)(?: +#.*)?$", MANUAL)
    assert "probe" in commands
    for command in commands:
        if command != "probe":  # that one goes to the project's own origin
            succeed(project, *command.replace("http://127.0.0.1:8000", str(client.base_url)).split())
