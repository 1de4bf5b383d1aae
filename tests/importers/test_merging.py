"""Import fills what is absent, reports any other difference, and changes that only with --update."""

from pathlib import Path

import pytest

from faultbook.importers.merge import entries, plan, settings
from faultbook.importers.records import Options, Source
from faultbook.importers.saved_sources import Batch
from faultbook.importers.sources.csv_file import read_csv
from faultbook.registry import check
from faultbook.registry.import_options import ImportOptions
from faultbook.registry.loader.project import load_project
from support import snapshot, write
from support.importers import run_import

FILE = "registry/problems/A.yaml"


def planned(project, table, *others):
    source = read_csv(table, "a.csv", Options(("en", "ja")))
    batch = Batch(ImportOptions(status=400), [source, *others])
    return plan.plan_import(load_project(Path(project)), [batch], ImportOptions())


def conflicts(result):
    return [message.split("`")[1] for _, message in result.found("conflict")]


def test_a_difference_is_changed_only_with_update(project):
    text = """\
status: 422  # ours
code: OLD
title: {en: Mine, ja: 題}
description: By a writer.
detail: No {shelf}
params: {shelf: {description: Its id.}}
tags: [ours]
"""
    write(project, {FILE: text})
    table = {"a.csv": "code,status,title,message,tags\nA,409,Theirs,No {shelf} in {store},theirs\n"}
    result = run_import(project, table)
    assert conflicts(result) == ["status", "code", "title.en", "detail.en", "params", "tags"]
    assert (result.counts, (project / FILE).read_text("utf-8")) == ({"differing": 1}, text)

    result = run_import(project, table, "--update")
    assert result.counts == {"updated": 1}
    assert result.entries["A"] == {
        "status": 409,
        "code": "A",
        "title": {"en": "Theirs", "ja": "題"},
        "description": "By a writer.",
        "detail": "No {shelf} in {store}",
        "params": {"shelf": {"description": "Its id."}, "store": {}},
        "tags": ["ours", "theirs"],
    }
    assert "status: 409  # ours" in (project / FILE).read_text("utf-8")
    assert run_import(project, table).counts == {"unchanged": 1}


def test_absent_fields_are_filled_even_where_another_differs(project):
    write(
        project,
        {FILE: "status: 409\ntitle: Mine\n", FILE.replace("A", "B"): "status: 409\ntitle: B\nretry: never\n"},
    )
    table = "code,status,title,title_ja,retry\nA,409,Theirs,題,backoff\nB,409,B,,backoff\n"
    result = run_import(project, {"a.csv": table})
    assert result.entries["A"] == {
        "status": 409,
        "code": "A",
        "title": {"en": "Mine", "ja": "題"},
        "retry": "backoff",
    }
    assert (conflicts(result), result.counts) == (["title.en", "retry"], {"differing": 2})


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("title: A better title\ndetail: No {value1}\nparams: [value1]\n", "No {}"),
        ("title: T\ndetail: No {shelf} in {store}\nparams: [shelf, store, extra]\n", "No %s in %s"),
        ("title: A better title\ndetail: It is gone\ncauses: [Ours]\nother_statuses: [410]\n", "It is gone"),
    ],
)
def test_what_writers_added_is_no_difference(project, entry, message):
    before = snapshot(write(project, {FILE: "status: 400\ncode: A\n" + entry}) / "registry")
    result = run_import(project, {"a.csv": f"code,status,message\nA,400,{message}\n"}, "--update")
    assert (result.counts, snapshot(project / "registry")) == ({"unchanged": 1}, before)


def test_a_translation_takes_the_name_that_a_writer_gave_its_value(project):
    write(project, {FILE: "status: 400\ntitle: T\ndetail: No {name}\nparams: [name]\n"})
    entry = run_import(project, {"ja.json": {"A": "{}なし"}}).entries["A"]
    assert (entry["detail"], entry["params"]) == ({"en": "No {name}", "ja": "{name}なし"}, ["name"])


def test_update_leaves_a_message_whose_translation_would_no_longer_fit(project):
    text = "status: 400\ncode: A\ntitle: T\ndetail:\n  en: No {a}\n  ja: '{a}なし'\nparams: [a]\n"
    write(project, {FILE: text})
    result = run_import(project, {"en.json": {"A": "No {b}"}}, "--update")
    assert (conflicts(result), (project / FILE).read_text("utf-8")) == (["detail.en", "params"], text)
    assert "the source lacks `ja`" in result.findings[0]["hint"]


def test_the_comparison_is_data(project):
    write(project, {FILE: "code: A\nstatus: 404\ntitle: T\ndetail: No {a}\nparams: [a]\n"})
    known, missing = planned(project, "code,status,message\nA,410,No {b}\nB,400,New\n").comparisons
    assert (missing.record.key, missing.record.place.line, missing.document) == ("B", 3, None)
    assert [
        (found.label, found.in_registry, found.in_source, found.place_in(known.document).line)
        for found in known.differences
    ] == [("status", (404,), (410,), 2), ("detail.en", "No {a}", "No {b}", 4), ("params", ["a"], ["b"], 5)]


def test_an_import_that_changes_nothing_neither_edits_nor_checks(project, monkeypatch):
    table = "code,status,message\nA,400,No {a}\nB,400,Plain\n"
    run_import(project, {"a.csv": table})
    for module, name in ((entries, "Editor"), (settings, "Editor"), (check, "new_findings")):
        monkeypatch.delattr(module, name)
    assert planned(project, table).counts.total() == planned(project, table).counts["unchanged"] == 2


def test_gettext_translates_records_and_existing_entries(project):
    write(project, {FILE: "status: 400\ntitle: Lost\ndetail: No {shelf}\nparams: [shelf]\n"})
    translations = {
        "No %(shelf)s": "%(shelf)s なし",
        "Wait %(secs)d s": "%(secs)d 秒待ちます",
        "Sign in": "ログイン",
    }
    gettext = Source("ja.po", "gettext", translations={"ja": translations})
    changes = planned(project, "code,message\nB,Wait %(secs)d s\n", gettext).changes
    edited, new = (change.content.decode() for change in changes)
    assert '  en: No {shelf}\n  ja: "{shelf} なし"\n' in edited
    assert '  en: Wait {secs} s\n  ja: "{secs} 秒待ちます"\n' in new


def test_a_record_with_only_the_code_joins_the_one_that_names_it(project):
    files = {"en.csv": "name,code,message\nNO_SEAT,7,No seat\n", "ja.json": {"7": "満席です"}}
    assert run_import(project, files, "--status=400").entries == {
        "NO_SEAT": {"status": 400, "code": "7", "title": {"en": "No seat", "ja": "満席です"}}
    }
