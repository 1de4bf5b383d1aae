"""A file is read in an encoding that is certain or named, or not at all."""

import pytest

from support.importers import refusal, run_import

JAPANESE = "リクエストが多すぎます"
DOUBTFUL = {
    "euc-jp": "認証に失敗しました",
    "cp1251": "Доступ запрещен",
    "euc-kr": "요청이 너무 많습니다",
    "gbk": "请求过多",
    "big5": "請求過多",
    "cp1252": "Luë Lövö-Siçdülé",
    "cp932": "認証失敗",
    "iso-2022-jp": JAPANESE,
    "utf-16-le": "Gone",
}


def table(title):
    return f"code,status,title_en\nA,400,{title}\n"


@pytest.mark.parametrize("encoding", DOUBTFUL)
def test_a_doubtful_file_is_read_only_once_its_encoding_is_named(project, encoding):
    files = {"a.csv": table(DOUBTFUL[encoding]).encode(encoding)}
    assert "--encoding" in refusal(project, files)
    imported = run_import(project, files, "--encoding", encoding, "--strict")
    assert imported.entries["A"]["title"] == {"en": DOUBTFUL[encoding]}
    assert len(imported.found("encoding")) == 1


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp932", "CP932"), ("utf-16", "UTF-16"), ("utf-8-sig", None)]
)
def test_an_evident_encoding_is_named_unless_it_is_utf_8(project, encoding, name):
    title = JAPANESE + "（ｴﾗｰ①）"
    imported = run_import(project, {"a.csv": table(title).encode(encoding)})
    assert imported.entries["A"]["title"] == {"en": title}
    assert [message for _, message in imported.found("encoding")] == [f"this file is read as {name}"] * bool(
        name
    )


@pytest.mark.parametrize("title", ["Café closed", "ありません"])
def test_a_stray_byte_in_utf_8_is_located(project, title):
    content = table(title).encode() + b"B,400,Bad \xb1\n"
    assert "a.csv:3: the byte 0xB1 is not valid UTF-8" in refusal(project, {"a.csv": content})


def test_rows_in_two_encodings(project):
    content = table(JAPANESE).encode("cp932") + "B,400,ないです\n".encode()
    assert "a.csv:2:" in refusal(project, {"a.csv": content})


@pytest.mark.parametrize(
    ("name", "words"),
    [("klingon", "not a text encoding"), ("hex", "not a text encoding"), ("ascii", "a.csv:2:")],
)
def test_a_wrong_name(project, name, words):
    assert words in refusal(project, {"a.csv": table(JAPANESE)}, "--encoding", name)


BODY = '{"type": "urn:a:shut", "title": "Café closed", "status": 409}'
API = """{"openapi": "3.1.0", "paths": {"/a": {"get": {"responses": {"409": {"content":
    {"application/problem+json": {"example": {"$ref": "body.json"}}}}}}}}}"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", BODY),
        ("a.txt", f"HTTP/1.1 409 Conflict\r\nContent-Type: application/problem+json\r\n\r\n{BODY}"),
        ("api.json", API),
    ],
)
def test_a_named_encoding_reaches_recordings_and_referred_files(project, name, text):
    (project / "body.json").write_bytes(BODY.encode("cp1252"))
    imported = run_import(project, {name: text.encode("cp1252")}, "--encoding=cp1252")
    assert imported.entries["shut"]["title"] == {"en": "Café closed"}
