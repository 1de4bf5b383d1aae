"""Finding an entry from a message, a code or a place in a long list."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from support import ENTRY, MKDOCS, ROOT, make_project, succeed
from support.resolver import serving
from support.search import BOX, FILTER, PASTE, found, search

TITLES = {
    "499-00001": ("Organization_id[{}] does not exist.", "オーガナイゼーション[{}]が存在しません。"),
    "499-00002": ("Workspace %s does not exist in %s.", "%s にワークスペース %s がありません。"),
    "499-00003": ("<name> does not exist.", "<name> は存在しません。"),
    "MSG-10053": ("Failed to commit. (No.:{0})", "コミットに失敗しました。(No.:{0})"),
    "MSG-10054": ("Failed to commit. (No.:{0})", "コミットに失敗しました。(No.:{0})"),
    "FLOOD_WAIT_X": ("A wait of {seconds} seconds is required", "{seconds} 秒お待ちください"),
    "key": ("Falha na autenticação", "キーが無効です"),
    "MSG-10880": ("It is a required item. (Item:{})", "必須項目です。(項目:{})"),
    "marks": ("طَلَبٌ مَرْفُوض", "Manœuvre refusée"),
    "write": ("Cannot write", "書き込みができません"),
    "a-server": ("The server stopped", "サーバが停止しました"),
    "b-server": ("The server is busy at present", "サーバーが現在混み合っています"),
}
QUERIES = {
    "Organization_id[acme] does not exist.": "499-00001",
    "オーガナイゼーション[acme]が存在しません。": "499-00001",
    "12:00:01 ERROR Workspace w-7 does not exist in acme. (retrying in 3s)": "499-00002",
    "acme にワークスペース 本番 がありません": "499-00002",
    "report.csv does not exist.": "499-00003",
    "FLOOD_WAIT_30": "FLOOD_WAIT_X",
    "A wait of 30 seconds is required (caused by SendMessage)": "FLOOD_WAIT_X",
    "[MSG-10054]": "MSG-10054",
    "MSG10054": "MSG-10054",
    "MSG-10054\nFailed to commit. (No.:7)": "MSG-10054",
    "必須項目です。(項目:ansible_user)": "MSG-10880",
    "طلب مرفوض": "marks",
    "manoeuvre": "marks",
    "autenticacao": "key",
    "サーバー": "b-server",
    "エラー: キーが無効かも": "key",
    "https://docs.acme.example/errors/upstraem": "upstream",
    "10880": "MSG-10880",
    "420": "slow",
    "Cannot write": "write",
}
PHONE = {"viewport": {"width": 390, "height": 700}}

# The script and the entries' search data are the same under both engines, so one engine tests their logic.
one_engine = pytest.mark.parametrize("engine", ["mkdocs"], indirect=True)


def imported_site(folder, engine, host, feature=""):
    """As an import leaves a registry: no params, groups or tags."""
    entries = {name: {"status": 400, "title": {"en": en, "ja": ja}} for name, (en, ja) in TITLES.items()}
    entries |= {f"JOB-{n:03}": {"status": 409, "title": {"en": f"Job step {n} stopped"}} for n in range(120)}
    entries["slow"] = {"status": 400, "other_statuses": [420], "title": {"en": "Slow down"}}
    entries["w"] = {"status": 400, "title": {"en": "Cannot write"}, "detail": {"en": "Cannot write to {}"}}
    entries["upstream"] = {"status": 500, "title": {"en": "420 from upstream"}}
    entries["untrusted"] = entries["key"] | {
        "type": "https://docs.acme.example/errors/#certificate-not-trusted",
        "title": {"en": "Not trusted"},
    }
    url = host(folder / "site")
    files = {
        f"registry/problems/{name}.yaml": json.dumps(entry, ensure_ascii=False)
        for name, entry in entries.items()
    }
    files["mkdocs.yml"] = MKDOCS.replace("{name: material}", f"{{name: material, features: [{feature}]}}")
    make_project(folder, files)
    for path in (folder / "mkdocs.yml", *folder.glob("registry/**/*.yaml")):
        path.write_text(path.read_text("utf-8").replace("https://docs.acme.example", url), "utf-8")
    succeed(folder, "build", "--engine", engine)
    return url


@pytest.fixture(scope="module")
def site(engine, host, tmp_path_factory):
    return imported_site(tmp_path_factory.mktemp("imported"), engine, host)


def query_in_url(page):
    return parse_qs(urlsplit(page.evaluate("location.href")).query).get("q")


@one_engine
def test_a_message_or_a_code_comes_first_in_every_box(visit, site):
    page = visit(site + "/ja/errors/")
    for box in (FILTER, PASTE, BOX):
        assert {query: search(page, box, query)[0] for query in QUERIES} == QUERIES
    assert search(page, FILTER, "キー") == ["key"]


@one_engine
def test_a_value_never_reaches_the_url(visit, site):
    page = visit(site + "/errors/")
    for text in ("Workspace 499 does not exist in 2.", "FLOOD_WAIT_30", "10.0.5.3", *list(QUERIES)[:5]):
        search(page, FILTER, text)
        assert query_in_url(page) is None, text
    for text in ("does not exist", "409エラー", "MSG10054", "Workspace %s does not exist in %s."):
        search(page, FILTER, text)
        assert query_in_url(page) == [text]


def test_a_type_that_is_a_fragment_of_the_index_opens_its_entry(visit, site):
    for prefix in ("", "/ja"):
        page = visit(f"{site}{prefix}/errors/#certificate-not-trusted")
        page.wait_for_url(f"{site}{prefix}/errors/untrusted/")


def test_a_long_list_is_narrowed_by_prefix_and_a_row_shows_the_status_asked_for(visit, site):
    page = visit(site + "/errors/?status=420")
    expect(page.locator("article .fb-status")).to_have_text(["420"])
    page.select_option("[name=status]", "")
    expect(page.locator("[name=prefix] option")).to_have_text(
        ["Any prefix", "499- (3)", "JOB- (120)", "MSG- (3)"]
    )
    page.select_option("[name=prefix]", "MSG-")
    assert (found(page), page.url) == (["MSG-10053", "MSG-10054", "MSG-10880"], site + "/errors/?prefix=MSG-")


@pytest.mark.parametrize("feature", ["", "navigation.instant"])
def test_back_returns_to_the_same_rows_and_place(visit, site, engine, host, tmp_path, feature):
    url = imported_site(tmp_path, engine, host, feature) if feature else site
    for text in ("", "job stopped", "Job step SECRET stopped"):
        go_there_and_back(visit(url + "/errors/", **PHONE), text)


def go_there_and_back(page, text):
    page.wait_for_load_state("networkidle")
    search(page, FILTER, text)
    if "SECRET" not in text:
        page.get_by_role("button", name="Show more").click()
    rows = found(page)
    link = page.locator("article .fb-row a").nth(len(rows) - 2)
    link.scroll_into_view_if_needed()
    top = link.bounding_box()["y"]
    link.click()
    expect(page.locator("#fb-identifier")).to_be_visible()
    assert "SECRET" not in page.evaluate("JSON.stringify([sessionStorage, localStorage, document.referrer])")
    page.go_back()
    expect(link).to_be_focused()
    # The script holds the row in place for ten frames. It must stay there once the script lets go.
    page.evaluate("async () => { for (let n = 0; n < 15; n++) await new Promise(requestAnimationFrame); }")
    assert found(page) == rows and link.bounding_box()["y"] == pytest.approx(top, abs=5)


def test_codes_groups_and_tags(visit, engine, host, built):
    url = host(built(ROOT / "examples/shop", engine)) + "/ja/errors/"
    templates = ["billing/template-not-found", "mail/template-not-found"]
    page = visit(url)
    row = page.locator("article .fb-row", has_text="billing/template-not-found")
    for text in ("", "E2001"):
        page.fill(FILTER, text)
        expect(row.locator("code")).to_have_text("billing/template-not-found · E2001")
        expect(row.locator(".fb-labels")).to_have_text("請求 API · 請求書 · テンプレート")
    assert sorted(search(page, FILTER, "E2001")[:2]) == templates
    assert search(page, FILTER, "請求書 inv_7 が見つかりません。")[0] == "billing/invoice-not-found"
    assert "billing/card-declined" in search(page, FILTER, "Payments")
    for box in (PASTE, BOX):
        assert search(page, box, '{"error": {"code": "E1001"}}') == ["billing/invoice-not-found"]
        assert search(page, box, '{"code": "E2001"}') == templates
        expect(page.locator(f"{box.split()[0]} .fb-count")).to_contain_text("複数のグループ")
        search(page, box, '{"errors": [{"code": "string_too_long"}]}')
        expect(page.locator(f"{box.split()[0]} .fb-count")).to_contain_text("{max_length} 文字以内")

    page = visit(url + "?tag=templates&group=mail")
    expect(page.locator("[name=group] :checked")).to_have_text("メール API (2)")
    expect(page.locator("article .fb-count")).not_to_be_empty()
    assert templates[1] in found(page) and all(key.startswith("mail/") for key in found(page))

    for folder, keys in (("", ["billing/export_failed", "mail/bounced"]), ("mail/", ["mail/bounced"])):
        page = visit(f"{url}async/{folder}")
        page.wait_for_url(f"{url}{folder}?status=async")
        expect(page.locator("article .fb-row")).to_have_count(len(keys))
        assert found(page) == [f"async/{key}" for key in keys]

    page = visit(url + "mail/")
    assert search(page, FILTER, "E2001")[:1] == search(page, PASTE, '{"code": "E2001"}') == templates[1:]


@one_engine
def test_counts_follow_the_words_and_the_other_choices(visit, site):
    page = visit(site + "/errors/?status=409")
    prefixes, statuses = (
        page.locator(f"[name={name}] option:not([value=''])") for name in ("prefix", "status")
    )
    expect(prefixes).to_have_text(["499- (0)", "JOB- (120)", "MSG- (0)"])
    page.select_option("[name=status]", "")
    page.fill(FILTER, "does not exist")
    expect(prefixes).to_have_text(["499- (3)", "JOB- (0)", "MSG- (0)"])
    page.fill(FILTER, "")
    page.select_option("[name=prefix]", "MSG-")
    expect(statuses).to_contain_text(["400 Bad Request (3)", "409 Conflict (0)"])
    expect(prefixes).to_have_text(["499- (3)", "JOB- (120)", "MSG- (3)"])


@one_engine
def test_a_long_log_is_read_whole_but_not_laid_out(visit, site):
    log = "処理を開始しました。 token=SECRET\n" * 30_000 + "ERROR MSG-10054"
    for box, shown_in in ((PASTE, PASTE), (FILTER, PASTE), (BOX, BOX)):
        page = visit(site + "/errors/", permissions=["clipboard-read", "clipboard-write"])
        page.evaluate("text => navigator.clipboard.writeText(text)", log)
        page.press(box, "ControlOrMeta+V")
        expect(page.locator(f"{box.split()[0]} .fb-row code")).to_have_text(["MSG-10054"])
        assert len(page.input_value(shown_in)) < len(log) / 20 and query_in_url(page) is None
        assert search(page, shown_in, "MSG-10053") == ["MSG-10053"]


def test_the_open_search_fits_a_phone(visit, site):
    page = visit(site + "/errors/", **PHONE)
    search(page, BOX, "does not exist")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


@pytest.fixture(scope="module")
def storage(tmp_path_factory):
    """A project with a guide, a family of codes and two groups, whose internal site is built."""
    problems = {f"E{n}": f"status: 400\ntitle: Volume {'x' * (n % 3)} lost" for n in (1, 2, 10, 11, 100)}
    problems |= {"E3": ENTRY + "internal: true", "billing/plan-missing": ENTRY, "mail/plan-is-missing": ENTRY}
    files = {f"registry/problems/{name}.yaml": text for name, text in problems.items()}
    files["docs/volumes.md"] = "# Volumes\n\n## Backups\n\nCopy a volume."
    files["docs/start.md"] = "# Start\n\n## Installation"
    files["registry/problems/strategy.yaml"] = "status: 400\ntitle: The driver is installed, but it failed"
    project = make_project(tmp_path_factory.mktemp("storage"), files)
    succeed(project, "build", "--internal", "--out", project / "built")
    return project


def test_guides_and_errors_take_turns_and_a_family_is_in_order(visit, host, storage):
    page = visit(host(storage / "built") + "/errors/")
    assert found(page)[:5] == ["E1", "E2", "E10", "E11", "E100"]
    expect(page.locator(".fb-row", has_text="Internal").locator("code")).to_have_text(["E3"])
    for box in (FILTER, BOX):
        assert search(page, box, "volume")[:3] == ["/volumes/", "E1", "/volumes/#backups"]
        assert search(page, box, "install") == ["/start/#installation", "strategy"]
        assert search(page, box, "e")[:6] == ["E1", "E2", "E3", "E10", "E11", "E100"]
        expect(page.locator(f"{box.split()[0]} .fb-row", has_text="Internal")).to_contain_text(["E3"])


def test_what_a_filter_or_a_group_hides_is_named_and_enter_opens_no_other(visit, host, storage):
    url = host(storage / "built") + "/errors/"
    page = visit(url + "?status=409", **PHONE)
    expect(page.locator("[name=status]")).to_be_hidden()
    page.get_by_role("button", name="Filters").click()
    expect(page.locator("[name=status]")).to_be_visible()
    assert search(page, FILTER, "E2") == []
    expect(page.locator(".fb-hidden")).to_contain_text("The filters hide E2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Clear the filters")).to_be_focused()
    page.keyboard.press("Enter")
    page.wait_for_url(url + "?q=E2")
    assert found(page) == ["E2"]

    page = visit(url + "mail/")
    assert search(page, FILTER, "plan-missing") == []
    page.get_by_role("link", name="Search all groups").click()
    expect(page.locator("article .fb-row a").first).to_have_attribute("href", url + "billing/plan-missing/")


def test_a_code_is_found_before_the_prose_arrives(visit, host, storage):
    page, held = visit(host(storage / "built") + "/volumes/"), []
    page.route("**/search.js", lambda route: held.append(route))
    for text, name in (("E2", "E2"), ("https://docs.acme.example/errors/E11", "E11")):
        page.fill(BOX, text)
        expect(page.locator("header .fb-row code")).to_have_text([name])
    page.fill(BOX, "copy")
    expect(page.locator("header [data-loading]")).to_have_count(1)
    page.unroute("**/search.js")
    expect(page.locator("header .fb-row strong")).to_have_text(["Backups"])


def test_the_404_page_suggests_guides_outside_the_errors_folder(visit, host, storage):
    url = host(storage / "built")
    for path, meant in (("strat", ["/start/"]), ("volumse", ["/volumes/"]), ("E11", ["E11"]), ("plan", [])):
        page = visit(f"{url}/{path}/", status=404)
        page.wait_for_load_state("networkidle")
        expect(page.locator("[data-loading]")).to_have_count(0)
        assert found(page) == meant


def test_the_404_page_keeps_to_the_typed_group_and_the_chosen_language(browser, storage):
    with serving(storage) as client, browser.new_context(locale="ja-JP") as context:
        page, url = context.new_page(), f"{client.base_url}/errors/"
        page.goto(url)
        page.get_by_role("button", name="Stay in English").click()
        page.goto(url + "mail/plan-missin", referer=url)
        expect(page.locator("h1")).to_have_text("Page not found")
        expect(page.locator("article .fb-row code")).to_have_text(
            ["mail/plan-is-missing", "billing/plan-missing"]
        )
