"""Every engine and every locale sees the files that plugins read, as the plain engine does."""

import gzip
import re
import subprocess

import pytest

from support import BIN, ENTRY, MKDOCS, make_project, shell, snapshot, succeed, write
from support.site import ENGINES, Page


def post(title, more=""):
    return f"---\ndate: 2026-01-02\nslug: {title.lower()}\n{more}---\n# {title}\n\nAbout {title}.\n"


def config(plugins, more=""):
    return MKDOCS.replace("search, faultbook", plugins) + more


def inside(folder, files):
    return {folder + name: text for name, text in files.items()}


def files_with(site, word):
    contents = {
        name: gzip.decompress(content) if name.endswith(".gz") else content
        for name, content in snapshot(site).items()
    }
    return sorted(name for name, content in contents.items() if word in (name.encode() + content).lower())


def blog_pages(root):
    return sorted(path.relative_to(root).as_posix() for path in root.glob("blog/**/*.html"))


def navigation(root):
    html = (root / "index.html").read_text("utf-8")
    return list(dict.fromkeys(re.findall(r'href="(?:\./)?(topics/\w+/)" class="md-nav__link', html)))


GUIDES = {
    "index.md": "# Home",
    "blog/index.md": "# Blog",
    "blog/.authors.yml": "authors: {a: {name: Ada Writer, description: B, avatar: https://acme.example/a}}",
    "blog/posts/.meta.yml": "draft: false",
    "blog/posts/news.md": post("News", "authors: [a]\n"),
    "blog/posts/soon/.meta.yml": "draft: true",
    "blog/posts/soon/one.md": post("Embargoed1"),
    "blog/posts/soon/two.md": post("Embargoed2"),
    "topics/.nav.yml": "nav: [c.md, a.md]",
    **{f"topics/{name}.md": f"# Topic {name}" for name in "abc"},
    ".env": "embargoed",
    ".notes/plan.md": "# Embargoed",
}
# Japanese has only a part of each folder, and a hidden file of its own above the first locale's.
JAPANESE = {
    "blog/posts/.meta.yml": "draft: false",
    "blog/posts/soon/one.md": post("Embargoed1"),
    "topics/a.md": "# 話題",
}


@pytest.mark.parametrize("folder", ["docs/", "docs/en/"])
@pytest.mark.parametrize("engine", ENGINES)
def test_drafts_authors_and_navigation_are_as_with_the_plain_engine(tmp_path, engine, folder):
    plugins = "meta, blog, awesome-nav"
    plain = write(tmp_path / "plain", inside("docs/", GUIDES) | {"mkdocs.yml": config(plugins)})
    subprocess.run([BIN / engine, "build"], cwd=plain, check=True, capture_output=True)
    files = {"mkdocs.yml": config(plugins + ", faultbook"), "registry/problems/a.yaml": ENTRY}
    project = make_project(tmp_path / "ours", files | inside(folder, GUIDES) | inside("docs/ja/", JAPANESE))
    sources = sorted((project / "docs").rglob("*"))
    succeed(project, "build", "--engine", engine)

    assert sorted((project / "docs").rglob("*")) == sources
    assert files_with(project / "site", b"embargoed") == []
    assert {path.name for path in (project / "site").rglob(".*")} == {".faultbook-site", ".nojekyll"}
    for root in (project / "site", project / "site/ja"):
        assert blog_pages(root) == blog_pages(plain / "site")
        assert "Ada Writer" in Page(root / "blog/2026/01/02/news/index.html").html
        assert navigation(root) == navigation(plain / "site") == ["topics/c/", "topics/a/"]
        assert b"About News" in (root / "assets/faultbook/search.js").read_bytes()
        assert not files_with(root, b"faultbook frame")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_plugins_file_may_have_any_name_and_be_excluded(project, engine):
    plugins = "{meta: {meta_file: defaults.yml}}, {blog: {authors_file: 'people [1].yml'}}, faultbook"
    guides = {name.replace(".meta.yml", "defaults.yml"): text for name, text in GUIDES.items()}
    guides |= {"people [1].yml": guides.pop("blog/.authors.yml"), "topics/defaults.yml": "tags: [Everywhere]"}
    files = {"mkdocs.yml": config(plugins, "exclude_docs: '*.yml'"), "docs/ja/topics/a.md": "# 話題"}
    succeed(write(project, files | inside("docs/en/", guides)), "build", "--engine", engine)
    assert files_with(project / "site", b"embargoed") == [] == list((project / "site").rglob("*.yml"))
    assert "Ada Writer" in Page(project / "site/ja/blog/2026/01/02/news/index.html").html
    assert b"Everywhere" in (project / "site/ja/assets/faultbook/search.js").read_bytes()


def test_a_blog_writes_nothing_into_the_sources_and_others_keep_the_real_folder(project):
    group = "{group: {enabled: true, plugins: [blog]}}"
    files = {
        "mkdocs.yml": config(
            f"awesome-pages, {group}, git-revision-date-localized, faultbook", "hooks: [h.py]"
        ),
        "h.py": "def on_files(files, config):\n    assert open(config.docs_dir + '/index.md').read()",
        "docs/en/index.md": "# Home",
        "docs/en/topics/a.md": "# Topic",
        "docs/en/topics/.pages": "hide: true",
        "docs/ja/index.md": "# ホーム",
    }
    write(project, files)
    shell(project, "git init -q && git add . && git -c user.name=a -c user.email=a@acme.example commit -qm a")
    sources = sorted((project / "docs").rglob("*"))
    subprocess.run([BIN / "mkdocs", "build", "--quiet"], cwd=project, check=True)
    assert sorted((project / "docs").rglob("*")) == sources
    for root in (project / "site", project / "site/ja"):
        assert (root / "blog/index.html").is_file() and (root / "topics/a/index.html").is_file()
        assert navigation(root) == []


@pytest.mark.parametrize("engine", ENGINES)
def test_a_locales_own_meta_file_does_not_reveal_the_first_locales_hidden_pages(project, engine):
    english = {
        "blog/index.md": "# Blog",
        "blog/posts/.meta.yml": "draft: true",
        "blog/posts/one.md": post("Embargoed"),
        "blog/posts/news.md": post("News", "draft: false\n"),
        "notes/.meta.yml": "search: {exclude: true}",
        "notes/a.md": "# Unfindable",
    }
    japanese = {
        "blog/posts/.meta.yml": "draft: false",
        "blog/posts/own.md": post("Own"),
        "notes/.meta.yml": "tags: [メモ]",
        "notes/b.md": "# Findable",
    }
    files = inside("docs/en/", english) | inside("docs/ja/", japanese)
    succeed(
        write(project, files | {"mkdocs.yml": config("meta, blog, faultbook")}), "build", "--engine", engine
    )
    assert files_with(project / "site", b"embargoed") == []
    assert "Unfindable" in Page(project / "site/ja/notes/a/index.html").text
    searched = (project / "site/ja/assets/faultbook/search.js").read_text("utf-8")
    assert "Unfindable" not in searched
    assert all(words in searched for words in ("Findable", "About Own", "About News"))
