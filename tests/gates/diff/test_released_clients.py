"""Whenever `diff --strict` passes a random edit, the Python exports before and after it agree.

Set FAULTBOOK_EDITS to try more edits than the usual few hundred.
"""

import copy
import importlib.util
import inspect
import json
import os
import random
import re
import sys
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest

from faultbook.common.file_sources import DiskFolder, Edited
from faultbook.exports import Job, render, to_python
from faultbook.exports.public_names import PUBLIC_NAMES
from faultbook.gates.diff.compare import compare
from faultbook.registry.check import check
from faultbook.registry.loader.project import load_project
from faultbook.yaml_files.writer import dump_yaml
from support import make_project
from support.gates import BASE, REGISTRY, commit, findings_of, put_registry, rules

EDITS = int(os.environ.get("FAULTBOOK_EDITS", 240))
EDITS_OF_ONE_REGISTRY = 12

# Many of these give one identifier in some language.
WRITTEN_SLUGS = """
    declined billing/declined billing-declined billing_declined shop/declined busy billing/busy err-busy
    new-busy not-found shop/not-found limit-member problem problem-problem failed shop-failed type-error
"""
WRITTEN_ASYNC_NAMES = "failed billing/failed shop/failed shop_failed broken shop/broken E1 declined"
WRITTEN_VALUES = """
    limit Limit amount max_size maxSize max-size request_id requestId Requestid code errno class class_ args
    status_code locale locale_ error error_member
"""
SLUGS, ASYNC_NAMES, VALUES = map(str.split, (WRITTEN_SLUGS, WRITTEN_ASYNC_NAMES, WRITTEN_VALUES))
STATUSES = [400, 404, 409, 429, 500, 503]
POLICIES = ["never", "after-change", "after-delay", "backoff", "if-safe"]
CARD = {"type": "object", "properties": {"id": {"type": "string"}}}
# Each schema with values that meet it.
SCHEMAS = [
    ({"type": "string"}, ["a"]),
    ({"type": "integer"}, [1]),
    ({"type": "number"}, [1, 1.5]),
    ({"type": ["string", "null"]}, ["a", None]),
    ({"type": "string", "enum": ["a"]}, ["a"]),
    ({"enum": ["a"]}, ["a"]),
    ({}, ["a", 1]),
    ({"type": "array", "items": CARD}, [[{"id": "a"}]]),
    ({"type": "array", "items": {"$ref": "#/$defs/card"}, "$defs": {"card": CARD}}, [[{"id": "a"}]]),
]


class Editor:
    """Random edits of a registry's files. Each method whose name starts with `edit_` is one kind."""

    def __init__(self, chance, files):
        self.chance, self.files = chance, copy.deepcopy(files)
        self.pick = chance.choice
        self.settings = self.files["registry"]

    def edit(self, times):
        kinds = [name for name in dir(self) if name.startswith("edit_")]
        done = 0
        while done < times:
            before = copy.deepcopy(self.files)
            with suppress(IndexError, KeyError):  # the registry has nothing of that kind to edit
                getattr(self, self.pick(kinds))()
            done += self.files != before
        return self.files

    def file(self, folder=("problems/", "async/"), having=None):
        names = [name for name in self.files if name.startswith(folder)]
        return self.pick([name for name in names if not having or self.files[name].get(having)])

    def entry(self, folder=("problems/", "async/"), having=None):
        return self.files[self.file(folder, having)]

    def free_name(self, like):
        folder, names = ("async/", ASYNC_NAMES) if like.startswith("async/") else ("problems/", SLUGS)
        return self.pick([folder + name for name in names if folder + name not in self.files])

    def definition(self):
        return {"schema": copy.deepcopy(self.pick(SCHEMAS)[0])}

    def set_or_drop(self, holder, field, values):
        if holder.pop(field, None) is None or self.chance.random() < 0.5:
            holder[field] = self.pick(values)

    @staticmethod
    def earlier_name(successor):
        return {"deprecated": {"replaced_by": successor.removeprefix("problems/")}}

    def edit_add_problem(self):
        self.files[self.free_name("problems/")] = {"status": self.pick(STATUSES), "title": "A"}
        if self.chance.random() < 0.5:
            self.entry(list(self.files)[-1])["code"] = self.pick(["1", "2", "E1"])

    def edit_add_async_error(self):
        self.files[self.free_name("async/")] = {"title": "A"}

    def edit_remove(self):
        del self.files[self.file()]

    def edit_rename(self):
        old = self.file()
        new = self.free_name(old)
        self.files[new], self.files[old] = self.files[old], self.earlier_name(new)

    def edit_move(self):
        old = self.file()
        moved = self.files[self.free_name(old)] = self.files.pop(old)
        if old.startswith("problems/"):
            moved.setdefault("type", BASE + old.removeprefix("problems/"))

    def edit_add_earlier_name(self):
        successor = self.file()
        self.files[self.free_name(successor)] = self.earlier_name(successor)

    def edit_successor(self):
        old = self.file(having=self.pick(["deprecated", None]))
        self.files[old] = self.earlier_name(self.file(old.partition("/")[0]))

    def edit_restore(self):
        old = self.file(having="deprecated")
        successor = self.files[old]["deprecated"]["replaced_by"]
        self.files[old] = copy.deepcopy(self.files.get(successor) or self.files[f"problems/{successor}"])

    def edit_deprecate(self):
        self.entry(having="title").setdefault("deprecated", {"since": "2"})

    def edit_code(self):
        self.set_or_drop(self.entry("problems/"), "code", ["1", "2", "E1"])

    def edit_code_member(self):
        self.set_or_drop(self.settings, "code_member", ["errno", "code"])

    def edit_integer_codes(self):
        self.settings["members"][self.settings.get("code_member", "code")] = {"schema": {"type": "integer"}}

    def edit_status(self):
        self.entry("problems/")["status"] = self.pick(STATUSES)

    def edit_other_statuses(self):
        self.set_or_drop(self.entry("problems/"), "other_statuses", [[status] for status in STATUSES])

    def edit_policy(self):
        self.set_or_drop(self.entry("problems/"), "retry", POLICIES)

    def edit_status_policy(self):
        rows = [{str(status): {"retry": policy}} for status in STATUSES for policy in POLICIES]
        self.set_or_drop(self.settings, "statuses", rows)

    def edit_add_param(self):
        self.entry().setdefault("params", {})[self.pick(VALUES).replace("-", "_")] = self.definition()

    def edit_param(self):
        params = self.entry(having="params")["params"]
        self.set_or_drop(params, self.pick(list(params)), [self.definition()])

    def edit_define_member(self):
        name = self.pick(VALUES)
        self.settings["members"].setdefault(name, self.definition())
        if self.chance.random() < 0.7:
            self.entry("problems/").setdefault("members", {})[name] = self.pick(["required", "optional"])

    def edit_member_schema(self):
        self.pick(list(self.settings["members"].values())).update(self.definition())

    def edit_common(self):
        self.set_or_drop(self.pick(list(self.settings["members"].values())), "common", [True])

    def edit_member_use(self):
        uses = self.entry("problems/").setdefault("members", {})
        self.set_or_drop(uses, self.pick(list(self.settings["members"])), ["required", "optional"])

    def edit_param_to_member(self):
        entry = self.entry("problems/", having="params")
        name, definition = entry["params"].popitem()
        self.settings["members"].setdefault(name, definition)
        entry.setdefault("members", {})[name] = "required"

    def edit_member_to_param(self):
        entry = self.entry("problems/", having="members")
        name, _ = entry["members"].popitem()
        entry.setdefault("params", {})[name] = {"schema": self.settings["members"][name]["schema"]}
        if self.chance.random() < 0.5:
            del self.settings["members"][name]

    def edit_text(self):
        self.set_or_drop(self.entry(), self.pick(["detail", "description"]), ["One.", "Another."])


def loaded(folder, files, like=None):
    """Return the project, and whether `check` passes it."""
    contents = {f"registry/{name}.yaml": dump_yaml(data).encode() for name, data in files.items()}
    project = load_project(Edited(DiskFolder(folder), contents), like=like)
    return project, all(finding.severity != "error" for finding in check(project).findings)


def random_registry(folder, chance):
    files = {"registry": {"name": "A", "base_uri": BASE, "locales": ["en"], "members": {}}}
    editor = Editor(chance, files)
    editor.edit_add_problem()
    files = editor.files
    project, _ = loaded(folder, files)
    for _ in range(20):
        editor = Editor(chance, files)
        if chance.random() < 0.25:
            editor.edit_add_problem()
        edited, is_sound = loaded(folder, editor.edit(1), project)
        if is_sound and edited.registry.problems:
            files, project = editor.files, edited
    return files, project


compiled = cache(lambda source: compile(source, "export", "exec"))


def imported(registry):
    """Export the package, and import it from memory."""
    sources = to_python.package(registry, "en", client_only=True).files

    class Finder:
        def find_spec(self, name, *_):
            if name.partition(".")[0] != "released":
                return None
            is_package = "/".join([*name.split(".")[1:], "__init__.py"]) in sources
            return importlib.util.spec_from_loader(name, self, is_package=is_package)

        def create_module(self, spec):
            return None

        def exec_module(self, module):
            path = "".join(f"{part}/" for part in module.__name__.split(".")[1:])
            exec(compiled(sources.get(f"{path}__init__.py") or sources[f"{path[:-1]}.py"]), vars(module))

    sys.meta_path.insert(0, Finder())
    try:
        return importlib.import_module("released")
    finally:
        sys.meta_path.pop(0)
        for name in [name for name in sys.modules if name.partition(".")[0] == "released"]:
            del sys.modules[name]


def value_sets(registry, entry):
    """Yield what a server may give: only what it must, and then everything, with each sample."""
    samples = {
        name: next(values for schema, values in SCHEMAS if schema == definition.schema)
        for name, definition in registry.definitions(entry).items()
        if not (name == registry.code_member and getattr(entry, "type", None) and entry.code)
    }
    yield {name: samples[name][0] for name in entry.value_names if name in samples}
    for position in (0, -1):
        yield {name: values[position] for name, values in samples.items()}


def reading(package, known, status, body):
    """Return what a program that uses the `known` classes learns from a response."""
    problem = package.catalog.parse(status, {}, json.dumps(body))
    error = package.catalog.exception(problem)
    caught = [name for name in known if isinstance(error, getattr(package, name))]
    attributes = sorted({attribute for name in caught for attribute in known[name]})
    return {
        "caught": caught,
        "values": {name: value for name in attributes if (value := getattr(error, name)) is not None},
        "retried": [bool(package.catalog.retry(problem, method=method)) for method in ("GET", "POST")],
    }


def assert_reads_alike(before, after):
    assert before["caught"] == after["caught"]
    assert before["retried"] == after["retried"]
    assert before["values"].items() <= after["values"].items()


def exception_classes(package):
    """Return the name of each exception class, with the attributes that hold its values."""
    classes = {name: getattr(package, name) for name in package.__all__}
    return {
        name: [
            attribute
            for attribute in dir(kind)
            if attribute == "code" or isinstance(getattr(kind, attribute), property)
        ]
        for name, kind in classes.items()
        if inspect.isclass(kind) and issubclass(kind, package.ProblemError)
    }


def calls(function, registry, entry):
    """Yield the keywords of calls that work, from the export's own signature."""
    names = to_python.public_names(registry)
    for values in value_sets(registry, entry):
        keywords = {names[entry.key, name, "keyword"]: value for name, value in values.items()}
        yield keywords
        for word in keywords:
            if inspect.signature(function).parameters[word].default is None:
                yield {other: value for other, value in keywords.items() if other != word}


def assert_compatible(old, released, new):
    current, known, names = imported(new), exception_classes(released), to_python.public_names(old)
    assert {*released.__all__} <= {*current.__all__}
    for name, attributes in known.items():
        assert [attribute for attribute in attributes if not hasattr(getattr(current, name), attribute)] == []

    def present(registry, entry):
        return registry.renamed(registry.entries[entry.key])

    for problem in old.problems:
        was, now = (getattr(package, names[problem.key, "", ""]) for package in (released, current))
        has_own_code = problem in old.problems_by_code.get(problem.code, ())  # or else it is its successor's
        for keywords in calls(was, old, problem):
            for status in problem.statuses:
                sent, sent_now = (kind(status=status, **keywords).problem.as_dict() for kind in (was, now))
                sent.pop("detail", None)
                if sent.get(request_id := released.catalog.request_id_member) is None:
                    sent.pop(request_id, None)  # an adapter fills it in
                assert sent.items() <= sent_now.items()
                untyped = [{name: body[name] for name in body if name != "type"} for body in (sent, sent_now)]
                for body, body_now in [(sent, sent_now), *([untyped] if has_own_code else [])]:
                    expected = reading(released, known, status, body)
                    assert_reads_alike(expected, reading(released, known, status, body_now))
                    assert_reads_alike(expected, reading(current, known, status, body))
        if not problem.renamed_to:  # a server that follows the deprecation raises the present name
            assert present(new, problem).type == problem.type

    for error in old.async_errors:
        name = names[error.key, "", ""]
        assert current.AsyncCode[name] == released.AsyncCode[name]
        was, now = (getattr(package.async_error, name) for package in (released, current))
        for keywords in calls(was, old, error):
            sent, sent_now = was(**keywords), now(**keywords)
            assert sent.keys() <= sent_now.keys()
            assert all(sent[member] == sent_now[member] for member in ("code", *error.params))
            before = released.catalog.parse_async({"error": sent})
            for package, body in ((released, sent_now), (current, sent)):
                after = package.catalog.parse_async({"error": body})
                assert after.extensions == before.extensions
                if before.entry:
                    meant = new.families[f"async/{before.entry.name}"]
                    assert after.entry and after.entry.name in [alias.name for alias in meant]
        if [owner.name for owner in released.catalog.async_errors_by_code.get(error.code, ())] == [
            error.name
        ]:
            values = next(value_sets(old, error))
            assert current.catalog.async_error(error.code, members=values)["code"] == error.code
        if not error.renamed_to:
            assert present(new, error).code == error.code


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_edit_that_passes_keeps_released_programs_working(tmp_path):
    folder, outcomes, broken = make_project(tmp_path), Counter(), []
    for seed in range(EDITS // EDITS_OF_ONE_REGISTRY):
        chance = random.Random(seed)
        files, project = random_registry(folder, chance)
        old, released = project.registry, imported(project.registry)
        for _ in range(EDITS_OF_ONE_REGISTRY):
            edited = Editor(chance, files).edit(chance.choice([1, 1, 2]))
            changed, is_sound = loaded(folder, edited, project)
            if not is_sound:
                compare(changed.registry, old)  # a baseline may hold any fault
                continue
            changes = compare(old, changed.registry)
            passes = not any(change.can_fail for change in changes)
            outcomes[passes] += 1
            try:
                if passes:
                    assert_compatible(old, released, changed.registry)
            except Exception as fault:
                different = [name for name in {*files, *edited} if files.get(name) != edited.get(name)]
                edit = {name: (files.get(name), edited.get(name)) for name in different}
                broken.append(f"seed {seed}: {edit}\n  {[change.id for change in changes]}\n  {fault!r:.400}")
    assert not broken, "\n".join(broken[:20])
    assert min(outcomes[True], outcomes[False]) > EDITS / 5, outcomes


def test_the_names_that_are_compared_are_those_that_the_exports_write(tmp_path):
    values = [name for name in VALUES if name not in ("code", "max-size")]
    values += ["problem", "unwrap", "wait", "with", "marshal_json", "builder"]
    files = {f"problems/{slug}": {"status": 400, "title": "A"} for slug in [*SLUGS, "response", "policy"]}
    files["problems/busy"]["params"] = values
    files["problems/old"] = Editor.earlier_name("busy") | {"params": ["Amount"]}
    files["problems/declined"] |= {"members": ["max-size"], "headers": ["X-A", "X_A"]}
    files["async/failed"] = {"title": "A", "params": ["failure", "locale", "in_language"]}
    members = {"max-size": {"schema": SCHEMAS[-1][0]}}
    files["registry"] = {"name": "A", "base_uri": BASE, "locales": ["en"], "members": members}
    project, is_sound = loaded(make_project(tmp_path), files)
    assert is_sound
    for language, names_of in PUBLIC_NAMES.items():
        out = None if language in ("TypeScript", "OpenAPI") else tmp_path / "sdk"
        output = render(Job(language.lower(), lambda: project, out, package="sdk"))
        source = (b"\n".join(output.files.values()) if out else output.content).decode()
        for named, name in names_of(project.registry).items():
            # A common word may be in the source for another reason, so some must stand beside their value.
            beside = {"field": f' .*`member:"{named.value}"', "accessor": rf'\(\) {{\s.*"{named.value}"'}
            assert re.search(name + beside.get(named.role, r"\b"), source), (language, named)


def test_a_param_gives_way_to_a_member_that_has_its_keyword(tmp_path):
    edits = {
        "registry members.class_": {},
        "problems/invalid members": ["class_"],
        "problems/invalid params": ["class"],
    }
    error = imported(load_project(put_registry(tmp_path, edits)).registry).Invalid(class_=1, class__="a")
    assert error.problem.extensions == {"class_": 1, "class": "a"}


def test_the_hint_for_a_rename_keeps_a_released_client_catching_it(tmp_path):
    released = imported(load_project(commit(put_registry(tmp_path))).registry)
    invalid = REGISTRY["problems/invalid"]

    def is_caught(edits):
        sent = imported(load_project(put_registry(tmp_path, edits)).registry).BadInput().problem.as_dict()
        error = released.catalog.exception(released.catalog.parse(400, {}, json.dumps(sent)))
        return isinstance(error, released.Invalid)

    assert not is_caught(
        {"problems/bad-input": invalid, "problems/invalid": Editor.earlier_name("bad-input")}
    )
    code, [finding] = findings_of(tmp_path, "diff", "main", "--strict")
    assert (code, finding["rule"], finding["severity"]) == (1, "renamed", "warning")
    advice = f"delete this file instead, and write `type: {BASE}invalid` in the file of `bad-input`"
    assert advice in finding["hint"]

    assert is_caught({"problems/bad-input": invalid | {"type": BASE + "invalid"}, "problems/invalid": None})
    accept = ("--accept", "slug-changed:bad-input:invalid", "--reason", "The URI stays.")
    code, findings = findings_of(tmp_path, "diff", "main", "--strict", *accept)
    assert (code, rules(findings)) == (0, ["accepted-break"])
