"""Texts go out to a translator, and come back with some of them edited."""

import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import content
from measure import BIN, Command, verdict

from faultbook.registry.loader.project import load_project
from faultbook.translations.round_trip.files import read_file, write_file
from faultbook.translations.texts import translatables

HEAD = ("Registry", "Format", "Edited", "Export", "Import", "Target")
_MOST_SECONDS = 5


def rows(work: Path, samples: Path | None) -> Iterator[tuple[str, ...]]:
    if samples:
        name, project = "Exastro, 2,238 entries", content.write_registry(work / "exastro", [])
        sources = sorted(samples.resolve().glob("exastro/API_*.json"))
        command = [BIN / "faultbook", "import", *sources, "--status", "400"]
        subprocess.run(command, cwd=project, check=True, capture_output=True)
    else:
        name, project = "2,000 seeded entries", content.write_registry(work / "seeded", content.entries(2000))
    for kind in ("xlsx", "csv", "xlf"):
        for every in (10, 1):
            count, out, back = _trip(project, work / f"{kind}-{every}", kind, every)
            target = verdict(f"{_MOST_SECONDS} s", out + back < _MOST_SECONDS)
            yield name, kind, f"{count:,} texts", f"{out:.2f} s", f"{back:.2f} s", target


def _trip(original: Path, project: Path, kind: str, every: int) -> tuple[int, float, float]:
    shutil.copytree(original, project)
    file, before = project / f"ja.{kind}", _texts(project)
    out = Command(project, ["faultbook", "translations", "--export", file.name]).seconds()
    sent = read_file(file, None, load_project(project))[0]
    edits = {row.id: f"{row.translation}（済）" for row in sent[::every] if row.translation}
    edited = [
        replace(row, translation=edits.get(row.id, row.translation), state="translated") for row in sent
    ]
    write_file(file, edited, load_project(project), "ja")
    back = Command(project, ["faultbook", "translations", "--import", file.name]).seconds()
    if {name for name, values in _texts(project).items() if values != before[name]} != edits.keys():
        raise SystemExit(f"{file}: the texts that changed are not those that were edited")
    return len(edits), out, back


def _texts(project: Path) -> dict[str, object]:
    return {text.id: text.values for text in translatables(load_project(project))}
