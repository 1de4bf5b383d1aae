import asyncio
import shutil
import threading
from collections import Counter

import pytest
from playwright.sync_api import expect, sync_playwright

from support import ENTRY, program, wait_until, write
from support.resolver import serving, site_project

URI = "/errors/conflict"
FILE = "registry/problems/conflict.yaml"


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    project = site_project(tmp_path_factory.mktemp("watched") / "エラー 一覧")
    with serving(project, "--watch") as client:
        yield project, client


def titled(title):
    return ENTRY.replace("Conflict", title)


def shows(client, path, text):
    return wait_until(lambda: text in client.get(path).text)


def logged(project, text):
    return wait_until(lambda: text in (project.parent / "serve.log").read_text("utf-8"))


def test_entries_are_edited_added_and_removed(watched):
    project, client = watched
    write(project, {FILE: titled("Edited")})
    assert shows(client, URI, "Edited") and shows(client, "/errors/catalog.json", "Edited")
    write(project, {"registry/problems/added.yaml": titled("Added")})
    assert shows(client, "/errors/added", "<title>Added")
    write(project, {"registry/problems/added.yaml": None})
    wait_until(lambda: client.get("/errors/added").status_code == 404)


def test_a_new_group_gets_its_index_and_a_chain_follows_its_end(watched):
    project, client = watched
    replaced = ENTRY + "deprecated: {replaced_by: %s}\n"
    files = {"first": replaced % "second", "second": replaced % "third", "third": titled("Third")}
    write(project, {f"registry/problems/mail/{name}.yaml": text for name, text in files.items()})
    assert shows(client, "/errors/mail/", "Third") and shows(client, "/errors/mail/first", "Third")
    write(project, {"registry/problems/mail/third.yaml": titled("Last")})
    assert shows(client, "/errors/mail/", "Last") and shows(client, "/errors/mail/first", "Last")


def test_the_configuration_is_replaced_as_editors_do_it_twice(watched):
    project, client = watched
    rest = (project / "mkdocs.yml").read_text().partition("\n")[2]
    for name in ("First name", "Second name"):
        write(project, {"saving": f"site_name: {name}\n{rest}"})
        (project / "saving").replace(project / "mkdocs.yml")
        assert shows(client, URI, name)


def test_folders_that_appear_or_are_replaced_are_watched(watched):
    project, client = watched
    for word in ("Once", "Twice"):
        write(project, {"templates/strings/en/entry.toml": f'may_i_retry = "{word} more?"'})
        assert shows(client, URI, f"{word} more?")
    shutil.rmtree(project / "docs/ja")
    for word in ("一回目", "二回目"):
        write(project, {"docs/ja/guide.md": f"# {word}"})
        assert shows(client, "/ja/guide/", word)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("mkdocs.yml", "site_name: [", "mkdocs.yml:"),
        ("templates/site/entry.html", "{% if %}", "entry.html"),
        ("templates/hosts/nginx.conf.j2", "{{ absent }}", "absent"),
    ],
)
def test_a_broken_edit_keeps_the_last_good_site(watched, file, content, message):
    project, client = watched
    before = (project / file).read_bytes() if (project / file).exists() else None
    write(project, {file: content})
    assert logged(project, message)
    write(project, {FILE: titled(f"After {file}")})
    assert client.get(URI).status_code == 200
    write(project, {file: before})
    assert shows(client, URI, f"After {file}")


def test_the_browser_shows_findings_and_reloads(watched):
    project, client = watched
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium", "chromium-browser")).new_page()
        page.goto(f"{client.base_url}{URI}")
        write(project, {FILE: ENTRY + "resolutions: <b>x</b>\n"})
        expect(page.locator("#faultbook-failure")).to_contain_text("resolutions: <b>x</b>", timeout=60_000)
        assert logged(project, f"{FILE}:5:1: error[unknown-field]")
        write(project, {FILE: titled("Mended")})
        expect(page.locator("h1")).to_contain_text("Mended", timeout=60_000)
        expect(page.locator("#faultbook-failure")).to_have_count(0)


def test_200_connections_get_whole_pages_while_it_rebuilds(watched):
    project, client = watched
    outcomes, done = Counter(), threading.Event()

    async def keep_asking(path):
        reader, writer = await asyncio.open_connection("127.0.0.1", client.base_url.port)
        while not done.is_set():
            writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
            outcomes[head[9:12], body.rstrip().endswith(b"}" if path.endswith(".json") else b"</html>")] += 1
            await asyncio.sleep(0.1)
        writer.close()

    def edit():
        try:
            for turn in range(2):  # files rewritten in place, then a whole site exchanged
                write(project, {FILE: titled(f"Turn {turn}")})
                shows(client, URI, f"Turn {turn}")
                write(project, {"docs/en/guide.md": f"# Turn {turn}"})
                shows(client, "/guide/", f"Turn {turn}")
        finally:
            done.set()

    async def load():
        paths = [URI, "/ja/errors/conflict/", "/errors/", "/errors/catalog.json"] * 50
        await asyncio.gather(*map(keep_asking, paths), asyncio.to_thread(edit))

    asyncio.run(load())
    assert list(outcomes) == [(b"200", True)]
    assert outcomes.total() > 200


def test_the_files_of_an_openapi_document_are_watched(tmp_path):
    project = site_project(tmp_path / "project")
    settings = (project / "registry/registry.yaml").read_text("utf-8") + "openapi: [../api/openapi.yaml]\n"
    api = "openapi: 3.1.0\npaths: {/runs: {$ref: paths/runs.yaml}}\n"
    write(
        project,
        {"registry/registry.yaml": settings, "api/openapi.yaml": api, "api/paths/runs.yaml": "get: {}"},
    )
    with serving(project, "--watch") as client:
        write(project, {"api/paths/runs.yaml": f"get: {{x-problem-types: [{URI.split('/')[2]}]}}"})
        assert shows(client, URI, "GET /runs")


def test_sources_are_followed_through_links(tmp_path):
    project = site_project(tmp_path / "project")
    settings = (project / "mkdocs.yml").read_text("utf-8")
    files = {"a/entry.yaml": ENTRY, "group/one.yaml": ENTRY, "b/page.md": "# Page", "c/site.yml": settings}
    shared = write(tmp_path / "shared", files)
    (shared / "current.yaml").symlink_to("a/entry.yaml")
    links = {
        "registry/problems/linked.yaml": "current.yaml",
        "registry/problems/twin.yaml": project / FILE,
        "registry/problems/first": "group",
        "registry/problems/second": "group",
        "docs/en/linked.md": "b/page.md",
        "mkdocs.yml": "c/site.yml",
    }
    for name, target in links.items():
        (project / name).unlink(missing_ok=True)
        (project / name).symlink_to(shared / target)
    with serving(project, "--watch") as client:
        write(shared, {"a/entry.yaml": titled("Edited")})
        assert shows(client, "/errors/linked", "Edited")
        write(shared, {"a/saving": titled("Replaced")})
        (shared / "a/saving").replace(shared / "a/entry.yaml")
        assert shows(client, "/errors/linked", "Replaced")
        write(project, {FILE: titled("Both")})
        assert shows(client, "/errors/twin", "Both") and shows(client, URI, "Both")
        write(shared, {"group/one.yaml": titled("Shared")})
        assert shows(client, "/errors/first/one", "Shared") and shows(client, "/errors/second/one", "Shared")
        write(shared, {"b/page.md": "# Rewritten"})
        assert shows(client, "/linked/", "Rewritten")
        write(shared, {"c/site.yml": "site_name: Renamed\n" + settings.partition("\n")[2]})
        assert shows(client, URI, "Renamed")
