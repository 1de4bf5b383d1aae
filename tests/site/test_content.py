"""What the registry and the guides say is what the pages show."""

import pytest

from faultbook.common.prose import to_html
from support import ENTRY, MKDOCS, SETTINGS, make_project, succeed, write
from support.site import ENGINES, Page, assert_site_is_whole

HOSTILE = (
    r"""<script>alert(1)</script> "><img src=x onerror=alert(1)> {{ 7*7 }} {% raw %} \1 \g<0> $& </title>"""
)
FILES = {
    "mkdocs.yml": MKDOCS + "markdown_extensions: [admonition, pymdownx.snippets]\n",
    "registry/registry.yaml": SETTINGS
    + "members: {limit: {description: '[New](../new/)', example: '</code><b>', common: true}}\n"
    + "statuses: {409: {guidance: 'Wait, as for [new](../new/).'}}",
    "registry/problems/hostile.yaml": f"""\
status: 400
title: |
  {HOSTILE}
detail: |
  {HOSTILE}
tags: ['"><b>']
description: |
  Say {HOSTILE}

  [click](javascript:alert(1)) ![pixel](https://tracker.example/p.png) <javascript:alert(2)>

  # Heading

  --8<-- "mkdocs.yml"
""",
    "registry/problems/old.yaml": ENTRY + "deprecated: {since: v2, replaced_by: new, note: Use **new**.}",
    "registry/problems/new.yaml": ENTRY
    + "description:\n  en: Use 1~64 or 1~10.\n"
    + "  ja: |\n    これは**「重要」**です。折り返した\n    `行`\n    です。",
    "registry/async/new.yaml": "title: Failed\nnext_action: Try <again>.",
    "docs/en/deep/guide.md": """\
# Guide

{{ faultbook:link old }} opens this, and {{faultbook:link async/new}} and {{ faultbook:setting name }} follow.
{{ faultbook:problems }}
[x](guide.md "{{ faultbook:link old }}") `{{ faultbook:members }}` {{ other }} {% raw %}

```
{{ faultbook:statuses }}
```

!!! note

    {{ faultbook:example hostile }}

{{ faultbook:statuses }}
""",
}


@pytest.fixture(scope="module", params=ENGINES)
def site(tmp_path_factory, request):
    project = make_project(tmp_path_factory.mktemp("p") / "日本語 の folder", FILES)
    succeed(project, "build", "--engine", request.param)
    return project / "site"


def test_links_resolve_at_every_depth(site):
    assert_site_is_whole(site)


@pytest.mark.parametrize("path", ["errors/hostile", "ja/errors/hostile", "errors", "deep/guide"])
def test_registry_text_stays_text(site, path):
    page = Page(site / path / "index.html")
    assert HOSTILE in page.text
    assert not page.find("img") and not page.find("b")
    assert "<script>alert" not in page.html and "site_name" not in page.text
    assert not [link for link in page.find("a") if link.get("href", "").startswith("javascript:alert")]
    assert len(page.find("h1")) == 1


def test_the_description_is_the_pages_summary(site):
    assert (
        Page(site / "errors/hostile/index.html").find("meta", name="description")[0]["content"]
        == "Say " + HOSTILE
    )


def test_japanese_emphasis_and_wrapping(site):
    assert (
        "これは<strong>「重要」</strong>です。折り返した<code>行</code>です。"
        in Page(site / "ja/errors/new/index.html").html
    )


def test_a_range_keeps_its_tilde(site):
    assert "Use 1~64 or 1~10." in Page(site / "errors/new/index.html").text


def test_the_index_is_the_active_item_on_an_entrys_page(site):
    for path, index in (("errors/new", "../"), ("errors/async/new", "../../")):
        [active] = Page(site / path / "index.html").find(
            "a", **{"class": "md-nav__link md-nav__link--active"}
        )
        assert active["href"] == index


def test_a_deprecated_entry_says_what_replaces_it(site):
    page = Page(site / "errors/old/index.html")
    assert "Deprecated since v2. Replaced by: Conflict new Use new." in page.text
    assert "What to do now Wait, as for new." in page.text


def test_missing_translations_show_the_first_locale_marked_as_such(site):
    entry, guide = Page(site / "ja/errors/async/new/index.html"), Page(site / "ja/deep/guide/index.html")
    assert entry.find("h1")[0]["lang"] == guide.find("article")[0]["lang"] == "en"
    assert "原文（英語）" in entry.text and "Try <again>." in entry.text
    assert guide.text.startswith("このページはまだ翻訳されていない")
    assert "not translated" not in Page(site / "errors/async/new/index.html").text


def test_directives_are_filled_and_other_braces_left(site):
    page = Page(site / "deep/guide/index.html")
    assert '<p><a href="../../errors/old/" title="Conflict"><code>old</code></a> opens this' in page.html
    assert page.find("a", title="old")
    assert "and new and Acme API follow." in page.text
    assert "{{ faultbook:members }} {{ other }} {% raw %} {{ faultbook:statuses }}" in page.text
    assert page.html.index("admonition note") < page.html.index("<figure") < page.html.rindex("<table")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("site_path", "folder"), [("", ""), ("docs/v1/", "api/problems/"), ("", "エラー/")])
def test_any_depth_and_any_locales(project, engine, site_path, folder):
    write(
        project,
        {
            "mkdocs.yml": MKDOCS.replace("example/", "example/" + site_path),
            "registry/registry.yaml": SETTINGS.replace("errors/", site_path + folder).replace(
                "en, ja", "ja, no, pt-BR, tlh"
            ),
            "registry/problems/a.b.yaml": "status: 404\ntitle: {ja: 題, no: Borte}",
            "registry/async/404.yaml": "title: 失敗",
        },
    )
    succeed(project, "build", "--engine", engine)
    assert_site_is_whole(project / "site", "/" + site_path)
    page = Page(project / "site/no" / folder / "a.b/index.html")
    assert page.find("html")[0]["lang"] == "no" and "Borte" in page.text
    assert "Português (Brasil)" in page.html
    assert "再試行できますか" in Page(project / "site" / folder / "async/404/index.html").text


def test_a_pages_size_does_not_grow_with_the_registry(project):
    def size():
        succeed(project, "build")
        return (project / "site/errors/e0/index.html").stat().st_size

    alone = write(project, {"registry/problems/e0.yaml": ENTRY}) and size()
    write(project, {f"registry/problems/e{n}.yaml": ENTRY for n in range(250)})
    assert size() == alone
    assert len(list(project.glob("site/ja/errors/e*/index.html"))) == 250


def test_a_projects_templates_and_strings_override_ours(project):
    write(
        project,
        {
            "registry/problems/a.yaml": ENTRY,
            "templates/site/example.html": "<p>Our example: {{ head }}</p>",
            "templates/site/sections.html": "{% for part, id, heading, blocks in sections %}{{ heading }} "
            "{% for block in blocks %}{{ content }}{% endfor %}{% endfor %}",
            "templates/strings/ja/entry.toml": 'example = "サンプル"',
        },
    )
    succeed(project, "build")
    assert "サンプル Our example: HTTP 409 Conflict" in Page(project / "site/ja/errors/a/index.html").text


@pytest.mark.parametrize(
    ("label", "shown"),
    [("![badge](https://ci.example/b.png) CI", "badge CI"), ("<https://ci.example/>", "https://ci.example/")],
)
def test_a_link_holds_no_link(label, shown):
    assert (
        to_html(f"[{label}](../a/) [b](../b/)") == f'<p><a href="../a/">{shown}</a> <a href="../b/">b</a></p>'
    )
