"""Go and Java compile, and keep the registry's text, whatever its names and its size."""

import re
from dataclasses import replace

import pytest

from faultbook import exports
from faultbook.common.findings import UserError
from faultbook.registry.check import load_sound_project
from faultbook.runtime.core.problems import STANDARD_MEMBERS
from support import ROOT, make_project, snapshot, succeed, write
from support.exports import MEMBERS, NASTY, awkward_project, run, yaml_text
from support.languages import build_go, build_java

GO = """\
package main

import (
\t"errors"
\t"fmt"

\t"example.test/shop/api"
)

func main() {
\tvar found *api.Last
\terrors.As(api.Last{Kind: "x"}, &found)
\tfmt.Print(found.Kind, found.Problem.Detail)
}
"""
JAVA = """\
class Main {
    public static void main(String[] arguments) throws java.io.IOException {
        var body = api.Problems.Last.builder().kind("x").build().toMap(null);
        var found = (api.Problems.Last) api.ProblemException.fromMap(400, java.util.Map.of(), body);
        System.out.write((found.kind() + found.problem().detail()).getBytes("UTF-8"));
        System.out.flush();
    }
}
"""
PROSE = (
    "C:\\users \\u000a ``a'' '`'\n\n+build x\n\nA Heading\n\n  - item\n\n[a]: https://a.example\n\n@see {@x"
)


def last_entry(detail):
    params = {"kind": {"example": "k", "description": PROSE}}
    entry = {
        "status": 400,
        "title": PROSE.replace("\n", " "),
        "description": PROSE,
        "detail": detail,
        "params": params,
    }
    return {"registry/problems/last.yaml": yaml_text(entry)}


def output(language, project, folder):
    succeed(project, "export", language, "--out", folder / "api", "--package", "api")
    if language == "go":
        return run(build_go(write(folder, {"main.go": GO.encode()})), folder)
    return run([*build_java(write(folder, {"Main.java": JAVA})), "Main"], folder)


def names_in_use(language):
    """Every word of the export's own code may be a slug or a param."""
    source = b"".join(snapshot(ROOT / "templates/exports" / language).values()).decode()
    return sorted(set(re.findall(r"\b[A-Za-z][A-Za-z0-9]{2,}\b", source)))


@pytest.mark.parametrize("language", ["go", "java"])
def test_awkward_names_and_text(tmp_path, language):
    words = names_in_use(language)
    project = awkward_project(
        tmp_path / "project", [*(word for word in words if word[0].isupper()), "New404", "ab"]
    )
    taken = {*STANDARD_MEMBERS, "code", *MEMBERS}
    # One spelling of each: rivals would get digests, and never meet the name that they are here to test.
    params = list({word.lower(): word for word in words if word.lower() not in taken}.values())
    for start in range(0, len(params), 100):
        entry = {"status": 400, "title": "T", "params": params[start : start + 100]}
        write(project, {f"registry/problems/params-{start}.yaml": yaml_text(entry)})
    # An asynchronous error's code uses a few more names, and an earlier name's params may differ.
    names = ["language", "failure", "Error", "string", "value", "build", "in_language", "equals"]
    strings = {"schema": {"type": "array", "items": {"type": "string"}}}
    failure = {"title": PROSE.replace("\n", " "), "params": {name: {} for name in names} | {"items": strings}}
    earlier = {
        "deprecated": {"replaced_by": "job"},
        "params": {"value": {"schema": {"type": "integer"}}, "items": {"schema": {"type": "array"}}},
    }
    files = {"job": failure, "earlier-job": earlier, "first-job": {"deprecated": earlier["deprecated"]}}
    write(project, {f"registry/async/{code}.yaml": yaml_text(entry) for code, entry in files.items()})
    # Longer than a Java constant.
    detail = NASTY.replace("{x}", "") + "語" * 30000
    write(project, last_entry(detail + "{kind}"))
    assert output(language, project, tmp_path / "code") == f"x{detail}x"


@pytest.mark.parametrize("language", ["go", "java"])
def test_two_thousand_entries(tmp_path, language):
    entry = "status: 400\ncode: E%d\ntitle: {en: Entry, ja: 項目}\ndetail: No {item}.\nparams: [item]\n"
    files = {f"registry/problems/entry-{number}.yaml": entry % number for number in range(2000)}
    project = make_project(tmp_path / "project", files | last_entry("No {kind}."))
    assert output(language, project, tmp_path / "code") == "xNo x."


def test_more_entries_than_a_java_class_can_name(tmp_path):
    project = load_sound_project(make_project(tmp_path, last_entry("No.")))
    entries = [replace(project.registry.problems[0], slug=str(number)) for number in range(15_001)]
    project = replace(project, registry=project.registry.with_entries(entries))
    with pytest.raises(UserError, match="up to 15,000 entries"):
        exports.render(exports.Job("java", lambda: project, tmp_path / "api", package="api"))
