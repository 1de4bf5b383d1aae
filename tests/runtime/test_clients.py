"""The clients against a real server. They share a loop, so they must behave alike."""

import asyncio
import gzip
import io
import json
import re
import ssl
import subprocess

import httpx
import httpx2
import pytest
import requests

from faultbook.runtime import Budget, Catalog, http_errors
from faultbook.runtime.client import parsing
from faultbook.runtime.client.httpx_transport import MAX_HELD_BYTES
from faultbook.runtime.httpx import RetryTransport
from faultbook.runtime.httpx2 import RetryTransport as RetryTransport2
from faultbook.runtime.requests import RetryAdapter
from support import free_port, program
from support.cases import CASES
from support.runtime import BASE, HANG_UP, Answer, catalog_of, problem, reference, scripted_server

catalog = reference()
TLS = ssl.create_default_context()  # slow to make, so made once
OK = Answer(200, b"done")
UNAVAILABLE = problem("service-unavailable")
FAILURES = (httpx.TransportError, httpx2.TransportError, requests.RequestException)


def with_httpx(catalog, options, method, url, **request):
    with httpx.Client(
        transport=RetryTransport(catalog, httpx.HTTPTransport(verify=TLS), **options)
    ) as client:
        return client.request(method, url, **request)


def with_httpx2(catalog, options, method, url, **request):
    transport = RetryTransport2(catalog, httpx2.HTTPTransport(verify=TLS), **options)
    with httpx2.Client(transport=transport) as client:
        return client.request(method, url, **request)


def with_async_httpx(catalog, options, method, url, **request):
    async def chunks(source):
        for chunk in source:
            yield chunk

    if not isinstance(request.get("content", b""), bytes):
        request["content"] = chunks(request["content"])

    async def call():
        transport = RetryTransport(catalog, httpx.AsyncHTTPTransport(verify=TLS), **options)
        async with httpx.AsyncClient(transport=transport) as client:
            return await client.request(method, url, **request)

    return asyncio.run(call())


def with_requests(catalog, options, method, url, content=None, follow_redirects=False, **request):
    with requests.Session() as session:
        session.trust_env = False
        session.mount(url.partition(":")[0] + "://", RetryAdapter(catalog, **options))
        return session.request(method, url, data=content, allow_redirects=follow_redirects, **request)


@pytest.fixture
def api():
    with scripted_server() as server:
        yield server


@pytest.fixture
def waits():
    return []


@pytest.fixture(params=[with_httpx, with_httpx2, with_async_httpx, with_requests])
def send(request, api, waits):
    def send(method, *script, url=api.url, catalog=catalog, options=None, **arguments):
        api.script[:] = script
        options = {"sleep": waits.append, "random": lambda: 1.0, **(options or {})}
        return request.param(catalog, options, method, url, **arguments)

    return send


def test_a_post_is_retried_with_one_key_and_the_same_bytes(send, api, waits):
    response = send("POST", UNAVAILABLE, UNAVAILABLE, OK, json={"name": "動画"})
    assert (response.text, waits) == ("done", [0.5, 1.0])
    assert api.seen == [api.seen[0]] * 3  # on one connection, too
    assert api.seen[0].key == response.request.headers["Idempotency-Key"]


def test_each_request_gets_its_own_key_unless_the_caller_set_one(send, api):
    send("POST", OK)
    send("POST", OK)
    send("POST", UNAVAILABLE, OK, headers={"idempotency-key": "mine"})
    first, second, *mine = (seen.key for seen in api.seen)
    assert first != second and mine == ["mine", "mine"]


@pytest.mark.parametrize("slug", ["conflict", "unlisted"])
def test_an_error_tells_how_its_request_went(send, api, slug):
    refusal = Answer(
        409, json.dumps({"type": BASE + slug, "code": "E1"}).encode(), (("X-Request-ID", "r-1"),)
    )
    with pytest.raises(http_errors.Conflict, match=r"\(request id r-1\)$") as caught:
        catalog.raise_for(send("POST", UNAVAILABLE, HANG_UP, refusal))
    error = caught.value
    assert (error.status_code, error.request_id, error.code, error.attempts) == (409, "r-1", "E1", 3)
    assert error.idempotency_key == api.seen[0].key is not None


def test_a_registry_may_want_its_keys_quoted(send, api):
    quoting = Catalog(CASES["catalogs"]["shop"])
    send("POST", UNAVAILABLE, OK, catalog=quoting)
    send("POST", OK, catalog=quoting, headers={"Idempotency-Key": "mine"})
    send("POST", OK, catalog=quoting, headers={"Idempotency-Key": api.seen[0].key})
    made, retried, mine, again = (seen.key for seen in api.seen)
    assert re.fullmatch('"[0-9a-f-]{36}"', made) and (retried, mine, again) == (made, '"mine"', made)


def test_query_is_retried_after_the_waits_that_were_asked_for(send, waits):
    fraction = Answer(429, headers=(("Retry-After", "30.5"),))
    reset = Answer(429, headers=(("RateLimit", '"default";r=0;t=12'),))
    assert send("QUERY", fraction, reset, Answer(500), OK).text == "done"
    assert waits == [30.5, 12, 2]


@pytest.mark.parametrize("transport", [RetryTransport, RetryTransport2])
@pytest.mark.parametrize("library", [httpx, httpx2])
def test_a_streamed_asynchronous_response_raises_with_either_library(api, waits, library, transport):
    api.script[:] = [UNAVAILABLE, problem("conflict"), OK]

    async def call():
        async with library.AsyncClient(transport=transport(catalog, sleep=waits.append)) as client:
            with pytest.raises(http_errors.Conflict) as caught:
                async with client.stream("GET", api.url) as response:
                    await catalog.araise_for(response)
            async with client.stream("GET", api.url) as response:
                await catalog.araise_for(response)
                return caught.value, [chunk async for chunk in response.aiter_raw()]

    error, unread = asyncio.run(call())
    assert (error.problem.slug, error.attempts, error.idempotency_key) == ("conflict", 2, None)
    assert b"".join(unread) == b"done"


def test_a_redirect_keeps_the_key(send, api):
    send("POST", Answer(307, headers=(("Location", "/moved"),)), OK, follow_redirects=True)
    assert api.seen[0].key == api.seen[1].key is not None


def test_other_methods_get_no_key_and_gain_nothing_from_one(send, api):
    assert send("PATCH", UNAVAILABLE, OK).status_code == 503
    assert send("PATCH", UNAVAILABLE, OK, headers={"Idempotency-Key": "k"}).status_code == 503
    assert [seen.key for seen in api.seen] == [None, "k"]


def test_a_key_counts_only_where_the_registry_names_the_header(send, api, tmp_path):
    plain = catalog_of(tmp_path, {})
    assert send("POST", UNAVAILABLE, OK, catalog=plain).status_code == 503
    assert send("POST", UNAVAILABLE, OK, catalog=plain, headers={"Idempotency-Key": "k"}).status_code == 503
    assert [seen.key for seen in api.seen] == [None, "k"]


def test_a_500_is_retried_only_when_safe(send):
    failed = problem("internal-error")
    assert send("POST", failed, OK).status_code == 500
    assert send("PUT", failed, OK).status_code == 200
    assert send("POST", failed, OK, options={"safe": lambda request: request.method == "POST"}).text == "done"


def test_retry_after_is_obeyed_until_the_budget_is_spent(send, waits):
    response = send("POST", problem("rate-limit-exceeded", Retry_After="25"))
    assert (response.status_code, waits) == (429, [25, 25])


def test_the_caller_gets_the_last_response_whole(send, api):
    last = Answer(503, b"<html>the fourth</html>")
    assert send("GET", UNAVAILABLE, UNAVAILABLE, UNAVAILABLE, last, OK).content == last.body
    assert send("GET", last, OK, options={"budget": Budget(attempts=1)}).elapsed is not None
    assert len(api.seen) == 5


def test_a_compressed_problem_is_read(send, api, tmp_path):
    spent = catalog_of(
        tmp_path, {"registry/problems/spent.yaml": "status: 429\ntitle: Spent\nretry: never\n"}
    )
    body = b'{"type": "https://docs.acme.example/errors/spent"}'
    packed = Answer(429, gzip.compress(body), (("Content-Encoding", "gzip"),))
    assert send("GET", packed, OK, catalog=spent).content == body


def test_a_body_that_does_not_unpack_is_judged_by_its_status(send):
    assert send("GET", Answer(503, b"not gzip", (("Content-Encoding", "gzip"),)), OK).text == "done"


def test_an_error_body_past_the_limit_still_reaches_the_caller(send):
    huge = Answer(400, b"x" * (parsing.MAX_BODY_BYTES + 300_000))
    assert send("GET", huge).content == huge.body


@pytest.mark.parametrize("body", [lambda: iter([b"a", b"b"]), lambda: io.BytesIO(b"ab")])
def test_a_stream_is_never_sent_again(send, api, body):
    assert send("PUT", problem("rate-limit-exceeded"), OK, content=body()).status_code == 429
    assert [seen.body for seen in api.seen] == [b"ab"]


def test_a_small_upload_is_sent_again_byte_for_byte(send, api):
    assert send("POST", UNAVAILABLE, OK, files={"video": io.BytesIO(b"frames")}).text == "done"
    assert api.seen[0] == api.seen[1] and b"frames" in api.seen[1].body


@pytest.mark.parametrize("loss", [HANG_UP, OK._replace(cut=True), UNAVAILABLE._replace(cut=True)])
def test_a_lost_response_is_retried_like_a_503(send, api, loss):
    assert send("POST", loss, OK).text == "done"
    assert api.seen[0].key == api.seen[1].key
    with pytest.raises(FAILURES):
        send("PATCH", loss, OK)
    assert len(api.seen) == 3


@pytest.mark.parametrize("method", ["POST", "GET"])
def test_a_success_with_a_slow_body_is_not_sent_again(send, api, method):
    with pytest.raises((httpx.ReadTimeout, httpx2.ReadTimeout, requests.ConnectionError)) as caught:
        send(method, OK._replace(cut=True, stalls=True), OK, timeout=0.5)
    [seen] = api.seen
    assert (caught.value.idempotency_key, caught.value.attempts) == (seen.key, 1)


def test_a_keyed_post_is_retried_after_a_gateways_error_and_not_after_the_apis_own(send, api):
    own = Answer(504, json.dumps({"type": BASE + "added-later"}).encode())
    assert send("POST", Answer(502, b"<html>"), Answer(504), own, OK).content == own.body
    assert api.seen == [api.seen[0]] * 3


@pytest.mark.parametrize(("code", "policy"), [("E9", "backoff"), ("E1001", "if-safe"), ("E2001", "if-safe")])
def test_a_502_with_a_registered_code_is_no_gateways(code, policy):
    shop = Catalog(CASES["catalogs"]["shop"])
    assert shop.policy(shop.parse(502, {}, json.dumps({"code": code}))) == policy


@pytest.mark.parametrize(
    ("last", "attempts"),
    [
        (HANG_UP, 4),
        (OK._replace(cut=True), 4),
        (UNAVAILABLE._replace(cut=True), 4),
        (problem("bad-request")._replace(cut=True), 2),
    ],
)
def test_a_transport_error_tells_the_key_and_the_attempts(send, api, last, attempts):
    with pytest.raises(FAILURES) as caught:
        send("POST", UNAVAILABLE, last)
    assert type(caught.value).__module__.partition(".")[0] in ("httpx", "httpx2", "requests")
    assert (caught.value.idempotency_key, caught.value.attempts) == (api.seen[0].key, attempts)


@pytest.mark.parametrize("client", [with_httpx, with_httpx2, with_async_httpx, with_requests])
def test_so_does_a_download_that_is_cut_off_after_the_transport_has_returned(api, waits, client):
    api.script[:] = [UNAVAILABLE, Answer(200, b"x" * (MAX_HELD_BYTES + 1), cut=True), OK]
    streaming = {"stream": True} if client is with_requests else {}
    with pytest.raises(FAILURES) as caught:
        list(client(catalog, {"sleep": waits.append}, "POST", api.url, **streaming).iter_lines())
    assert (caught.value.idempotency_key, caught.value.attempts) == (api.seen[0].key, 2)


def test_a_400_that_is_cut_off_is_not_retried(send, api):
    with pytest.raises(FAILURES):
        send("GET", problem("bad-request")._replace(cut=True), OK)
    assert len(api.seen) == 1


def test_a_refused_connection_is_retried_with_any_method_and_then_raised(send, waits):
    with pytest.raises((httpx.ConnectError, httpx2.ConnectError, requests.ConnectionError)) as caught:
        send("PATCH", url=f"http://127.0.0.1:{free_port()}")
    assert (caught.value.idempotency_key, caught.value.attempts) == (None, 4)
    assert waits == [0.5, 1.0, 2.0]


def test_an_untrusted_certificate_is_not_retried(send, waits, tmp_path):
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=x -keyout key -out cert"
    subprocess.run([program("openssl"), *make.split()], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with scripted_server(tls) as server, pytest.raises(FAILURES, match="CERTIFICATE_VERIFY_FAILED"):
        send("GET", url=server.url)
    assert waits == []


def test_httpx_marks_one_request_safe(api):
    api.script[:] = [problem("internal-error"), OK]
    options = {"budget": Budget(first_delay=0.001)}
    assert with_httpx(catalog, options, "POST", api.url, extensions={"retry_safe": True}).text == "done"


def test_httpx_needs_no_inner_transport_and_no_sleep(api):
    async def call():
        async with httpx.AsyncClient(
            transport=RetryTransport(catalog, budget=Budget(first_delay=0.001))
        ) as client:
            return await client.get(api.url)

    api.script[:] = [UNAVAILABLE, OK]
    assert asyncio.run(call()).text == "done"


def test_httpx_leaves_a_large_download_to_the_caller(api):
    api.script[:] = [Answer(200, b"x" * (MAX_HELD_BYTES + 1), cut=True), OK]
    with pytest.raises(httpx.RemoteProtocolError):
        with_httpx(catalog, {}, "GET", api.url)
    assert len(api.seen) == 1


def test_httpx_streams_a_body_that_was_looked_into(api):
    api.script[:] = [answer := problem("conflict")]
    transport = RetryTransport(catalog, httpx.HTTPTransport(verify=TLS))
    with httpx.Client(transport=transport) as client, client.stream("GET", api.url) as response:
        assert b"".join(response.iter_raw()) == answer.body


def test_httpx_wraps_a_mock(waits):
    answers = [httpx.Response(503, json={}), httpx.Response(200, json=1)]
    transport = RetryTransport(catalog, httpx.MockTransport(lambda _: answers.pop(0)), sleep=waits.append)
    assert httpx.Client(transport=transport).get("http://127.0.0.1/").json() == 1
    assert 0.25 <= waits[0] <= 0.5


def test_requests_reads_only_the_start_of_a_streamed_error(api):
    api.script[:] = [huge := Answer(503, b"x" * (2 * parsing.MAX_BODY_BYTES))]
    bodies = []

    class Watched(requests.adapters.HTTPAdapter):
        def build_response(self, request, raw):
            bodies.append(raw)
            return super().build_response(request, raw)

    options = {"adapter": Watched(), "sleep": lambda _: None, "budget": Budget(attempts=2)}
    with with_requests(catalog, options, "GET", api.url, stream=True) as response:
        assert catalog.parse_response(response).status == 503
        assert [raw.tell() // 2**20 for raw in bodies] == [8, 8]
        assert b"".join(response.iter_content(2**16)) == huge.body


def test_requests_keeps_the_raw_body_and_the_cookies_of_an_error(api):
    packed = gzip.compress(problem("conflict").body)
    api.script[:] = [Answer(409, packed, (("Content-Encoding", "gzip"), ("Set-Cookie", "a=b")))]
    with requests.Session() as session:
        session.trust_env = False
        session.mount(api.url, RetryAdapter(catalog))
        assert session.get(api.url, stream=True).raw.read() == packed
        assert session.cookies["a"] == "b"
