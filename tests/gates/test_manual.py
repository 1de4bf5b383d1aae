"""The commands and code in the gates' manual pages, run as written."""

import json
import subprocess
import sys
from types import SimpleNamespace

import httpx

from support import faultbook, free_port, make_project, manual_blocks, server, shell, succeed, write
from support.gates import PROBLEM_JSON, body, commit, git, har, har_entry, put_registry

NOT_FOUND = {"problems/unknown": {"status": 404, "title": "Unknown"}}
PROBLEM = body("unknown", status=404, title="Unknown")
API = f"""
import sys
from wsgiref.simple_server import make_server

def app(environ, start):
    start("404 Not Found", [("Content-Type", "{PROBLEM_JSON}")])
    return [{json.dumps(PROBLEM).encode()!r}]

make_server("127.0.0.1", int(sys.argv[1]), app).serve_forever()
"""


def blocks(name, language):
    return [block.text for block in manual_blocks(name, language)]


def run(script, folder, **variables):
    shell(folder, script, no_proxy="*", **variables)


def test_diff(tmp_path):
    policy = {"problems/conflict retry": "after-change"}
    plain, forked, accepting, notes = blocks("diff", "sh")
    run(plain + forked, commit(put_registry(tmp_path, policy)))
    put_registry(tmp_path, policy | {"problems/conflict status": 412})
    assert blocks("diff", "text")[0] in faultbook(tmp_path, "diff", "main").stdout
    run(accepting, tmp_path)
    [edited] = blocks("diff", "yaml")
    assert (tmp_path / "faultbook-accepted.yaml").read_text().endswith(edited[: edited.index("    note:")])
    run(notes, write(tmp_path, {"faultbook-accepted.yaml": edited}))
    assert "`type` で分岐してください。" in (tmp_path / "notes.ja.md").read_text("utf-8")


def test_internal(tmp_path):
    [entry] = manual_blocks("internal", "yaml")
    printed = shell(make_project(tmp_path, {entry.title: entry.text}), blocks("internal", "sh")[0]).stdout
    assert "Page the storage team" in printed
    assert (tmp_path / "site-internal/errors/replica-lagging/index.html").is_file()


def test_translations(tmp_path):
    guidance = {"registry statuses.409.guidance": {"en": "Wait.", "ja": "待ちます。"}}
    files = {"docs/en/index.md": "# A\n", "docs/ja/index.md": "# あ\n"}
    write(
        put_registry(tmp_path, guidance),
        files | {".gitattributes": blocks("translations", "gitattributes")[0]},
    )
    run("".join(blocks("translations", "sh")), tmp_path)
    commit(tmp_path)
    for slug in ("one", "other"):  # both land at the same spot of the lock file
        git(tmp_path, "switch", "-qc", slug, "main")
        write(tmp_path, {f"registry/problems/{slug}.yaml": "status: 400\ntitle: {en: A, ja: あ}\n"})
        succeed(tmp_path, "translations", "--accept", slug)
        commit(tmp_path)
    git(tmp_path, "merge", "-q", "--no-edit", "one")
    assert "not accepted" not in succeed(tmp_path, "translations", "--strict").stdout


def test_verify(tmp_path, monkeypatch):
    recordings = {"traffic.har": har(har_entry(404, PROBLEM)), "errors.jsonl": json.dumps(PROBLEM)}
    monkeypatch.chdir(write(put_registry(tmp_path, NOT_FOUND), recordings))
    port, example = free_port(), SimpleNamespace()
    exec(blocks("verify", "python")[0], vars(example))
    with server([sys.executable, "-c", API, port], port, stderr=subprocess.DEVNULL) as url:
        run("".join(blocks("verify", "sh")), tmp_path, API=url)
        with httpx.Client(base_url=url, trust_env=False) as client:
            example.test_an_unknown_run(client)
