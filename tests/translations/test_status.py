"""`faultbook translations`, and the `stale-translation` rule of `check`."""

import resource
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultbook.translations.lock import FILE, fingerprint
from support import BIN, faultbook, snapshot, succeed, write
from support.gates import commit, findings_of, git, put_registry, rules

CONFLICT = "registry/problems/conflict.yaml"
REWORDED = {"problems/conflict description.en": "The resource is locked."}
GUIDES = {
    "docs/en/index.md": "# Errors\n\nRead the type first.\n",
    "docs/ja/index.md": "# エラー\n\n型を読みます。\n",
}


@pytest.fixture(scope="module")
def accepted_files(tmp_path_factory):
    folder = write(put_registry(tmp_path_factory.mktemp("accepted")), GUIDES)
    succeed(folder, "translations", "--accept")
    return snapshot(folder)


@pytest.fixture
def accepted(tmp_path, accepted_files):
    return write(tmp_path, accepted_files)


def stale(folder, verb="check"):
    findings = findings_of(folder, verb)[1]
    return [finding for finding in findings if finding["rule"] in ("stale-translation", "translation-state")]


def test_coverage_and_what_is_missing(tmp_path):
    edits = {"problems/invalid title": "Invalid input", "registry statuses.409.guidance": "Wait."}
    write(put_registry(tmp_path, edits), GUIDES | {"docs/en/keys.md": "# Keys\n"})
    output = succeed(tmp_path, "translations").stdout
    assert "en: 100% (entries 6/6, settings 1/1, guides 2/2), 0 missing, 0 stale\n" in output
    assert (
        "ja: 66% (entries 5/6, settings 0/1, guides 1/2), 3 missing, 0 stale, 6 not accepted yet\n" in output
    )
    code, findings = findings_of(tmp_path, "translations", "--strict")
    assert code == 1
    assert [finding["file"] for finding in findings if finding["rule"] == "missing-translation"] == [
        "docs/en/keys.md",
        "registry/problems/invalid.yaml",
        "registry/registry.yaml",
    ]
    assert "docs/en/keys.md" not in succeed(tmp_path, "check").stdout
    assert not (tmp_path / FILE).exists()


def test_a_site_without_locale_folders_misses_no_guide(tmp_path):
    write(put_registry(tmp_path), {"docs/index.md": "# Home\n"})
    assert "guides 0/0), 0 missing" in succeed(tmp_path, "translations", "--strict").stdout


def test_nothing_is_stale_before_the_first_accept(accepted):
    assert stale(write(put_registry(accepted, REWORDED), {FILE: None})) == []


def test_a_changed_source_is_stale_until_accepted(accepted):
    assert stale(accepted) == []
    write(put_registry(accepted, REWORDED), {"docs/en/index.md": "# Errors\n\nRead the status first.\n"})
    found = stale(accepted)
    assert [(finding["file"], finding["line"]) for finding in found] == [
        ("docs/ja/index.md", 1),
        (CONFLICT, 7),
    ]
    assert stale(accepted, "translations") == found
    assert faultbook(accepted, "check", "--strict").returncode == 1
    assert "translations --accept problems/conflict`" in found[1]["hint"]
    succeed(accepted, "translations", "--accept", "conflict")
    assert stale(accepted) == found[:1]
    succeed(accepted, "translations", "--accept", "docs/ja/index.md")
    assert stale(accepted) == []


def test_an_edit_of_the_translation_neither_causes_nor_cures_staleness(accepted):
    retranslated = {"problems/conflict description.ja": "リソースはロックされています。"}
    assert stale(put_registry(accepted, retranslated)) == []
    [finding] = stale(put_registry(accepted, retranslated | REWORDED))
    assert finding["hint"].startswith("the translation was edited too")


def test_settings_and_locales_are_accepted_apart(tmp_path):
    def guidance(english):
        texts = {"en": english, "ja": "待ちます。", "fr": "Attendez."}
        return put_registry(tmp_path, {"registry locales": [*texts], "registry statuses.409.guidance": texts})

    succeed(guidance("Wait."), "translations", "--accept")
    succeed(guidance("Wait long."), "translations", "--accept", "--locale", "JA")
    [finding] = stale(tmp_path)
    assert finding["hint"].endswith("--accept settings --locale fr`")
    succeed(tmp_path, "translations", "--accept", "settings", "--locale", "fr")
    assert stale(tmp_path) == []


def test_rewrapping_makes_nothing_stale(accepted):
    entry = "status: 409\r\ntitle: {en: Conflict, ja: 競合しています}\r\n"
    entry += "description:\r\n  en: |\r\n    The resource\r\n    is busy.\r\n  ja: リソースは使用中です。\r\n"
    guide = "\ufeff# Errors\r\n\r\nRead the\r\ntype first."
    assert stale(write(accepted, {CONFLICT: entry.encode(), "docs/en/index.md": guide.encode()})) == []


@given(st.data())
def test_a_fingerprint_ignores_where_lines_break(data):
    english = "Wait for `Retry-After`, then send 50 € again."
    breaks = data.draw(st.lists(st.sampled_from([" ", "\n", "\r\n  ", "\n> "]), min_size=8, max_size=8))
    assert fingerprint("".join(map(str.__add__, english.split(), breaks))) == fingerprint(english)
    for text, cuts in (
        ("「Retry-After」 ヘッダーの 30 秒を待ちます。", range(26)),
        ("请求 ID 无效，请重试。", (1, 2, 5, 7)),
    ):
        cut = data.draw(st.sampled_from(cuts))
        assert fingerprint(f"{text[:cut].rstrip()}\n{text[cut:].lstrip()}") == fingerprint(text)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("any one", "anyone"),
        ("a > b", "a b"),
        (("a", "b"), ("a b",)),
        ("待ちます", "待ちません"),
        ("é a", "éa"),
    ],
)
def test_a_fingerprint_sees_words(one, other):
    assert fingerprint(one) != fingerprint(other)


def test_the_file_is_sorted_versioned_and_forgets_removed_texts(accepted, accepted_files):
    assert "Accepted 0 translations" in succeed(accepted, "translations", "--accept").stdout
    assert snapshot(accepted) == accepted_files
    version, *records = [
        line for line in (accepted / FILE).read_text().split("\n") if line and line[0] != "#"
    ]
    assert (version, records) == ("format 1", sorted(records))
    succeed(put_registry(accepted, {"problems/invalid": None}), "translations", "--accept")
    assert b"problems/invalid" in accepted_files[FILE]
    assert "problems/invalid" not in (accepted / FILE).read_text()


def test_branches_that_accept_neighbouring_texts_merge(accepted):
    commit(accepted)
    for branch, edits in (("one", REWORDED), ("two", {"problems/conflict title.en": "Busy"})):
        git(accepted, "switch", "-qc", branch, "main")
        succeed(put_registry(accepted, edits), "translations", "--accept")
        commit(accepted)
    git(accepted, "merge", "-q", "--no-edit", "one")
    assert stale(accepted) == []


def test_the_file_as_windows_saves_it(accepted):
    text = (accepted / FILE).read_text().replace("\n", " \r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        write(put_registry(accepted, REWORDED), {FILE: text.encode(encoding)})
        assert rules(stale(accepted)) == ["stale-translation"]


def test_a_merge_conflict_is_named_and_both_sides_count(accepted):
    ours = (accepted / FILE).read_text()
    succeed(put_registry(accepted, REWORDED), "translations", "--accept")
    write(accepted, {FILE: f"<<<<<<< HEAD\n{ours}=======\n{(accepted / FILE).read_text()}>>>>>>> b\n"})
    [finding] = stale(accepted)
    assert (finding["file"], finding["line"], finding["message"]) == (
        FILE,
        1,
        "a merge conflict is left in the file",
    )
    succeed(accepted, "translations", "--accept", "invalid")
    assert stale(accepted) == []


def test_a_newer_format_is_neither_read_nor_overwritten(accepted):
    write(accepted, {FILE: "format 2\nanything\n"})
    assert [finding["hint"] for finding in stale(accepted)] == ["upgrade Faultbook"]
    assert faultbook(accepted, "translations", "--accept").returncode == 2
    assert (accepted / FILE).read_text() == "format 2\nanything\n"


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        (["conflic"], "did you mean `conflict`?"),
        (["broken_file"], "`async/broken_file`, `problems/broken_file`"),
        (["--locale", "de"], "use one of `en`, `ja`"),
    ],
)
def test_a_wrong_name_accepts_nothing(accepted, options, hint):
    before = snapshot(
        put_registry(accepted, REWORDED | {"problems/broken_file": {"status": 400, "title": "X"}})
    )
    result = faultbook(accepted, "translations", "--accept", *options)
    assert (result.returncode, hint in result.stderr, snapshot(accepted)) == (2, True, before)


def test_only_errors_in_the_registry_stop_a_gate(accepted):
    write(accepted, {"docs/en/index.md": "[gone](gone.md)\n"})
    assert faultbook(accepted, "check").returncode == 1
    succeed(accepted, "translations")
    before = snapshot(write(accepted, {CONFLICT: "status: 409\n"}))
    code, findings = findings_of(accepted, "translations", "--accept")
    assert (code, [finding["file"] for finding in findings], snapshot(accepted)) == (1, [CONFLICT], before)


def test_a_full_disk_leaves_the_file_whole(accepted):
    before = snapshot(put_registry(accepted, REWORDED))
    result = subprocess.run(
        [BIN / "faultbook", "translations", "--accept"],
        cwd=accepted,
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (result.returncode, FILE.encode() in result.stderr, snapshot(accepted)) == (2, True, before)
    succeed(accepted, "translations", "--accept", "--strict")


def test_the_status_imports_no_file_format(project):
    imported = succeed(project, "translations", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "faultbook.translations.status" in imported
    assert [name for name in ("openpyxl", "xlsxwriter", "faultbook.importers") if name in imported] == []


def test_a_renamed_entry_keeps_what_was_accepted(accepted):
    moved = (put_registry(accepted, REWORDED) / CONFLICT).read_text("utf-8")
    write(accepted, {"registry/problems/busy.yaml": moved, CONFLICT: "deprecated: {replaced_by: busy}"})
    for verb in ("check", "translations"):
        assert [finding["file"] for finding in stale(accepted, verb)] == ["registry/problems/busy.yaml"]
    assert "not accepted" not in succeed(accepted, "translations").stdout
    succeed(accepted, "translations", "--accept", "busy")
    assert stale(accepted) == []
