import json

import pytest
from playwright.sync_api import expect

from support import ENTRY, MKDOCS, ROOT, SETTINGS, make_project, node_package, succeed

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


@pytest.fixture(scope="module")
def shop(engine, host, tmp_path_factory):
    """The URL of the shop's internal site, which has every kind of page and of mark."""
    folder = tmp_path_factory.mktemp("staff") / "site"
    succeed(ROOT / "examples/shop", "build", "--internal", "--engine", engine, "--out", folder)
    return host(folder)


def axe_violations(page):
    page.add_script_tag(path=node_package("axe-core/axe.min.js"))
    violations = page.evaluate("axe.run()")["violations"]
    return {(page.url, found["id"]): [node["html"] for node in found["nodes"]][:3] for found in violations}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_on_any_kind_of_page(visit, reference, shop, scheme):
    page = visit(f"{shop}/errors/card-decline", status=404, color_scheme=scheme)
    expect(page.locator("article .fb-row").first).to_be_visible()
    violations = axe_violations(page)
    for url in (
        f"{reference}/ja/errors/rate-limit-exceeded/",
        f"{reference}/guide/",
        f"{reference}/errors/?q=e",
        f"{shop}/errors/billing/ledger-locked/",
        f"{shop}/errors/async/billing/export_failed/",
        f"{shop}/ja/errors/billing/card-refused/",
        f"{shop}/ja/errors/",
        f"{shop}/errors/billing/",
        f"{shop}/ja/changelog/",
    ):
        page.goto(url)
        if page.locator("[data-faultbook-index]").count():  # An index shows counts once its data has loaded.
            expect(page.locator("[name=status]")).to_contain_text("(")
        expect(page.locator("body")).to_have_attribute(
            "data-md-color-scheme", "slate" if scheme == "dark" else "default"
        )
        violations |= axe_violations(page)
    assert violations == {}


def test_dark_mode_prints_as_light_mode_does(visit, shop):
    colours = """all => all.map(node => getComputedStyle(node))
        .map(style => [style.color, style.backgroundColor, style.colorScheme])"""
    printed = []
    for scheme in ("light", "dark"):
        page = visit(f"{shop}/errors/billing/card-refused/", color_scheme=scheme, reduced_motion="reduce")
        page.emulate_media(media="print")
        printed.append(page.locator("html, article *").evaluate_all(colours))
    assert printed[0] == printed[1]


IS_FOCUS_IN_SIGHT = """() => {
    const node = document.activeElement;
    const box = node.getClientRects()[0];
    if (node === document.body || node.matches(".md-option")) return true; // Its label shows the focus.
    const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return node.contains(top);
}"""


def tab_to(page, selector):
    """Press Tab until the focus is on `selector`. Each stop on the way must be in sight."""
    for _ in range(30):
        page.keyboard.press("Tab")
        page.wait_for_function(IS_FOCUS_IN_SIGHT)
        if page.locator(selector).evaluate_all("all => all.includes(document.activeElement)"):
            return
    pytest.fail(f"the focus never reached {selector}")


def test_the_keyboard_works_at_200_percent_zoom(visit, shop):
    page = visit(f"{shop}/errors/billing/card-declined/", viewport={"width": 640, "height": 360})
    tab_to(page, ".fb-crumbs a")
    page.reload()
    tab_to(page, "header button[aria-expanded]")
    page.keyboard.press("Enter")
    expect(page.locator("header button[aria-expanded=true]")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator("header button[aria-expanded=false]")).to_be_focused()
    page.keyboard.press("Space")
    expect(page.locator(".md-nav--primary .md-nav > .md-nav__title:focus")).to_have_text("Error reference")
    page.keyboard.press("Enter")  # This goes back to the menu's first panel.
    expect(page.locator("label.md-nav__link:focus")).to_have_text("Error reference")
    page.keyboard.press("Shift+Tab")
    page.wait_for_function(IS_FOCUS_IN_SIGHT)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{shop}/changelog/")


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
    expect(lost.locator("article .fb-row a").first).to_have_attribute("href", url + "ja/errors/a/")
