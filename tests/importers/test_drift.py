"""`import --check` fails where the sources and the registry disagree, and each hint mends its finding."""

import json
import re
import shlex
import shutil

import pytest
import yaml

from support import ENTRY, SETTINGS, faultbook, make_project, snapshot, succeed, write
from support.importers import entries

SOURCE = "src/ShopError.java"
ENUM = """\
public enum ShopError {
    /** It has expired. */
    CART_NOT_FOUND(404, 2001, "Cart {0} was not found"),
    CART_FULL(400, 2002, "The cart is full"),
    PAY_LATER(409, 2003, "Pay later");

    ShopError(int status, int code, String message) {}
}
"""
LOST, FULL, LATER = (
    f"registry/problems/{name}.yaml" for name in ("CART_NOT_FOUND", "CART_FULL", "PAY_LATER")
)
S = "registry/registry.yaml"
ADD = ("    PAY_LATER", '    NO_STOCK(410, 2004, "Sold out"),\n    PAY_LATER')
REMOVE = ('    CART_FULL(400, 2002, "The cart is full"),\n', "")


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("drift"), {SOURCE: ENUM})
    succeed(project, "import", "src/**/*.java", "--save")
    return project


@pytest.fixture
def shop(imported, tmp_path):
    return shutil.copytree(imported, tmp_path / "shop")


def edit(project, file, old, new):
    text = (project / file).read_text("utf-8")
    assert old in text
    write(project, {file: text.replace(old, new)})


def gate(project, *arguments):
    """Return the findings, after seeing that they explain the exit code and that nothing was written."""
    before = snapshot(project)
    result = faultbook(project, "import", "--check", "--format", "json", *arguments)
    findings = json.loads(result.stdout)
    assert result.returncode == any(finding["severity"] == "error" for finding in findings)
    assert snapshot(project) == before
    return findings


def brief(findings):
    return [f"{found['file']}:{found['line']} {found['severity']} {found['rule']}" for found in findings]


def follow(project, finding):
    """Run the hint's command, or make its edits."""
    if command := re.search("run `faultbook (.*?)`", finding["hint"]):
        return succeed(project, *shlex.split(command[1]))
    data = yaml.safe_load((project / finding["file"]).read_bytes())
    for path, value in re.findall("`([a-z_.]+)` to `(.*?)`", finding["hint"]):
        name, _, locale = path.partition(".")
        data[name] = data[name] | {locale: yaml.safe_load(value)} if locale else yaml.safe_load(value)
    return write(project, {finding["file"]: yaml.safe_dump(data)})


CHANGES = {
    "a new error": (*ADD, f"{SOURCE}:5 error missing-entry"),
    "a new error without a status": (
        "    PAY_LATER",
        '    NO_STOCK(null, 2004, "Sold out"),\n    PAY_LATER',
        f"{SOURCE}:5 error missing-entry",
    ),
    "a status": ("(400,", "(422,", f"{FULL}:1 error status-differs"),
    "a code": ("2002", "2009", f"{FULL}:2 error code-differs"),
    "one more value": ("{0} was", "{0} of {1} was", f"{LOST}:9 error params-differ"),
    "a first value": ("is full", "holds {0} items", f"{FULL}:1 error params-differ"),
    "no value left": ("Cart {0} was not found", "No such cart", f"{LOST}:9 error params-differ"),
    "only the title left": ("Cart {0} was not found", "Cart not found", f"{LOST}:9 error params-differ"),
    "a removed error": (*REMOVE, f"{FULL}:2 error not-in-source"),
    "a skipped error": (
        "    PAY_LATER",
        '    OK(200, 0, "It is done"),\n    PAY_LATER',
        f"{SOURCE}:5 error skipped",
    ),
    "a message": ("is full", "has no room", f"{FULL}:4 warning message-changed"),
    "a message with a value": ("was not found", "is gone", f"{LOST}:8 warning message-changed"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_found_and_its_hint_mends_it(shop, change):
    old, new, expected = CHANGES[change]
    edit(shop, SOURCE, old, new)
    findings = gate(shop)
    assert brief(findings) == [expected]
    follow(shop, findings[0])
    assert gate(shop) == []


@pytest.mark.parametrize("change", ["a new error", "a status", "a removed error", "a skipped error"])
def test_named_files_are_the_only_sources_if_none_is_saved(shop, change):
    old, new, expected = CHANGES[change]
    edit(write(shop, {S: SETTINGS}), SOURCE, old, new)
    findings = gate(shop, SOURCE, "--placeholders", "{0}")
    assert brief(findings) == [expected]
    follow(shop, findings[0])
    assert gate(shop, SOURCE, *["--exclude", "OK"] * (change == "a skipped error")) == []
    assert (shop / S).read_text() == SETTINGS


def test_named_files_beside_saved_sources_say_that_they_are_a_part(shop):
    edit(shop, SOURCE, *REMOVE)
    assert brief(gate(shop, SOURCE)) == [f"{S}:5 note partial-check"]


def test_what_writers_added_never_counts(shop):
    lost = """\
        status: 404
        other_statuses: [410]
        code: "2001"
        title: {en: Your cart is gone, ja: カートがありません}
        description: In our own words.
        detail: {en: "Cart {cart} was not found", ja: "カート {cart} がありません"}
        params: [cart, shop]
        members: [trace]
        retry: never
        examples: [{cart: c1, shop: s1}]
        """
    files = {
        LOST: lost,
        FULL: 'status: 400\ncode: "2002"\ntitle: No room\ndetail: The cart is full\n',
        LATER: 'status: 409\ncode: "2003"\ntitle: Pay later\ndetail: Pay on {day}\nparams: [day]\n',
        "registry/problems/uncoded.yaml": ENTRY,
        "registry/problems/other/coded.yaml": ENTRY + "code: X\n",
        "registry/problems/retired.yaml": ENTRY + "code: Y\ndeprecated: true\n",
        "registry/async/failed.yaml": "title: Failed\n",
        S: (shop / S).read_text() + "members: {trace: {}}\n",
    }
    assert gate(write(shop, files), "--strict") == []
    (shop / FULL).rename(shop / "registry/problems/full.yaml")
    assert gate(shop) == []


def test_a_hint_never_undoes_a_writer_s_work(shop):
    edit(shop, LOST, "It has expired.", "Ours.")
    edit(shop, SOURCE, '(404, 2001, "Cart {0}', '(410, 2001, "Cart {0} of {1}')
    edit(shop, SOURCE, "(400,", "(422,")
    for finding in gate(shop):
        follow(shop, finding)
    assert (gate(shop), entries(shop)["CART_NOT_FOUND"]["description"]) == ([], {"en": "Ours."})


def test_a_translated_message_whose_params_change_is_edited_by_hand(shop):
    edit(shop, LOST, "params:", "  ja: カート {value1} がありません\nparams:")
    edit(shop, SOURCE, "Cart {0} was not found", "No such cart")
    [finding] = gate(shop)
    assert "lacks `ja`" in finding["hint"] and "`No such cart`" in finding["hint"]
    edit(shop, LOST, "Cart {value1} was not found", "No such cart")
    edit(shop, LOST, " {value1} ", "")
    follow(shop, finding)
    assert gate(shop) == []


@pytest.mark.parametrize(("name", "title"), [("NO_SEAT", "No seat"), ("E1", "It is taken")])
def test_update_mends_a_message_that_lost_its_named_values(project, name, title):
    table = f"code,status,message\n{name},409,Seat {{seat}} is taken\n"
    succeed(write(project, {"a.csv": table}), "import", "a.csv", "--save")
    edit(project, "a.csv", "Seat {seat}", "It")
    assert [finding["rule"] for finding in gate(project) if finding["severity"] == "error"] == [
        "params-differ"
    ]
    succeed(project, "import", "--update")
    entry = entries(project)[name]
    assert (entry["title"], entry["detail"], entry["params"]) == ({"en": title}, {"en": "It is taken"}, [])
    assert gate(project) == []


def test_filters_leave_entries_out_too(shop):
    write(shop, {"registry/problems/gateway.yaml": ENTRY + "code: GW-1\n"})
    edit(shop, SOURCE, "(400,", "(422,")
    assert [finding["rule"] for finding in gate(shop)] == ["status-differs", "not-in-source"]
    assert gate(shop, "--only", "PAY_*") == []
    succeed(shop, "import", "src/**/*.java", "--exclude", "GW-*", "--exclude", "CART_FULL", "--save")
    (shop / FULL).rename(shop / "registry/problems/full.yaml")  # Its source still defines its code.
    assert gate(shop) == []


def test_a_translation_does_not_keep_a_removed_error_alive(shop):
    write(shop, {"ja.po": 'msgid "The cart is full"\nmsgstr "カートがいっぱいです"\n'})
    succeed(shop, "import", "ja.po", "--save")
    assert gate(shop) == []
    edit(shop, SOURCE, *REMOVE)
    assert brief(gate(shop)) == [f"{FULL}:2 error not-in-source"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (None, f"{S}:7 error source-not-found"),
        ("class Shop {}", f"{S}:7 error source-unreadable"),
        (b"\xff\xfa", f"{S}:7 error source-unreadable"),
        (ENUM.replace("(400, 2002,", "(400, 2002 ,,"), f"{SOURCE}:4 error syntax"),
    ],
    ids=["deleted", "emptied", "not text", "broken"],
)
def test_a_source_that_cannot_be_read_fails(shop, text, expected):
    found = brief(gate(write(shop, {SOURCE: text})))
    assert [finding for finding in found if " error " in finding] == [expected]


def test_a_computed_status_is_a_warning_and_strict_fails_on_it(shop):
    edit(shop, SOURCE, "(400,", "(Config.read().limit + x,")
    result = faultbook(shop, "import", "--check", "--strict", "--format", "github")
    assert result.returncode == 1
    assert result.stdout.startswith(f"::warning file={SOURCE},line=4,col=15,title=computed::")


def test_without_saved_sources_the_gate_says_so_and_passes(project):
    assert "nothing was compared" in succeed(project, "import", "--check").stdout


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        (  # A new error takes a number, and the next one moves up.
            '    PAY_LATER(409, 2003, "Pay later")',
            '    LOCKED(423, 2003, "Locked"),\n    PAY_LATER(409, 2004, "Pay later")',
            {"missing-entry", "code-differs"},
        ),
        ("    CART_FULL", '    TWIN(409, 2002, "A twin"),\n    CART_FULL', {"missing-entry"}),
        (
            '2002, "The cart is full"),\n    PAY_LATER(409, 2003',
            '2003, "The cart is full"),\n    PAY_LATER(409, 2002',
            {"code-differs"},
        ),
        ("    CART_FULL", "    @Deprecated CART_FULL", {"deprecated-in-source"}),
    ],
)
def test_codes_that_move_or_repeat_never_merge_two_errors(shop, old, new, rules):
    before = entries(shop)
    edit(shop, SOURCE, old, new)
    assert {finding["rule"] for finding in gate(shop)} - {"left-out"} == rules
    for _ in range(2):  # A new entry gets its code once the entry that had it has moved on.
        for finding in gate(shop):
            if finding["rule"] != "left-out":
                follow(shop, finding)
    assert {finding["rule"] for finding in gate(shop)} <= {"left-out"}
    after = entries(shop)
    assert all(after[name][field] == before[name][field] for name in before for field in ("title", "status"))
