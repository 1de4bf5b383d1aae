import json
import random
import re
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from playwright.sync_api import expect

from support import MKDOCS, ROOT, SETTINGS, make_project, succeed
from support.cases import CASES, REGISTRY, ROWS
from support.logs import LOGS
from support.search import BOX, FILTER, PASTE, found, search
from support.site import search_data

BASE = "https://developers.deepframe.cloud/errors/"

# The script and the entries' search data are the same under both engines, so one engine tests their logic.
one_engine = pytest.mark.parametrize("engine", ["mkdocs"], indirect=True)

# A query, and the entry that it must find first.
JAPANESE = {
    "レート制限": "rate-limit-exceeded",
    "ﾚｰﾄ制限": "rate-limit-exceeded",
    "れーと制限": "rate-limit-exceeded",
    "レート　超え": "rate-limit-exceeded",
    "制限を超": "rate-limit-exceeded",
    "認証ヘッダー": "unauthorized",
    "認証ヘッダ": "unauthorized",
    "認証 失敗": "unauthorized",
    "APIキー 改行": "unauthorized",
    "ＡＰＩ　キー　空白": "unauthorized",
    "内部エラー": "internal-error",
    "サーバ側": "internal-error",
    "サーバー側": "internal-error",
    "一時的": "service-unavailable",
    "高負荷": "service-unavailable",
    "冪等キー 使用中": "idempotency-in-flight",
    "別のボディ": "idempotency-payload-mismatch",
    "見つかりません": "resource-not-found",
    "動画 失敗": "async/processing_failed",
    "オプトイン": "forbidden",
    "検証": "validation-error",
    "４２９": "rate-limit-exceeded",
    "429エラー": "rate-limit-exceeded",
    "「レート制限を超えました」": "rate-limit-exceeded",
    "レート制限に引っかかった": "rate-limit-exceeded",
    "rate limit exceeded": "rate-limit-exceeded",
}
ENGLISH = {
    "rate limit": "rate-limit-exceeded",
    "RATE LIMIT": "rate-limit-exceeded",
    "ｒａｔｅ": "rate-limit-exceeded",
    "limit rate": "rate-limit-exceeded",
    "Rate limit exceeded.": "rate-limit-exceeded",
    "rate_limit_exceeded": "rate-limit-exceeded",
    "RateLimitExceeded": "rate-limit-exceeded",
    "conflict": "conflict",
    "in-flight": "idempotency-in-flight",
    "still being processed": "idempotency-in-flight",
    "processing_failed": "async/processing_failed",
    "upload the video again": "async/processing_failed",
    "authentication header": "unauthorized",
    "overload": "service-unavailable",
    "Request failed with status code 429": "rate-limit-exceeded",
    "unautorized": "unauthorized",
    BASE + "conflcit": "conflict",
    f"\x1b[31m{BASE}forbidden\x1b[0m": "forbidden",
    r"\u001b[31mprocessing_failed\u001b[0m": "async/processing_failed",
    "/callback?error=" + quote(BASE + "conflict", safe=""): "conflict",
    "admitted_values": "unprocessable-entity",
    "503": "service-unavailable",
    "٥٠٣": "service-unavailable",
    "429エラー": "rate-limit-exceeded",
    "Too Many Requests": "rate-limit-exceeded",
    "レート制限": "rate-limit-exceeded",
    "認証ヘッダー": "unauthorized",
    BASE + "conflict": "conflict",
    f'"{BASE}forbidden",': "forbidden",
    "https://developers.deepframe.cloud/ja/errors/async/processing_failed/#retry": "async/processing_failed",
}


def test_both_boxes_find_the_right_entry_first(visit, reference):
    for prefix, queries in (("/ja", JAPANESE), ("", ENGLISH)):
        page = visit(f"{reference}{prefix}/errors/")
        assert {query: search(page, FILTER, query)[:1] for query in queries} == {
            q: [key] for q, key in queries.items()
        }
        page = visit(f"{reference}{prefix}/errors/async/processing_failed/")
        first = {query: search(page, BOX, query)[:1] for query in queries}
        assert first == {query: [key] for query, key in queries.items()}


@one_engine
def test_any_substring_of_an_entry_finds_it(visit, reference):
    chance = random.Random(1)
    problems = json.loads(succeed(ROOT, "export", "catalog").stdout)["problems"]
    for locale, prefix in (("en", ""), ("ja", "/ja")):
        page = visit(f"{reference}{prefix}/errors/")
        for problem in problems * 2:
            text = chance.choice(
                [problem["description"][locale], *problem["causes"][locale], *problem["resolution"][locale]]
            )
            text = re.sub(r"\]\(.*?\)|[`*\[]", "", text)
            start = chance.randrange(len(text) - 3)
            query = text[start : start + chance.randint(3, 20)]
            assert problem["slug"] in search(page, FILTER, query), query


@one_engine
def test_the_nearest_are_called_so_and_a_uri_finds_one_entry(visit, reference):
    page = visit(reference + "/errors/")
    assert {"rate-limit-exceeded", "async/processing_failed"} <= set(search(page, FILTER, "rate video zebra"))
    expect(page.locator("article .fb-count")).to_contain_text("These are the nearest")
    assert search(page, FILTER, "(.*") == []
    assert search(page, FILTER, BASE + "conflict") == ["conflict"]


@one_engine
def test_a_title_outranks_prose_and_prose_outranks_labels(visit, reference):
    page = visit(reference + "/errors/")
    assert search(page, FILTER, "conflict")[0] == "conflict"
    assert "idempotency-in-flight" in found(page)  # by the phrase of its status
    results = [key for key in search(page, FILTER, "idempotency") if not key.startswith("/guide/")]
    assert (
        sorted(results[:2]) == ["idempotency-in-flight", "idempotency-payload-mismatch"] and len(results) > 2
    )
    results = search(page, FILTER, "request_id")  # every problem's member, but few mention it
    assert results.index("internal-error") < results.index("bad-request")


def test_filters_live_in_the_url(visit, reference):
    page = visit(reference + "/errors/?status=409&q=key")
    expect(page.locator("article .fb-count")).not_to_be_empty()
    assert found(page)[0] == "idempotency-in-flight" and set(found(page)) <= {
        "idempotency-in-flight",
        "conflict",
    }
    page.fill(FILTER, "")
    page.select_option("[name=status]", "")
    assert (len(found(page)), page.url) == (13, reference + "/errors/")
    page.select_option("[name=retry]", "backoff")
    assert (found(page), page.url) == (["service-unavailable"], reference + "/errors/?retry=backoff")
    page.select_option("[name=retry]", "")
    page.select_option("[name=status]", "async")
    assert found(page) == ["async/processing_failed"]


def test_the_index_is_a_whole_list_without_javascript(visit, reference):
    page = visit(reference + "/ja/errors/", java_script_enabled=False)
    expect(page.locator("article .fb-row a:visible")).to_have_count(13)


def test_by_keyboard(visit, reference):
    page = visit(reference + "/errors/")
    search(page, FILTER, "idempotency")
    second = page.locator("article .fb-row a").nth(1).get_attribute("href")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url(second)
    page.keyboard.press("/")
    page.keyboard.type("unauthorized")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{reference}/errors/unauthorized/")


def test_the_header_finds_guides_and_downloads_nothing_until_asked(visit, reference):
    page = visit(reference + "/ja/errors/conflict/")
    page.wait_for_load_state("networkidle")
    assert not [url for url in page.requested if re.search(r"\.(json|xml)", url)]
    assert search(page, BOX, "error_message 非推奨") == ["/ja/guide/#async-errors"]
    page.click("header .fb-row a")
    page.wait_for_url(reference + "/ja/guide/#async-errors")


BODY = {"type": BASE + "rate-limit-exceeded", "status": 429, "request_id": "SECRET", "odd": "<img src=x>"}
CURL = 'HTTP/1.1 100 Continue\r\n\r\nHTTP/2 429 \r\nreport-to: {"a":{"b":1}}\r\nretry-after: 30\r\n\r\n'
PASTED = [
    (json.dumps(BODY), "rate-limit-exceeded", "Identifies this request for support"),
    (CURL + json.dumps(BODY, indent=2) + "\n$ ", "rate-limit-exceeded", "Retry-After: 30"),
    (json.dumps(BODY)[:-20], "rate-limit-exceeded", "Yes, after waiting."),
    (
        '{"status": "failed", "error": {"code": "processing_failed", "next_action": "SECRET"}}',
        "async/processing_failed",
        "next step",
    ),
    (json.dumps({"type": BASE + "conflicts", "status": 409}), "conflict", "not in the registry"),
    ("HTTP/1.1 503 Service Unavailable\n\n<html>SECRET</html>", "service-unavailable", "no type of its own"),
    (json.dumps(BODY | {"id": 12345678901234567891}), "rate-limit-exceeded", "12345678901234567891"),
]


def test_a_pasted_response_is_explained_and_goes_nowhere(visit, reference):
    page = visit(reference + "/errors/")
    for text, key, words in PASTED:
        assert search(page, PASTE, text)[0] == key
        expect(page.locator("article")).to_contain_text(words)
    assert search(page, PASTE, "HTTP/1.1 502 Bad Gateway\n\n<html>") == []
    expect(page.locator("article")).to_contain_text("By default, with backoff.")
    assert search(page, PASTE, "hello") == []
    assert search(page, PASTE, '{"zzz":' + "[" * 9000 + "]" * 9000 + "}") == []
    assert search(page, FILTER, json.dumps(BODY)) == ["rate-limit-exceeded"]
    expect(page.locator("article")).to_contain_text("<img src=x>")
    assert search(page, BOX, json.dumps(BODY)) == ["rate-limit-exceeded"]
    assert "SECRET" not in page.url
    page.keyboard.press("Enter")
    page.wait_for_url(reference + "/errors/rate-limit-exceeded/")
    assert not [url for url in page.requested if "SECRET" in url]


@one_engine
def test_the_header_suggests_what_the_paste_box_does(visit, reference):
    page = visit(reference + "/errors/")
    for text, key in (
        ("HTTP/1.1 429 Too Many Requests", "rate-limit-exceeded"),
        ('{"type": "https://staging.example/errors/conflict"}', "conflict"),
        (json.dumps({"type": "urn:event:failed", "data": BODY}), "rate-limit-exceeded"),
    ):
        assert search(page, BOX, text)[0] == search(page, PASTE, text)[0] == key


LOG_LINES = [
    "level=error status=429 token=SECRET",
    "ERROR {'headers': {'authorization': 'Bearer SECRET'}}",
    r'body="{\"detail\":\"SECRET\"}"',
    "SECRET",
    "conflict" + "." * 5000 + "SECRET",
    f"{BASE}conflict?token=SECRET",
    f"token=SECRET see {BASE}async/processing_failed/",
]


def test_only_the_sites_own_words_reach_the_url(visit, reference):
    page = visit(reference + "/errors/")
    referers = []
    page.on("request", lambda request: referers.append(request.headers.get("referer", "")))
    kept = []
    for text in ("Rate limit", *LOG_LINES):
        search(page, FILTER, text)
        kept += parse_qs(urlsplit(page.evaluate("location.href")).query).get("q", [])
    assert kept == ["Rate limit", BASE + "conflict", reference + "/errors/async/processing_failed/"]
    page.reload()
    expect(page.locator("article .fb-row")).to_have_count(1)
    search(page, FILTER, LOG_LINES[0])
    search(page, BOX, "conflict")
    page.keyboard.press("Enter")
    page.wait_for_url(reference + "/errors/conflict/")
    assert referers and "SECRET" not in "".join(referers + page.requested)


def test_the_headers_form_submits_no_text_without_the_script(visit, reference):
    page = visit(reference + "/errors/conflict/", java_script_enabled=False)
    page.fill(BOX, LOG_LINES[0])
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.url.rstrip("?") == reference + "/errors/"


def errors_shown(page):
    """List the errors of the pasted text as tests/explain/logs.json does."""
    verdict = page.inner_text("article .fb-count")
    if "Nothing was recognised" in verdict:
        return found(page)
    unlisted = re.search(r"its status, (\d+)|(\S+) is not in the registry", verdict)
    last = [unlisted[2] or int(unlisted[1])] if unlisted else found(page)[:1]
    earlier = page.locator("p:text('Earlier in the text') + ul .fb-row").count()
    links = found(page)[-earlier:] if earlier else []
    badges = page.locator("article .fb-row .fb-status").all_inner_texts()[-earlier:] if earlier else []
    return last + [int(badge) if key == "/errors/" else key for key, badge in zip(links, badges, strict=True)]


def test_the_paste_box_answers_the_runtimes_cases(visit, host, tmp_path):
    catalog = CASES["catalog"]
    statuses = {status: {"retry": row["retry"]} for status, row in catalog["statuses"].items()}
    files = {
        "registry/registry.yaml": f"{SETTINGS}statuses: {json.dumps(statuses)}",
        "registry/async/failed.yaml": "title: {en: Failed, ja: 失敗}",
    }
    for entry in catalog["problems"]:
        fields = {name: entry[name] for name in ("type", "status", "other_statuses", "title", "retry")}
        fields |= {"detail": entry["detail"]} if entry["detail"] else {}
        files[f"registry/problems/{entry['slug']}.yaml"] = json.dumps(fields, ensure_ascii=False)
    succeed(make_project(tmp_path, files), "build", "--out", tmp_path / "site")
    policies = search_data(tmp_path / "site")["policies"]
    page = visit(host(tmp_path / "site") + "/errors/")

    def explained(text):
        keys = search(page, PASTE, text)
        is_known = "the following error" in page.inner_text("article .fb-count")
        answers = page.locator("article .fb-results > p > strong").all_text_contents()
        return keys[0] if is_known else None, [answer.strip() for answer in answers]

    for row in ROWS:
        slug, policy = row._replace(url=None).answer  # a pasted response has no URL
        if row.name == "cut-off JSON":  # by a log or a terminal, so the box reads what there is
            slug = "conflict"
        text = row.curl_output.decode(errors="replace")
        is_listed = slug and row.status in REGISTRY.entries[slug].statuses
        if not (is_listed or row.status in REGISTRY.statuses):
            policy = f"default-{policy}"
        assert explained(text) == (slug, [policies[policy][1]]), row.name
    for case in CASES["parse_async"]:
        is_known = case["expect"] and case["expect"]["known"]
        assert explained(json.dumps(case["resource"])) == ("async/failed" if is_known else None, [])
    for case in LOGS:
        _, answers = explained(case["text"])
        assert errors_shown(page) == case["errors"], case["name"]
        assert "answer" not in case or answers == [case["answer"]], case["name"]
    assert explained('{"code": "failed"}') == ("async/failed", [])
    assert explained('{"code": "RATE_LIMITED", "message": "x"}') == (None, [])
    expect(page.locator("article .fb-results")).not_to_contain_text("Names this kind of failure")


@pytest.mark.parametrize("name", sorted({case["catalog"] for case in CASES["recognise"]}))
def test_the_paste_box_recognises_codes_as_the_runtime_does(visit, host, tmp_path, name):
    catalog = CASES["catalogs"][name]
    project = make_project(tmp_path / "project")
    (project / "mkdocs.yml").write_text(MKDOCS.replace("docs.acme", "docs.shop"))
    (project / "registry/registry.yaml").write_text(
        json.dumps({key: catalog[key] for key in ("name", "base_uri", "locales", "code_member")})
    )
    (tmp_path / "catalog.json").write_text(json.dumps(catalog))
    succeed(project, "import", tmp_path / "catalog.json")
    succeed(project, "build")
    page = visit(host(project / "site") + "/errors/")

    def recognised(text):
        keys = [key.removeprefix("async/") for key in search(page, PASTE, text)]
        verdict = page.inner_text("article .fb-count")
        return keys[0] if "the following error" in verdict else None, sorted(
            keys
        ) if "groups" in verdict else []

    cases = [case for case in CASES["recognise"] + CASES["recognise_async"] if case["catalog"] == name]
    assert cases
    for case in cases:
        text = (
            json.dumps(case["resource"])
            if "resource" in case
            else f"HTTP/2 {case['status']}\n\n{case['body']}"
        )
        wanted = case["expect"]
        assert recognised(text) == (wanted.get("slug", wanted.get("name")), wanted["candidates"]), case[
            "name"
        ]


@one_engine
def test_any_text_that_holds_a_type_or_a_code_leads_to_its_entry(visit, reference):
    body = json.dumps(BODY)
    failed = {"status": "failed", "error": {"code": "processing_failed"}}
    texts = dict.fromkeys(
        [
            json.dumps({"type": "log", "code": "ERR_BAD_REQUEST", "response": {"data": BODY}}),
            json.dumps({"level": "error", "message": body}),
            json.dumps({"log": json.dumps({"message": body.replace("/", "\\/")})}),
            f"level=error content_type=text/html body={json.dumps(body)} took=3ms",
            f"level=error type={BODY['type']} status=429",
            f"ApiError {{\n  type: '{BODY['type']}',\n  status: 429\n}}",
            f'{body} {{"type": "request", "attempt": 2}}\n    at fetch (client.js:3)',
            f"{BODY}",
            body.replace('"', r"\x22"),
            quote(body, safe=""),
            f"The call failed (see {BODY['type']}).",
            f"詳細は{BODY['type']}を参照",
        ],
        "rate-limit-exceeded",
    ) | dict.fromkeys(
        [json.dumps({"type": "video", "data": failed}), "job 7 ended: processing_failed"],
        "async/processing_failed",
    )
    page = visit(reference + "/errors/")
    for box in (PASTE, FILTER, BOX):
        for text, key in texts.items():
            assert search(page, box, text)[:1] == [key], (box, text)
            assert "not in the registry" not in page.inner_text(f"{box.split()[0]} .fb-count")
    for box in (PASTE, BOX):
        assert search(page, box, '{"type": "log", "level": "zzz"}') == []
        expect(page.locator(f"{box.split()[0]} .fb-count")).to_contain_text("Nothing was recognised")
