import json

import pytest

from support import snapshot, succeed
from support.importers import entries, run_import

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
        (["No user ann", "No user bob"], "No credit"),
        (["No order 12"], "No credit"),
        (["ann@example.com is unknown"], "No credit"),
        (["Cannot GET /users/ann"], "No credit"),
        (["No user 'ann'"], "No credit"),
        (["No Credit", "No credit", "No credit"], "No credit"),
        (["Can't read/write OAuth2 (403)"], "Can't read/write OAuth2 (403)"),
    ],
)
def test_a_title_that_describes_an_occurrence_is_not_copied(project, titles, kept):
    result = run_import(project, {"a.jsonl": lines(*(BODY | {"title": title} for title in titles))})
    assert result.entries["no-credit"]["title"] == {"en": kept}


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("https://x.example/no-credit?token=SECRET", "https://x.example/no-credit"),
        ("https://me:SECRET@x.example/no-credit", "https://x.example/no-credit"),
        ("https://x.example/no-credit;jsessionid=SECRET", "https://x.example/no-credit"),
        ("https://x.example/no-credit#access_token=SECRET/SECRET", "https://x.example/no-credit"),
        ("https://x.example/no-credit%3Ftoken%3DSECRET", "https://x.example/no-credit"),
        ("https://x.example/errors?to=SECRET@SECRET#no-credit", "https://x.example/errors#no-credit"),
        ("/no-credit/token=SECRET", "/no-credit"),
        ("urn:x:no-credit?SECRET", "urn:x:no-credit"),
    ],
)
def test_the_values_in_a_type_or_code_are_not_copied(project, sent, kept):
    failed = {"status": "failed", "error": {"code": "bad_video?token=SECRET", "title": "Bad video"}}
    bodies = [BODY | {"type": sent}, BODY | {"type": sent.replace("SECRET", "SECRET2")}, failed]
    result = run_import(project, {"a.jsonl": lines(*bodies)})
    assert {name: entry["type"] for name, entry in result.entries.items()} == {"no-credit": kept}
    assert list(entries(project, "registry/async")) == ["bad_video"]
    assert [line for line, _ in result.found("left-out")] == [1, 3]
    assert "SECRET" not in f"{snapshot(project / 'registry')}{result.findings}"


def test_what_comes_late_in_a_long_log_still_counts(project):
    early = [BODY | {"title": "No user ann"}] * 150
    late = [BODY | {"title": f"No user {'b' * length}"} for length in range(1, 200)]
    result = run_import(project, {"a.jsonl": lines(*early, *late, BODY | {"title": None, "plan": "free"})})
    entry = result.entries["no-credit"]
    assert (entry["title"], entry["members"]) == ({"en": "No credit"}, ["balance", "account", "plan"])
    assert result.found("repeats") == [(1, "left out of the counts: 249 records, each like 100 before it")]


def test_a_long_list_of_error_types_is_no_recording(project):
    rows = [
        {"type": f"urn:x:{n}", "status": 400, "title": "Bad", "description": "Why. " * 9000}
        for n in range(30)
    ]
    assert "description" in run_import(project, {"a.json": rows}).entries["7"]


def test_failed_resources_and_other_responses(project):
    failed = {"status": "failed", "error": {"code": "bad_video", "title": "Bad video", "detail": "SECRET"}}
    blank = {"type": "about:blank", "status": 404}
    result = run_import(project, {"a.jsonl": lines(failed, blank, {"id": 1}) + "{cut\n"})
    assert entries(project, "registry/async") == {"bad_video": {"title": {"en": "Bad video"}}}
    assert [line for line, _ in result.found("skipped")] == [2, 3, 4]
    assert run_import(project, ["a.jsonl"]).counts == {"unchanged": 1, "skipped": 3}


def test_many_like_skips_are_counted(project):
    recording = lines(*[{"id": 1}] * 30, BODY, {"id": 1})
    output = succeed(project, "import", "-", stdin=recording).stdout
    assert output.count("the response is no error") == 5 and "26 more of warning[skipped]" in output
