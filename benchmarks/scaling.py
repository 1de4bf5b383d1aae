"""Each command at 20,000 entries beside itself at 2,000."""

import csv
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import content
from measure import BIN, Command, medians

HEAD = ("Command", "2,000 entries", "20,000 entries", "Ratio", "Target")
_MOST = 11


def rows(work: Path, runs: int) -> Iterator[tuple[str, ...]]:
    small, large = _commands(work, 2000), _commands(work, 20_000)
    for name in small:
        few, many = medians([small[name], large[name]], runs)
        verdict = "met" if many / few <= _MOST else "not met"
        yield (
            f"`{name}`",
            f"{few:.2f} s",
            f"{many:.2f} s",
            f"{many / few:.1f}x",
            f"at most {_MOST}x, {verdict}",
        )
    few, many = small["build"].peak_megabytes(), large["build"].peak_megabytes()
    verdict = "met" if few < 500 and many < 1000 else "not met"
    yield (
        "`build`, peak memory",
        f"{few:.0f} MB",
        f"{many:.0f} MB",
        f"{many / few:.1f}x",
        f"500 MB and 1 GB, {verdict}",
    )


def _commands(work: Path, count: int) -> dict[str, Command]:
    made = content.entries(count)
    project = content.write_registry(work / f"scale-{count}", made)
    subprocess.run(
        [BIN / "faultbook", "export", "catalog", "--out", "catalog.json"],
        cwd=project,
        check=True,
        capture_output=True,
    )
    lines = [
        "build",
        "check",
        "diff catalog.json",
        "export catalog --out out/catalog.json",
        "export openapi --out out/errors.yaml",
        "export python --out out/acme_errors",
        "export typescript --out out/errors.ts",
    ]
    commands = {line.partition(" --")[0]: Command(project, ["faultbook", *line.split()]) for line in lines}
    table = work / f"errors-{count}.csv"
    with table.open("w", encoding="utf-8", newline="") as file:
        texts = [(name, locale) for name in ("title", "description") for locale in content.LOCALES]
        csv.writer(file).writerows(
            [
                ["code", "status", *(f"{name}_{locale}" for name, locale in texts)],
                *(
                    [each.slug, each.fields["status"], *(each.fields[name][locale] for name, locale in texts)]
                    for each in made
                ),
            ]
        )
    empty = content.write_registry(work / f"import-{count}", [])

    def empty_registry() -> None:
        if (empty / "registry/problems").exists():
            shutil.move(empty / "registry/problems", tempfile.mkdtemp(dir=work))

    return commands | {
        "import errors.csv": Command(empty, ["faultbook", "import", str(table)], empty_registry)
    }
