"""Codes, values, groups, field errors and an entry's life, on the pages of the example shop."""

import json
import re
import shutil

import pytest

from support import ENTRY, ROOT, faultbook, succeed, write
from support.site import ENGINES, Page, assert_site_is_whole, search_data

LINKED = """\
status: 409
title: {en: Locked, ja: ロックされています}
description: {en: "See [the overview](../../../#billing).", ja: "[概要](../../../#billing)"}
causes: {en: ["[A card](../card-declined/)"], ja: ["[カード](../card-declined/)"]}
detail: {en: "<b>{who}</b> holds it.", ja: "<b>{who}</b> が使用中です。"}
params: {who: {example: "{who} <i>", description: {en: "[Who](../../../)", ja: "[ユーザー](../../../)"}}}
related: [card-refused]
"""
ADDED = {
    "registry/problems/billing/locked.yaml": LINKED,
    "registry/problems/held.yaml": "deprecated: {replaced_by: billing/locked}\n",
    "registry/problems/mail/busy.yaml": "deprecated: {replaced_by: held}\n",
    "registry/async/mail/dropped.yaml": "title: {en: Dropped}\ndeprecated: {replaced_by: bounced}\n",
    "docs/en/lists.md": "# Lists\n\n{{ faultbook:problems 404 group=mail }}\n\n"
    "{{ faultbook:async-errors group=mail }}\n\n{{ faultbook:statuses tag=payments }}\n",
}


def copy_shop(folder, files):
    shutil.copytree(ROOT / "examples/shop", folder, ignore=shutil.ignore_patterns("site"), dirs_exist_ok=True)
    write(folder, files)
    return folder


@pytest.fixture(scope="module", params=ENGINES)
def site(request, tmp_path_factory):
    shop = copy_shop(tmp_path_factory.mktemp("shop"), ADDED)
    succeed(shop, "build", "--engine", request.param)
    return shop / "site"


def page(site, path):
    return Page(site / path / "index.html")


def test_every_link_resolves_also_in_an_earlier_name_s_prose(site):
    assert_site_is_whole(site)
    assert page(site, "errors/held").find("a", href="../billing/card-declined/")
    assert page(site, "ja/errors/mail/busy").find("a", href="../../../#billing")


def test_a_page_has_its_group_code_tags_and_values(site):
    declined = page(site, "ja/errors/billing/card-declined")
    assert declined.text.startswith("エラー一覧 / 請求 API / card-declined")
    assert '<var class="fb-var">{last4}</var> のカードで' in declined.html
    for words in (
        "E1002",
        "{amount} 金額（円）です。",
        "末尾が 0005 のカードで、4800 円",
        '"amount": 4800',
        "決済 この",
    ):
        assert words in declined.text
    assert "amountinteger必ず含まれます" in declined.text and "1.10 で追加" in declined.text


def test_a_page_shows_what_is_particular_and_links_to_what_is_common(site):
    declined, index = page(site, "errors/billing/card-declined"), page(site, "errors")
    assert declined.find("a", href="../../#common-members") and index.find("h2", id="common-members")
    for words in ("Branch on it.", "Quote it when you contact support.", "The code of this kind of problem."):
        assert words in index.text and words not in declined.text
    assert "<code>{last4}</code>" not in declined.html and "<code>last4</code>" not in declined.html
    assert "limitintegerAlways present" in page(site, "errors/rate-limit-exceeded").text


def test_a_section_with_nothing_to_say_is_left_out(project):
    bare = ENTRY + "detail: '{name} is taken.'\nparams: [name]\n"
    succeed(write(project, {"registry/problems/a.yaml": bare}), "build")
    headings = page(project / "site", "errors/a").find("h2")
    assert [heading["id"] for heading in headings] == ["what-happened", "retry", "example"]


def test_an_operation_s_summary_is_marked_as_english_without_a_notice(site):
    japanese = page(site, "ja/errors/billing/card-declined")
    assert re.search('<span lang="en" data-untranslated[^>]*>Pay an invoice by card', japanese.html)
    assert "API 定義の原文のまま" in japanese.text and "翻訳" not in japanese.text
    assert "not translated" not in page(site, "errors/billing/card-declined").text


def test_a_message_and_its_values_stay_text(site):
    assert "For example: <b>{who} <i></b> holds it." in page(site, "errors/billing/locked").text
    missing = page(site, "errors/mail/variable-missing")
    assert "Each {variable} in" in missing.text and "\\" not in missing.text
    assert len(missing.find("var")) == 1


def test_an_asynchronous_error_is_copied_by_its_code(site):
    failed = page(site, "errors/async/billing/export_failed")
    assert '<code id="fb-identifier">export_failed</code>' in failed.html
    assert 'Export <var class="fb-var">{month}</var> again.' in failed.html


def test_field_errors_are_on_the_types_that_carry_them_and_in_a_guide(site):
    row = "string_too_long{max_length} 文字以内で入力してください。"
    assert row in page(site, "ja/errors/validation-error").text and row in page(site, "ja").text
    assert row not in page(site, "ja/errors/rate-limit-exceeded").text


def test_a_deprecation_gives_its_sunset_and_the_live_end(site):
    assert (
        "It will not be sent after 2099-06-30. Replaced by: Card declined"
        in page(site, "errors/billing/card-refused").text
    )
    assert "Renamed to: Locked billing/locked" in page(site, "errors/mail/busy").text


def test_a_deprecated_entry_is_marked_wherever_it_is_listed(site):
    assert "billing/card-refused Deprecated" in page(site, "errors/billing/locked").text
    lists = page(site, "lists").text
    assert "Dropped Deprecated" in lists and "billing/card-declined billing/card-refused Deprecated" in lists


def test_a_directive_takes_a_group_or_a_tag(site):
    links = re.findall(r'href="\.\./errors/([^"]+)/"><code>', page(site, "lists").html)
    assert links == [
        *("mail/template-not-found", "no-such-invoice"),
        *("async/mail/bounced", "async/mail/dropped"),
        *("billing/card-declined", "billing/card-refused"),
    ]


def test_a_group_s_index_has_its_entries_then_the_ungrouped(site):
    billing = page(site, "ja/errors/billing")
    assert billing.text.startswith("請求 API 請求書とカード決済を扱います。")
    assert billing.text.index("export_failed") < billing.text.index("validation-error")
    assert "mail/" not in billing.text
    mail = page(site, "errors/mail").text
    assert mail.index("can still bounce") < mail.index("variable-missing")
    assert "https://docs.shop.example/ja/errors/billing/<" in (site / "sitemap.xml").read_text("utf-8")


def test_a_group_s_title_stays_text(project):
    settings = (project / "registry/registry.yaml").read_text("utf-8")
    group = "groups: {api: {title: {en: '*A* <b> & \"c\"', ja: x}}}\n"
    write(project, {"registry/registry.yaml": settings + group, "registry/problems/api/a.yaml": ENTRY})
    succeed(project, "build")
    index = page(project / "site", "errors/api")
    assert index.text.startswith('*A* <b> & "c"') and not index.find("b")


@pytest.mark.parametrize(
    ("directive", "words"),
    [
        ("problems group=biling", "did you mean `billing`"),
        ("problems tag=absent", "no entry has the tag `absent`"),
        ("problems billing", "write `problems [STATUS] [group=NAME] [tag=NAME]`"),
        ("problems tag=invoices tag=payments", "cannot take `tag=payments`"),
        ('problems tag="open', "not closed"),
        ("async-errors 404", "cannot take `404`"),
    ],
)
def test_a_wrong_filter_is_an_error(tmp_path, directive, words):
    result = faultbook(copy_shop(tmp_path, {"docs/en/a.md": f"{{{{ faultbook:{directive} }}}}\n"}), "check")
    assert result.returncode == 1 and words in result.stdout + result.stderr


def test_the_terminal_says_what_the_page_says(site):
    def explained(key):
        return succeed(site.parent, "explain", key).stdout

    declined = explained("billing/card-declined")
    for words in ("Code: E1002", "Group: Billing API", "Tags: Payments", "- {amount}: The amount, in yen."):
        assert words in declined
    assert "- missing: This field is required." in explained("validation-error")
    assert "A card (https://docs.shop.example/errors/billing/card-declined/)" in explained("mail/busy")


def test_a_stale_translation_says_so_and_links_to_its_source(tmp_path):
    shop = copy_shop(tmp_path, {})
    succeed(shop, "translations", "--accept")
    edits = {
        "registry/problems/billing/invoice-not-found.yaml": ("Check the id", "Ignore the id"),
        "registry/registry.yaml": ("allowed in a minute", "allowed in an hour"),
        "docs/en/errors/mail/index.md": ("can still", "cannot"),
    }
    write(shop, {file: (shop / file).read_text("utf-8").replace(*edit) for file, edit in edits.items()})
    succeed(shop, "build")
    notice = re.compile(r'古い可能性があります。[^<]* <a href="[./]*([^"]*)"[^>]*>原文（英語）を読む')
    marked = {
        path.parent.relative_to(shop / "site").as_posix(): found[1]
        for path in (shop / "site").rglob("index.html")
        if (found := notice.search(path.read_text("utf-8")))
    }
    keys = ("billing/invoice-not-found", "no-such-invoice", "rate-limit-exceeded", "mail")
    assert marked == {f"ja/errors/{key}": f"errors/{key}/" for key in keys}
    assert_site_is_whole(shop / "site")
    succeed(shop, "export", "markdown", "--locale", "ja", "--out", "portal")
    for view in (
        page(shop / "site", "ja/errors/billing/invoice-not-found").text,
        (shop / "site/ja/llms-full.txt").read_text("utf-8"),
        (shop / "portal/billing/invoice-not-found/index.md").read_text("utf-8"),
        succeed(shop, "explain", "billing/invoice-not-found", "--locale", "ja").stdout,
    ):
        assert "該当箇所：対処方法。" in view
    assert page(shop / "site", "ja/errors/billing/invoice-not-found").find("ol", **{"data-outdated": None})


@pytest.mark.parametrize(
    ("settings", "entry"),
    [
        ({"statuses": {"409": {"guidance": "Wait."}}}, ""),
        ({"members": {"limit": {"schema": {}, "description": "The most."}}}, "members: {limit: optional}\n"),
    ],
)
def test_untranslated_settings_bring_the_notice(project, settings, entry):
    ((name, value),) = settings.items()
    text = (project / "registry/registry.yaml").read_text("utf-8") + f"{name}: {json.dumps(value)}\n"
    guide = f"# x\n\n{{{{ faultbook:{name} }}}}\n"
    files = {"registry/problems/a.yaml": ENTRY + entry, "docs/en/a.md": guide, "docs/ja/a.md": guide}
    write(project, {"registry/registry.yaml": text, **files})
    succeed(project, "build")
    for path in ("ja/errors/a", "ja/a"):
        assert "一部はまだ翻訳されていない" in page(project / "site", path).text


def test_a_japanese_page_has_none_of_the_theme_s_english(site):
    for path in ("ja", "ja/errors/validation-error"):
        assert not re.search("Made with|Permanent link|Could not copy", page(site, path).html)
    assert "Made with" in page(site, "").html
    assert "翻訳" not in page(site, "ja/errors/validation-error").text


def test_a_chain_of_replacements_leads_to_its_live_end_in_explain_and_the_paste_box(project):
    steps = {"first": "second", "second": "third", "third": "live"}
    files = {f"{old}.yaml": f"{ENTRY}deprecated: {{replaced_by: {new}}}" for old, new in steps.items()}
    write(project / "registry/problems", files | {"live.yaml": ENTRY})
    explained = succeed(project, "explain", "first").stdout
    assert "live" in explained and "second" not in explained
    succeed(project, "build")
    replacements = {row["key"]: row.get("replacedBy") for row in search_data(project / "site")["entries"]}
    assert replacements == dict.fromkeys(steps, "live") | {"live": None}
