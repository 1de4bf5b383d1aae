import json

import pytest

from importers_support import entries, run_import
from support import snapshot, succeed

BODY = {
    "type": "urn:x:no-credit",
    "title": "No credit",
    "status": 403,
    "detail": "SECRET has 30 left",
    "instance": "/users/SECRET",
    "balance": 30,
    "account": {"mail": "SECRET"},
    "SECRET@example.com": True,
}
HEADERS = [{"name": "Retry-After", "value": "5"}, {"name": "Set-Cookie", "value": "SECRET"}]
HAR_ENTRY = {
    "request": {"method": "GET", "url": "https://api.example/SECRET"},
    "response": {"status": 403, "headers": HEADERS, "content": {"text": json.dumps(BODY)}},
}


def lines(*bodies):
    return "".join(json.dumps(body) + "\n" for body in bodies)


@pytest.mark.parametrize(
    ("name", "content", "headers"),
    [
        ("a.jsonl", lines(BODY, BODY), {}),
        ("a.log", lines(BODY, BODY), {}),
        ("a.json", BODY, {}),
        ("a.json", [BODY], {}),
        ("a.har", {"log": {"entries": [HAR_ENTRY]}}, {"headers": ["Retry-After"]}),
        ("a.json", {"log": {"entries": [HAR_ENTRY]}}, {"headers": ["Retry-After"]}),
        ("a.txt", f"HTTP/2 403\r\nretry-after: 5\r\n\r\n{json.dumps(BODY)}", {"headers": ["Retry-After"]}),
    ],
)
def test_no_value_of_an_occurrence_is_copied(project, name, content, headers):
    result = run_import(project, {name: content})
    expected = {
        "type": BODY["type"],
        "status": 403,
        "title": {"en": "No credit"},
        "members": ["balance", "account"],
    }
    assert result.entries == {"no-credit": expected | headers}
    assert result.settings["members"]["balance"] == {"schema": {"type": "number"}}
    assert b"SECRET" not in b"".join(snapshot(project / "registry").values())


@pytest.mark.parametrize(
    ("titles", "kept"),
    [
        (["No user ann", "No user bob"], "no-credit"),
        (["No order 12"], "no-credit"),
        (["ann@example.com is unknown"], "no-credit"),
        (["Cannot GET /users/ann"], "no-credit"),
        (["No user 'ann'"], "no-credit"),
        (["No Credit", "No credit", "No credit"], "No credit"),
        (["Can't read/write OAuth2 (403)"], "Can't read/write OAuth2 (403)"),
    ],
)
def test_a_title_that_describes_an_occurrence_is_not_copied(project, titles, kept):
    result = run_import(project, {"a.jsonl": lines(*(BODY | {"title": title} for title in titles))})
    assert result.entries["no-credit"]["title"] == {"en": kept}


def test_failed_resources_and_other_responses(project):
    failed = {"status": "failed", "error": {"code": "bad_video", "title": "Bad video", "detail": "SECRET"}}
    blank = {"type": "about:blank", "status": 404}
    result = run_import(project, {"a.jsonl": lines(failed, blank, {"id": 1}) + "{cut\n"})
    assert entries(project, "registry/async") == {"bad_video": {"title": {"en": "Bad video"}}}
    assert [line for line, _ in result.found("skipped")] == [2, 3, 4]
    assert run_import(project, ["a.jsonl"]).counts == {"unchanged": 1, "skipped": 3}


def test_many_like_skips_take_one_line_that_lists_their_places(project):
    recording = lines(*[{"id": 1}] * 30, BODY, {"id": 1})
    output = succeed(project, "import", "-", stdin=recording).stdout
    assert "<stdin>:1:1: warning[skipped]: the response is no error (31 times, on lines 1-30, 32)\n" in output
