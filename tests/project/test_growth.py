"""Inputs whose cost once grew with their square, under a cap on CPU time that only linear work meets."""

import json
import resource
import subprocess

import pytest

from support import BIN, SETTINGS, write

SIZE = 12_000


def run_capped(project, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [BIN / "faultbook", *arguments, "--format", "json"]
    result = subprocess.run(command, cwd=project, preexec_fn=cap, capture_output=True, text=True)
    assert result.returncode in (0, 1), result.stderr
    return result


def test_each_entry_has_an_unknown_related(project):
    entry = "status: 404\ntitle: {{en: A, ja: あ}}\nrelated: [ordr-{}-gone]\n"
    write(project, {f"registry/problems/order-{n}-gone.yaml": entry.format(n) for n in range(SIZE)})
    findings = json.loads(run_capped(project, "check").stdout)
    hints = {finding["file"]: finding["hint"] for finding in findings if finding["rule"] == "unknown-target"}
    assert len(hints) == SIZE
    for n in (0, 10, 100):  # Only the first 200, in the order of their files, get a suggestion.
        assert hints[f"registry/problems/order-{n}-gone.yaml"] == f"did you mean `order-{n}-gone`?"


def test_each_member_is_misspelt(project):
    members = "".join(f"  limit_{n}_left: {{}}\n" for n in range(2 * SIZE))
    entry = "status: 404\ntitle: A\nmembers:\n" + "".join(f"  - limt_{n}_left\n" for n in range(2 * SIZE))
    write(
        project,
        {"registry/registry.yaml": f"{SETTINGS}members:\n{members}", "registry/problems/a.yaml": entry},
    )
    hints = [finding["hint"] for finding in json.loads(run_capped(project, "check").stdout)]
    assert "did you mean `limit_98_left`?" in hints


@pytest.mark.parametrize("column", ["tags", "cause"])
def test_rows_of_one_code_each_add_an_item(project, column):
    rows = "".join(f"E1,400,Bad,t{n}\n" for n in range(50_000))
    write(project, {"a.csv": f"code,status,title,{column}\n{rows}"})
    assert "49,999 merged" in run_capped(project, "import", "a.csv").stderr
    assert (project / "registry/problems/E1.yaml").read_text().count("- t") == 50_000
