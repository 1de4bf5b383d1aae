"""A theme that Faultbook no longer understands stops the build, but a part that the user removed does not."""

import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import ENTRY, MKDOCS, faultbook, snapshot, succeed, write
from support.site import ENGINES, Page

WITH_OVERRIDES = MKDOCS.replace("material", "material, custom_dir: overrides")


def next_release(folder, template, old, new):
    """Make a copy of Material with one template edited, and return the environment that selects it."""
    original, copy = Path(find_spec("material").origin).parent, folder / "material"
    for step in ("templates", *template.split("/")):
        copy.mkdir(parents=True)
        for path in original.iterdir():
            if path.name not in (step, "__pycache__"):
                (copy / path.name).symlink_to(path)
        original, copy = original / step, copy / step
    text = original.read_text("utf-8")
    assert old in text
    copy.write_text(text.replace(old, new), "utf-8")
    return {"PYTHONPATH": str(folder)}


@pytest.mark.parametrize(
    ("template", "old", "new", "missing"),
    [
        ("partials/nav.html", "md-nav--primary", "md-nav--main", "the sidebar in the index of entries"),
        ("partials/toc.html", '-component="toc"', '-part="toc"', "the list in the table of contents"),
        ("404.html", "404 - Not found", "Nothing here", "the heading in the 404 page"),
    ],
)
def test_a_changed_theme_stops_the_build_and_leaves_the_site(built, tmp_path, template, old, new, missing):
    before = snapshot(built / "site")
    result = faultbook(built, "build", env=next_release(tmp_path / "next", template, old, new))
    assert result.returncode == 2
    assert f"the theme has changed: Faultbook cannot find {missing}" in result.stderr
    assert "it looked for `" in result.stderr and "upgrade Faultbook, or go back" in result.stderr
    assert snapshot(built / "site") == before


def test_an_override_of_another_part_does_not_hide_the_change(project, tmp_path):
    banner = '{% extends "base.html" %}{% block announce %}Our banner{% endblock %}'
    write(project, {"mkdocs.yml": WITH_OVERRIDES, "overrides/main.html": banner})
    changed = next_release(tmp_path / "next", "partials/header.html", "<header", "<div")
    assert "cannot find the header" in faultbook(project, "build", env=changed).stderr


REMOVALS = {
    "blocks and partials": {
        "mkdocs.yml": WITH_OVERRIDES,
        "overrides/main.html": '{% extends "base.html" %}{% block site_nav %}{% endblock %}',
        "overrides/partials/header.html": "",
        "overrides/404.html": '{% extends "main.html" %}',
    },
    "a whole template": {"mkdocs.yml": WITH_OVERRIDES, "overrides/main.html": "{{ page.content }}"},
    "a hook": {
        "mkdocs.yml": MKDOCS + "hooks: [hook.py]",
        "hook.py": "def on_post_page(output, **_):\n    return output.replace('<header', '<div')",
    },
}


@pytest.mark.parametrize("files", REMOVALS.values(), ids=REMOVALS)
def test_a_user_may_remove_a_part(project, files):
    succeed(write(project, files | {"registry/problems/a.yaml": ENTRY}), "build")
    page = Page(project / "site/errors/a/index.html")
    assert "Conflict" in page.html and not page.find("header")


@pytest.mark.parametrize(
    "header",
    [
        '<header><nav>Products</nav><nav class="md-header__inner"><nav>Menu</nav>HERE</nav></header>',
        '<header><nav class="md-header__inner">HERE<div class="md-header__source"></div></nav></header>',
        "<header><nav>Products</nav>HERE</header>",
    ],
)
def test_the_search_box_stays_out_of_a_headers_own_menu(project, header):
    files = {"mkdocs.yml": WITH_OVERRIDES, "overrides/partials/header.html": header.replace("HERE", "")}
    succeed(write(project, files), "build")
    html = Page(project / "site/index.html").html
    assert header in re.sub(r'(?s)<form class="fb-search".*?</form>', "HERE", html)


@pytest.mark.parametrize("engine", ENGINES)
def test_settings_may_remove_a_part(project, engine):
    settings = MKDOCS.replace("material", "material, variant: modern, features: [navigation.tabs]")
    settings += "markdown_extensions: [{toc: {toc_depth: 1}}]\nextra: {generator: false}\n"
    files = {"mkdocs.yml": settings, "docs/en/404.html": "Lost", "registry/problems/a.yaml": ENTRY}
    succeed(write(project, files), "build", "--engine", engine)
    assert "Conflict" in Page(project / "site/errors/a/index.html").text
