"""Each kind of recording, as tools write it and people save it."""

import base64
import gzip
import json
import subprocess
import threading
import tracemalloc
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultbook.common.findings import UserError
from faultbook.recordings import reader
from faultbook.recordings.reader import is_recording, read_content, read_recording
from support import program
from support.gates import PROBLEM_JSON, body, har, har_entry

ONE, TWO = body(detail="競合: upstream said HTTP/1.1 502 Bad Gateway"), body("invalid")
LINES = [json.dumps(each, ensure_ascii=False) for each in (ONE, TWO)]
PRETTY = [json.dumps(each, ensure_ascii=False, indent=2) for each in (ONE, TWO)]
HAR = har(har_entry(409, ONE), har_entry(0, None), har_entry(400, TWO)).decode()
HEADS = [f"HTTP/2 409 \ncontent-type: {PROBLEM_JSON}\n\n", "HTTP/1.1 400 Bad Request\nServer: x\n\n"]
RECORDINGS = {
    "lines": "\n".join(LINES),
    "lines with gaps": f"\n{LINES[0]}\n \n\n{LINES[1]}\n\n",
    "lines run together": "".join(LINES),
    "array": json.dumps([ONE, TWO], indent=1),
    "array on one line": json.dumps([ONE, TWO]),
    "array of lines": "[\n" + ",\n".join(LINES) + "\n]",
    "jq": "\n".join(PRETTY),
    "pasted": f"// from staging\n```json\n{PRETTY[0]}\n```\n# and\n{PRETTY[1]}",
    "lines with comments": f"# from staging\n{LINES[0]}\n{LINES[1]}\n# end\n",
    "har": HAR,
    "har with statuses as text": HAR.replace('"status": 409', '"status": "409"'),
    "har on one line": json.dumps(json.loads(HAR)),
    "har with another key first": json.dumps({"a": 1, **json.loads(HAR)}, indent=1),
    "har entries": "\n".join(map(json.dumps, json.loads(HAR)["log"]["entries"])),
    "log": "\n".join(
        json.dumps({"status_code": 409, "headers": {}, "body": each}) for each in (LINES[0], TWO)
    ),
    "curl": HEADS[0] + LINES[0] + HEADS[1] + PRETTY[1],
    "terminal": f"$ curl -i x\n{HEADS[0]}{LINES[0]}\n\n$ curl -i y\n{HEADS[1]}{LINES[1]}%\n$ ",
    "curl without the empty line": HEADS[0][:-1] + LINES[0] + "\n" + HEADS[1][:-1] + LINES[1],
}


def read(content):
    return list(read_content(content.encode() if isinstance(content, str) else content, "file"))


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
@pytest.mark.parametrize("kind", RECORDINGS)
def test_every_kind_gives_the_same_bodies(kind, encoding, newline):
    content = RECORDINGS[kind].replace("\n", newline).encode(encoding)
    assert [response.body for response in read(content)] == [ONE, TWO]
    assert is_recording(content)


@pytest.mark.parametrize(
    ("kind", "lines"), [("lines with gaps", [2, 5]), ("array", [2, 8]), ("jq", [1, 7]), ("terminal", [2, 8])]
)
def test_each_response_keeps_its_line(kind, lines):
    assert [response.place.line for response in read(RECORDINGS[kind])] == lines


def test_a_har_entry():
    headers = {"Set-Cookie": "s=hunter2", "X-Token": "hunter2", "Retry-After": "3"}
    entry = har_entry(
        429, None, headers, "https://me:hunter2@api.acme.example/a/b;s=hunter2?k=hunter2#hunter2"
    )
    packed = base64.b64encode(LINES[0].encode()).decode()
    entry["response"]["content"] = {"mimeType": PROBLEM_JSON, "encoding": "base64", "text": packed}
    content = har(entry)
    [response] = read(content)
    assert (response.status, response.body, response.path) == (429, ONE, "/a/b")
    assert response.headers == {
        "set-cookie": "",
        "x-token": "",
        "retry-after": "3",
        "content-type": PROBLEM_JSON,
    }
    assert content.split(b"\n")[response.line].strip() == b'"request": {'
    assert "hunter2" not in repr(response)


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("http://[::1]@[::2]/x", "/x"),
        ("https://a.example?k", "/"),
        ("/a?k", "/a"),
        ("data:,secret", None),
        ("//[", None),
    ],
)
def test_odd_urls(url, path):
    assert read(har(har_entry(404, TWO, url=url)))[0].path == path


def test_a_host_that_is_malformed_without_its_user():
    # Newer Pythons refuse the whole URL.
    assert read(har(har_entry(404, TWO, url="http://[::1]@a]/x")))[0].path in ("/x", None)


class Api(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        content = {"/old": b"moved", "/packed": gzip.compress(b"{}", mtime=0)}.get(
            self.path, LINES[0].encode()
        )
        self.send_response(307 if self.path == "/old" else 409)
        self.send_header("Location", "/new")
        self.send_header("Content-Length", len(content))
        if self.path == "/packed":
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


def test_what_curl_really_prints():
    command = [program("curl"), "-siL", "--noproxy", "*", "-H", "Expect: 100-continue", "-d", "x"]
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        urls = [f"http://127.0.0.1:{server.server_port}/{path}" for path in ("old", "packed", "new")]
        output = subprocess.run([*command, *urls], capture_output=True).stdout
        server.shutdown()
    assert b"100 Continue" in output
    assert [(each.status, each.body, each.has_body) for each in read(output)] == [
        (409, ONE, True),
        (409, None, False),
        (409, ONE, True),
    ]


@pytest.mark.parametrize(
    ("content", "has_body"),
    [
        ("HTTP/1.1 200 Connection established\n\nHTTP/2 404\ncontent-length: 9\n\n", False),
        ("HTTP/2 404\ncontent-length: 0\n\n", True),
        ("HTTP/1.0 404 Not Found\n\n<html>", True),
        (har(har_entry(404, None)), False),
        (har(har_entry(404, "", {"Content-Length": "0"}, method="HEAD")), False),
    ],
)
def test_a_body_that_is_empty_differs_from_one_left_out(content, has_body):
    assert [(each.status, each.body, each.has_body) for each in read(content)] == [(404, None, has_body)]


def test_a_bad_line_does_not_stop_the_rest():
    lines = ["Staging errors", *LINES, LINES[0][:30], "[" * 200_000, '{"a": NaN}']
    content = "\n".join(lines).encode() + b"\n" + LINES[0].encode("cp932") + b"\n" + LINES[1].encode()
    assert [response.defect for response in read(content)] == [
        "is not JSON",
        "",
        "",
        "breaks off in the middle of its JSON",
        "is nested too deeply, or has an endless number",
        "is not JSON",
        "is not UTF-8",
        "",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("token,status\nhunter2,404\n", "file:1:1: the recording is not JSON"),
        (HAR[: HAR.index("409")], "the recording breaks off"),
        ('{\n "a": 1,\n hunter2}', "file:3:2: the recording is not JSON"),
        ("[" * 100_000, "nested too deeply"),
        (gzip.compress(HAR.encode(), mtime=0), "the recording is not"),
        ("{}".encode("utf-16") + b"\x00", "is not text"),
    ],
    ids=range(6),
)
def test_what_is_no_recording_is_refused_without_being_quoted(content, message):
    with pytest.raises(UserError, match=message) as refusal:
        read(content)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "value",
    [{"openapi": "3.1.0", "paths": {}}, {"E1": "Oops"}, [{"code": "E1", "status": 404, "title": "Gone"}], []],
)
def test_other_json_is_left_to_other_importers(value):
    assert not is_recording(json.dumps(value).encode())


def test_the_size_limit_holds_for_a_line_of_json_lines_and_for_any_other_recording(monkeypatch):
    monkeypatch.setattr(reader, "MAX_CHARACTERS", 10_000)
    assert len(read(f"{LINES[1]}\n" * 1000)) == 1000
    long = json.dumps(body(detail="x" * 20_000))
    many = har(*[har_entry(400, TWO)] * 100)
    for content in (f"[{long}]", " " * 20_000, f"{LINES[1]}\n" * 60 + long, HEADS[0] + long, many):
        with pytest.raises(UserError, match="larger than the limit"):
            read(content)


def test_a_fault_far_into_a_file_has_its_place():
    with pytest.raises(UserError, match="file:20002:4: the recording is not JSON"):
        read("[\n" + f"{LINES[1]},\n" * 20_000 + "   oops]")


def test_json_lines_are_streamed(tmp_path):
    path = tmp_path / "log.jsonl"
    path.write_text(f"{LINES[1]}\n" * 30_000)
    tracemalloc.start()
    count = sum(1 for _ in read_recording(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < path.stat().st_size / 10) == (30_000, True)


@given(st.sampled_from(sorted(RECORDINGS)), st.integers(0, 900), st.integers(0, 30), st.binary(max_size=6))
def test_a_damaged_recording_is_read_or_refused(kind, start, length, filling):
    content = RECORDINGS[kind].encode()
    start %= len(content)
    with suppress(UserError):
        for response in read(content[:start] + filling + content[start + length :]):
            assert response.place.line >= 1
            assert response.path is None or response.path.startswith("/")
