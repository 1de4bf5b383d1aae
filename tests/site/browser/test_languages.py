"""Offering, remembering and switching the reader's language."""

import pytest
from playwright.sync_api import expect

from faultbook.runtime.languages import match_locale
from support import ENTRY, MKDOCS, SETTINGS, make_project, succeed
from support.deploy import nginx
from support.resolver import client_of, serving, site_project
from support.search import BOX, search

PAGE = "/errors/conflict/"
LOCALES = ["en", "zh-Hans", "zh-Hant", "pt-BR", "ar"]
SERVED = {
    "zh-TW": "zh-Hant",
    "zh-HK": "zh-Hant",
    "zh-Hant-TW": "zh-Hant",
    "zh-Hans-HK": "zh-Hans",
    "zh-CN": "zh-Hans",
    "zh": "zh-Hans",
    "pt": "pt-BR",
    "fr": "en",
}


def switch_to(page, locale):
    page.hover("header .md-select")
    page.click(f"header a[hreflang={locale}]")


def test_the_readers_language_is_offered_and_a_choice_is_remembered(visit, reference):
    page = visit(reference + PAGE + "#retry", locale="ja-JP")
    page.get_by_role("link", name="このページを日本語で読む").click()
    page.wait_for_url(f"{reference}/ja{PAGE}#retry")
    expect(page.locator(".fb-offer")).to_have_count(0)
    page.goto(reference + "/errors/forbidden", wait_until="commit")
    page.wait_for_url(reference + "/ja/errors/forbidden/")


def test_a_reader_may_stay(visit, reference):
    page = visit(reference + PAGE, locale="ja-JP")
    page.get_by_role("button", name="Stay in English").click()
    page.goto(reference + "/guide/")
    expect(page.locator(".fb-offer")).to_have_count(0)
    page.goto(reference + PAGE)
    assert page.url == reference + PAGE


def test_a_link_within_the_site_is_followed_whatever_was_chosen(visit, reference):
    page = visit(reference + PAGE)
    switch_to(page, "ja")
    page.wait_for_url(f"{reference}/ja{PAGE}")
    page.evaluate("location.href = '/guide/'")
    expect(page.locator(".fb-offer a")).to_have_attribute("href", reference + "/ja/guide/")


def test_switching_keeps_dark_mode(visit, reference):
    page = visit(reference + PAGE)
    page.click("label[title='Switch to dark mode']")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    switch_to(page, "ja")
    page.wait_for_url(f"{reference}/ja{PAGE}")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")


def instant_site(folder, host, engine, options):
    """Serve a site with instant navigation, which works only at the site's own `site_url`."""
    url = host(folder / "site")
    settings = MKDOCS.replace("material", "material, features: [navigation.instant]")
    files = {
        "mkdocs.yml": settings.replace("faultbook", f"faultbook: {options}"),
        "registry/registry.yaml": SETTINGS,
        "registry/problems/conflict.yaml": ENTRY + "description: See [the limits](../../limits/).",
        "docs/index.md": "# Home\n\n[Limits](limits.md), [in Japanese](ja/start.md)",
        "docs/limits.md": "# Limits\n\nEach quota is daily.",
        "docs/ja/start.md": "# はじめに",
    }
    files = {name: text.replace("https://docs.acme.example", url) for name, text in files.items()}
    succeed(make_project(folder, files), "build", "--engine", engine)
    return url


def test_instant_navigation_stays_within_a_locale(visit, host, engine, tmp_path):
    site = instant_site(tmp_path, host, engine, "{}")
    page = visit(site + "/", locale="ja-JP")
    page.wait_for_load_state("networkidle")
    page.evaluate("window.isFirstLoad = true")
    page.click("article >> text=Limits")
    expect(page.locator("h1")).to_contain_text("Limits")
    assert page.evaluate("window.isFirstLoad")
    expect(page.locator(".fb-offer")).to_have_count(0)  # Its Japanese page is only a copy.
    expect(page.locator("header a[hreflang=ja]")).to_have_attribute("href", site + "/ja/limits/")
    switch_to(page, "ja")
    page.wait_for_url(site + "/ja/limits/")

    page = visit(site + "/")
    page.wait_for_load_state("networkidle")
    page.click("article >> text=in Japanese")
    expect(page.locator("h1")).to_contain_text("はじめに")
    expect(page.locator(BOX)).to_have_attribute("placeholder", "検索")


@pytest.mark.parametrize("header", ["faultbook", "theme"])
def test_guides_in_the_first_locale_only_are_reached_from_the_others(visit, host, engine, tmp_path, header):
    options = "{guides: first-locale, search: theme}" if header == "theme" else "{guides: first-locale}"
    site = instant_site(tmp_path, host, engine, options)
    page = visit(site + "/limits/")
    switch_to(page, "ja")
    page.wait_for_url(site + "/ja/errors/")
    if header == "theme":
        page.wait_for_load_state("networkidle")
        page.locator(".md-search__input, .md-search__button").first.click()
        page.keyboard.type("quota", delay=30)
        page.click("a[href*='limits/']:has-text('daily')")
        page.wait_for_url(site + "/limits/*")
        expect(page.locator("html")).to_have_attribute("lang", "en")
    else:
        assert search(page, BOX, "quota") == ["/limits/"]
    page.goto(site + "/ja" + PAGE)
    page.click("article >> text=the limits")
    page.wait_for_url(site + "/limits/")


def keeps_the_suggestions(visit, site, typed, meant):
    page = visit(f"{site}/errors/{typed}", status=404, locale="ja-JP")
    for locale, prefix, heading in (("en", "", "Page not found"), ("ja", "/ja", "ページが見つかりません")):
        switch_to(page, locale)
        expect(page.locator("h1")).to_have_text(heading)
        link = page.locator("article .fb-row a").first
        expect(link).to_have_attribute("href", f"{site}{prefix}/errors/{meant}/")
        assert page.url == f"{site}{prefix}/errors/{typed}"


def test_switching_keeps_a_404_s_suggestions(visit, reference):
    keeps_the_suggestions(visit, reference, "conflcit", "conflict")


@pytest.fixture(scope="module")
def resolver(tmp_path_factory):
    """It outlives the test's page, which may still be loading."""
    with serving(site_project(tmp_path_factory.mktemp("resolver") / "project")) as client:
        yield str(client.base_url)


def test_the_resolver_s_404_switches_and_suggests_within_a_group(visit, resolver):
    keeps_the_suggestions(visit, resolver, "billing/regruped", "billing/regrouped")


def test_a_page_works_where_it_is_served_without_its_closing_slash(browser, reference):
    with browser.new_context() as context:
        page, url = context.new_page(), reference + "/ja/errors/async/processing_failed"
        page.route(url, lambda route: route.fulfill(response=route.fetch(url=url + "/")))
        page.goto(url)
        expect(page.locator(".fb-answers")).to_have_css("display", "grid")
        page.click(".fb-crumbs a")
        page.wait_for_url(reference + "/ja/errors/")


@pytest.fixture(scope="module")
def multilingual(tmp_path_factory):
    work = tmp_path_factory.mktemp("multilingual")
    settings = SETTINGS.replace("en, ja", ", ".join(LOCALES))
    entry = "status: 409\ntitle: Conflict\nresolution: [Wait.]\n"
    files = {
        "registry/registry.yaml": settings,
        "registry/problems/conflict.yaml": entry,
        "docs/en/guide.md": "# Guide\n",
    }
    project = make_project(work / "project", files)
    succeed(project, "build", "--out", work / "site")
    with nginx(work, f'server {{ listen 80; root "{work}/site"; include "{work}/site/nginx.conf"; }}') as url:
        yield url


@pytest.mark.parametrize(("tag", "locale"), SERVED.items())
def test_the_runtime_nginx_and_the_404_page_choose_alike(visit, multilingual, tag, locale):
    assert (match_locale(tag, LOCALES) or "en") == locale
    with client_of(multilingual) as client:
        location = client.get(PAGE[:-1], headers={"accept-language": f"{tag},en;q=0.5"}).headers["location"]
    assert location == (PAGE if locale == "en" else f"/{locale}{PAGE}")
    expect(visit(multilingual + "/absent", status=404, locale=tag).locator("html")).to_have_attribute(
        "lang", locale
    )


@pytest.mark.parametrize(
    ("tag", "locales", "locale"),
    [
        ("zh-HK", ["zh-CN", "zh-TW"], "zh-TW"),
        ("zh-Hant", ["zh", "zh-TW"], "zh-TW"),
        ("zh-TW", ["en", "zh-Hans"], "zh-Hans"),
    ],
)
def test_chinese_keeps_its_script_where_it_can(tag, locales, locale):
    assert match_locale(tag, locales) == locale


def test_untranslated_english_runs_left_to_right(visit, multilingual):
    for path, part in ((PAGE, "article ol"), ("/guide/", "article h1")):
        page = visit(f"{multilingual}/ar{path}", locale="ar")
        expect(page.locator("body")).to_have_css("direction", "rtl")
        expect(page.locator(part)).to_have_css("direction", "ltr")
