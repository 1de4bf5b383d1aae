import pytest

from faultbook.registry.check import load_sound_project
from faultbook.site.hosts import CLOUDFLARE_MAX_FILES, host_files
from support import ENTRY, succeed
from support.resolver import ORIGIN, site_project

RULE = b"/errors/*.json\n  Access-Control-Allow-Origin: *\n"


def files_for(folder, paths=(), **layout):
    return host_files(load_sound_project(site_project(folder, **layout)), paths)


@pytest.mark.parametrize("engine", ["mkdocs", "zensical"])
def test_the_user_s_own_files_are_kept(tmp_path, engine):
    own = {
        "docs/en/_headers": "\ufeff/*\r\n  X-Frame-Options: DENY\r\n",
        "docs/en/_redirects": "/old /guide/ 301\n",
        "docs/en/nginx.conf": "# mine\n",
    }
    succeed(site_project(tmp_path, "/docs/", files=own), "build", "--engine", engine)
    site = tmp_path / "site"
    headers = (site / "_headers").read_bytes()
    assert headers.startswith(b"/*\r\n  X-Frame-Options: DENY\n") and headers.endswith(RULE)
    assert (site / "_redirects").read_text() == own["docs/en/_redirects"]
    assert (site / "nginx.conf").read_text() == "# mine\n"
    assert (site / ".nojekyll").is_file() and (site / "404.html").is_file()


def test_the_user_s_own_choice_of_origins_stands_alone(tmp_path):
    own = "/*\n  access-control-allow-origin: https://app.example\n"
    assert files_for(tmp_path, files={"docs/en/_headers": own})[0]["_headers"] == own.encode()


def test_what_another_plugin_wrote_is_left_alone(tmp_path):
    assert {"_headers", "nginx.conf"}.isdisjoint(files_for(tmp_path, ["_headers", "nginx.conf"])[0])


@pytest.mark.parametrize(
    ("path", "file"),
    [
        ("old/name", "old/name/index.html"),
        ("old/name.html", "old/name.html"),
        ("%E5%8F%A4%E3%81%84/", "古い/index.html"),
        ("Guide", None),
        ("logo.png/x", None),
        ("../outside", None),
        ("a/%2e%2e/%2e%2e/outside", None),
        ("errors/#part", None),
        ("a" * 300, None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_entrys_own_uri_gets_a_forwarding_page_where_there_is_room(tmp_path, path, file):
    entry = ENTRY.replace("Conflict", "<script>") + f'type: "{ORIGIN}/{path}"\n'
    files, _ = files_for(
        tmp_path, ["guide/index.html", "logo.png"], files={"registry/problems/moved.yaml": entry}
    )
    pages = {name for name in files if name.endswith(".html")}
    async_folders = {
        f"{prefix}errors/async/{group}index.html" for prefix in ("", "ja/") for group in ("", "billing/")
    }
    assert pages == {"errors/regrouped/index.html", *async_folders, *([file] if file else [])}
    if file:
        assert f"url={'../' * file.count('/')}errors/moved/".encode() in files[file]
        assert b"<script>" not in files[file]


@pytest.mark.parametrize(("over", "noted"), [(0, False), (1, True)])
def test_cloudflare_s_limits_are_noted(tmp_path, over, noted):
    own = {"docs/en/_headers": "/a\n  X: y\n" * (99 + over)}
    ours = len(files_for(tmp_path)[0]) + 1  # and the builder's marker
    _, notes = files_for(tmp_path, list(map(str, range(CLOUDFLARE_MAX_FILES - ours + over))), files=own)
    expected = ["the site has 20,001 files", "_headers has 101 rules"] if noted else []
    assert [note.message.partition(";")[0] for note in notes] == expected


def test_a_path_that_nginx_would_interpret_gets_no_configuration(tmp_path):
    files, notes = files_for(tmp_path, root="/$host/")
    assert "nginx.conf" not in files
    assert [(note.severity, note.rule) for note in notes] == [("note", "host-limit")]
