"""A project chooses its engine, and either engine serves it alike."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from support import BIN, ENTRY, MKDOCS, faultbook, free_port, make_project, server, succeed, write
from support.site import ENGINES, Page, assert_site_is_whole

TOML = """\
[project]
site_name = "Acme API"
site_url = "https://docs.acme.example/"
"""
ON_ZENSICAL = {"mkdocs.yml": None, "zensical.toml": TOML}
PAGES = {"docs/index.md": "# Home", "registry/problems/a.yaml": ENTRY}
UNTRANSLATED = {"registry/problems/a.yaml": ENTRY + "description: {en: Only English.}"}


def with_options(options, settings=MKDOCS):
    return settings.replace("faultbook]", f"{{faultbook: {{{options}}}}}]")


def generator(project):
    return Page(project / "site/errors/a/index.html").find("meta", name="generator")[0]["content"]


@pytest.mark.parametrize(
    ("files", "arguments", "engine"),
    [
        ({"zensical.toml": TOML}, [], "zensical"),
        ({"zensical.toml": TOML}, ["--engine", "mkdocs"], "mkdocs"),
        ({"mkdocs.yml": with_options("engine: zensical")}, [], "zensical"),
        ({"mkdocs.yml": with_options("engine: zensical")}, ["--engine", "mkdocs"], "mkdocs"),
    ],
)
def test_the_project_chooses_the_engine_unless_the_command_does(project, files, arguments, engine):
    succeed(write(project, PAGES | files), "build", *arguments)
    assert generator(project).startswith(engine)


def test_mkdocs_is_refused_for_a_file_that_it_cannot_read(project):
    result = faultbook(write(project, ON_ZENSICAL), "build", "--engine", "mkdocs")
    assert (result.returncode, "MkDocs cannot read zensical.toml" in result.stderr) == (2, True)


def test_a_zensical_site_keeps_its_look_its_markdown_and_its_plugins_files(project):
    settings = """
        site_nmae = "A slip"
        docs_dir = "guides"
        repo_url = "https://github.com/acme/docs"
        theme = {features = ["content.action.edit"], font = false}
        plugins.macros.include_yaml = ["data/plans.yml"]
    """
    files = {
        "zensical.toml": TOML + settings,
        "guides/index.md": "# Home\n\n==Marked== {{ twice(21) }} {{ plan }}",
        "main.py": "def define_env(env):\n    env.macro(lambda number: number * 2, 'twice')",
        "data/plans.yml": "plan: Gold",
        "registry/problems/a.yaml": ENTRY,
    }
    write(project, ON_ZENSICAL | files)
    subprocess.run([BIN / "zensical", "build"], cwd=project, check=True, capture_output=True)
    assert "site_nmae" in succeed(project, "build", "--out", "ours").stderr
    before, after = (Page(project / folder / "index.html") for folder in ("site", "ours"))
    assert "<mark>Marked</mark> 42 Gold" in after.html
    assert before.find("link", rel="stylesheet")[0] == after.find("link", rel="stylesheet")[0]
    assert before.find("a", rel="edit") == after.find("a", rel="edit") != []


def test_zensical_needs_neither_mkdocs_nor_material(project, tmp_path):
    """The build runs in an environment that has every installed package but theirs."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": str(tmp_path / "venv")}))
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if not package.name.startswith(("mkdocs", "material")):
            (packages / package.name).symlink_to(package)
    command = [tmp_path / "venv/bin/python", "-m", "faultbook", "build"]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    settings = "name: A\nbase_uri: https://docs.acme.example/errors/\nlocales: [ar, ja]"
    entry = "status: 409\ntitle: {ar: تعارض, ja: 競合}\ndescription: {ar: وصف}"
    write(project, {"registry/registry.yaml": settings, "registry/problems/a.yaml": entry})
    refused = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
    assert "`mkdocs` is not installed" in refused.stderr

    write(project, {"mkdocs.yml": None, "zensical.toml": TOML + 'theme.features = ["toc.integrate"]'})
    subprocess.run(command, cwd=project, env=environment, check=True)
    japanese = Page(project / "site/ja/errors/a/index.html")
    assert "コンテンツにスキップ" in japanese.html and "目次" in japanese.html
    assert {"rtl"} == {tag["dir"] for _, tag in japanese.tags if "data-untranslated" in tag}
    assert Page(project / "site/errors/a/index.html").find("body", dir="rtl")


@pytest.mark.parametrize(
    "files",
    [
        {"docs/.nav.yml": "nav: [index.md, '**']"},
        {"docs/.nav.yml": "ignore: hidden.md\nnav: [{glob: '**/*.md', ignore: other.md}]"},
        {"docs/errors/.nav.yml": "ignore: [hidden.md]"},
    ],
)
def test_frames_stay_out_of_awesome_nav(project, files):
    plugins = {"zensical.toml": TOML + "plugins.awesome-nav = {}", "registry/problems/g/b.yaml": ENTRY}
    succeed(write(project, PAGES | plugins | files), "build")
    assert_site_is_whole(project / "site")
    assert "errors/g/" in Page(project / "site/index.html").html


@pytest.mark.parametrize(
    ("file", "text", "line", "words"),
    [
        ("mkdocs.yml", "plugins:\n- search\n- faultbook:\n    search: thme", 6, "did you mean `theme`"),
        ("mkdocs.yml", "plugins: {faultbook: {guide: all}}", 3, "did you mean `guides`"),
        ("mkdocs.yml", "plugins: [{faultbook: {engine: [zensical]}}]", 3, "`engine` cannot be"),
        ("mkdocs.yml", "plugins: [{faultbook: {path: problems}}]", 3, "does not end with `problems/`"),
        ("zensical.toml", "[project.plugins.search]\n[project.plugins.faultbook]\nsearch = 1", 6, "one of"),
        (
            "zensical.toml",
            "# path = 1\ncopyright = '''\npath = 1'''\nplugins.faultbook.path = 1",
            7,
            "path =",
        ),
        ("zensical.toml", 'plugins = [\n"meta",\n{"faultbook" = {engine = "mkdocs"}}]', 6, "cannot read"),
        (
            "zensical.toml",
            "[[project.theme.palette]]\n[project.plugins]\nfaultbook.translations = 1",
            6,
            "ja.",
        ),
        ("zensical.toml", 'nav = [\n  ["x"],\n]\nextra_css = "a.css"', 7, "must be a list"),
        ("zensical.toml", 'nav = [\n  {Guide = "gone.md"},\n]', 5, "`gone.md` in `nav`"),
        ("zensical.toml", "\nstrict = yes", 5, "not TOML"),
    ],
)
def test_a_fault_in_the_settings_is_shown_at_its_line(project, file, text, line, words):
    start = TOML if file == "zensical.toml" else "site_url: https://docs.acme.example/\ntheme: material\n"
    write(project, {"mkdocs.yml": None, "docs/x": ""} | {file: start + text})
    [finding] = json.loads(faultbook(project, "check", "--format", "json").stdout)
    assert (finding["file"], finding["line"]) == (file, line)
    assert words in finding["message"] + finding["hint"]


@pytest.mark.parametrize(
    ("more", "passes"),
    [("", True), ("nav: [gone.md]", False), ("validation: {anchors: warn}", False)],
)
def test_strict_stops_every_builder_for_the_engines_warnings_only(project, more, passes):
    files = {"mkdocs.yml": f"{MKDOCS}strict: true\n{more}", "docs/index.md": "# Home\n\n[A](errors/a/#no)"}
    write(project, UNTRANSLATED | files)
    plain = subprocess.run(
        [BIN / "mkdocs", "build", "-d", "plain"], cwd=project, capture_output=True, text=True
    )
    results = [plain, *(faultbook(project, "build", "--engine", engine) for engine in ENGINES)]
    assert [result.returncode == 0 for result in results] == [passes] * 3
    assert "missing-translation" in plain.stderr
    assert (project / "site").exists() == passes


PREVIEW = "https://preview.acme.example/en/12/"
AT_PREVIEW = MKDOCS.replace("https://docs.acme.example/", PREVIEW)


@pytest.mark.parametrize("engine", ENGINES)
def test_path_builds_for_a_preview_and_keeps_the_permanent_addresses(project, engine):
    moved = {"registry/problems/b.yaml": ENTRY + "type: https://docs.acme.example/old/b"}
    write(project, PAGES | moved | {"mkdocs.yml": AT_PREVIEW})
    assert "`path: errors/`" in faultbook(project, "check").stdout
    succeed(
        write(project, {"mkdocs.yml": with_options("path: errors/", AT_PREVIEW)}), "build", "--engine", engine
    )
    site = project / "site"
    assert_site_is_whole(site, "/en/12/")
    for path in ("", "errors/a/", "ja/errors/a/"):
        assert Page(site / path / "index.html").find("link", rel="canonical")[0]["href"] == PREVIEW + path
    entry = json.loads((site / "errors/a.json").read_bytes())
    assert entry["type"] == "https://docs.acme.example/errors/a"
    assert entry["pages"]["ja"] == "https://docs.acme.example/ja/errors/a/"
    assert "/en/12/" in (site / "nginx.conf").read_text("utf-8")
    assert (site / "old/b/index.html").is_file()


def test_with_path_serve_answers_at_the_type_uris(tmp_path):
    project, port = make_project(tmp_path, PAGES), free_port()
    write(project, {"mkdocs.yml": with_options("path: /errors", AT_PREVIEW)})
    with server([BIN / "faultbook", "serve", "--port", port], port, cwd=project) as url:
        missing = httpx.get(f"{url}/errors/no", headers={"accept": "text/html"}, timeout=60, trust_env=False)
        assert (missing.status_code, "/en/12/" in missing.text) == (404, False)
        succeed(project, "probe", url)


def test_with_path_site_url_may_be_unset(project):
    unset = MKDOCS.replace("https://docs.acme.example/", "!ENV AN_UNSET_ADDRESS")
    succeed(write(project, PAGES | {"mkdocs.yml": with_options("path: errors/", unset)}), "build")
    assert "https://docs.acme.example/errors/a/" in (project / "site/sitemap.xml").read_text("utf-8")
