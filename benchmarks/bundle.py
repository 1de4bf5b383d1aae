"""What a browser downloads of the TypeScript export, when esbuild bundles and minifies it."""

import gzip
import subprocess
from collections.abc import Iterator
from pathlib import Path

import content
from measure import BIN, verdict

from faultbook.exports.naming import pascal_case

HEAD = ("A page's imports, with 2,000 entries", "Minified", "Gzipped", "Target")
_ESBUILD = Path(__file__).parents[1] / "tests/node_modules/.bin/esbuild"
_HALF = 76  # A bundle that held every text of these entries was 152 kB when gzipped.
_READING = "readProblem, throwIfProblem, isProblem, retryingFetch"


def rows(work: Path, _runs: int) -> Iterator[tuple[str, ...]]:
    if not _ESBUILD.exists():
        yield "not run: `npm install` in tests/ installs esbuild", "", "", ""
        return
    made = content.entries(2000)
    project = content.write_registry(work / "bundle", made)
    for options in (["--out", "all.ts"], ["--out", "ja.ts", "--locales", "ja"]):
        export = [str(BIN / "faultbook"), "export", "typescript", *options]
        subprocess.run(export, cwd=project, check=True, capture_output=True)
    constant = f"ProblemType.{pascal_case(made[0].slug)}"
    pages = (
        ("one `ProblemType`", f'import {{ ProblemType }} from "./all"; console.log({constant})', None),
        ("reading and retrying", f'export {{ {_READING} }} from "./all"', 40),
        (
            "those and `messageOf`, with `--locales ja`",
            f'export {{ {_READING}, messageOf }} from "./ja"',
            _HALF,
        ),
        ("those and `titleOf`", f'export {{ {_READING}, messageOf, titleOf }} from "./ja"', _HALF),
        ("`fieldErrors` alone", 'export { fieldErrors } from "./all"', None),
    )
    for name, source, limit in pages:
        command = [str(_ESBUILD), "--bundle", "--minify", "--format=esm", "--charset=utf8"]
        bundled = subprocess.check_output(command, cwd=project, input=source.encode())
        kilobytes = len(gzip.compress(bundled)) / 1000
        target = verdict(f"under {limit} kB", kilobytes < limit) if limit else ""
        yield name, f"{len(bundled) / 1000:.0f} kB", f"{kilobytes:.1f} kB", target
