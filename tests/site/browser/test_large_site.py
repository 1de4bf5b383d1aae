from playwright.sync_api import expect

from support import SAMPLES, needs_samples, succeed


@needs_samples
def test_two_imported_bundles_become_a_site_that_can_be_searched(visit, host, project):
    bundles = [SAMPLES / "exastro" / f"API_{language}.json" for language in ("EN", "JA")]
    succeed(project, "import", *bundles, "--status", 400)
    succeed(project, "build")
    page = visit(host(project / "site") + "/ja/errors/")
    rows = page.locator("article .fb-row")
    expect(rows).to_have_count(50)
    expect(page.locator("article .fb-count")).to_have_text("2,238 件")

    page.fill("article input[type=search]", "ファイル")
    expect(rows).to_have_count(20)
    page.get_by_role("button", name="さらに表示").click()
    expect(rows.nth(20).locator("a")).to_be_focused()
    expect(rows.nth(20)).to_contain_text("ファイル")

    code = rows.nth(20).locator("code").inner_text()
    page.fill("header input[type=search]", code)
    page.keyboard.press("Enter")
    expect(page.locator("#fb-identifier")).to_have_text(f"https://docs.acme.example/errors/{code}")
