"""YAML as people type and save it gives the value they meant, or a finding that names the cause."""

import json

import pytest

from support import ENTRY, SETTINGS, faultbook, make_project, write
from support.registry import catalog, findings, located

TITLE = "title: {en: T, ja: 題}\n"

MEANT = {
    "no": ("status: 404\ntitle: No", "title", {"en": "No"}),
    "off": ("status: 404\ntitle: {en: Off, ja: on}", "title", {"en": "Off", "ja": "on"}),
    "true": ("status: 404\ntitle: True", "title", {"en": "True"}),
    "octal": ("status: 404\ntitle: 0404", "title", {"en": "0404"}),
    "number": ("status: 404\ntitle: 404", "title", {"en": "404"}),
    "sexagesimal": ("status: 404\ntitle: 1:30", "title", {"en": "1:30"}),
    "decimal": ("status: 404\ntitle: {en: 1.10, ja: 1e3}", "title", {"en": "1.10", "ja": "1e3"}),
    "date": (f"status: 404\n{TITLE}tags: [2026-01-02, 2026-13-45]", "tags", ["2026-01-02", "2026-13-45"]),
    "quoted-status": (f"status: '404'\n{TITLE}", "status", 404),
    "padded-status": (f"status: 0404\n{TITLE}", "status", 404),
    "wide-status": (f"status: ４０４\n{TITLE}", "status", 404),
    "float-status": (f"status: 404.0\n{TITLE}", "status", 404),
    "policy-case": (f"status: 404\n{TITLE}retry: After_Delay", "retry", "after-delay"),
    "one-header": (f"status: 429\n{TITLE}headers: Retry-After", "headers", ["Retry-After"]),
    "one-cause": (f"status: 404\n{TITLE}causes: {{en: Typo}}", "causes", {"en": ["Typo"]}),
    "empty-field": (f"status: 404\n{TITLE}description:\ncauses:\n", "description", {}),
    "empty-locale": ("status: 404\ntitle:\n  en: T\n  ja:\n", "title", {"en": "T"}),
    "version": (f"status: 404\n{TITLE}deprecated: {{since: 1.10}}", "deprecated", {"since": "1.10", "sunset": None, "replaced_by": None, "note": {}, "renamed": False}),
    "alias": ("status: 404\ntitle: &t {en: 1.10}\ndetail: *t", "detail", {"en": "1.10"}),
    "merge": ("status: 404\ntitle: &t {en: A, ja: あ}\ndetail: {<<: *t, en: B}", "detail", {"en": "B", "ja": "あ"}),
    "markers": (f"---\nstatus: 404\n{TITLE}---\n", "status", 404),
    "comment": (f"status: 404 #not found\n{TITLE}", "status", 404),
    "type-block": (f"status: 404\n{TITLE}type: >\n  urn:a\n", "type", "urn:a"),
    "steps-block": (f"status: 404\n{TITLE}resolution: |\n  1. First\n     thing\n  2. Second\n", "resolution", {"en": ["First\nthing", "Second"]}),
    "comments-meant": ("status: 404\nretry: never #later\ntitle: 競合  # 要確認", "title", {"en": "競合"}),
    "many-braces": (f"status: 404\n{TITLE}detail: '：{'{' * 500_000}'", "status", 404),
    "title-block": ("status: 404\ntitle: |\n  Two\n  lines\n", "title", {"en": "Two lines"}),
    "wrapped-plain": ("status: 404\ntitle: レート制限を\n  超えました 本当に", "title", {"en": "レート制限を超えました 本当に"}),
    "wrapped-folded": (f"status: 404\n{TITLE}detail: >\n  一行目の\n  続きです。\n  API を\n  使います。\n", "detail", {"en": "一行目の続きです。API を使います。"}),
    "wrapped-quoted": ('status: 404\ntitle: "\\"あ\\"の\n  続き"', "title", {"en": '"あ"の続き'}),
    "wrapped-single": ("status: 404\ntitle: 'it''s の\n  続き'", "title", {"en": "it's の続き"}),
    "wrapped-anchor": ("status: 404\ntitle: &a これは\n  続き\ndetail: *a", "title", {"en": "これは続き"}),
    "wrapped-english": ("status: 404\ntitle: The café is\n  closed", "title", {"en": "The café is closed"}),
    "wrapped-korean": ("status: 404\ntitle: 요청이\n  많습니다", "title", {"en": "요청이 많습니다"}),
    "colon-in-prose": (f"status: 404\n{TITLE}detail: |\n  code：これです\n  　字下げ #1", "detail", {"en": "code：これです字下げ #1"}),
    "colon-in-text": ("status: 404\ntitle: 注意：これです", "title", {"en": "注意：これです"}),
}  # fmt: skip


@pytest.fixture(scope="module")
def meant(tmp_path_factory):
    files = {f"registry/problems/{name}.yaml": text.encode() for name, (text, _, _) in MEANT.items()}
    return {
        problem["slug"]: problem
        for problem in catalog(make_project(tmp_path_factory.mktemp("p"), files))["problems"]
    }


@pytest.mark.parametrize("name", MEANT)
def test_the_value_is_the_one_meant(meant, name):
    _, field, value = MEANT[name]
    assert meant[name][field] == value


AMBIGUOUS = {
    "twice": (ENTRY + "status: 404\n", "duplicate-key", 5, "also on line 1"),
    "wide-colon": ("status：404\n" + TITLE, "full-width-colon", 1, "full-width colon"),
    "wide-colon-nested": ("status: 404\ntitle:\n  en：Conflict\n", "full-width-colon", 3, "full-width colon"),
    "wide-colon-flow": ("status: 404\ntitle: {en：Conflict}\n", "full-width-colon", 2, "full-width colon"),
    "wide-indent": ("status: 404\ntitle:\n　en: Conflict\n", "full-width-space", 3, "U+3000"),
    "wide-separator": ("status:　404\n" + TITLE, "full-width-space", 1, "U+3000"),
    "no-break-space": ("status:\xa0404\n" + TITLE, "missing-space", 1, "U+00A0"),
    "no-space": ("status: 404\ntitle:\n  en:Conflict\n", "missing-space", 3, "space after"),
    "pointer": (ENTRY + "examples:\n  - pointer: #/age\n", "accidental-comment", 6, "starts a comment"),
    "cut-short": ("status: 404\ntitle: Error #5 occurred\n", "accidental-comment", 2, "cut short"),
    "channel": ("status: 404\ntitle: Slack の #support へ\n", "accidental-comment", 2, "cut short"),
    "hash-in-example": (ENTRY + "examples:\n  - detail: Order #5\n", "accidental-comment", 6, "cut short"),
    "ampersand": (ENTRY + "causes:\n  - &amp is not allowed\n", "accidental-anchor", 6, "anchor"),
    "dot-bullet": (ENTRY + "causes:\n  ・原因\n", "bullet", 6, "no list item"),
    "tight-dash": (ENTRY + "causes:\n  -first\n", "bullet", 6, "no list item"),
    "wide-comma": ("status: 404\ntitle: {en: A、ja: あ}\n", "full-width-comma", 2, "full-width comma"),
    "braces": ("status: 404\ntitle: {limit}\n", "braces", 2, "mapping"),
    "braces-text": ("status: 404\ntitle: {limit} exceeded\n", "braces", 2, "mapping"),
    "braces-nested": ("status: 404\ntitle: {en: {limit}, ja: x}\n", "braces", 2, "mapping"),
    "comma": ("status: 404\ntitle: {en: Wait, then retry, ja: x}\n", "flow-comma", 2, "comma"),
    "colon-in-item": (ENTRY + "causes:\n  - Check this: it\n", "wrong-type", 6, "must be text"),
    "colon-in-value": ("status: 404\ntitle: Error: bad\n", "syntax", 2, "not valid YAML"),
    "backtick": ("status: 404\ntitle: `id` is bad\n", "syntax", 2, "not valid YAML"),
    "star": ("status: 404\ntitle: *bold\n", "syntax", 2, "alias"),
    "tab": ("status: 404\ntitle:\n\ten: x\n", "syntax", 3, "not valid YAML"),
    "open-quote": ('status: 404\ntitle: "abc\n\n', "syntax", 2, "not valid YAML"),
    "control": ("status: 404\ntitle: a\x07b\n", "syntax", 2, "control character"),
    "python-tag": ("status: 404\ntitle: !!python/object/apply:os.getcwd []\n", "syntax", 2, "tag"),
    "documents": (ENTRY + "---\n" + ENTRY, "several-documents", 6, "second YAML document"),
    "empty": ("", "empty-file", 1, "empty"),
    "comments": ("# later\n", "empty-file", 1, "apart from comments"),
    "a-list": ("- status: 404\n", "wrong-type", 1, "must be a mapping"),
    "cp932": (ENTRY.encode("cp932"), "encoding", 4, "not UTF-8"),
    "deep-flow": ("title: " + "[" * 200_000, "limit", 1, "64 levels"),
    "deep-block": ("title:\n" + "- " * 100_000 + "x", "limit", 2, "64 levels"),
    "huge": (ENTRY + "#" * 1024 * 1024, "limit", 1, "1 MiB"),
    "cycle": ("title: &a [*a]\n", "limit", 1, "itself"),
    "laughs": ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30)), "limit", 6, "aliases expand"),
    "deep-aliases": ("a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99)), "limit", 65, "64 levels"),
}  # fmt: skip


@pytest.fixture(scope="module")
def ambiguous(tmp_path_factory):
    files = {
        f"registry/problems/{name}.yaml": text if isinstance(text, bytes) else text.encode()
        for name, (text, *_) in AMBIGUOUS.items()
    }
    return findings(make_project(tmp_path_factory.mktemp("p"), files))


@pytest.mark.parametrize("name", AMBIGUOUS)
def test_the_finding_names_the_cause(ambiguous, name):
    _, rule, line, words = AMBIGUOUS[name]
    [found] = [finding for finding in ambiguous if finding["file"] == f"registry/problems/{name}.yaml"]
    assert (found["rule"], found["line"], found["severity"]) == (rule, line, "error")
    assert words in found["message"]
    assert found["hint"]


DOUBTFUL = {
    "hash": ("title:\n  en: Max # of items exceeded", "accidental-comment", 3, 11),
    "hash-in-japanese": (TITLE + "causes:\n  - 色は # で始めます。", "accidental-comment", 4, 8),
    "hash-first": (TITLE + "detail: # of items", "accidental-comment", 3, 9),
    "hash-after-bracket": ("title: See [a] #5", "accidental-comment", 2, 16),
    "hash-before-any-word": ("title: Press # twice", "accidental-comment", 2, 14),
    "hash-in-any-language": ("title: Die Taste # fehlt", "accidental-comment", 2, 18),
    "hash-in-sample": (TITLE + "params:\n  room:\n    example: Room 1 #B", "accidental-comment", 5, 21),
    "hash-in-note": (TITLE + "deprecated:\n  since: '1'\n  note: Use # 2", "accidental-comment", 5, 13),
    "commas": (TITLE + "resolution:\n  en: [Wait 1,000 ms, then retry]", "flow-comma", 4, 14),
    "comma-in-japanese": (TITLE + "causes: {ja: [上限は1,000件です]}", "flow-comma", 3, 19),
}
ORDINARY = """\
status: 404 # why
retry: never # why
title:  # why
  en: Gone  # translate this
  ja: "なし" # why
detail: # why
  en: C# is not F#
  ja: | # why
    色は # で始めます。
tags: [a, b c, d] # why
code: E1 # why
x-owner: billing team # why
examples:
  - status: 404 # why
headers:
  - Retry-After #why
causes: {en: [Typo, Timeout], ja: [一つ目です、本当に。]}
resolution:
  en: ["Wait 1,000 ms", 'Retry, once']
  ja:
    - 1,000 ミリ秒待ちます
"""


def test_text_that_may_be_cut_is_a_warning_and_still_loads(project):
    write(
        project,
        {f"registry/problems/{name}.yaml": f"status: 404\n{case[0]}" for name, case in DOUBTFUL.items()},
    )
    found = [finding for finding in findings(project) if finding["rule"] != "missing-translation"]
    assert {finding["severity"] for finding in found} == {"warning"}
    assert sorted(located(found)) == sorted(
        f"registry/problems/{name}.yaml:{line}:{column} {rule}"
        for name, (_, rule, line, column) in DOUBTFUL.items()
    )
    assert len(catalog(project)["problems"]) == len(DOUBTFUL)


def test_ordinary_comments_and_lists_are_quiet(project):
    members = "members:\n  name:\n    schema:\n      type: string # why\n    example: Ann # why\n"
    write(project, {"registry/problems/a.yaml": ORDINARY, "registry/registry.yaml": SETTINGS + members})
    assert findings(project) == []
    more = "title: Bad input  # keep this short\ncauses: [Missing token, Expired token] # TODO: more\n"
    write(
        project, {"registry/problems/a.yaml": "status: 400\n" + more + "resolution: [wait a bit, try again]"}
    )
    assert {finding["rule"] for finding in findings(project)} == {"missing-translation"}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
    ],
    ids=["bom", "crlf", "utf-16"],
)
def test_how_a_file_was_saved_changes_nothing(project, save):
    entry = ENTRY + "description:\n  en: |\n    One.\n    Two.\n  ja: >\n    一つ目の\n    続きです。\n"
    clean = catalog(write(project, {"registry/problems/a.yaml": entry}))
    write(project, {"registry/problems/a.yaml": save(entry), "registry/registry.yaml": save(SETTINGS)})
    assert catalog(project) == clean


def test_norwegian_is_a_locale(project):
    write(project, {"registry/registry.yaml": SETTINGS.replace("ja", "no")})
    write(project, {"registry/problems/a.yml": "status: 404\ntitle: {en: Gone, no: Borte}"})
    assert findings(project) == []
    assert catalog(project)["problems"][0]["title"] == {"en": "Gone", "no": "Borte"}


def test_a_members_values_take_their_schemas_type(project):
    members = """
members:
  version: {schema: {type: string, enum: [1.10, no]}, example: 1.10, common: yes}
  limit: {schema: {type: integer}, example: '5', common: true}
  bare:
"""
    write(project, {"registry/registry.yaml": SETTINGS + members, "registry/problems/a.yaml": ENTRY})
    write(
        project,
        {"registry/problems/b.yaml": ENTRY + "members: [bare]\nexamples: [{version: 1.10, bare: 1.10}]"},
    )
    exported = catalog(project)
    generated, written = (problem["examples"][0] for problem in exported["problems"])
    assert exported["members"]["version"]["schema"]["enum"] == ["1.10", "no"]
    assert (generated["version"], generated["limit"]) == ("1.10", 5)
    assert (written["version"], written["bare"]) == ("1.10", 1.1)


def test_a_comment_cannot_cut_the_reason_for_an_accepted_break(project):
    baseline = json.dumps(catalog(project))
    accepted = "format: 1\naccepted:\n- change: a # why\n  reason: See issue #12\n"
    write(project, {"old.json": baseline, "faultbook-accepted.yaml": accepted})
    result = faultbook(project, "diff", "old.json")
    assert result.returncode == 1
    assert "faultbook-accepted.yaml:4:21: error[accidental-comment]" in result.stdout + result.stderr
