"""What every export does with `version`, with `--locales`, and without asynchronous errors."""

import re

import pytest

from support import SETTINGS, faultbook, make_project, snapshot, succeed, write
from support.exports import bare_python, run
from support.languages import build_go, build_java

FILES = {
    "registry/registry.yaml": SETTINGS + 'version: "1.40"\n',
    "registry/problems/validation-error.yaml": """\
        status: 422
        title: {en: Not valid, ja: 入力エラー}
        description: {en: English prose, ja: 説明}
        detail: {en: Check the fields., ja: 入力を確認してください。}
    """,
    "registry/problems/gone.yaml": "status: 410\ntitle: Only in English\n",
}
GO = """package main

import (
	"example.test/shop/out"
	"fmt"
	"net/http/httptest"
)

func main() {
	field := out.FieldError{Code: "odd", Detail: "Odd.", Pointer: out.FieldPointer("a", 0)}
	problem := out.ValidationError{Errors: []out.FieldError{field}}.With().(*out.Problem)
	response := httptest.NewRecorder()
	out.Write(response, httptest.NewRequest("GET", "/", nil), (*out.Gone)(nil))
	fmt.Println(out.Version, problem.FieldErrors()[0].Path(), response.Code)
}
"""
JAVA = """import java.util.List;
import out.FieldError;
import out.Problems;

class Main {
    public static void main(String[] arguments) {
        var field = FieldError.at(List.of("a", 0), "odd", "Odd.", null);
        var error = Problems.ValidationError.builder().errors(List.of(field)).build();
        System.out.println(Problems.VERSION + " " + error.errors().get(0).path());
    }
}
"""


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path, FILES)


def test_python_in_one_language(project):
    succeed(project, "export", "python", "--out", "out", "--locales", "ja")
    assert not [name for name, content in snapshot(project / "out").items() if b"English prose" in content]
    code = """
import json, out
entry = out.catalog.problems["validation-error"]
sent = {"type": entry.type, "title": "Not valid", "detail": "Check the fields."}
print(out.__version__, out.catalog.version, hasattr(out, "AsyncCode"), hasattr(out, "async_error"))
print(entry.title("en"), out.catalog.parse(422, {}, json.dumps(sent)).message(), entry.page())
print(out.Gone().problem.title)
"""
    assert bare_python(project, code).splitlines() == [
        "1.40 1.40 False False",
        "入力エラー 入力を確認してください。 https://docs.acme.example/ja/errors/validation-error/",
        "Only in English",
    ]
    assert (
        "there is no locale `de`" in faultbook(project, "export", "go", "--out=a", "--locales=ja,de").stderr
    )


def test_go(project):
    succeed(project, "export", "go", "--out", "out")
    assert not re.search(r"\b(ParseFailure|typedFailure)\b", str(snapshot(project / "out")))
    assert run(build_go(write(project, {"main.go": GO.encode()})), project) == "1.40 a.0 500\n"


def test_java(project):
    succeed(project, "export", "java", "--out", "out", "--package", "out")
    assert not list(project.glob("out/Failure*"))
    assert run([*build_java(write(project, {"Main.java": JAVA})), "Main"], project) == "1.40 a.0\n"


def test_documents(project):
    assert '"version": "1.40"' in succeed(project, "export", "openapi").stdout
    succeed(project, "export", "markdown", "--out", "out")
    assert '\nversion: "1.40"\n' in (project / "out/index.md").read_text("utf-8")
