"""Gettext files, which translate the messages of other sources."""

import pytest

from support.importers import refusal, run_import

TABLE = "code,status,message\nA,400,No seat\nB,400,No show\nC,400,Too many seats\n"
MESSAGES = """
msgid "No "
"seat"
msgstr "座席がありません"

#, fuzzy
msgid "No show"
msgstr "公演があります"

#~ msgid "No show"
#~ msgstr "古い訳です"

msgid "One seat too many"
msgid_plural "Too many seats"
msgstr[0] "座席が多すぎます"
"""


def header(*fields):
    return 'msgid ""\nmsgstr ""\n' + "".join(f'"{field}\\n"\n' for field in fields)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.po", header("Language: ja_JP", "PO-Revision-Date: some day") + MESSAGES),
        ("ja/LC_MESSAGES/shop.po", header("Plural-Forms: nplurals=1; plural=0;") + MESSAGES),
        ("ja.po", (header("Content-Type: text/plain; charset=EUC-JP") + MESSAGES).encode("euc-jp")),
    ],
    ids=["header", "folder", "name and charset"],
)
def test_only_finished_translations_are_taken(project, name, content):
    result = run_import(project, {"a.csv": TABLE, name: content})
    japanese = {slug: entry["title"].get("ja") for slug, entry in result.entries.items()}
    assert japanese == {"A": "座席がありません", "B": None, "C": "座席が多すぎます"}


def test_a_file_that_translates_nothing_makes_no_entry_and_says_so(project):
    result = run_import(project, {"ja.po": MESSAGES}, code=1)
    assert result.entries == {}
    assert [found["file"] for found in result.findings if found["severity"] == "warning"] == ["ja.po"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [("shop.po", MESSAGES, "give it, as in --locale ja"), ("ja.po", 'msgid "a"\nmsgsrt "b"\n', "ja.po:2: ")],
    ids=["no language", "malformed"],
)
def test_a_refusal_names_its_cause(project, name, text, expected):
    assert expected in refusal(project, {name: text})


def test_a_file_given_later_translates_the_entries_that_exist(project):
    run_import(project, {"a.csv": TABLE})
    result = run_import(project, {"ja.po": MESSAGES})
    assert result.entries["A"]["title"] == {"en": "No seat", "ja": "座席がありません"}
    assert [found for found in result.findings if found["severity"] == "warning"] == []
