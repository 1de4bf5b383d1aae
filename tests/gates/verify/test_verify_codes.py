"""`faultbook verify` on codes, params, groups and field errors."""

import json

import httpx
import pytest

from faultbook.gates.verify.conformance import Conformance
from faultbook.gates.verify.verification import Verification
from faultbook.recordings.reader import read_content
from faultbook.registry.loader.project import load_project
from faultbook.testing import verify_response
from support import ROOT
from support.gates import PROBLEM_JSON, body, findings_of, put_registry, rules

SHOP = ROOT / "examples/shop"
REGISTRY = load_project(SHOP).registry
SECRET = "s3cr3t"
DECLINED, MAIL = "billing/card-declined", "mail/template-not-found"


def example(key, **members):
    """`...` leaves a member out."""
    whole = {**REGISTRY.entries[key].examples[0], **members}
    return {name: value for name, value in whole.items() if value is not ...}


def failed(**members):
    return {"status": "failed", "error": example("async/billing/export_failed", **members)}


def verified(content, registry=REGISTRY, group=None):
    verification = Verification(Conformance(registry, group))
    verification.add(read_content(json.dumps(content).encode(), "file"))
    return sorted(verification.findings())


@pytest.mark.parametrize(
    ("content", "expected", "words"),
    [
        (example(DECLINED), [], ""),
        (failed(), [], ""),
        ({"status": 200, "body": {"code": "E1001"}}, [], ""),
        (example(DECLINED, amount=...), ["missing-member"], "`amount`"),
        (example(DECLINED, amount=SECRET), ["ill-typed-member"], "`amount` must be a whole number"),
        (failed(month=...), ["missing-member"], "`billing/export_failed` came without the member `month`"),
        (failed(month=[SECRET]), ["ill-typed-member"], "`month` must be text"),
        (failed(code="E1001"), ["unregistered-code"], ""),
        (example(DECLINED, code=...), ["missing-member"], "`code`"),
        (example(DECLINED, code="E1001"), ["code-mismatch"], "the code of `billing/invoice-not-found`"),
        (example(DECLINED, code=SECRET), ["code-mismatch"], "its own is `E1002`"),
        (example(DECLINED, code={SECRET: 1}), ["code-mismatch"], "an unregistered code"),
        (example("no-such-invoice"), ["deprecated-type"], ""),
        (example(DECLINED, type=...), ["missing-type"], DECLINED),
        (example(DECLINED, type="about:blank", title=SECRET), ["missing-type"], DECLINED),
        (example(DECLINED, type=..., status=...), ["missing-type"], DECLINED),
        ({"error": {"code": "E1001", "invoice_id": SECRET}}, ["missing-type"], "billing/invoice-not-found"),
        (
            {"status": 400, "body": {"error": {"code": "E1001"}}},
            ["missing-member", "missing-type", "status-mismatch"],
            "",
        ),
        ({"error": {"code": "E2001"}}, ["ambiguous-code"], f"`billing/template-not-found`, `{MAIL}`"),
        ({"error": {"code": SECRET}}, ["not-understood"], ""),
        (
            example("validation-error", errors=[{"code": SECRET, "detail": SECRET}]),
            ["unregistered-field-error"],
            "`validation-error`",
        ),
    ],
)
def test_fault(content, expected, words):
    findings = verified(content)
    assert sorted(finding.rule for finding in findings) == expected
    assert words in repr(findings)
    assert SECRET not in repr(findings)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (body(errno=1), []),
        (body(errno=1.0), []),
        (body(errno="1"), ["ill-typed-member"]),
        (body(errno=True), ["code-mismatch"]),
        (body("invalid", errno=2), []),
        (body("invalid", errno=1), ["code-mismatch"]),
        ({"error": {"errno": "1"}}, ["missing-type"]),
    ],
)
def test_integer_codes_in_another_member(tmp_path, content, expected):
    edits = {"registry code_member": "errno", "registry members.errno.schema.type": "integer"}
    registry = load_project(put_registry(tmp_path, {**edits, "problems/conflict code": "1"})).registry
    assert [finding.rule for finding in verified(content, registry)] == expected


def test_a_group_settles_an_asynchronous_code(tmp_path):
    edits = {f"async/{group}/stuck title": f"Stuck in {group}" for group in "ab"}
    registry = load_project(put_registry(tmp_path, edits)).registry
    resource = {"status": "failed", "error": {"code": "stuck", "title": "Stuck in a"}}
    found = {
        group: [finding.rule for finding in verified(resource, registry, group)] for group in (None, "a", "b")
    }
    assert found == {None: ["ambiguous-code"], "a": [], "b": ["title-drift"]}


def test_the_command_takes_a_group():
    lines = "\n".join(json.dumps(sent) for sent in (example(MAIL, type=...), example(DECLINED)))
    code, findings = findings_of(SHOP, "verify", "-", "--group", "mail", stdin=lines)
    assert (code, rules(findings)) == (1, ["missing-type", "never-seen", "unregistered-type"])
    messages = {finding["rule"]: finding["message"] for finding in findings}
    assert messages["unregistered-type"] == f"`{DECLINED}` belongs to another group"
    assert "billing" not in messages["never-seen"]


def test_verify_response_takes_a_group():
    response = httpx.Response(404, json=example(MAIL), headers={"Content-Type": PROBLEM_JSON})
    assert verify_response(response, SHOP, group="mail") == []
    with pytest.raises(AssertionError, match="another group"):
        verify_response(response, SHOP, group="billing")


@pytest.mark.parametrize("group", ["billing", "mail"])
def test_a_misspelt_type_is_offered_its_own_groups(group):
    uri = REGISTRY.entries[f"{group}/template-not-found"].type
    [finding] = verified(example(MAIL, type=uri[:-1]))
    assert f"did you mean `{uri}`?" in finding.hint


UNFILLED = {
    "problems/conflict params": ["amount", "owner"],
    "problems/conflict detail": {"en": "Pay {amount}.", "ja": "{amount} をお支払いください。"},
    "problems/too-fast detail": "Write \\{limit} for {limit}, and {unknown}.",
    "async/broken_file params": ["file"],
    "async/broken_file next_action": "Upload {file} again.",
    "registry field_errors": {"long": "At most {most}.", "odd": "Write \\{most}."},
}


def broken_file(**members):
    error = {"code": "broken_file", "title": "Broken file", "next_action": "Retry.", "file": "a", **members}
    return {"status": "failed", "error": error}


@pytest.fixture(scope="module")
def with_placeholders(tmp_path_factory):
    return load_project(put_registry(tmp_path_factory.mktemp("placeholders"), UNFILLED))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (body(amount="5", owner="a", detail=f"{SECRET} {{amount}}"), "error: `detail` came with `{amount}`"),
        (body(amount="5", owner="a", detail="Ask {owner}."), "error: `detail` came with `{owner}`"),
        (body(amount="5", owner="a", detail=f"Pay 5 {{{SECRET}}}."), None),
        (body(amount="{amount}", owner="a", detail="Pay {amount}."), None),
        (body(amount="{owner}", owner="a", detail="Pay {owner}."), None),
        (body("too-fast", limit=1, detail="Write {limit} for 1."), None),
        (
            body("too-fast", limit=1, detail="Write {limit} for {limit}."),
            "error: `detail` came with `{limit}`",
        ),
        (body("too-fast", limit=1, detail="And {unknown}."), "warning: `detail` came with `{unknown}`"),
        (broken_file(next_action="Upload {file} again."), "error: `next_action` came with `{file}`"),
        (broken_file(detail="{file}"), "error: `detail` came with `{file}`"),
        (body("invalid", errors=[{"code": "long", "detail": "{most}"}] * 2), "error: `errors[].detail` came"),
        (body("invalid", errors=[{"code": "odd", "detail": "Write {most}."}]), None),
        (
            body("invalid", errors=[{"code": "long", "detail": "{most}", "constraints": {"a": "{most}"}}]),
            None,
        ),
    ],
)
def test_an_unfilled_placeholder_is_found(with_placeholders, content, expected):
    findings = verified(content, with_placeholders.registry)
    assert [finding.rule for finding in findings] == (["unfilled-placeholder"] if expected else [])
    for finding in findings:
        assert f"{finding.severity}: {finding.message.partition(', ')[2]}".startswith(expected)
        assert SECRET not in repr(finding)


def test_an_unfilled_placeholder_fails_the_command(with_placeholders):
    recording = with_placeholders.root / "errors.json"
    recording.write_text(json.dumps(body(amount="5", owner="a", detail="Pay {amount}.")))
    code, findings = findings_of(with_placeholders.root, "verify", "errors.json", "--strict")
    assert (code, rules(findings)) == (1, ["never-seen", "unfilled-placeholder"])
