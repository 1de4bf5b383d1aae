"""Each command on a small registry, a large one, and one ten times as large."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import content
from measure import BIN, Command, medians, verdict

HEAD = ("Command", "20 entries", "2,000 entries", "20,000 entries", "Last step", "Target")
_MOST = 11
_TEMPLATE = "{% for each in catalog.problems %}{{ each.title | localised | quoted }}\n{% endfor %}"
_IMPORT = "import openapi.yaml"


def rows(work: Path, runs: int) -> Iterator[tuple[str, ...]]:
    sizes = [_commands(work, count) for count in (20, 2000, 20_000)]
    for name in sizes[0]:
        times = medians([commands[name] for commands in sizes], runs)
        growth = times[2] / times[1]
        target = verdict(f"at most {_MOST}x", growth <= _MOST)
        yield f"`{name}`", *(f"{each:.2f} s" for each in times), f"{growth:.1f}x", target
    for name, target, limits in (("build", "500 MB and 1 GB", (500, 1000)), (_IMPORT, "700 MB", (700, 700))):
        peaks = [commands[name].peak_megabytes() for commands in sizes]
        yield (
            f"`{name}`, peak memory",
            *(f"{each:.0f} MB" for each in peaks),
            f"{peaks[2] / peaks[1]:.1f}x",
            verdict(target, peaks[1] < limits[0] and peaks[2] < limits[1]),
        )


def _commands(work: Path, count: int) -> dict[str, Command]:
    made = content.entries(count)
    project = content.write_registry(work / f"scale-{count}", made)
    content.write_api(project / "api.yaml", made)
    content.write_csv(project / "errors.csv", made)
    (project / "mine").mkdir()
    (project / "mine/errors.txt.jinja").write_text(_TEMPLATE, encoding="utf-8")
    for kind, file in (("catalog", "catalog.json"), ("openapi", "openapi.yaml")):
        export = [BIN / "faultbook", "export", kind, "--out", file]
        subprocess.run(export, cwd=project, check=True, capture_output=True)
    lines = [
        "build",
        "check",
        "diff catalog.json",
        "export catalog --out out/catalog.json",
        "export openapi --out out/errors.yaml",
        "export openapi --for api.yaml --out out/public.yaml",
        "export python --out out/acme_errors",
        "export typescript --out out/errors.ts",
        "export go --out out/apierrors",
        # A Java package holds fewer entries than the largest registry has.
        "export java --group billing --out out/java --package example.acme",
        "export markdown --out out/pages",
        "export template mine --out out/mine",
    ]
    commands = {line.partition(" --out")[0]: Command(project, ["faultbook", *line.split()]) for line in lines}
    empty = content.write_registry(work / f"import-{count}", [])

    def empty_registry() -> None:
        shutil.move(empty / "registry", tempfile.mkdtemp(dir=work))
        content.write_registry(empty, [])

    return commands | {
        f"import {file}": Command(empty, ["faultbook", "import", str(project / file)], empty_registry)
        for file in ("errors.csv", "openapi.yaml")
    }
