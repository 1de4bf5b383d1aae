"""A Material site that was there first adds the plugin and a registry, and loses nothing."""

import subprocess

import httpx
import pytest

from support import (
    BIN,
    ENTRY,
    MKDOCS,
    free_port,
    make_project,
    manual_blocks,
    server,
    shell,
    snapshot,
    succeed,
    wait_until,
    write,
)
from support.site import ENGINES, Page, assert_site_is_whole

EXISTING = {
    "base.yml": "site_name: Acme Docs\ncopyright: !ENV [NO_SUCH_VARIABLE, © Acme]\n",
    "mkdocs.yml": """\
        INHERIT: base.yml
        site_url: https://docs.acme.example/
        repo_url: https://git.acme.example/docs
        edit_uri: edit/main/docs/
        strict: true
        theme:
          name: material
          custom_dir: overrides
          palette: {primary: teal}
          features: [navigation.tabs, navigation.footer, content.action.edit]
        extra_css: [extra.css]
        nav:
          - Start: index.md
          - Topics:
              - topics/auth.md
        markdown_extensions:
          - admonition
          - pymdownx.snippets
          - pymdownx.superfences:
              custom_fences:
                - {name: flow, class: flow, format: !!python/name:pymdownx.superfences.fence_div_format ''}
        plugins:
          - search
          - tags
          - faultbook:
              translations: {ja: {Acme Docs: Acme ドキュメント}}
        """,
    "overrides/main.html": '{% extends "base.html" %}{% block announce %}Our banner{% endblock %}',
    "snippet.txt": "From a snippet",
    "docs/extra.css": "body {}",
    "docs/.well-known/security.txt": "Contact: security@acme.example",
    "docs/index.md": '# Welcome\n\n!!! tip\n    Hello\n\n--8<-- "snippet.txt"\n\n```flow\na\n```\n',
    "docs/topics/auth.md": "---\ntags: [Security]\n---\n# Signing in\n\nSee {{ faultbook:link conflict }}.",
    "registry/problems/conflict.yaml": ENTRY,
}


@pytest.mark.parametrize("engine", ENGINES)
def test_it_keeps_what_it_had(tmp_path, engine):
    site = make_project(tmp_path, EXISTING) / "site"
    succeed(tmp_path, "build", "--engine", engine)
    assert_site_is_whole(site)
    home, topic = Page(site / "index.html"), Page(site / "topics/auth/index.html")
    assert home.find("div", **{"class": "admonition tip"}) and home.find("div", **{"class": "flow"})
    assert "From a snippet" in home.text
    assert "Security" in topic.text and "See conflict." in topic.text
    assert topic.find("a", href="https://git.acme.example/docs/edit/main/docs/topics/auth.md")
    assert (site / ".well-known/security.txt").is_file()

    english, japanese = (
        Page(site / "errors/conflict/index.html"),
        Page(site / "ja/errors/conflict/index.html"),
    )
    for page in (home, english, japanese):
        assert "Our banner" in page.html and "© Acme" in page.html and "extra.css" in page.html
        assert page.find("body")[0]["data-md-color-primary"] == "teal"
    assert english.html.index("Start") < english.html.index("Topics") < english.html.index("Error reference")
    assert "Acme ドキュメント" in japanese.html
    for path in ("errors", "ja/errors"):
        assert not Page(site / path / "index.html").find("a", rel="edit")
    assert "Signing in" in Page(site / "ja/topics/auth/index.html").text
    assert topic.find("a", hreflang="ja")[0]["href"] == "../../ja/topics/auth/"


def test_the_manuals_steps_add_errors_to_a_site(tmp_path):
    write(tmp_path, {"mkdocs.yml": MKDOCS.replace(", faultbook", ""), "docs/index.md": "# Home"})
    shell(tmp_path, manual_blocks("existing-site", "sh")[0].text)
    assert "Out of credit" in Page(tmp_path / "site/ja/errors/out-of-credit/index.html").text


@pytest.mark.parametrize("option", ["", "guides: first-locale", "search: theme"])
def test_hooks_run_and_plain_mkdocs_agrees(tmp_path, option):
    make_project(
        tmp_path,
        EXISTING | {"hook.py": "def on_post_page(output, **_):\n    return output + '<!-- hooked -->'"},
    )
    settings = EXISTING["mkdocs.yml"].replace("- faultbook:\n", "- faultbook:\n" + " " * 14 + option + "\n")
    base = EXISTING["base.yml"] + "hooks: [hook.py]\nuse_directory_urls: false"
    write(tmp_path, {"mkdocs.yml": settings, "base.yml": base})
    succeed(tmp_path, "build", "--out", "ours")
    subprocess.run([BIN / "mkdocs", "build", "--quiet"], cwd=tmp_path, check=True)
    assert snapshot(tmp_path / "ours") == snapshot(tmp_path / "site")
    assert_site_is_whole(tmp_path / "site")
    assert Page(tmp_path / "site/ja/errors/conflict/index.html").html.endswith("<!-- hooked -->")


def test_a_blog_keeps_its_posts(project):
    write(
        project,
        {
            "mkdocs.yml": MKDOCS.replace("search", "blog"),
            "docs/index.md": "# Home",
            "docs/blog/index.md": "# Blog",
            "docs/ja/index.md": "# ホーム",
            "docs/blog/.authors.yml": "authors: {a: {name: A, description: B, avatar: blog/a.png}}",
            "docs/blog/a.png": "",
            "docs/blog/posts/a.md": "---\ndate: 2026-01-02\nauthors: [a]\n---\n"
            "# News\n\n{{ faultbook:link conflict }}",
            "registry/problems/conflict.yaml": ENTRY,
        },
    )
    succeed(project, "build")
    assert_site_is_whole(project / "site")
    for path in ("blog/2026/01/02/news", "blog", "ja/blog/2026/01/02/news"):
        assert "conflict" in Page(project / "site" / path / "index.html").text


def test_a_group_of_plugins_runs_in_every_locale_without_the_themes_search(project):
    group = "{group: {enabled: true, plugins: [search, meta]}}, tags"
    files = {"docs/index.md": "# Home", "docs/.meta.yml": "tags: [Inherited]", "docs/ja/only.md": "# 限定"}
    write(project, files | {"mkdocs.yml": MKDOCS.replace("search", "search, " + group) + "nav: [index.md]"})
    succeed(project, "build")
    assert_site_is_whole(project / "site")
    for root in (project / "site", project / "site/ja"):
        assert "Inherited" in Page(root / "index.html").text and not (root / "search").exists()
    assert Page(project / "site/ja/index.html").find("a", href="only/")


@pytest.mark.parametrize("engine", ENGINES)
def test_plugins_that_arrange_date_and_minify(project, engine):
    plugins = "awesome-pages, git-revision-date-localized, {minify: {minify_html: true}}"
    files = {"docs/README.md": "# Home", "docs/.pages": "nav: [README.md]", "registry/problems/a.yaml": ENTRY}
    write(project, files | {"mkdocs.yml": MKDOCS.replace("search", plugins)})
    date = "2020-03-04T12:00:00Z"
    commit = "git init -q && git add . && git -c user.name=a -c user.email=a@acme.example commit -qm a"
    shell(project, commit, GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date)
    result = succeed(project, "build", "--engine", engine)
    assert_site_is_whole(project / "site")
    home = Page(project / "site/index.html")
    assert home.find("a", href="errors/") or home.find("a", href="./errors/")
    assert "March 4, 2020" in home.text if engine == "mkdocs" else "no git history" in result.stderr
    entry = Page(project / "site/ja/errors/a/index.html")
    assert "競合しています" in entry.text and entry.find("a", hreflang="en", href="../../../errors/a/")


def test_plain_mkdocs_stops_on_findings(project):
    write(project, {"docs/en/index.md": "# Home", "registry/problems/a.yaml": "title: x"})
    result = subprocess.run([BIN / "mkdocs", "build"], cwd=project, capture_output=True, text=True)
    assert result.returncode == 1
    assert (
        "registry/problems/a.yaml:1:1: error[missing-field]" in result.stderr
        and "Traceback" not in result.stderr
    )


def test_mkdocs_serve_serves_every_locale_and_follows_the_registry(project):
    write(project, {"docs/en/index.md": "# Home", "registry/problems/a.yaml": ENTRY})
    port = free_port()
    with server(
        [BIN / "mkdocs", "serve", "--quiet", "--livereload", "-a", f"127.0.0.1:{port}"], port, cwd=project
    ) as url:
        assert "競合しています" in httpx.get(url + "/ja/errors/a/", timeout=60).text
        assert httpx.get(url + "/errors/catalog.json").json()["problems"][0]["slug"] == "a"
        write(project, {"registry/problems/a.yaml": ENTRY.replace("競合", "衝突")})
        wait_until(lambda: "衝突しています" in httpx.get(url + "/ja/errors/a/", timeout=60).text)
