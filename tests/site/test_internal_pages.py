"""What the site for support staff shows, besides the public one's content."""

import shutil

import pytest

from support import ROOT, succeed, write
from support.site import ENGINES, Page, assert_site_is_whole

FILES = {
    "registry/async/mail/held.yaml": "internal: true\ntitle: {en: Held, ja: 保留}\nx-note: '<b>*Ask*</b>'\n"
    "related: [billing/ledger-locked]\n",
    "docs/en/lists.md": "# Lists\n\n{{ faultbook:problems }}\n\n{{ faultbook:async-errors }}\n",
    "docs/ja/lists.md": "# 一覧\n\n{{ faultbook:problems }}\n",
}


@pytest.fixture(scope="module", params=ENGINES)
def site(request, tmp_path_factory):
    shop = tmp_path_factory.mktemp("internal") / "shop"
    write(shutil.copytree(ROOT / "examples/shop", shop, ignore=shutil.ignore_patterns("site*")), FILES)
    succeed(shop, "build", "--internal", "--engine", request.param, "--out", "staff")
    return shop / "staff"


def test_every_page_says_that_it_is_internal_and_is_not_indexed(site):
    assert_site_is_whole(site)
    for path in site.rglob("*.html"):
        page = Page(path)
        assert page.find("meta", name="robots", content="noindex"), path
        is_forwarding = page.find("meta", **{"http-equiv": "refresh"})
        assert is_forwarding or page.find("p", **{"class": "fb-internal-site"}), path


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("ja/errors/billing/ledger-locked", "1.10 で追加 社内用"),
        ("errors/billing/invoice-not-found", "Post an entry to the ledger Internal POST /payments"),
        ("errors/billing/invoice-not-found", "Internal notes x-owner billing-team"),
        ("errors/async/mail/held", "x-note <b>*Ask*</b>"),
        ("errors/async/mail/held", "billing/ledger-locked Internal"),
        ("lists", "The ledger is locked Internal"),
        ("lists", "Held Internal"),
        ("changelog", "billing/ledger-locked Internal"),
    ],
)
def test_what_is_internal_is_marked(site, path, words):
    assert words in Page(site / path / "index.html").text


def test_markdown_and_the_terminal_show_the_same(site):
    markdown = (site / "llms-full.txt").read_text("utf-8")
    for words in (
        "This site is internal.",
        "\n- Internal\n",
        "`POST /ledger/entries` (Internal)",
        "`x-owner` billing",
    ):
        assert words in markdown
    explained = succeed(site.parent, "explain", "--internal", "E1900").stdout
    assert "\n  Internal\n" in explained and "- x-runbook: If the lock" in explained
    assert "x-owner" not in succeed(site.parent, "explain", "billing/invoice-not-found").stdout
