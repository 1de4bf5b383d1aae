"""`faultbook diff`: its baselines, accepted breaks and release notes."""

import os
import shlex
import shutil
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import comrak
import pytest

from faultbook.common.findings import UserError
from faultbook.gates.diff.baseline import read_baseline
from faultbook.gates.diff.download import download
from faultbook.registry.loader.project import load_project
from support import faultbook, free_port, program, snapshot, succeed, write
from support.gates import BASE, commit, findings_of, git, put_registry, rules

ACCEPTED = "faultbook-accepted.yaml"
BREAK = {"problems/invalid status": 404}
BREAK_ID = "status-changed:invalid:400:404"


@pytest.fixture
def repository(tmp_path):
    return commit(put_registry(tmp_path / "私の API"))


def test_a_break_fails_at_its_line_and_leaves_the_repository_alone(repository):
    before = snapshot(put_registry(repository, BREAK))
    result = faultbook(repository, "diff", "main")
    assert result.returncode == 1
    assert result.stdout.startswith("registry/problems/invalid.yaml:1:9: error[status-changed]: ")
    assert result.stdout.endswith("1 change since main: 1 error, 0 warnings\n")
    assert snapshot(repository) == before


def test_a_warning_fails_only_when_strict(repository):
    put_registry(repository, {"problems/conflict title.en": "Busy"})
    assert (
        "::warning file=registry/problems/conflict.yaml,line=3"
        in succeed(repository, "diff", "HEAD", "--format", "github").stdout
    )
    assert faultbook(repository, "diff", "HEAD", "--strict").returncode == 1


def test_a_project_below_the_root_is_read_as_committed(tmp_path):
    project = put_registry(tmp_path / "repo" / "services" / "a: 課金")
    put_registry(tmp_path / "repo", {"problems/conflict": None})
    write(tmp_path / "repo", {".gitattributes": "services export-ignore\n"})
    git(commit(tmp_path / "repo"), "tag", "-a", "v1", "-m", "v1")
    put_registry(project, {"problems/conflict": None})
    as_in_a_hook = {"GIT_DIR": str(tmp_path / "repo/.git")}
    code, findings = findings_of(project, "diff", "v1", env=as_in_a_hook)
    assert (code, rules(findings)) == (1, ["type-removed"])


def test_git_is_run_no_more_often_for_more_entries(tmp_path):
    def runs(folder, edits):
        succeed(
            commit(put_registry(folder, edits)), "diff", "main", env={"GIT_TRACE": str(tmp_path / "trace")}
        )
        return (tmp_path / "trace").read_text().count("built-in: git")

    few = runs(tmp_path / "few", {})
    assert (
        runs(tmp_path / "many", {f"problems/e{n}": {"status": 400, "title": "T"} for n in range(40)})
        == 2 * few
    )


@pytest.mark.parametrize("before, after", [("docs", "api/errors"), (".", "docs"), ("docs", ".")])
@pytest.mark.parametrize("edits", [{}, {"registry base_uri": BASE + "v2/"}])
def test_a_project_that_moved_is_compared_with_where_it_was(tmp_path, before, after, edits):
    put_registry(tmp_path / "other", {"registry base_uri": BASE + "other/", "problems/conflict": None})
    put_registry(tmp_path / before)
    commit(tmp_path)
    shutil.rmtree(tmp_path / before / "registry")
    code, findings = findings_of(
        put_registry(tmp_path / after, {"problems/conflict": None, **edits}), "diff", "main"
    )
    assert code == 1
    assert {"moved-baseline", "type-removed"} <= set(rules(findings))


def test_a_project_with_a_linked_registry_is_followed_too(tmp_path):
    (put_registry(tmp_path / "docs") / "registry").rename(tmp_path / "errors")
    (tmp_path / "docs/registry").symlink_to("../errors")
    git(commit(tmp_path), "mv", "docs", "website")
    (tmp_path / "errors/problems/conflict.yaml").unlink()
    assert "type-removed" in rules(findings_of(tmp_path / "website", "diff", "main")[1])


def test_a_new_project_is_not_taken_for_another_that_moved(tmp_path):
    put_registry(tmp_path / "a")
    git(commit(tmp_path), "mv", "a", "b")
    new = put_registry(tmp_path / "c", {"registry base_uri": BASE + "c/", "problems/conflict": None})
    assert "empty-baseline" in rules(findings_of(new, "diff", "main")[1])


@pytest.mark.parametrize("file", [ACCEPTED, "registry/problems/pipe.yaml"])
def test_a_pipe_in_a_files_place_is_refused(repository, file):
    os.mkfifo(repository / file)
    result = faultbook(repository, "diff", "main", timeout=30)
    assert result.returncode != 0
    assert "not a regular file" in result.stdout + result.stderr


def test_a_move_from_one_of_several_places_is_not_guessed(tmp_path):
    for name in "ab":
        put_registry(tmp_path / name, {"registry base_uri": f"{BASE}{name}/"})
    commit(tmp_path)
    git(tmp_path, "rm", "-rq", "a", "b")
    result = faultbook(put_registry(tmp_path / "c"), "diff", "main")
    assert (result.returncode, "any of `a/`, `b/`" in result.stderr) == (2, True)


def test_links_within_the_repository_are_followed(tmp_path):
    project = put_registry(tmp_path / "docs")
    (project / "registry/problems/invalid.yaml").rename(tmp_path / "invalid.yaml")
    (project / "registry").rename(tmp_path / "errors")
    (project / "registry").symlink_to("../errors")
    (tmp_path / "errors/problems/invalid.yaml").symlink_to("../../invalid.yaml")
    commit(tmp_path)
    write(tmp_path, {"invalid.yaml": (tmp_path / "invalid.yaml").read_text().replace("400", "404")})
    assert rules(findings_of(project, "diff", "HEAD")[1]) == ["status-changed"]


def test_a_ref_without_a_registry_is_an_empty_baseline(tmp_path):
    put_registry(tmp_path / "other", {"registry base_uri": BASE + "other/"})
    project = put_registry(commit(tmp_path) / "docs")
    code, findings = findings_of(project, "diff", "main")
    assert (code, set(rules(findings))) == (0, {"empty-baseline", "type-added", "code-added"})


def test_a_registry_in_a_submodule_is_not_taken_for_an_empty_one(tmp_path):
    git(commit(tmp_path), "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},registry")
    git(tmp_path, "commit", "-qm", "submodule")
    result = faultbook(put_registry(tmp_path), "diff", "main")
    assert (result.returncode, "is a submodule" in result.stderr) == (2, True)


def test_a_baseline_with_findings_still_compares(tmp_path):
    put_registry(tmp_path, {"problems/invalid title": "Invalid input", "problems/invalid colour": "red"})
    commit(write(tmp_path, {"registry/problems/conflict.yaml": "status: [", "registry/async/x.yaml": "{"}))
    _, findings = findings_of(put_registry(tmp_path, BREAK), "diff", "HEAD")
    assert {(finding["rule"], finding["file"]) for finding in findings} == {
        ("status-changed", "registry/problems/invalid.yaml"),
        ("text-changed", "registry/problems/invalid.yaml"),
        ("unreadable-baseline", "registry/problems/conflict.yaml"),
        ("unreadable-baseline", "registry/async/x.yaml"),
        ("code-removed", "registry/async/x.yaml"),
    }


@pytest.mark.parametrize(
    "name", ["origin/main", "catalog.json", "--output=made", "--help", "HEAD\nHEAD", "", "HEAD:registry"]
)
def test_an_unknown_baseline_cannot_run(repository, name, monkeypatch):
    monkeypatch.chdir(repository)  # where a file of that name is looked for
    before = snapshot(repository)
    with pytest.raises(UserError, match="is neither a file nor a git ref"):
        read_baseline(name, load_project(repository))
    assert snapshot(repository) == before


def test_without_git_the_cause_is_named(tmp_path):
    program("git")
    put_registry(tmp_path)
    outside = {"GIT_CEILING_DIRECTORIES": str(tmp_path.parent), "LC_ALL": "C"}
    assert "not a git repository" in faultbook(tmp_path, "diff", "main", env=outside).stderr
    assert "git is not installed" in faultbook(tmp_path, "diff", "main", env={"PATH": str(tmp_path)}).stderr


@contextmanager
def catalog_server(content):
    stopped = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.partition("?")[0]
            self.send_response({"/moved": 302, "/absent": 404}.get(path, 200))
            self.send_header("Location", "/errors/catalog.json")
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(content if path == "/errors/catalog.json" else b"<html>")
                while path == "/drip" and not stopped.wait(0.02):
                    self.wfile.write(b" ")

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            stopped.set()
            server.shutdown()


def test_a_catalog_is_a_baseline_as_a_file_or_a_url(tmp_path):
    succeed(put_registry(tmp_path), "export", "catalog", "--out", "old.json")
    assert findings_of(tmp_path, "diff", "old.json") == (0, [])
    put_registry(tmp_path, BREAK)
    with catalog_server((tmp_path / "old.json").read_bytes()) as host:
        for baseline in ("old.json", f"http://{host}/moved", f"http://{host}/errors/"):
            code, findings = findings_of(tmp_path, "diff", baseline)
            assert (code, rules(findings)) == (1, ["status-changed"])
        for path, cause in (("absent", "answered with status 404"), ("page", "is not a Faultbook catalog")):
            result = faultbook(tmp_path, "diff", f"http://me:hunter2@{host}/{path}?token=hunter2")
            assert (result.returncode, cause in result.stderr, "hunter2" in result.stderr) == (2, True, False)


def test_a_download_has_limits():
    with catalog_server(b" " * 2**21) as host:
        with pytest.raises(UserError, match="larger than the limit of 1 MiB"):
            download(f"http://{host}/errors/", 2**20, 30, 30)
        with pytest.raises(UserError, match="did not answer in time"):
            download(f"http://{host}/drip", 2**20, 30, 0.3)
    with pytest.raises(UserError, match="could not be fetched"):
        download(f"http://127.0.0.1:{free_port()}/", 1, 30, 30)
    for url in ("http://127.0.0.1:port/", "http://127.0.0.1:99999/"):
        with pytest.raises(UserError, match="not a valid URL"):
            download(url, 1, 30, 30)


def test_an_accepted_break_covers_that_change_alone(repository):
    put_registry(repository, BREAK | {"problems/too-fast headers": None})
    hint = findings_of(repository, "diff", "main")[1][0]["hint"]
    options = shlex.split(hint.split("`")[-2].replace("TEXT", "'誰も使っていません: #12'"))
    code, findings = findings_of(repository, "diff", "main", *options)
    assert (code, rules(findings)) == (1, ["accepted-break", "header-removed"])

    code, [finding] = findings_of(put_registry(repository, BREAK), "diff", "main", "--strict")
    assert (code, finding["message"].endswith("accepted: 誰も使っていません: #12")) == (0, True)
    code, findings = findings_of(put_registry(repository, {"problems/invalid status": 403}), "diff", "main")
    assert (code, rules(findings)) == (1, ["status-changed"])


def test_an_acceptance_does_not_cover_the_same_break_made_again_later(repository):
    accepting = ("diff", "main", "--accept", BREAK_ID, "--reason", "Agreed.")
    succeed(put_registry(repository, BREAK), *accepting)
    commit(put_registry(repository))
    assert faultbook(put_registry(repository, BREAK), "diff", "main").returncode == 1
    succeed(repository, *accepting)
    succeed(repository, "diff", "main")


@pytest.mark.parametrize(
    "written",
    [
        "\ufeff# ours\r\nformat: 1\r\naccepted:\r\n- change: x\r\n  reason: y",
        "# ours\nformat: 1\naccepted: []\n",
        "accepted:\n    # ours\n    - change: x  # why\n      reason: 1\n      note:\nformat: 1\n",
    ],
)
def test_accepting_keeps_the_file_as_the_team_wrote_it(repository, written):
    write(put_registry(repository, BREAK), {ACCEPTED: written.encode()})
    for _ in range(2):
        succeed(repository, "diff", "main", "--accept", BREAK_ID, "--reason", "Agreed.")
    text = (repository / ACCEPTED).read_bytes().decode()
    kept_lines = [line for line in text.splitlines() if BREAK_ID not in line and "Agreed." not in line]
    assert kept_lines == written.replace(" []", "").splitlines()
    assert text.count("\r\n") == (text.count("\n") if "\r" in written else 0)
    assert text.count(BREAK_ID) == 1


@pytest.mark.parametrize(
    ("written", "line", "cause"),
    [
        ("format: 1\naccepted:\n<<<<<<< HEAD\n- change: a\n=======\n>>>>>>> b\n", 3, "a merge conflict"),
        ("format: 2\n", 1, "has format 2"),
        ("- change: a\n", 1, "must hold `format: 1`"),
        (f"format: 1\naccepted:\n- change: {BREAK_ID}\n  reason: #12\n", 4, "gives no `reason`"),
        ("format: 1\naccepted:\n- change: a\n  reasons: b\n", 4, "`reasons` is not a field"),
        ("format: 1\naccepted:\n- a\n", 3, "names no `change`"),
        ("format: 1\naccepted:\n- change: a\n  reason: b\n  note: {en: [c]}\n", 5, "`note` must be text"),
    ],
)
def test_a_faulty_file_of_accepted_breaks_is_a_finding(repository, written, line, cause):
    code, [finding] = findings_of(write(repository, {ACCEPTED: written}), "diff", "main")
    assert (code, finding["file"], finding["line"], cause in finding["message"]) == (1, ACCEPTED, line, True)


@pytest.mark.parametrize(
    "options",
    [
        ["--accept", BREAK_ID],
        ["--accept", BREAK_ID, "--reason", " "],
        ["--accept", BREAK_ID, "--accept", BREAK_ID, "--reason", "x"],
        ["--accept", "status-changed:invalid", "--reason", "x"],
        ["--accept", BREAK_ID, "--reason", "x", "--format", "markdown", "--locale", "xx"],
    ],
)
def test_a_refused_acceptance_writes_nothing(repository, options):
    assert faultbook(put_registry(repository, BREAK), "diff", "main", *options).returncode == 2
    assert not (repository / ACCEPTED).exists()


def test_release_notes_in_japanese_on_any_console(repository):
    deprecation = {
        "since": "2.0",
        "replaced_by": "invalid",
        "note": {"en": "Move.", "ja": "移行してください。"},
    }
    put_registry(repository, BREAK | {"problems/conflict deprecated": deprecation})
    accepted = (
        f"format: 1\naccepted:\n- change: {BREAK_ID}\n  reason: Internal\n  note: {{ja: 4月から適用します。}}"
    )
    write(repository, {ACCEPTED: accepted})
    options = ("--format", "markdown", "--locale", "ja-JP")
    pages = "https://docs.acme.example/ja/errors"
    assert succeed(repository, "diff", "main", *options, env={"PYTHONIOENCODING": "cp1252"}).stdout == (
        "# Acme API：エラーの変更点\n\n## 互換性のない変更\n\n"
        f"- [`invalid`]({pages}/invalid/) のステータスを `400` から `404` に変更しました。\n\n"
        "  4月から適用します。\n\n## 非推奨\n\n"
        f"- [`conflict`]({pages}/conflict/)（競合しています）は非推奨になりました。2.0 から適用されます。"
        f"移行先は [`invalid`]({pages}/invalid/) です。\n\n  移行してください。\n"
    )


def test_registry_text_stays_text_in_release_notes(repository):
    title = "<b>*a*</b> [b](c) `d` {entry} &amp; _e_"
    edits = {"problems/odd": {"status": 400, "title": title}, "problems/conflict title.en": "`x` <i>"}
    edits |= {"problems/invalid deprecated.note": "<script>a</script> `<id>`"} | BREAK
    result = faultbook(put_registry(repository, edits), "diff", "main", "--format", "markdown")
    assert (result.returncode, "error[status-changed]" in result.stderr) == (1, True)
    html = comrak.markdown_to_html(result.stdout)
    assert f'<a href="{BASE}odd/"><code>odd</code></a> (400): ' in html
    assert "&lt;b&gt;*a*&lt;/b&gt; [b](c) `d` {entry} &amp;amp; _e_" in html
    assert "<code>`x` &lt;i&gt;</code>" in html
    assert "&lt;script&gt;a&lt;/script&gt; <code>&lt;id&gt;</code>" in html


def test_two_releases_are_compared_whatever_the_project_holds_now(repository, tmp_path):
    git(repository, "tag", "v1")
    succeed(repository, "export", "catalog", "--out", tmp_path / "v1.json")
    git(commit(put_registry(repository, BREAK)), "tag", "v2")
    succeed(repository, "export", "catalog", "--out", tmp_path / "v2.json")
    write(repository, {"registry/problems/invalid.yaml": "status: [\n"})
    for folder, old, new in [
        (repository, "v1", "v2"),
        (repository, "../v1.json", "v2"),
        (repository, "v1", "../v2.json"),
        (tmp_path, "v1.json", "v2.json"),
    ]:
        code, findings = findings_of(folder, "diff", old, new)
        assert (code, rules(findings)) == (1, ["status-changed"])
        assert "404" in faultbook(folder, "diff", old, new, "--format", "markdown").stdout


def test_a_range_gets_the_hint_to_name_two_releases(repository):
    result = faultbook(repository, "diff", "HEAD~1..HEAD")
    assert result.returncode == 2 and "diff OLD NEW" in result.stderr and "shallow" not in result.stderr
