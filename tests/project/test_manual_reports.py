"""The reports that the manual shows are real, and its commands for writers and translators run."""

import json

import pytest

from support import SETTINGS, faultbook, make_project, manual_blocks, shell, succeed, write

FILES = {
    "registry/registry.yaml": SETTINGS + "tags: {billing: {en: Billing, ja: 請求}}\n",
    "registry/problems/conflict.yaml": """\
        status: 409
        title: {en: Conflict, ja: 競合}
        description: {en: Someone else changed it., ja: ほかの人が変更しました。}
        resolution: {en: [Fetch it again.], ja: [取得し直してください。]}
        retry: never
        """,
    "registry/problems/invoice-not-found.yaml": "status: 404\ntitle: {en: No invoice, ja: 請求書なし}\n",
    "registry/problems/card-declined.yaml": "status: 402\ntitle: Card declined\nretry: never\n",
    "docs/en/index.md": "# Home",
    "docs/ja/index.md": "# ホーム",
}
SENT = [
    ("card-declined", "Card declined", 400, 1),
    ("invoice-not-found", "No invoice", 404, 30),
    ("conflict", "Conflict", 409, 19),
]


@pytest.fixture
def project(tmp_path):
    log = ""
    for slug, title, status, count in SENT:
        body = {"type": f"https://docs.acme.example/errors/{slug}", "title": title, "status": status}
        log += (json.dumps(body) + "\n") * count
    return make_project(tmp_path, FILES | {"errors.jsonl": log})


@pytest.mark.parametrize("page", ["coverage", "translations", "verify"])
def test_the_first_command_prints_the_report(project, page):
    arguments = manual_blocks(page, "sh")[0].text.split()[1:]
    assert manual_blocks(page, "text")[0].text in faultbook(project, *arguments).stdout


@pytest.mark.parametrize("page", ["coverage", "translations"])
def test_the_spreadsheets_go_out_and_come_back(project, page):
    commands = [block.text for block in manual_blocks(page, "sh")]
    shell(project, "".join(text for text in commands if text.startswith("faultbook translations")))
    assert (project / "ja.xlsx").is_file()


def test_the_log_record_is_checked(project):
    write(project, {"record.jsonl": manual_blocks("verify", "json")[0].text})
    assert "(1 checked," in succeed(project, "verify", "record.jsonl", "--strict").stdout
