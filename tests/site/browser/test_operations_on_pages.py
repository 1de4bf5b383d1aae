from playwright.sync_api import expect

from support import ROOT
from support.search import found


def test_a_page_lists_its_operations_and_the_index_filters_by_them(host, visit, built):
    site = host(built(ROOT / "examples/shop", "mkdocs"))
    page = visit(f"{site}/errors/billing/invoice-not-found/")
    expect(page.locator("#returned-by + ul li")).to_have_text(
        [
            "GET /invoices/{invoice_id} Get an invoice",
            "POST /payments Pay an invoice by card",
        ]
    )
    page = visit(f"{site}/ja/errors/")
    page.get_by_label("オペレーション").select_option("POST /mails")
    expect(page.locator("article .fb-row")).to_have_count(4)
    page.reload()
    expect(page.locator("article .fb-row")).to_have_count(4)
    assert sorted(found(page)) == [
        "mail/template-not-found",
        "mail/variable-missing",
        "rate-limit-exceeded",
        "validation-error",
    ]
