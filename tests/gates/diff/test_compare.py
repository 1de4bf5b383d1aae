"""Old, new and expected, for every kind of change."""

import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultbook.common.templating import BUILT_IN
from faultbook.exports.naming import with_digest
from faultbook.gates.diff.baseline import Baseline, working_tree
from faultbook.gates.diff.changes import KINDS
from faultbook.gates.diff.compare import compare
from faultbook.gates.diff.release_notes import release_notes
from faultbook.gates.diff.result import diff_between
from faultbook.gates.diff.schema_changes import schema_changes
from faultbook.registry.catalog import catalog_bytes
from faultbook.registry.catalog_reader import read_catalog
from faultbook.registry.loader.project import load_project
from support.gates import BASE, REGISTRY, put_registry

CONFLICT, BROKEN_FILE = REGISTRY["problems/conflict"], REGISTRY["async/broken_file"]
MOVED = "https://docs.acme.example/problems/"
PINNED = {f"problems/{slug} type": BASE + slug for slug in ("conflict", "invalid", "too-fast")}
MISSING = {"status": 404, "title": "Not found"}
ITEM = "registry members.errors.schema.items"
CODE, PARAMS, SUNSET = (
    "problems/conflict code",
    "problems/conflict params",
    "problems/conflict deprecated.sunset",
)
INTEGER = {"schema": {"type": "integer"}}
INVALID = REGISTRY["problems/invalid"]
REGROUPED = {"problems/invalid": None, "problems/shop/invalid": INVALID}
RENAMED = {**REGROUPED, "problems/invalid": {"deprecated": {"replaced_by": "shop/invalid"}}}

SHARED = {"problems/a/missing": {**MISSING, "code": "A"}, "problems/b/missing": {**MISSING, "code": "B"}}
TWICE = {f"problems/{group}/missing": SHARED["problems/a/missing"] for group in "ab"}
RIVALS = {"problems/a/b-c": MISSING, "problems/a-b/c": MISSING}
OWN_PARAM = {
    "registry members.class_": {},
    "problems/invalid params": ["class"],
    "problems/invalid members": ["errors"],
}
USES = "problems/conflict members"


def earlier_name(successor):
    return {"deprecated": {"replaced_by": successor}}


ASYNC_MOVED = {"async/broken_file": earlier_name("shop/broken_file"), "async/shop/broken_file": BROKEN_FILE}

BREAKING = [
    (
        SHARED,
        {
            "problems/c/missing": SHARED["problems/a/missing"],
            "problems/d/missing": SHARED["problems/b/missing"],
        },
        [
            f"type-moved:c/missing:a/missing:{BASE}a/missing:{BASE}c/missing",
            f"type-moved:d/missing:b/missing:{BASE}b/missing:{BASE}d/missing",
        ],
    ),
    (
        {"problems/a/missing": MISSING},
        {"problems/b/missing": {"status": 400, "title": "Missing field"}},
        ["type-removed:a/missing", "type-added:b/missing"],
    ),
    ({PARAMS: ["one", "two"]}, {PARAMS: ["one"]}, ["param-removed:conflict:two"]),
    ({"async/broken_file params": ["one"]}, {}, ["param-removed:async/broken_file:one"]),
    ({PARAMS: ["one"]}, {PARAMS: ["two"]}, ["param-renamed:conflict:one:two"]),
    ({PARAMS: ["one"]}, {PARAMS: {"one": INTEGER}}, ["param-retyped:conflict:one:string:integer"]),
    (
        {PARAMS: {"one": {"schema": {"type": "number"}}}},
        {PARAMS: {"one": INTEGER}},
        ["param-retyped:conflict:one:number:integer"],
    ),
    (
        {"problems/invalid params": ["plan"]},
        {"problems/invalid members": ["errors", "plan"]},
        ["param-removed:invalid:plan", "member-narrowed:invalid:plan"],
    ),
    (
        {},
        {"problems/too-fast members.limit": None, "problems/too-fast params": ["limit"]},
        ["member-now-param:too-fast:limit", "param-retyped:too-fast:limit:integer:string"],
    ),
    ({CODE: "01"}, {CODE: "1"}, ["code-changed:conflict:01:1"]),
    ({CODE: "E1"}, {}, ["code-withdrawn:conflict:E1"]),
    ({CODE: "E1"}, {CODE: "E1", "registry code_member": "errno"}, ["code-member-changed:code:errno"]),
    (
        {CODE: "1"},
        {CODE: "1", "registry members.code": INTEGER},
        ["member-defined:code", "member-type-changed:code:string:integer"],
    ),
    ({"registry field_errors.missing": "Give it."}, {}, ["field-error-removed:missing"]),
    ({}, REGROUPED, [f"type-moved:shop/invalid:invalid:{BASE}invalid:{BASE}shop/invalid"]),
    ({"problems/invalid code": "E1"}, RENAMED, ["renamed:invalid:shop/invalid", "code-withdrawn:invalid:E1"]),
    (RENAMED, {**RENAMED, "problems/shop/invalid status": 404}, ["status-changed:shop/invalid:400:404"]),
    ({}, {"problems/conflict": None}, ["type-removed:conflict"]),
    ({"problems/conflict deprecated": True}, {"problems/conflict": None}, ["type-removed:conflict"]),
    ({}, {"async/broken_file": None}, ["code-removed:async/broken_file"]),
    ({}, {"problems/conflict type": "urn:x"}, [f"uri-changed:conflict:{BASE}conflict:urn:x"]),
    ({}, {"registry base_uri": MOVED}, [f"base-uri-changed:{BASE}:{MOVED}"]),
    ({}, {"problems/invalid status": 404}, ["status-changed:invalid:400:404"]),
    (
        {},
        {"problems/invalid status": 422, "problems/invalid other_statuses": [400]},
        ["status-changed:invalid:400:422"],
    ),
    ({}, {"problems/invalid other_statuses": None}, ["status-removed:invalid:422"]),
    ({}, {"problems/conflict retry": "never"}, ["retry-changed:conflict:after-change:never"]),
    (
        {},
        {"problems/too-fast status": 403},
        ["status-changed:too-fast:429:403", "retry-changed:too-fast:after-delay:never"],
    ),
    (
        {},
        {"registry statuses": None},
        ["status-retry-changed:409:after-change:never", "retry-changed:conflict:after-change:never"],
    ),
    ({}, {"registry statuses.503.retry": "never"}, ["status-retry-changed:503:backoff:never"]),
    ({}, {"problems/too-fast headers": None}, ["header-removed:too-fast:Retry-After"]),
    ({}, {"problems/too-fast members.plan": None}, ["member-removed:too-fast:plan"]),
    ({}, {"async/broken_file next_action": None}, ["member-removed:async/broken_file:next_action"]),
    ({"async/broken_file detail": "Broken."}, {}, ["member-removed:async/broken_file:detail"]),
    ({}, {"registry members.request_id": None}, ["member-withdrawn:request_id"]),
    ({}, {"registry members.request_id.common": False}, ["member-not-common:request_id"]),
    ({}, {"problems/too-fast members.limit": "optional"}, ["member-optional:too-fast:limit"]),
    ({"problems/conflict members.request_id": "required"}, {}, ["member-optional:conflict:request_id"]),
    ({}, {"registry members.limit.schema.type": "number"}, ["member-type-changed:limit:integer:number"]),
    ({}, {"registry members.limit.schema": None}, ["member-type-changed:limit:integer:any"]),
    (
        {},
        {"registry members.limit.schema.type": ["integer", "null"]},
        ["member-type-changed:limit:integer:integer,null"],
    ),
    ({}, {f"{ITEM}.properties.pointer.type": "array"}, ["member-type-changed:errors[].pointer:string:array"]),
    ({}, {f"{ITEM}.properties.pointer": None}, ["member-withdrawn:errors[].pointer"]),
    ({}, {f"{ITEM}.required": None}, ["property-optional:errors[].detail"]),
    ({}, {ITEM: None}, ["member-type-changed:errors[]:object:any"]),
    (
        {},
        {"registry idempotency_header": None, "registry idempotency_methods": None},
        ["idempotency-withdrawn:Idempotency-Key"],
    ),
    ({}, {"registry idempotency_methods": None}, ["idempotency-method-removed:PATCH"]),
    ({}, {"registry idempotency_quoted": True}, ['idempotency-quoting-changed:key:"key"']),
    ({"registry locales": ["en", "ja", "fr"]}, {}, ["locale-removed:fr"]),
    ({}, {"registry locales": ["ja", "en"]}, ["first-locale-changed:en:ja"]),
]
WARNED = [
    (
        {"registry members.plan.common": True},
        {USES: ["plan"], "problems/invalid members": ["errors", "plan"]},
        ["export-removed:plan:plan"],
    ),
    (
        {**RENAMED, **OWN_PARAM},
        {**RENAMED, **OWN_PARAM, "problems/shop/invalid members": ["errors", "class_"]},
        ["member-added:shop/invalid:class_", "export-removed:invalid:class:class_"],
    ),
    (
        {"registry members.code": INTEGER, USES: ["code"]},
        {"registry members.code": INTEGER, USES: ["code"], "registry code_member": "errno"},
        ["code-member-reassigned:code:errno"],
    ),
    ({"problems/invalid related": ["conflict"]}, RENAMED, ["renamed:invalid:shop/invalid"]),
    (
        {},
        {"async/broken_file": earlier_name("bad_file"), "async/bad_file": BROKEN_FILE},
        ["renamed:async/broken_file:bad_file"],
    ),
    (
        {**SHARED, "problems/gone": earlier_name("a/missing") | {"code": "G"}},
        {**SHARED, "problems/gone": earlier_name("b/missing") | {"code": "G"}},
        ["successor-changed:gone:a/missing:b/missing", "text-changed:gone"],
    ),
    (
        RENAMED,
        {**RENAMED, "problems/invalid": INVALID},
        ["successor-changed:invalid:shop/invalid:invalid", "undeprecated:invalid"],
    ),
    (
        SHARED,
        {**SHARED, "problems/c/missing": SHARED["problems/a/missing"]},
        ["code-shared:a/missing:A", "type-added:c/missing"],
    ),
    (
        {"async/a/failed": BROKEN_FILE},
        {"async/a/failed": BROKEN_FILE, "async/b/failed": BROKEN_FILE},
        ["code-shared:async/a/failed:failed", "code-added:async/b/failed"],
    ),
    (
        {"problems/billing-declined": MISSING},
        {"problems/billing-declined": MISSING, "problems/billing/declined": MISSING},
        [
            "type-added:billing/declined",
            "export-renamed:billing-declined:BillingDeclined:"
            + with_digest("BillingDeclined", "billing-declined"),
        ],
    ),
    (
        {},
        {"problems/err-conflict": MISSING},  # Go has `ErrConflict` already
        [
            "type-added:err-conflict",
            f"export-renamed:conflict:Conflict:{with_digest('Conflict', 'conflict')}",
        ],
    ),
    (
        {},
        {"registry members.Limit": INTEGER},
        ["member-defined:Limit", f"export-renamed:limit:LimitMember:{with_digest('LimitMember', ':limit')}"],
    ),
    (
        {PARAMS: ["max_size"], "registry members.maxSize": INTEGER},
        {PARAMS: ["max_size"], "registry members.maxSize": INTEGER, USES: ["maxSize"]},
        [
            "member-added:conflict:maxSize",
            f"export-renamed:conflict:max_size:MaxSize:{with_digest('MaxSize', 'max_size')}",
        ],
    ),
    (
        RIVALS,
        {**RIVALS, "problems/a/b_c": MISSING},
        ["type-added:a/b_c", f"export-renamed:a/b-c:ABC:{with_digest('ABC', 'a/b-c')}"],
    ),
    (
        {PARAMS: {"plan": REGISTRY["registry"]["members"]["plan"]}},
        {USES: {"plan": "required"}},
        ["param-now-member:conflict:plan", "export-removed:conflict:plan:Conflict_PlanParam"],
    ),
    (
        {"registry members.code.common": True, "problems/invalid": None, "problems/too-fast": None},
        {CODE: "E1", "problems/invalid": None, "problems/too-fast": None},
        ["code-fixed:code", "code-assigned:conflict:E1"],
    ),
    ({"registry members.limit.schema.type": "number"}, {}, ["member-type-narrowed:limit:number:integer"]),
    ({}, {"problems/too-fast members.plan": "required"}, ["member-required:too-fast:plan"]),
    ({}, {"problems/too-fast members.errors": "required"}, ["member-required:too-fast:errors"]),
    ({PARAMS: ["one"]}, {PARAMS: ["one", "two"]}, ["param-added:conflict:two"]),
    (
        {PARAMS: {"one": {"schema": {"enum": ["a", "b"]}}}},
        {PARAMS: {"one": {"schema": {"enum": ["a"]}}}},
        ["member-values-changed:conflict:one"],
    ),
    (
        {},
        {**REGROUPED, "problems/shop/invalid type": BASE + "invalid"},
        ["group-changed:shop/invalid:invalid"],
    ),
    (
        {},
        {"async/broken_file": None, "async/shop/broken_file": BROKEN_FILE},
        ["group-changed:async/shop/broken_file:broken_file"],
    ),
    ({SUNSET: "2099-02-01"}, {SUNSET: "2099-01-01"}, ["sunset-advanced:conflict:2099-02-01:2099-01-01"]),
    ({}, {"problems/conflict title.en": "Busy"}, ["title-changed:conflict:Conflict:Busy"]),
    ({}, {"async/broken_file title.en": "Bad"}, ["title-changed:async/broken_file:Broken file:Bad"]),
    (
        {},
        {
            "problems/invalid": None,
            "problems/bad": {**REGISTRY["problems/invalid"], "type": BASE + "invalid"},
        },
        ["slug-changed:bad:invalid"],
    ),
    ({}, {"registry members.plan.schema.enum": ["free"]}, ["member-values-changed:plan"]),
    ({}, {"registry members.request_id.schema.format": "uuid"}, ["member-values-changed:request_id"]),
    (
        {"problems/conflict retry": "never"},
        {"problems/conflict retry": "never", "problems/conflict other_statuses": [503]},
        ["retry-stricter:conflict:503:backoff:never", "status-added:conflict:503"],
    ),
    (
        {},
        {"problems/quota": {"status": 429, "title": "Quota", "retry": "after-change"}},
        ["type-added:quota", "retry-stricter:quota:429:after-delay:after-change"],
    ),
    (
        {},
        {"problems/down": {"status": 503, "title": "Down", "retry": "if-safe"}},
        ["type-added:down", "retry-stricter:down:503:backoff:if-safe"],
    ),
    (
        {},
        {"problems/half": {"status": 502, "title": "Half", "type": "urn:acme:half"}},
        ["type-added:half", "retry-stricter:half:502:backoff:if-safe"],
    ),
    (
        {"problems/resource-not-found": MISSING},
        {"problems/resource-not-found": MISSING, "problems/not-found": MISSING},
        ["type-added:not-found", "framework-type-changed:not-found:404:resource-not-found:not-found"],
    ),
    (
        {"problems/resource-not-found": MISSING},
        {"problems/resource-not-found": {**MISSING, "deprecated": True}},
        [
            "framework-type-changed:resource-not-found:404:resource-not-found:about:blank",
            "deprecated:resource-not-found",
        ],
    ),
    (
        {},
        {"problems/not-found": MISSING},
        ["type-added:not-found", "framework-type-changed:not-found:404:about:blank:not-found"],
    ),
    (
        {**SHARED, "problems/not-found": MISSING},
        {**SHARED, "problems/not-found": MISSING, "problems/a/not-found": MISSING},
        ["type-added:a/not-found", "framework-type-changed:a/not-found:404:not-found:a/not-found"],
    ),
    (
        SHARED,
        {**SHARED, "problems/not-found": MISSING},
        ["type-added:not-found", "framework-type-changed:not-found:404:about:blank:not-found"],
    ),
    ({"registry members.plan.schema": {"$ref": "#/nowhere"}}, {}, ["member-not-compared:plan"]),
]
HARMLESS = [
    ({}, ASYNC_MOVED, ["code-moved:async/broken_file:shop/broken_file"]),
    (RENAMED, {**RENAMED, "problems/bad": earlier_name("invalid")}, ["type-added:bad"]),
    (
        {**RENAMED, "problems/bad": earlier_name("invalid")},
        {**RENAMED, "problems/bad": earlier_name("shop/invalid")},
        ["text-changed:bad"],
    ),
    (TWICE, {**TWICE, "problems/c/missing": SHARED["problems/a/missing"]}, ["type-added:c/missing"]),
    ({PARAMS: {"limit": INTEGER}}, {USES: {"limit": "required"}}, ["param-now-member:conflict:limit"]),
    ({USES: {"limit": "required"}}, {PARAMS: {"limit": INTEGER}}, ["member-now-param:conflict:limit"]),
    ({}, {USES: {"request_id": "required"}}, ["request-id-required:conflict:request_id"]),
    ({}, {CODE: "E1", "registry code_member": "errno"}, ["code-assigned:conflict:E1"]),
    ({}, {"registry field_errors.missing": "Give it."}, ["field-error-added:missing"]),
    (
        {"registry field_errors.missing": "Give it."},
        {"registry field_errors.missing": "Fill it in."},
        ["settings-text-changed:field_errors.missing"],
    ),
    ({PARAMS: ["one"]}, {f"{PARAMS}.one.description": "The first."}, ["text-changed:conflict"]),
    ({"problems/conflict deprecated": True}, {SUNSET: "2099-01-01"}, ["sunset-set:conflict:2099-01-01"]),
    ({SUNSET: "2099-01-01"}, {SUNSET: "2099-02-01"}, ["sunset-set:conflict:2099-01-01:2099-02-01"]),
    ({SUNSET: "2099-01-01"}, {"problems/conflict deprecated": True}, ["sunset-removed:conflict:2099-01-01"]),
    ({"problems/invalid": None}, {}, ["type-added:invalid"]),
    ({}, {"problems/down": {"status": 503, "title": "Down", "retry": "after-delay"}}, ["type-added:down"]),
    ({}, {"registry members.limit.schema.maximum": 99}, ["member-narrowed:limit"]),
    ({"async/broken_file": None}, {}, ["code-added:async/broken_file"]),
    (
        {},
        {"problems/invalid deprecated": {"since": "2.0", "replaced_by": "conflict"}},
        ["deprecated:invalid"],
    ),
    ({"problems/invalid deprecated": True}, {}, ["undeprecated:invalid"]),
    ({}, {"problems/conflict other_statuses": [412]}, ["status-added:conflict:412"]),
    ({}, {"problems/conflict headers": ["ETag"]}, ["header-added:conflict:ETag"]),
    ({}, {"problems/conflict members": ["plan"]}, ["member-added:conflict:plan"]),
    ({}, {"registry members.region": {}}, ["member-defined:region"]),
    ({}, {"registry members.plan.common": True}, ["member-common:plan"]),
    ({}, {f"{ITEM}.properties.code": {"type": "string"}}, ["member-defined:errors[].code"]),
    ({}, {f"{ITEM}.required": ["pointer", "detail"]}, ["property-required:errors[].pointer"]),
    ({}, {"registry members.plan.schema.enum": ["free", "pro", "max"]}, ["member-values-added:plan"]),
    ({"registry idempotency_methods": None}, {}, ["idempotency-added:PATCH:Idempotency-Key"]),
    (
        {},
        {"registry locales": ["en", "ja", "fr"], "problems/conflict title.fr": "Conflit"},
        ["locale-added:fr"],
    ),
    ({}, {"registry base_uri": MOVED, **PINNED}, [f"pages-moved:{BASE}:{MOVED}"]),
    ({}, {"problems/conflict description.en": "It is busy."}, ["text-changed:conflict"]),
    ({}, {"problems/conflict title.ja": "使用中です"}, ["text-changed:conflict"]),
    ({}, {"problems/conflict tags": ["state"]}, ["text-changed:conflict"]),
    ({}, {"registry statuses.404.guidance": "Look again."}, ["settings-text-changed:statuses.404.guidance"]),
    (
        {},
        {"registry members.plan.description": "A plan."},
        ["settings-text-changed:members.plan.description"],
    ),
    ({}, {"registry name": "Acme"}, ["settings-text-changed:name"]),
]
SAME = [
    {"problems/too-fast retry": "after-delay"},
    {"registry statuses.429.retry": "after-delay"},
    PINNED,
    {"problems/invalid members": {"errors": "optional", "request_id": "optional"}},
    {"problems/too-fast headers": ["retry-after"], "registry idempotency_header": "idempotency-key"},
    {"registry idempotency_methods": ["PATCH", "POST"]},
    {"registry members.plan.schema": {"enum": ["pro", "free"], "description": "A plan."}},
    {"registry members.limit.schema": {"$ref": "#/$defs/n", "$defs": {"n": {"type": ["integer"]}}}},
    {
        "registry members.request_id.common": False,
        "problems/conflict members": ["request_id"],
        "problems/invalid members": ["errors", "request_id"],
        "problems/too-fast members.request_id": "optional",
    },
]
# The API's users see nothing of these on the wire.
NO_NEWS = {
    *("text-changed", "settings-text-changed", "framework-type-changed", "export-renamed", "export-removed"),
    *("code-fixed", "code-member-reassigned", "param-now-member", "member-now-param"),
}
TABLE = [
    *((*row, "error") for row in BREAKING),
    *((*row, "warning") for row in WARNED),
    *((*row, "note") for row in HARMLESS),
]


def loaded(folder, edits):
    project = load_project(put_registry(folder, edits))
    assert not project.findings
    return project


def difference_of(folder, old, new):
    return diff_between(
        Baseline("old", loaded(folder / "old", old).registry), working_tree(loaded(folder / "new", new))
    )


@pytest.mark.parametrize(("old", "new", "expected", "severity"), TABLE, ids=[row[2][0] for row in TABLE])
def test_change(tmp_path, old, new, expected, severity):
    found = difference_of(tmp_path, old, new)
    assert [change.id for change in found.changes] == expected
    severities = {finding.severity for finding in found.findings()}
    assert next(level for level in ("error", "warning", "note") if level in severities) == severity
    is_news = any(change.kind not in NO_NEWS for change in found.changes)
    for locale, heading in (("en", "## Breaking changes"), ("ja", "## 互換性のない変更")):
        notes = release_notes(found, locale)
        assert (heading in notes, "\n- " in notes, "{" in notes) == (severity == "error", is_news, False)


def test_the_table_and_the_release_notes_cover_every_kind():
    assert {
        change_id.partition(":")[0] for _, _, expected, _ in TABLE for change_id in expected
    } == KINDS.keys()
    for path in BUILT_IN.glob("strings/*/release-notes.toml"):
        worded = tomllib.loads(path.read_text(encoding="utf-8"))["changes"].keys()
        assert worded ^ KINDS.keys() == NO_NEWS


@pytest.mark.parametrize("new", SAME)
def test_another_spelling_is_no_change(tmp_path, new):
    assert difference_of(tmp_path, {}, new).changes == []
    assert [change.id for change in difference_of(tmp_path, new, {}).changes if change.is_breaking] == []


def test_release_notes_call_an_earlier_name_a_rename(tmp_path):
    found = difference_of(tmp_path, {}, {**RENAMED, "problems/invalid deprecated.sunset": "2099-01-01"})
    english, japanese = release_notes(found, "en"), release_notes(found, "ja")
    assert re.findall("(?m)^## (.*)", english + japanese) == ["Renamed", "名前の変更"]
    assert f"has been renamed to [`shop/invalid`]({BASE}shop/invalid/)." in english
    assert all(f"`{BASE}shop/invalid`" in notes and "2099-01-01" in notes for notes in (english, japanese))


def test_a_move_between_groups_says_how_to_keep_the_uri(tmp_path):
    [finding] = difference_of(tmp_path, {}, REGROUPED).findings()
    assert finding.place.file == "registry/problems/shop/invalid.yaml"
    assert f"`type: {BASE}invalid`" in finding.hint
    assert "`deprecated: {replaced_by: shop/invalid}`" in finding.hint


def test_release_notes_name_the_values_that_came_and_went(tmp_path):
    found = difference_of(tmp_path, {}, {"registry members.plan.schema.enum": ["free", "max"]})
    assert "No longer sent: `pro`." in release_notes(found, "en")
    assert "Added: `max`." in release_notes(found, "en")
    assert "`pro` は返されなくなりました。" in release_notes(found, "ja")


@pytest.mark.parametrize(
    ("old", "new", "sentence"),
    [
        (
            {},
            {"problems/invalid retry": "backoff"},
            "“Retry with backoff”. It was “Default: no automatic retry”",
        ),
        ({"problems/too-fast retry": "never"}, {}, "“Default: retry after waiting”. It was “Do not retry”"),
        (
            {},
            {"registry statuses.503.retry": "never"},
            "“Do not retry”. It was “Default: retry with backoff”",
        ),
        (
            {"registry statuses.503.retry": "never"},
            {},
            "“Default: retry with backoff”. It was “Do not retry”",
        ),
        (
            {},
            {"problems/quota": {"status": 429, "title": "Quota", "retry": "never"}},
            "clients that have not been updated apply “Default: retry after waiting”",
        ),
    ],
)
def test_release_notes_call_a_default_policy_a_default(tmp_path, old, new, sentence):
    assert sentence in release_notes(difference_of(tmp_path, old, new), "en")


def test_a_policy_that_moves_to_statuses_leaves_the_entry_unchanged(tmp_path):
    spelled_out = {"problems/conflict retry": "after-change"}
    assert difference_of(tmp_path, spelled_out, {}).changes == []


@pytest.mark.parametrize(
    ("new", "successor"),
    [
        ({"problems/conflict": None, "problems/busy": CONFLICT}, "busy"),
        ({"problems/conflict": None, "problems/busy": {**CONFLICT, "title": "Busy"}}, "busy"),
        (
            {"problems/conflict": None, "problems/conflicting": {"status": 409, "title": "Busy"}},
            "conflicting",
        ),
        ({"async/broken_file": None, "async/bad_upload": BROKEN_FILE}, "bad_upload"),
        ({"problems/conflict": None, "problems/gone": {"status": 409, "title": "Gone"}}, None),
        ({"problems/conflict": None, "async/busy": {"title": "Conflict"}}, None),
    ],
)
def test_a_probable_rename_is_named(tmp_path, new, successor):
    [finding] = [
        finding for finding in difference_of(tmp_path, {}, new).findings() if finding.severity == "error"
    ]
    assert (finding.rule == "probable-rename") == bool(successor)
    if successor:
        assert f"renamed to `{successor}`" in finding.message
        assert f"deprecated: {{replaced_by: {successor}}}" in finding.hint


def test_two_types_that_swap_their_uris_break(tmp_path):
    new = {"problems/conflict type": BASE + "invalid", "problems/invalid type": BASE + "conflict"}
    assert [change.kind for change in difference_of(tmp_path, {}, new).changes] == ["uri-changed"] * 2


def tree(leaf):
    node = {"type": "object", "properties": {"value": {"type": leaf}, "next": {"$ref": "#/$defs/node"}}}
    return {"$ref": "#/$defs/node", "$defs": {"node": node}}


def either(*required):
    return {"oneOf": [{"type": "object", "properties": {"a": {}}, "required": names} for names in required]}


def arm(kind, *names, **types):
    properties = {
        name: {"type": json_type} for name, json_type in (dict.fromkeys(names, "string") | types).items()
    }
    properties["kind"] = {"const": kind}
    return {"type": "object", "properties": properties, "required": list(properties)}


CARD, BANK = arm("card", "id", "last4"), arm("bank", "id", "iban")


def union(*arms):
    return {"oneOf": list(arms)}


def anchored(schema):
    return {"$ref": "#it", "$defs": {"x": {"$anchor": "it", **schema}}}


def conditional(schema):
    return {"if": {"required": ["id"]}, "then": {"$ref": "#/$defs/x"}, "$defs": {"x": schema}}


def doubled(leaf):
    levels = {
        f"n{n}": {"properties": {name: {"$ref": f"#/$defs/n{n + 1}"} for name in "ab"}} for n in range(32)
    }
    return {"$ref": "#/$defs/n0", "$defs": {**levels, "n32": {"type": leaf}}}


def negated(schema):
    return {"not": {"$ref": schema["$ref"]}, "$defs": schema["$defs"]}


def pair(kind):
    return {"properties": {name: {"$ref": "#/$defs/x"} for name in "ab"}, "$defs": {"x": {"type": kind}}}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (tree("string"), tree("integer"), ["member-type-changed:m.value:string:integer"]),
        (either(["a"], ["a"]), either(["a"], []), ["property-optional:m.a"]),
        (pair("string"), pair("array"), [f"member-type-changed:m.{name}:string:array" for name in "ab"]),
        ({"type": ["string", "null"]}, {"anyOf": [{"type": "null"}, {"type": "string"}]}, []),
        ({}, {"type": "string"}, []),
        (union(CARD, BANK), union(BANK, CARD), []),
        (union(CARD, BANK), union(arm("card", "id"), BANK), ["member-withdrawn:m.last4"]),
        (union(CARD, BANK), union(arm("card", "last4"), BANK), ["member-withdrawn:m.id"]),
        (union(CARD, BANK), union({**CARD, "required": ["kind", "id"]}, BANK), ["property-optional:m.last4"]),
        (either(["a"], ["b"]), either([], ["b"]), ["property-optional:m.a"]),
        (union(CARD, BANK), CARD, ["member-narrowed:m"]),
        (union(CARD, BANK), union(CARD, BANK, arm("cash", "id")), ["member-values-added:m"]),
        (
            union(CARD, BANK),
            union(CARD, BANK, arm("cash")),
            ["member-values-added:m", "property-optional:m.id"],
        ),
        (CARD, union(CARD, {"type": "null"}), ["member-type-changed:m:object:null,object"]),
        (
            union(arm("a", v="string"), arm("b", v="integer")),
            union(arm("a", v="integer"), arm("b", v="string")),
            ["member-type-changed:m.v:string:integer", "member-type-changed:m.v:integer:string"],
        ),
        (anchored(CARD), anchored(arm("card", "id")), ["member-withdrawn:m.last4"]),
        (anchored(CARD), CARD, []),
        (
            union({"type": "string", "maxLength": 1}, {"const": "all"}),
            {"type": "string"},
            ["member-values-changed:m", "member-narrowed:m"],
        ),
        ({"anyOf": [{}, CARD]}, {"anyOf": [CARD, {}]}, []),
        (
            {"allOf": [{"type": "number"}, {"type": "integer"}]},
            {"type": "number"},
            ["member-type-changed:m:integer:number"],
        ),
        ({"enum": ["a", None]}, {"enum": ["a"]}, ["member-narrowed:m"]),
        ({"type": "number", "maximum": 9}, {"type": "integer", "maximum": 5}, ["member-narrowed:m"]),
        ({"maxLength": 5}, {"maxLength": 9}, ["member-values-changed:m"]),
        ({"multipleOf": 2}, {"multipleOf": 4}, ["member-narrowed:m"]),
        ({"multipleOf": 4}, {"multipleOf": 2}, ["member-values-changed:m"]),
        ({"type": "integer", "exclusiveMinimum": 0}, {"type": "integer", "minimum": 1}, []),
        ({"contains": CARD}, {"contains": CARD, "minContains": 0}, ["member-values-changed:m"]),
        # The library cannot decide the first of these, and would take minutes over the second.
        ({"pattern": "(?=a)b", "maxLength": 3}, {"pattern": "(?=a)b"}, ["member-values-changed:m"]),
        (negated(doubled("string")), negated(doubled("array")), ["member-not-compared:m"]),
        ({"enum": ["a"]}, {"type": "string"}, ["member-values-changed:m"]),
        (conditional(CARD), conditional(BANK), ["member-values-changed:m"]),
        (
            doubled("string"),
            doubled("array"),
            ["member-type-changed:m" + ".a" * 31 + f".{name}:string:array" for name in "ab"],
        ),
        ({"allOf": [union(CARD, BANK)] * 32}, CARD, ["member-not-compared:m"]),
    ],
)
def test_schemas_are_compared_through_references_and_alternatives(old, new, expected):
    assert [change.id for change in schema_changes("m", old, new)] == expected


# No file comes or goes in these, so they can be mixed. At most one may reshape the members.
FIELD_EDITS = [new for _, new, *_ in TABLE if all(" " in target for target in new)] + SAME
PLAIN_EDITS = [new for new in FIELD_EDITS if " members" not in "".join(new)]
TEXT = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12)


@st.composite
def registries(draw):
    edits = dict(draw(st.sampled_from(FIELD_EDITS)))
    for more in draw(st.lists(st.sampled_from(PLAIN_EDITS), max_size=5)):
        edits |= more
    entry = st.fixed_dictionaries(
        {"status": st.integers(400, 599), "title": TEXT},
        optional={"causes": st.lists(TEXT, min_size=1), "detail": TEXT, "deprecated": st.booleans()},
    )
    return edits | draw(
        st.dictionaries(st.from_regex(r"problems/[a-z0-9_-]{1,6}", fullmatch=True), entry, max_size=4)
    )


@given(edits=registries())
def test_a_registry_never_differs_from_itself_or_its_catalog(tmp_path, edits):
    registry = load_project(put_registry(tmp_path, edits)).registry
    exported = read_catalog(catalog_bytes(registry), "catalog.json")
    assert compare(registry, load_project(tmp_path).registry) == []
    assert compare(exported, registry) == compare(registry, exported) == []


def test_a_code_that_groups_share_still_shows_a_rename(tmp_path):
    entry = {**MISSING, "code": "E1"}
    old, new = ({f"problems/{group}/{name}": entry for group in "ab"} for name in ("missing", "gone"))
    successors = {
        change.key: change.successor
        for change in difference_of(tmp_path, old, new).changes
        if change.successor
    }
    assert successors == {"a/missing": "a/gone", "b/missing": "b/gone"}
