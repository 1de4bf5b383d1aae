import json

import pytest
from playwright.sync_api import expect

from support import ENTRY, MKDOCS, SETTINGS, make_project, node_package, succeed

PHONE = {"width": 390, "height": 844}


def switch_to(page, locale):
    page.hover("header .md-select")
    page.click(f"header a[hreflang={locale}]")


@pytest.mark.parametrize("viewport", [{"width": 1280, "height": 720}, PHONE], ids=["desktop", "phone"])
def test_the_first_screen_holds_the_three_answers(visit, reference, viewport):
    for prefix in ("", "/ja"):
        page = visit(f"{reference}{prefix}/errors/idempotency-in-flight", viewport=viewport)
        for part in (".fb-lead", *(f".fb-card >> nth={n}" for n in (0, 1))):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_no_page_is_wider_than_a_phone(visit, reference):
    page = visit(reference, viewport={"width": 320, "height": 640})
    for path in ("/guide/", "/ja/guide/", "/errors/", "/ja/errors/idempotency-payload-mismatch/"):
        page.goto(reference + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path


def test_no_table_of_the_guide_scrolls_on_a_phone(visit, reference):
    for path in ("/guide/", "/ja/guide/"):
        tables = visit(reference + path, viewport=PHONE).locator("article table")
        assert max(tables.evaluate_all("all => all.map(table => table.getBoundingClientRect().right)")) <= 390


def test_a_long_slug_keeps_a_table_in_its_column(visit, host, engine, tmp_path):
    slug = "the_organization_subscription_payment_method_is_invalid"
    guide = "# Guide\n\n## Types\n\n{{ faultbook:problems }}\n\n## Statuses\n\n{{ faultbook:statuses }}\n"
    make_project(
        tmp_path, {f"registry/problems/{slug}.yaml": ENTRY + "code: E1001\n", "docs/en/index.md": guide}
    )
    succeed(tmp_path, "build", "--engine", engine)
    url = host(tmp_path / "site")
    for width in (320, 730, 970, 1280):
        article = visit(url, viewport={"width": width, "height": 800}).locator("article")
        assert article.evaluate("box => box.scrollWidth <= box.clientWidth"), width


def test_the_example_is_copied(visit, reference):
    page = visit(reference + "/errors/conflict/", permissions=["clipboard-read", "clipboard-write"])
    page.click(".fb-example .fb-copy")
    assert json.loads(page.evaluate("navigator.clipboard.readText()"))["status"] == 409


@pytest.mark.parametrize("path", ["/errors/async/processing_failed/", "/guide/#retries", "/errors/?q=key"])
def test_the_language_switch_stays_on_the_page(visit, reference, path):
    page = visit(reference + path)
    switch_to(page, "ja")
    page.wait_for_url(f"{reference}/ja{path}")
    expect(page.locator("link[rel=alternate][hreflang]")).to_have_count(2)
    switch_to(page, "en")
    page.wait_for_url(reference + path)


@pytest.mark.parametrize(
    ("path", "language", "heading", "link"),
    [
        ("/errors/rate-limit-exceded", "en-US", "Page not found", "/errors/rate-limit-exceeded/"),
        ("/errors/RateLimitExceeded/", "ja-JP", "ページが見つかりません", "/ja/errors/rate-limit-exceeded/"),
        (
            "/ja/errors/async/procesing-failed%",
            "en-US",
            "ページが見つかりません",
            "/ja/errors/async/processing_failed/",
        ),
    ],
)
def test_the_404_page_speaks_the_readers_language_and_suggests(
    visit, reference, path, language, heading, link
):
    page = visit(reference + path, status=404, locale=language)
    expect(page.locator("h1")).to_have_text(heading)
    expect(page.locator("article .fb-row a").first).to_have_attribute("href", reference + link)
    assert page.url == reference + path


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(visit, reference, scheme):
    axe = node_package("axe-core/axe.min.js")
    page = visit(reference, color_scheme=scheme)
    paths = [
        prefix + path
        for prefix in ("", "/ja")
        for path in ("/errors/", "/errors/rate-limit-exceeded/", "/guide/")
    ]
    violations = {}
    for path in (*paths, "/errors/?q=e"):
        page.goto(reference + path)
        if path.partition("?")[0].endswith("/errors/"):  # An index shows counts once its data has loaded.
            expect(page.locator("[name=status]")).to_contain_text("(")
        expect(page.locator("body")).to_have_attribute(
            "data-md-color-scheme", "slate" if scheme == "dark" else "default"
        )
        page.add_script_tag(path=axe)
        for violation in page.evaluate("axe.run()")["violations"]:
            violations[path, violation["id"]] = [node["html"] for node in violation["nodes"]][:3]
    assert violations == {}


def test_under_a_sub_path_with_instant_navigation(visit, host, engine, tmp_path):
    url = host(tmp_path / "www") + "/docs/"
    theme = "{name: material, features: [navigation.instant]}"
    make_project(
        tmp_path,
        {
            "mkdocs.yml": MKDOCS.replace("https://docs.acme.example/", url).replace(
                "{name: material}", theme
            ),
            "registry/registry.yaml": SETTINGS.replace("https://docs.acme.example/", url),
            "registry/problems/a.yaml": ENTRY,
        },
    )
    succeed(tmp_path, "build", "--engine", engine, "--out", "www/docs")
    page = visit(url)
    page.wait_for_load_state("networkidle")
    page.evaluate("window.sameDocument = true")
    page.click("article a.md-button")
    page.fill("article input[type=search]", "競合")
    expect(page.locator("article .fb-count")).to_have_text("1 result")
    page.click("article .fb-row a")
    expect(page.locator("h1")).to_have_text("Conflict")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Error reference")
    page.fill("header input[type=search]", "conflict")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Conflict")
    expect(page.locator(".fb-search:focus-within")).to_have_count(0)  # or it covers a phone's header
    assert page.evaluate("window.sameDocument")
    switch_to(page, "ja")
    expect(page.locator("h1")).to_have_text("競合しています")
    assert page.url == url + "ja/errors/a/"
    lost = visit(url + "ja/deep/down/a", status=404)
    expect(lost.locator("article .fb-row a")).to_have_attribute("href", url + "ja/errors/a/")
