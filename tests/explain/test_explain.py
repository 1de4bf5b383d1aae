import json
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultbook.common.findings import UserError
from faultbook.common.templating import load_strings
from faultbook.explain.lookup import look_up
from faultbook.explain.terminal import Explainer
from faultbook.pages.locale_view import LocaleView
from faultbook.registry.catalog_reader import read_catalog
from support import BIN, ENTRY, ROOT, faultbook, succeed, write
from support import cases as cases_support
from support.logs import LOGS
from support.runtime import BASE, reference_bytes

REGISTRY = read_catalog(reference_bytes(), "catalog.json")
WORDS = load_strings(ROOT, "en", "entry", "site", "explain")
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


def explained(query):
    results = look_up(query.decode() if isinstance(query, bytes) else query, REGISTRY)
    return "".join(map(Explainer(view=LocaleView(REGISTRY, "en", WORDS)).text, results))


def body(**members):
    return json.dumps(members).encode()


def test_an_entry_in_full(project):
    entry = """\
        status: 503
        title: Busy
        description: We are **busy** & <b>sorry</b>. See [the guide](../../guide/).
        causes: [Load]
        resolution: ["Wait for `a < b`.", "Then:\\n\\n- look\\n- leap"]
        related: [conflict]
        deprecated: {since: "2.0", replaced_by: conflict}
    """
    write(project, {"registry/problems/busy.yaml": entry, "registry/problems/conflict.yaml": ENTRY})
    assert succeed(project, "explain", "busy").stdout == (
        "503 Busy\n  https://docs.acme.example/errors/busy\n\n"
        "Deprecated since 2.0.\n  Replaced by: conflict\n\n"
        "What happened\n  We are busy & <b>sorry</b>. See the guide (https://docs.acme.example/guide/).\n\n"
        "May I retry?\n  By default, with backoff.\n"
        "  Clients retry idempotent requests a few times, with exponential backoff and jitter.\n\n"
        "What to do now\n  1. Wait for `a < b`.\n  2. Then:\n     - look\n     - leap\n\n"
        "Common causes\n  - Load\n\n"
        "Related errors\n  - conflict\n\n"
        "Read more\n  https://docs.acme.example/errors/busy/\n"
    )


@pytest.mark.parametrize(
    "query",
    [
        BASE + "rate-limit-exceeded",
        f'"{BASE}rate-limit-exceeded",',
        BASE + "rate-limit-exceeded/#top",
        BASE + "rate-limit-exceeded.json",
        BASE.replace("/errors/", "/ja/errors/") + "rate-limit-exceeded/",
        "RATE_LIMIT_EXCEEDED",
        REGISTRY.entries["rate-limit-exceeded"].title["ja"],
    ],
)
def test_other_names_of_an_entry(query):
    assert explained(query) == explained("rate-limit-exceeded")


@pytest.mark.parametrize("query", ["409", "４０９", "HTTP 409 Conflict"])
def test_a_status_lists_its_types(query):
    text = explained(query)
    assert text.startswith("409 Conflict\n") and "Not automatically." in text
    assert re.findall(r"(?m)^  - (\S+):", text) == ["conflict", "idempotency-in-flight"]


def test_a_status_without_types_has_its_guidance():
    assert REGISTRY.statuses[402].guidance["en"] in explained("402")


@pytest.mark.parametrize(
    "query",
    [
        "processing_failed",
        "async/processing_failed",
        body(status="failed", error={"code": "processing_failed"}),
        body(state="error", error={"code": "processing_failed"}),
        body(code="processing_failed"),
    ],
)
def test_an_asynchronous_error(query):
    assert "Next action: Upload the video again." in explained(query)


@pytest.mark.parametrize(
    ("query", "suggested"),
    [
        ("conflcit", "`conflict`"),
        ("rate-limt", "`rate-limit-exceeded`"),
        ("idempotency", "`idempotency-in-flight`, `idempotency-payload-mismatch`"),
        ("https://other.example/forbidden", "`forbidden`"),
    ],
)
def test_a_near_miss(query, suggested):
    with pytest.raises(UserError) as caught:
        explained(query)
    assert caught.value.hint == f"did you mean {suggested}?"


@pytest.mark.parametrize("line", ["エラー: 残高不足です", BASE + "out-of-credt", "10880"])
def test_one_short_line_gets_suggestions_however_it_is_given(project, line):
    entry = "status: 403\ncode: MSG-10880\ntitle: {en: Out of credit, ja: 残高不足}"
    write(project, {"registry/problems/out-of-credit.yaml": entry})
    for result in (faultbook(project, "explain", line), faultbook(project, "explain", stdin=line + "\n")):
        assert result.returncode == 2 and "did you mean `out-of-credit`?" in result.stderr


def test_curl_output_with_an_unknown_type():
    text = explained(
        b"HTTP/2 429\r\nretry-after: 30\r\n\r\n" + body(type=BASE + "rate-limited", request_id="r1")
    )
    for expected in (
        "does not list this type",
        "request_id: r1",
        "wait 30 s",
        "Did you mean\n  - rate-limit-exceeded",
    ):
        assert expected in text


def test_a_proxys_page_is_explained_by_its_status():
    assert "By default, with backoff" in explained(b"HTTP/1.1 502 Bad Gateway\r\nServer: x\r\n\r\n<html>")


def test_a_type_with_a_status_that_it_never_has_takes_the_statuss_answer():
    assert "May I retry?\n  No.\n" in explained(body(type=BASE + "service-unavailable", status=400))


@pytest.mark.parametrize("row", cases_support.ROWS, ids=lambda row: row.name)
def test_the_runtimes_cases(row):
    registry, (slug, policy) = cases_support.REGISTRY, row.answer
    if row.name == "cut-off JSON":  # A log or a terminal may have cut it, so what there is counts.
        slug = "conflict"
    recording = row.curl_output
    if row.url:
        response = {"status": row.status, "headers": [], "content": {"text": row.body.decode()}}
        recording = body(log={"entries": [{"request": {"url": row.url}, "response": response}]})
    [result] = look_up(recording.decode(errors="replace"), registry)
    text = Explainer(view=LocaleView(registry, "en", WORDS)).text(result)
    assert (result.entry and result.entry.key, result.status) == (slug, row.status)
    words = WORDS["default_retry"].get(policy, WORDS["retry"][policy])  # that catalog has no `retry_stated`
    assert f"May I retry?\n  {words['answer']}\n" in text


@pytest.mark.parametrize(
    ("response", "accepted"),
    [
        (body(code="RATE_LIMITED", message="x"), False),
        (body(code="RATE_LIMITED", title="x", detail="x"), False),
        (body(error={"code": "RATE_LIMITED"}), False),
        (body(code=429), False),
        (body(code="processing_failed", status=503), False),
        (body(code="processing_failed"), True),
        (body(status="failed", error={"code": "unlisted"}), True),
    ],
)
def test_only_a_failed_resource_or_a_listed_code_shows_that_a_request_was_accepted(response, accepted):
    text = explained(response)
    assert ("was accepted" in text, WORDS["async_error"] in text) == (accepted, accepted)


def test_each_kind_in_a_log_is_explained_once():
    log = b"\n".join(
        body(type=BASE + slug, detail=str(n)) for n, slug in enumerate(["conflict", "forbidden", "conflict"])
    )
    assert re.findall("detail: (.*)", explained(log)) == ["2", "1"]


@given(
    st.dictionaries(
        st.sampled_from(["type", "status", "code", "title", "detail"]) | st.text(),
        st.text() | st.lists(st.text()),
    )
)
def test_a_response_cannot_steer_the_terminal_or_forge_a_section(members):
    text = explained(
        b"HTTP/1.1 400 Bad\r\nA: b\r\n\r\n" + body(**{**members, "x\x1b": "\x9b2J\n\nMay I retry?\n"})
    )
    assert not CONTROLS.search(text) and text.splitlines().count("May I retry?") == 1


def test_every_way_to_give_a_body(tmp_path):
    given = body(type=BASE + "conflict", detail="d")
    write(tmp_path, {"catalog.json": reference_bytes(), "応答 1.json": b"\xef\xbb\xbf" + given})
    for arguments in (["-"], [], [given.decode()], ["応答 1.json"]):
        result = succeed(tmp_path, "explain", "--catalog", "catalog.json", *arguments, stdin=given.decode())
        assert result.stdout == explained(given)


def test_a_run_from_a_catalog_imports_no_yaml_reader(tmp_path):
    write(tmp_path, {"catalog.json": reference_bytes()})
    run = succeed(
        tmp_path, "explain", "409", "--catalog", "catalog.json", env={"PYTHONPROFILEIMPORTTIME": "1"}
    )
    imported = run.stderr.split()
    assert "faultbook.explain.terminal" in imported
    assert "yaml" not in imported and "faultbook.yaml_files.reader" not in imported


def test_japanese_and_a_console_without_it():
    text = succeed(ROOT, "explain", "conflict", "--locale", "ja-JP").stdout
    assert (
        REGISTRY.entries["conflict"].title["ja"] in text
        and "対処方法" in text
        and "/ja/errors/conflict/" in text
    )
    assert succeed(
        ROOT, "explain", "conflict", "--locale", "ja", env={"PYTHONIOENCODING": "ascii"}
    ).stdout.isascii()


def test_both_languages_have_every_word():
    folder = ROOT / "templates/strings"
    keys = [
        re.findall(r"(?m)^\w+|\{\w+\}", Path(folder, locale, "explain.toml").read_text("utf-8"))
        for locale in ("en", "ja")
    ]
    assert keys[0] == keys[1]


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["no\x1b[2Jpe"], "", "has no error `no\ufffd[2Jpe`"),
        (["409", "--locale", "fr"], "", "use one of `en`, `ja`"),
        (["-"], '{"status": "done"}', "nothing was recognised"),
        (["-"], "<html>", "nothing was recognised"),
        (["409", "--catalog", "mkdocs.yml"], "", "is not a Faultbook catalog"),
    ],
)
def test_what_cannot_be_explained(project, arguments, stdin, message):
    result = faultbook(project, "explain", *arguments, stdin=stdin)
    assert result.returncode == 2 and message in result.stderr


def test_outside_a_project_it_points_to_the_catalog(tmp_path):
    assert "--catalog PATH" in faultbook(tmp_path, "explain", "409").stderr


def test_a_slug_wins_over_a_status(project):
    write(project, {"registry/problems/404.yaml": ENTRY})
    assert succeed(project, "explain", "404").stdout.startswith("409 Conflict")


@pytest.mark.parametrize("case", LOGS, ids=lambda case: case["name"])
def test_every_error_of_a_log_is_found_the_last_first(case):
    registry = cases_support.REGISTRY
    if not case["errors"]:
        with pytest.raises(UserError, match="nothing was recognised"):
            look_up(case["text"], registry)
        return
    results = look_up(case["text"], registry)
    assert [result.entry.key if result.entry else result.name or result.status for result in results] == case[
        "errors"
    ]
    assert case.get("answer", "") in Explainer(view=LocaleView(registry, "en", WORDS)).text(results[0])


def test_a_line_of_a_log_may_be_the_argument_or_come_on_standard_input(project):
    write(project, {"registry/problems/conflict.yaml": ENTRY})
    line = LOGS[0]["text"]
    assert succeed(project, "explain", line).stdout.startswith("409 Conflict")
    assert succeed(project, "explain", stdin=f"starting\n{line}\n").stdout.startswith("409 Conflict")


def test_a_terminal_gets_bold_headings_and_wrapped_lines():
    screen, terminal = pty.openpty()
    env = {**os.environ, "COLUMNS": "70", "TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([BIN / "faultbook", "explain", "409"], cwd=ROOT, stdout=terminal, env=env, check=True)
    text = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    assert "\x1b[1mMay I retry?\x1b[0m" in text and max(map(len, text.splitlines())) <= 70
