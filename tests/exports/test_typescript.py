import json
import re
import shutil
from pathlib import Path

import pytest

from support import ENTRY, ROOT, SETTINGS, copy_reference, make_project, program, succeed, write
from support.exports import NASTY, awkward_project, compile_module, run, tsc

STRICTEST = """
    --declaration --erasableSyntaxOnly --exactOptionalPropertyTypes --isolatedModules --noImplicitOverride
    --noImplicitReturns --noPropertyAccessFromIndexSignature --noUncheckedIndexedAccess --noUnusedLocals
    --noUnusedParameters --verbatimModuleSyntax
"""
TYPED_USE = """\
import type { Everything } from "./awkward.mjs";
import { type Problem, ProblemType, decideRetry, retryingFetch } from "./errors.mjs";

export const drop_in: typeof fetch = retryingFetch({ fetch });

// @ts-expect-error: a time names its unit
retryingFetch({ timeout: 1 });
// @ts-expect-error: so does one for a single request
retryingFetch({ timeoutMs: 1 })("/", { method: "GET", timeout: 1 });
// @ts-expect-error: and one in a budget
retryingFetch({ budget: { attempts: 2, totalWait: 1 } });
// @ts-expect-error: and one in a decision
decideRetry("lost", { method: "GET", waitedMs: 1 }).delay;

export function narrow(problem: Problem): string | undefined {
  switch (problem.type) {
    case ProblemType.UnprocessableEntity:
      return problem.extensions.admission_constant;
    case "https://developers.deepframe.cloud/errors/validation-error":
      return problem.extensions.errors?.[0]?.pointer;
    case ProblemType.Conflict:
      // @ts-expect-error: not a member of this type
      return problem.extensions.admission_constant;
    case "https://developers.deepframe.cloud/errors/not-listed-yet":
    default:
      return problem.extensions.request_id;
  }
}

export function members({ extensions }: Everything): (string | number | undefined)[] {
  // @ts-expect-error: not one of its values
  if (extensions.plan === "gold") return [];
  return [extensions.tree?.children?.[0]?.name, extensions.scoped?.[0], extensions["violated-policies"]];
}
"""


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typescript")
    # Every name that the module itself uses is a slug too.
    source = "".join(path.read_text() for path in (ROOT / "templates/exports/typescript").iterdir())
    projects = {
        "errors": copy_reference(tmp_path_factory.mktemp("reference")),
        "awkward": awkward_project(tmp_path_factory.mktemp("awkward"), re.findall(r"\b[A-Z]\w+", source)),
        "empty": make_project(tmp_path_factory.mktemp("empty")),
    }
    for name, project in projects.items():
        succeed(project, "export", "typescript", "--out", folder / f"{name}.mts")
    succeed(projects["errors"], "export", "typescript", "--locales", "ja", "--out", folder / "ja.mts")
    compile_module(
        write(folder, {"use.mts": TYPED_USE}),
        "awkward.mts",
        "empty.mts",
        "ja.mts",
        "use.mts",
        *STRICTEST.split(),
    )
    return folder


def test_it_compiles_with_no_other_option(modules, tmp_path):
    shutil.copy(modules / "errors.mts", tmp_path / "errors.ts")
    tsc(tmp_path, "errors.ts")
    code = """
        const { ProblemError, parseProblem } = require("./errors.js");
        const error = new ProblemError(parseProblem(404, null, '{"detail": "a\\\\nb"}'));
        console.log(error instanceof ProblemError, error.message);
    """
    assert run([program("node"), "-e", code], tmp_path) == "true 404 Not Found: a\ufffdb (about:blank)\n"


def test_every_slug_works_and_text_stays_text(modules):
    code = """
        import { AsyncCode, ProblemType, parseAsyncFailure, parseProblem } from "./awkward.mjs";
        import { pageOf, titleOf } from "./awkward.mjs";
        const parse = (type) => parseProblem(409, {}, JSON.stringify({ type }));
        const problems = Object.values(ProblemType).map(parse);
        const failures = Object.values(AsyncCode).map((code) => parseAsyncFailure({ error: { code } }));
        const row = (error) => [pageOf(error, "ja-JP"), [titleOf(error), pageOf(error, "fr")]];
        console.log(JSON.stringify(Object.fromEntries([...problems, ...failures].map(row))));
    """
    found = json.loads(run([program("node"), "--input-type=module", "-e", code], modules))
    for key in ("404", "None", "import", "a.b", "a-b", "__proto__", "everything", "async/None", "async/a.b"):
        page = f"https://docs.acme.example/errors/{key}/"
        assert found[page.replace("/errors/", "/ja/errors/")] == [NASTY, page]


def test_a_registry_without_asynchronous_errors_has_no_code_for_them(modules):
    has_code = {
        name: "Async" in (modules / f"{name}.mts").read_text("utf-8") for name in ("empty", "awkward")
    }
    assert has_code == {"empty": False, "awkward": True}


def test_a_large_registry_compiles(project):
    names = [f"member{number}" for number in range(1500)]
    members = json.dumps({name: {"schema": {"type": "string"}} for name in names}, indent=1)
    write(project, {"registry/registry.yaml": f"{SETTINGS}members: {members}"})
    write(project, {f"registry/problems/{name}.yaml": f"{ENTRY}members: [{name}]" for name in names})
    write(project, {f"registry/async/{name}.yaml": "title: {en: T, ja: T}" for name in names})
    succeed(project, "export", "typescript", "--out", "errors.mts")
    compile_module(project)


def test_fetch_against_a_real_server(modules):
    shutil.copy(Path(__file__).with_name("fetching.mjs"), modules)
    report = run([program("node"), "--expose-gc", "--test-reporter=tap", "fetching.mjs"], modules)
    assert re.search(r"# pass [1-9]\d*\n# fail 0\n# cancelled 0", report)
