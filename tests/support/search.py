"""Typing into the site's boxes."""

import re

from playwright.sync_api import expect

FILTER, BOX, PASTE = "article input[type=search]", "header input[type=search]", "article textarea"


def found(page, within="article"):
    links = page.locator(f"{within} .fb-row a").evaluate_all(
        "links => links.map(link => link.href.replace(link.search, ''))"
    )
    return [re.sub(r".*/errors/(.+)/$|http://[^/]*", r"\1", link) for link in links]


def search(page, box, query):
    page.fill(box, query)
    within = box.split()[0]
    expect(page.locator(f"{within} [data-loading]")).to_have_count(0)
    expect(page.locator(f"{within} .fb-count")).not_to_be_empty()
    return found(page, within)
