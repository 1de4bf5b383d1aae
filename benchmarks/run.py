"""Run the benchmarks, on Linux, and print their tables. `scripts/benchmark.py` installs the peers."""

import argparse
import compileall
import os
import platform
import tempfile
from pathlib import Path

import bundle
import content
import drift
import finding
import interfaces
import loading
import peers
import scaling
import translating

import faultbook

TABLES = {
    "peers": peers,
    "scaling": scaling,
    "interfaces": interfaces,
    "bundle": bundle,
    "finding": finding,
    "loading": loading,
    "translating": translating,
    "drift": drift,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=TABLES, action="append", help="just this table; may be repeated")
    parser.add_argument("--runs", type=int, default=5, help="runs behind each median (default: 5)")
    parser.add_argument("--project", type=Path, metavar="DIR", help="the peers on this registry's content")
    parser.add_argument("--samples", type=Path, metavar="DIR", help="other teams' errors, for two tables")
    args = parser.parse_args()
    # As pip does on installing. Under PYTHONDONTWRITEBYTECODE, each run would compile a checkout anew.
    compileall.compile_dir(Path(faultbook.__file__).parent, quiet=1)
    cores = len(os.sched_getaffinity(0))
    print(f"{cores} cores, Python {platform.python_version()}, medians of up to {args.runs} runs")
    for name in ["peers"] if args.project else args.only or TABLES:
        table = TABLES[name]
        print(f"\n| {' | '.join(table.HEAD)} |\n|{'---|' * len(table.HEAD)}")
        with tempfile.TemporaryDirectory(prefix="faultbook-benchmark-") as work:
            if args.project:
                rows = peers.large_rows(Path(work), args.runs, content.entries_of(args.project))
            elif table is finding:
                rows = finding.rows(Path(work), args.samples)
            elif table is translating:
                rows = translating.rows(Path(work), args.samples)
            else:
                rows = table.rows(Path(work), args.runs)
            for row in rows:
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
