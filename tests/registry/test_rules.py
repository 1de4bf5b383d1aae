"""Each rule, as the files that break it and the findings that they draw."""

import pytest

from support import ENTRY, MKDOCS, SETTINGS, write
from support.registry import findings, located

A, B, S = "registry/problems/a.yaml", "registry/problems/b.yaml", "registry/registry.yaml"
ASYNC = "title: {en: Failed, ja: 失敗}\n"
MEMBER = SETTINGS + "members:\n  limit:\n    schema: {type: integer}\n"
HOME = "docs/en/index.md"

CASES = {
    "minimal entry": ({A: ENTRY, "registry/async/x.yml": ASYNC}, []),
    "no entries": ({}, []),
    "no mkdocs.yml": ({A: ENTRY, "mkdocs.yml": None}, []),
    "odd but legal slugs": ({f"registry/problems/{n}.yaml": ENTRY for n in ("404", "00123", "None", "a.b", "_x", "-x")}, []),
    "harmless files": ({"registry/README.md": "x", "registry/problems/.gitkeep": "", A + "~": "x"}, []),
    "no settings": ({S: None, A: ENTRY}, [f"{S}:1:1 missing-settings"]),
    "broken settings blame no entry": ({S: "name: [", A: ENTRY + "members: [limit]"}, [f"{S}:2:1 syntax"]),
    "missing fields": ({A: "tags: [x]\n"}, [f"{A}:1:1 missing-field"] * 2),
    "an anchor used again": ({A: "status: &a 400\ntitle: &a {en: T, ja: T}\nbad: 1"}, [f"{A}:3:1 unknown-field"]),
    "unknown field": ({A: ENTRY + "resolutions: x"}, [f"{A}:5:1 unknown-field"]),
    "status on an asynchronous error": ({"registry/async/x.yaml": ENTRY}, ["registry/async/x.yaml:1:1 unknown-field"]),
    "status out of range": ({A: ENTRY.replace("409", "200")}, [f"{A}:1:9 invalid-value"]),
    "status row out of range": ({S: SETTINGS + "statuses: {200: {}}"}, [f"{S}:4:12 invalid-value"]),
    "base_uri without a slash": ({S: SETTINGS.replace("errors/", "errors")}, [f"{S}:2:11 invalid-value"]),
    "repeated locale": ({S: SETTINGS.replace("ja", "en")}, [f"{S}:3:1 invalid-value"]),
    "duplicate URI": ({A: ENTRY + "type: https://docs.acme.example/errors/b", B: ENTRY}, [f"{A}:5:7 duplicate-uri"]),
    "about:blank": ({A: ENTRY + "type: about:blank"}, [f"{A}:5:7 invalid-type"]),
    "relative type": ({A: ENTRY + "type: /problems/a"}, [f"{A}:5:7 relative-type"]),
    "case collision": ({A: ENTRY, "registry/problems/A.yml": ENTRY}, [f"{A}:1:1 slug-collision"]),
    "both suffixes": ({A: ENTRY, "registry/problems/a.yml": ENTRY}, ["registry/problems/a.yml:1:1 slug-collision"]),
    "bad slug": ({"registry/problems/a b.yaml": ENTRY}, ["registry/problems/a b.yaml:1:1 invalid-slug"]),
    "hidden entry": ({"registry/problems/.a.yaml": ENTRY}, ["registry/problems/.a.yaml:1:1 invalid-slug"]),
    "site's own paths": (
        {f"registry/problems/{name}.yaml": ENTRY for name in ("Catalog", "async", "catalog.schema", "index")},
        [f"registry/problems/{name}.yaml:1:1 reserved-slug" for name in ("Catalog", "async", "catalog.schema", "index")],
    ),
    "another's JSON file": ({A: ENTRY, "registry/problems/a.json.yaml": ENTRY}, ["registry/problems/a.json.yaml:1:1 reserved-slug"]),
    "a guide's path": ({A: ENTRY, "docs/ja/errors/a.md": "# A"}, [f"{A}:1:1 reserved-slug"]),
    "a locale's path": (
        {S: SETTINGS.replace("errors/", ""), "registry/problems/ja.yaml": ENTRY},
        ["registry/problems/ja.yaml:1:1 reserved-slug"],
    ),
    "base_uri leaves the site": ({S: SETTINGS.replace("errors/", "%2e%2e/")}, [f"{S}:2:11 reserved-path"]),
    "base_uri on another host": ({S: SETTINGS.replace("docs.", "api.")}, [f"{S}:2:11 base-uri-outside-site"]),
    "base_uri beside the site": ({"mkdocs.yml": MKDOCS.replace("example/", "example/err")}, [f"{S}:2:11 base-uri-outside-site"]),
    "no site_url": ({"mkdocs.yml": "site_name: A\ntheme: material"}, ["mkdocs.yml:1:1 site-config"]),
    "hooks that are no list": ({"mkdocs.yml": MKDOCS + "hooks: true"}, ["mkdocs.yml:5:8 site-config"]),
    "a NUL in a path": ({"mkdocs.yml": MKDOCS + 'docs_dir: "\\0"'}, ["mkdocs.yml:5:11 site-config"]),
    "i18n plugin": ({"mkdocs.yml": MKDOCS.replace("search", "i18n")}, ["mkdocs.yml:4:11 i18n-plugin"]),
    "strays": (
        {"registry/problem/a.yaml": ENTRY, "registry/problems/a.json": "{}", "registry/problems/x/y/a.yaml": ENTRY},
        [f"registry/{name}:1:1 stray-file" for name in ("problem", "problems/a.json", "problems/x/y")],
    ),
    "unknown member": ({S: MEMBER, A: ENTRY + "members: {limits: required}"}, [f"{A}:5:11 unknown-member"]),
    "standard member": ({S: SETTINGS + "members: {Detail: {}}"}, [f"{S}:4:11 reserved-member"]),
    "member's name": ({S: SETTINGS + "members: {violated-policies: {}}"}, [f"{S}:4:11 member-name"]),
    "member's schema": ({S: MEMBER.replace("integer", "int")}, [f"{S}:6:20 invalid-schema"]),
    "remote schema": ({S: MEMBER.replace("type: integer", "$ref: 'http://127.0.0.1:9/'")}, [f"{S}:6:5 invalid-schema"]),
    "boolean subschema": ({S: MEMBER.replace("type: integer", "$ref: '#/$defs/t', $defs: {t: true}") + "    example: 1"}, []),
    "member's example": ({S: MEMBER + "    example: many"}, [f"{S}:7:14 example-mismatch"]),
    "methods without a header": ({S: SETTINGS + "idempotency_methods: [post]"}, [f"{S}:4:1 missing-field"]),
    "unknown locale": ({A: ENTRY + "  jp: x"}, [f"{A}:5:3 unknown-locale"]),
    "missing translation": ({A: ENTRY + "detail: Only English"}, [f"{A}:5:1 missing-translation"]),
    "no wire title": ({A: "status: 404\ntitle: {ja: 題}"}, [f"{A}:2:1 missing-wire-title"]),
    "unknown targets": (
        {A: ENTRY + "related: [c, x]\ndeprecated: {replaced_by: d}", "registry/async/x.yaml": ASYNC},
        [f"{A}:5:11 unknown-target", f"{A}:6:27 unknown-target"],
    ),
    "a broken file is still a target": ({A: ENTRY + "related: [b]", B: ""}, [f"{B}:1:1 empty-file"]),
    "replacement cycle": (
        {A: ENTRY + "deprecated: {replaced_by: b}", B: ENTRY + "deprecated: {replaced_by: a}"},
        [f"{A}:5:27 replacement-cycle"],
    ),
    "replaced by itself": ({A: ENTRY + "deprecated: {replaced_by: a}"}, [f"{A}:5:27 replacement-cycle"]),
    "examples": (
        {S: MEMBER, A: ENTRY + "members: {limit: required}\nexamples:\n- status: 400\n  limit: x\n- title: T\n  other: 1"},
        [f"{A}:{place} example-mismatch" for place in ("7:11", "8:10", "9:3", "9:10", "10:3")],
    ),
    "example with another listed status": ({A: ENTRY + "other_statuses: [400]\nexamples: [{status: 400}]"}, []),
    "every fault of one file": (
        {A: "status: x\ntitle: {en: T, de: T}\nretry: soon\nmembers: [m]\nrelated: [r]"},
        [f"{A}:1:9 wrong-type", f"{A}:2:16 unknown-locale", f"{A}:3:8 invalid-value", f"{A}:4:11 unknown-member", f"{A}:5:11 unknown-target"],
    ),
    "links that work": (
        {
            A: ENTRY + "description: {en: '[b](../b/) [g](/guide/#x) [c](../catalog.json)', ja: '[x](https://x.example/y)'}",
            B: ENTRY,
            "docs/en/guide.md": "[i](errors/index.md) [a](../errors/a/) ![p](p.png) `[x](x.md)`\n```\n[y](y.md)\n```",
            "docs/en/p.png": "",
            "docs/ja/guide.md": "![p](p.png) [h](index.md)",
        },
        [],
    ),
    "broken link in escapes": ({A: ENTRY + 'description: {en: "\\x5bb\\x5d(../b/)", ja: x}'}, [f"{A}:5:30 broken-link"]),
    "two misshapen settings": ({"mkdocs.yml": "extra_css: a\nhooks: b\n"}, ["mkdocs.yml:1:12 site-config", "mkdocs.yml:2:8 site-config"]),
    "broken link in an entry": ({A: ENTRY + "causes:\n  en: ['[b](../b/)']\n  ja: [x]"}, [f"{A}:6:13 broken-link"]),
    "broken links in a guide": (
        {HOME: "# H\n\n[a](gone.md) [b](errors/b/)\n\n[c]: missing.png"},
        [f"{HOME}:{place} broken-link" for place in ("3:5", "3:18", "5:6")],
    ),
    "code in a guide holds no link": (
        {HOME: "# H\n    a[b](c)\n\n\\[no](link) <pre>f[3](x)</pre>\n\n    {{ faultbook:no }}\n\n- item\n\n        d[e](f)\n\n    [g](gone.md)\n\n!!! note\n    [h](gone.md)"},
        [f"{HOME}:12:9 broken-link", f"{HOME}:15:9 broken-link"],
    ),
    "excluded guides are not read": ({HOME: "[a](gone.md)", "mkdocs.yml": MKDOCS + "exclude_docs: index.md"}, []),
    "directives": (
        {HOME: "{{ faultbook:link b }}\n{{ faultbook:status }}\nx {{ faultbook:members }}\n# {{ faultbook:setting name }}\n{{ other }}"},
        [f"{HOME}:{place} guide-directive" for place in ("1:1", "2:1", "3:3", "4:3")],
    ),
    "guide in CP932": ({HOME: "# 案内".encode("cp932")}, [f"{HOME}:1:1 unreadable-file"]),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_rule(project, name):
    files, expected = CASES[name]
    found = findings(write(project, files))
    assert located(found) == expected
    assert all(finding["hint"] for finding in found)


def test_a_broken_link_stops_a_guide_but_not_an_entry(project):
    write(project, {HOME: "[a](gone.md)", A: ENTRY + "description: {en: '[a](gone)', ja: x}"})
    assert [(finding["file"], finding["severity"]) for finding in findings(project)] == [
        (HOME, "error"),
        (A, "warning"),
    ]
