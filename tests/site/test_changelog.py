"""`{{ faultbook:changelog }}`."""

import re

import pytest

from support import ENTRY, SETTINGS, succeed, write
from support.site import ENGINES, Page, assert_site_is_whole

NEWEST_FIRST = [
    *("10", "v2", "2.0-rc.10", "2.0-rc.2", "2.0-beta", "1.10", "1.9.1", "1.9", "v1beta1", "0.9"),
    *("2027-01-10", "2027-1-9", "2026-12"),
]
GUIDE = "# Changes\n\n{{ faultbook:changelog }}\n"


def test_versions_come_first_then_dates_then_the_undated(project):
    releases = [*sorted(NEWEST_FIRST), "2.0.0+build7"]
    files = {f"e{number:02}.yaml": f"{ENTRY}added: {name}\n" for number, name in enumerate(releases)}
    write(project / "registry/problems", files | {"gone.yaml": ENTRY + "deprecated: {sunset: 2099-01-01}\n"})
    succeed(write(project, {"docs/en/changes.md": GUIDE}), "build")
    page = Page(project / "site/changes/index.html")
    assert re.findall("<h2[^>]*>(.*?)</h2>", page.html) == [*NEWEST_FIRST, "Undated"]
    assert "Added on 2026-12" in (project / "site/llms-full.txt").read_text("utf-8")


@pytest.mark.parametrize("engine", ENGINES)
def test_each_kind_of_change_in_each_language(project, engine):
    files = {
        "registry/registry.yaml": SETTINGS + "version: <b>2\n",
        "registry/problems/pay/new.yaml": ENTRY + "added: 1.10\n",
        "registry/problems/pay/earlier.yaml": "deprecated: {since: 1.10, replaced_by: new}\n",
        "registry/problems/pay/old.yaml": ENTRY
        + "added: 1.9\ndeprecated: {since: 1.10, sunset: 2099-01-01, note: '[Move](../new/).'}\n",
        "registry/async/mail/lost.yaml": "title: {en: Lost, ja: 不達}\nadded: 1.9\n",
        "docs/en/changes.md": GUIDE,
        "docs/ja/changes.md": GUIDE.replace("changelog", "changelog group=mail"),
    }
    succeed(write(project, files), "build", "--engine", engine)
    assert_site_is_whole(project / "site")
    assert Page(project / "site/changes/index.html").text == (
        "Changes The current version is <b>2. 1.10 Added Conflict pay/new "
        "Renamed Conflict pay/earlier Renamed to: Conflict pay/new "
        "Deprecated Conflict pay/old It will not be sent after 2099-01-01. Move. "
        "1.9 Added Conflict pay/old Deprecated Lost mail/lost"
    )
    assert Page(project / "site/ja/changes/index.html").text.endswith("です。 1.9 追加 不達 mail/lost")
