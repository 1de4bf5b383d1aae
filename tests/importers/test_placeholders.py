"""A source's placeholders become params, and its titles lose them."""

from hypothesis import given
from hypothesis import strategies as st

from faultbook.importers.placeholders import with_named_placeholders, without_placeholders
from faultbook.runtime import Catalog
from faultbook.runtime.messages import placeholders
from importers_support import run_import
from support import snapshot, succeed, write

# The source's message, the detail, and the title.
MESSAGES = [
    ("Order {} was lost. (id: {})", "Order {value1} was lost. (id: {value2})", "Order was lost."),
    ("Use {1}, not {0,number}.", "Use {value2}, not {value1}.", "Use …, not …"),
    ("User '{{ user }}' is locked", "User '{user}' is locked", "User is locked"),
    ("Over 100%%: %.2f", "Over 100%: {value1}", "Over 100%"),
    ("From %2$s to %1$d", "From {value2} to {value1}", "From … to …"),
    ("Wait %(secs)d s", "Wait {secs} s", "Wait … s"),
    ("File %1 is bad. Use %20.", "File {value1} is bad. Use %20.", "File is bad. Use %20."),
    ("%{count} left of ${user.max}", "{count} left of {user_max}", "… left of …"),
    ("The <type> is not <b>new</b>", "The {type_value} is not <b>new</b>", "The … is not <b>new</b>"),
    ("Bad {{var}} in C:\\{}", "Bad {\\{var}} in C:\\\\{value1}", "Bad {…} in C:\\…"),
    ("Cannot go from ({}) to ({})", "Cannot go from ({value1}) to ({value2})", "Cannot go from … to …"),
    ("{}", "{value1}", "M11"),
    ('Send {"a": 1} or 50% of it', None, 'Send {"a": 1} or 50% of it'),
    ("After %dms or %.1fs", "After {value1}ms or {value2}s", "After …ms or …s"),
    ("Got %r (%T), not %c: %w", "Got {value1} ({value2}), not {value3}: {value4}", "Got …, not …"),
    ("Use %[2]s, not %[1]d", "Use {value2}, not {value1}", "Use …, not …"),
    ("Hi %<name>s", "Hi {name}", "Hi …"),
    ("Hi %sender%.", "Hi {sender}.", "Hi …"),
    ("Hi %1!s! there", "Hi {value1} there", "Hi … there"),
    ("Hi {{- a}}, {{{b}}} or {{c, number}}", "Hi {a}, {b} or {c}", "Hi …, … or …"),
    ("{項目} is over {上限}: {項目}", "{value1} is over {value2}: {value1}", "… is over …"),
    ("Got {n, plural, one {item} other {# items in {box}}}", "Got {n} items in {box}", "Got … items in …"),
    ("Got {0,choice,0#none|1<{0} files}", "Got {value1}", "Got …"),
    ("50%sure of List<String> in a%2cb%20for%e3%81", None, "50%sure of List<String> in a%2cb%20for%e3%81"),
]


def test_every_spelling(project):
    bundle = {f"M{index}": row[0] for index, row in enumerate(MESSAGES)}
    entries = run_import(project, {"en.json": bundle}, "--status=400").entries
    found = [
        (bundle[key], entries[key].get("detail", {}).get("en"), entries[key]["title"]["en"]) for key in bundle
    ]
    assert found == MESSAGES
    assert run_import(project, ["en.json"]).counts == {"unchanged": len(MESSAGES)}


@given(st.lists(st.sampled_from(["{", "}", "{}", "{a}", "\\", "%s", "%", "<a>", "(", ")", "a", " ", ":"])))
def test_no_title_holds_a_placeholder(parts):
    assert placeholders(without_placeholders("".join(parts))) == []
    assert set(placeholders(with_named_placeholders("".join(parts), {"a"}))).isdisjoint({"a"})


def test_placeholders_that_differ_between_languages(project):
    bundles = {"ja.json": {"A": "不正です。({} {})"}, "en.json": {"A": "Invalid. ({})"}}
    result = run_import(project, bundles, "--status=400")
    assert result.entries["A"]["title"] == {"en": "Invalid.", "ja": "不正です。"}
    assert result.entries["A"]["detail"] == {"en": "Invalid. ({value1})"}
    assert "the `ja` message is left out" in result.found("placeholder-mismatch")[0][1]


def test_languages_that_come_one_by_one_are_sent_with_values(project):
    run_import(project, {"ja.json": {"A": "{1} に {0} はありません"}}, "--status=404")
    run_import(project, {"en.json": {"A": "No %s in %s"}})
    succeed(project, "export", "catalog", "--out", "catalog.json")
    problem = Catalog.load(project / "catalog.json").error("A", value1="x", value2="y").problem
    assert (problem.code, problem.message("en"), problem.message("ja")) == (
        "A",
        "No x in y",
        "y に x はありません",
    )


def test_an_entry_with_the_source_s_own_placeholders_is_brought_up_to_date(project):
    files = {
        "A.yaml": "status: 400\ntitle:\n  en: Key {} is bad  # seen\n  ja: 自分の題です\n",
        "B.yaml": "status: 400\ntitle: B\ndetail: No {name}\nparams: [name]\n",
    }
    write(project / "registry/problems", files)
    bundles = {"en.json": {"A": "Key {} is bad", "B": "No {}"}, "ja.json": {"A": "{}が不正", "B": "{}なし"}}
    entries = run_import(project, bundles).entries
    assert entries["A"] == {
        "status": 400,
        "code": "A",
        "title": {"en": "Key is bad", "ja": "自分の題です"},
        "detail": {"en": "Key {value1} is bad", "ja": "{value1}が不正"},
        "params": ["value1"],
    }
    assert (entries["B"]["detail"], entries["B"]["params"]) == ("No {name}", ["name"])
    written = snapshot(project)
    assert b"# seen" in written["registry/problems/A.yaml"]
    run_import(project, bundles)
    assert snapshot(project) == written


def test_a_detail_as_the_source_spells_it_gets_its_params(project):
    write(project, {"registry/problems/A.yaml": "status: 400\ntitle: In use\ndetail: Order %1 is locked\n"})
    entry = run_import(project, {"en.json": {"A": "Order %1 is locked"}}).entries["A"]
    assert (entry["title"], entry["detail"]) == ("In use", "Order {value1} is locked")
    assert entry["params"] == ["value1"]
