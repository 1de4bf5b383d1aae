"""Running `faultbook import`, and reading what it wrote with a parser that is not ours."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from faultbook.registry.check import check
from faultbook.registry.loader.project import load_project
from support import faultbook, write

PROBLEMS = "registry/problems"


@dataclass
class Imported:
    folder: Path
    code: int
    findings: list
    counts: dict
    output: str

    @property
    def entries(self):
        return entries(self.folder)

    @property
    def settings(self):
        return yaml.safe_load((self.folder / "registry/registry.yaml").read_bytes())

    def found(self, rule):
        """(line, message) of each finding of one rule."""
        return [(each["line"], each["message"]) for each in self.findings if each["rule"] == rule]


def entries(folder, kind=PROBLEMS):
    return {path.stem: yaml.safe_load(path.read_bytes()) for path in Path(folder, kind).glob("*.yaml")}


def run_import(folder, files, *options, code=0):
    """`files` is a mapping to write, or a list of names. The counts must add up, and `check` pass."""
    if isinstance(files, dict):
        write(folder, {name: as_content(content) for name, content in files.items()})
    result = faultbook(folder, "import", "--format", "json", *files, *options)
    assert result.returncode == code, result.stdout + result.stderr
    read, outcomes = re.search(r"([\d,]+) records? read: (.*)", result.stderr).groups()
    counts = {name: int(count.replace(",", "")) for count, name in re.findall(r"(\d[\d,]*) (\w+)", outcomes)}
    assert sum(counts.values()) == int(read.replace(",", ""))
    assert [each for each in check(load_project(folder)).findings if each.severity == "error"] == []
    counts = {name: count for name, count in counts.items() if count}
    return Imported(Path(folder), result.returncode, json.loads(result.stdout), counts, result.stderr)


def refusal(folder, files, *options):
    """The message of an import that cannot run."""
    write(folder, {name: as_content(content) for name, content in files.items()})
    result = faultbook(folder, "import", *files, *options)
    assert result.returncode == 2, result.stdout + result.stderr
    assert not Path(folder, PROBLEMS).exists()
    return result.stderr


def as_content(content):
    return content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
