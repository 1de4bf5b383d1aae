"""`faultbook verify`: each fault, grouping, and secrets."""

import json

import pytest

from faultbook.gates.verify.conformance import Conformance
from faultbook.gates.verify.verification import MAX_FINDINGS, Verification
from faultbook.recordings.reader import read_content
from faultbook.registry.loader.project import load_project
from support import SAMPLES, faultbook, make_project, needs_samples, succeed, write
from support.gates import BASE, PROBLEM_JSON, body, findings_of, har, har_entry, put_registry, rules

LABELLED = {"Content-Type": PROBLEM_JSON}
PLAIN = {"Content-Type": "application/json"}
WAIT = LABELLED | {"retry-after": "1"}
ERROR = {"code": "broken_file", "title": "Broken file", "next_action": "Upload it again."}
OLD = {"problems/old": {"status": 409, "title": "Conflict", "deprecated": {"replaced_by": "conflict"}}}
DATED = {
    "registry members.until": {"schema": {"type": "string", "format": "date-time"}},
    "registry members.cards": {"schema": {"type": "object", "additionalProperties": {"type": "integer"}}},
    "problems/conflict members": ["until", "cards"],
}


def failed(**members):
    error = {name: value for name, value in (ERROR | members).items() if value is not ...}
    return {"id": 1, "status": "failed", "error": error}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return put_registry(tmp_path_factory.mktemp("verify"), OLD | DATED)


@pytest.fixture(scope="module")
def verified(folder):
    conformance = Conformance(load_project(folder).registry)

    def findings(content):
        verification = Verification(conformance)
        verification.add(read_content(content, "file"))
        return verification.findings()

    return findings


def test_an_empty_type_counts_as_none(verified):
    assert [finding.rule for finding in verified(lines(body(type="")).encode())] == ["missing-type"]


def test_a_record_that_only_starts_like_a_har_file_is_checked(verified):
    record = {"log": {"version": 1}, "status": 409, "body": body(title="Other")}
    assert [finding.rule for finding in verified(lines(record).encode())] == ["title-drift"]


@pytest.mark.parametrize(
    ("status", "content", "headers"),
    [
        (409, body(request_id="r", unknown=[1]), LABELLED),
        (409, body(), {"content-type": "Application/Problem+JSON; charset=utf-8"}),
        (422, body("invalid", status=422, errors=[{"detail": "x"}]), LABELLED),
        (429, body("too-fast", limit=3, plan="pro"), WAIT),
        (409, body(title="競合しています"), LABELLED | {"Content-Language": "ja"}),
        (409, body(status=409.0), LABELLED),
        (409, body(type="/errors/conflict"), LABELLED),
        (404, {"type": "", "title": "Not Found"}, LABELLED),
        (500, {"type": "about:blank", "title": "Server Error", "status": 500}, LABELLED),
        (404, {"title": "Not Found"}, LABELLED),
        (200, failed(), PLAIN),
        (200, {"type": "video:mp4", "title": 1, "status": "done", "error": None}, PLAIN),
        (200, {"slug": "conflict", "type": BASE + "conflict", "status": 409}, PLAIN),
        (304, None, {}),
        (
            409,
            body(until="2027-01-02T03:04:05Z"),
            LABELLED | {"Retry-After": "Sat, 02 Jan 2027 03:04:05 GMT"},
        ),
        (409, {"type": "about:blank", "title": "Conflict"}, LABELLED),
    ],
)
def test_sound(verified, status, content, headers):
    assert verified(har(har_entry(status, content, headers, BASE + "x"))) == []


FAULTS = [
    (
        409,
        body("nope"),
        LABELLED,
        "unregistered-type",
        "409 response, `https://docs.acme.example/errors/nope`, is not in",
    ),
    (
        409,
        body(until="soon"),
        LABELLED,
        "ill-typed-member",
        "`until` does not meet its schema's `format`",
    ),
    (409, body(cards={"4111": "x"}), LABELLED, "ill-typed-member", "`cards.*` must be a whole number"),
    (409, body(status=4111), LABELLED, "ill-typed-member", "`status` must be a whole number from 100"),
    *(
        (409, body(), LABELLED | {"Retry-After": wait}, "malformed-header", "`Retry-After`")
        for wait in ("soon", "1.5", "-1", "", "2027-01-02T03:04:05Z")
    ),
    (409, body(type=BASE + "conflict/"), LABELLED, "unregistered-type", f"did you mean `{BASE}conflict`?"),
    (400, body(status=400), LABELLED, "status-mismatch", "came with status 400, and is registered with 409"),
    (409, body(status=400), LABELLED, "status-mismatch", "`status: 400` in a response of HTTP status 409"),
    (502, {"status": 500}, LABELLED, "status-mismatch", "`about:blank` says `status: 500`"),
    (200, body(status=200), LABELLED, "status-mismatch", "came with status 200"),
    (409, body(title="conflict"), LABELLED, "title-drift", "other than the registered `Conflict`"),
    (409, body(), PLAIN, "wrong-media-type", "came as `application/json`"),
    (502, "<html>", {}, "wrong-media-type", "without a `Content-Type`"),
    (500, "[]", LABELLED, "malformed-body", "is not a JSON object"),
    (429, body("too-fast", limit=3), LABELLED, "missing-header", "`Retry-After`"),
    (409, body(title="競合しています"), LABELLED, "missing-header", "`Content-Language`"),
    (429, body("too-fast"), WAIT, "missing-member", "`limit`"),
    (429, body("too-fast", limit=True), WAIT, "ill-typed-member", "`limit` must be a whole number"),
    (429, body("too-fast", limit=1, plan="x"), WAIT, "ill-typed-member", "`plan` must be one of"),
    (
        400,
        body("invalid", errors=[{"detail": 1}]),
        LABELLED,
        "ill-typed-member",
        "`errors[].detail` must be text",
    ),
    (409, body(status="409"), LABELLED, "ill-typed-member", "`status` must be a whole number"),
    (409, body(detail=None), LABELLED, "ill-typed-member", "`detail` must be text"),
    (409, body(type=["a"]), LABELLED, "ill-typed-member", "`type` must be text"),
    (404, {"request_id": 1}, LABELLED, "ill-typed-member", "in `about:blank`, `request_id`"),
    (200, failed(code="broken-file"), PLAIN, "unregistered-code", "did you mean `broken_file`?"),
    (200, {"data": [{"status": "done"}, failed(code="nope")]}, PLAIN, "unregistered-code", "is not in"),
    (200, failed(title="Bad file"), PLAIN, "title-drift", "`Broken file`"),
    (200, failed(next_action=...), PLAIN, "missing-member", "`next_action`"),
    (200, failed(detail=1), PLAIN, "ill-typed-member", "`detail` must be text"),
    (200, {"status": "failed", "error": "Oops"}, PLAIN, "missing-member", "no `error` object"),
    (200, {"status": "failed"}, PLAIN, "missing-member", "no `error` object"),
]
WARNINGS = [
    (409, body("old"), LABELLED, "deprecated-type", "send `conflict` instead"),
    (409, body(title=...), LABELLED, "missing-member", "`title`"),
    (409, body(status=...), LABELLED, "missing-member", "`status`"),
    (409, None, LABELLED, "body-not-recorded", "409"),
    (409, body(type=...), LABELLED, "missing-type", "has `conflict` for that status"),
]


@pytest.mark.parametrize("row", FAULTS + WARNINGS, ids=lambda row: row[3])
def test_fault(verified, row):
    *response, rule, words = row
    [finding] = verified(har(har_entry(*response)))
    assert (finding.rule, finding.severity) == (rule, "error" if row in FAULTS else "warning")
    assert words in f"{finding.message} {finding.hint}"


def lines(*bodies):
    return "".join(json.dumps(value) + "\n" for value in bodies)


def test_bodies_alone_are_checked_for_what_they_can_show(verified):
    bodies = [body("too-fast", limit=1), body(status=404), {"type": "video"}, ERROR | {"code": "nope"}]
    bodies.append({"code": "B12", "title": "A book", "price": 3})
    found = verified(lines(*bodies, failed()).encode())
    assert [(finding.place.line, finding.rule) for finding in found] == [
        (2, "status-mismatch"),
        (3, "not-understood"),
        (4, "unregistered-code"),
    ]


WRONG = {"type": "urn:wrong"}


@pytest.mark.parametrize(
    ("record", "rule"),
    [
        ({"statusCode": 500, "message": "boom"}, "not-understood"),
        ({"status": 409, "response_body": json.dumps(WRONG)}, "unregistered-type"),
        ({"type": "response", "statusCode": 409, "body": WRONG}, "unregistered-type"),
        ({"status": 404, "body": {"error": {"code": "X"}}}, "not-understood"),
        ({"status": 409, "body": body(), "responseBody": WRONG}, "unregistered-type"),
        ({"status": 1, "statusCode": 409, "body": WRONG}, "unregistered-type"),
        ({"status": 404, "payload": WRONG}, "not-understood"),
        ({"status": "ok", "statusCode": 500}, "not-understood"),
        ({"status": "error", "message": "boom"}, "not-understood"),
        ({"status": "NOT_FOUND"}, "not-understood"),
        ({"status": 0}, "not-understood"),
        ({"status": "done", "response": {"status": 409, "body": WRONG}}, "not-understood"),
        ({"status": "ok", "http_status": 500}, "not-understood"),
        ({"status": 200, "body": {"type": "urn:wrong", "title": "x", "status": 500}}, "not-understood"),
        ({"status": 200, "body": {"status": "FAILED", "error": {"code": "x"}}}, "not-understood"),
        ({"res": {"statusCode": 500}}, "not-understood"),
        (["boom"], "not-understood"),
        ({"status": 409, "title": "Conflict"}, "missing-type"),
    ],
)
def test_no_error_passes_unchecked_beside_a_good_one(verified, record, rule):
    assert [(finding.place.line, finding.rule) for finding in verified(lines(body(), record).encode())] == [
        (2, rule)
    ]


def test_every_record_is_counted_once(folder):
    successes = [{"statusCode": 204}, {"status": 200, "body": "hello"}, {"status": "queued", "error": None}]
    log = lines(body(), *successes, {"statusCode": 500}, {"message": "boom"})
    assert faultbook(folder, "verify", "-", "--strict", stdin=log).returncode == 1
    output = succeed(folder, "verify", "-", stdin=log).stdout
    assert "<stdin>:5:1: warning[not-understood]" in output
    assert output.endswith("6 responses (1 checked, 3 successful, 2 not understood): 0 errors, 1 warning\n")


def test_repeats_are_counted_and_unseen_entries_named(folder):
    drifted = [body(title=f"Order {number} is busy") for number in range(1200)]
    result = faultbook(folder, "verify", "-", stdin=lines(failed(), *drifted) + "{oops\n")
    assert result.returncode == 1
    assert [line for line in result.stdout.split("\n") if line[:1].strip()] == [
        "<stdin>:2:1: error[title-drift]: `conflict` came with a title other than the registered "
        "`Conflict` (1,200 times)",
        "<stdin>:1202:1: error[unreadable-response]: not checked: this is not JSON",
        "registry/registry.yaml:1:1: note[never-seen]: 2 of 4 entries never seen: `invalid`, `too-fast`",
        "1,202 responses (1,201 checked, 0 successful, 1 not understood): 2 errors, 0 warnings",
    ]


def test_groups_are_bounded_without_hiding_other_rules(verified):
    flood = [body(f"order-{number}") for number in range(MAX_FINDINGS + 50)]
    *_, overflow, last = found = verified(lines(*flood, body(title="Busy")).encode())
    assert (len(found), last.rule) == (MAX_FINDINGS + 2, "title-drift")
    assert (overflow.rule, overflow.message.endswith("(50 times)")) == ("unregistered-type", True)


@pytest.mark.parametrize("secret", ["s3cr3tT0k3nValue", "4111-1111-1111-1111", "john.smith", "QxZkPwRt"])
def test_no_secret_is_printed(folder, tmp_path, secret):
    url = f"https://me:{secret}@api.acme.example/reset/{secret};s={secret}?key={secret}"
    headers = {"Set-Cookie": f"s={secret}", "Content-Type": f"text/plain; k={secret}"}
    bodies = [
        body(type=url),
        body(type=f"urn:x?{secret}"),
        body(type=f"{BASE}x#token={secret}"),
        body(title=f"Bad key {secret}", detail=[secret], instance=url),
        body(type=f"{BASE}{secret}", request_id=1),
        body(title=secret, cards={secret: secret}, until=secret),
        body("too-fast", limit=secret, plan=secret, status=secret),
    ]
    entries = [har_entry(409, content, headers, url) for content in bodies]
    entries += [har_entry(200, failed(code=secret), headers, url), har_entry(500, secret, LABELLED, url)]
    entries.append(har_entry(409, body(), {"Content-Type": secret, "Retry-After": secret}))
    entries[0]["request"]["headers"] = [{"name": "Authorization", "value": f"Bearer {secret}"}]
    write(tmp_path, {"a.har": har(*entries), "b.jsonl": lines(*bodies) + secret})
    for form in ("text", "json", "github"):
        result = faultbook(folder, "verify", tmp_path / "a.har", tmp_path / "b.jsonl", "--format", form)
        assert (result.returncode, "a.har" in result.stdout) == (1, True)
        assert secret not in result.stdout + result.stderr


def test_only_passes_over_other_servers(folder, tmp_path):
    entries = [har_entry(409, body()), har_entry(404, "<html>", {}, "https://cdn.example/favicon.ico")]
    recording = write(tmp_path, {"ブラウザー 1.har": har(*entries)}) / "ブラウザー 1.har"
    assert rules(findings_of(folder, "verify", recording)[1]) == ["never-seen", "wrong-media-type"]
    for prefix in ("https://api.acme.example/", "/things"):
        assert "1 response (1 checked" in succeed(folder, "verify", recording, "--only", prefix).stdout


def test_checking_nothing_is_not_a_quiet_pass(folder):
    assert faultbook(folder, "verify", "-", stdin="\n").returncode == 2
    assert faultbook(folder, "verify", "absent.har").returncode == 2
    code, findings = findings_of(folder, "verify", "-", "--strict", stdin=lines({"status": 200}))
    assert (code, rules(findings)) == (1, ["nothing-checked"])


@needs_samples
def test_the_title_drift_of_a_hand_kept_registry(tmp_path):
    sample = SAMPLES / "smartbear" / "responses.jsonl"
    bodies = [json.loads(line) for line in sample.read_text("utf-8").splitlines()]
    slugs = {sent["type"].rpartition("/")[2]: sent for sent in bodies if sent["type"] != "about:blank"}
    # Each title as the slug spells it, in title case.
    files = {
        f"registry/problems/{slug}.yaml": json.dumps(
            {"type": sent["type"], "status": sent["status"], "title": slug.replace("-", " ").title()}
        )
        for slug, sent in slugs.items()
    }
    code, findings = findings_of(make_project(tmp_path, files), "verify", sample)
    assert (code, set(rules(findings)), len(bodies) - len(slugs)) == (1, {"title-drift"}, 6)
    assert [finding["message"].split("`")[1] for finding in findings] == [
        "already-exists",
        "invalid-parameters",
        "missing-body-property",
        "missing-request-header",
        "missing-request-parameter",
    ]


def test_a_bare_word_is_a_type_too(folder):
    line = json.dumps({"type": "out_of_credit", "title": "Out of credit", "detail": "x"})
    result = faultbook(folder, "verify", "-", stdin=line)
    assert result.returncode == 1 and "unregistered-type" in result.stdout
