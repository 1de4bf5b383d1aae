"""`--accept` loses nothing, and covers whatever can fail a run."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from faultbook.common.file_sources import DiskFolder
from faultbook.gates.diff.accepted import Acceptance, add_accepted, read_accepted
from faultbook.registry.loader.project import load_project
from faultbook.translations.status import accept, select, survey
from support import ENTRY, succeed, write
from support.gates import commit, findings_of, put_registry, rules

NAMES = [f"n{number}" for number in range(24)]


def in_parallel(work):
    start = Barrier(len(NAMES), timeout=60)

    def run(name):
        start.wait()
        work(name)

    with ThreadPoolExecutor(len(NAMES)) as pool:
        list(pool.map(run, NAMES))


def test_parallel_runs_keep_every_accepted_change(tmp_path):
    # A long file keeps each run between reading and writing for a while.
    earlier = "format: 1\naccepted:\n" + "  - {change: old, reason: Spent.}\n" * 1000
    write(tmp_path, {"faultbook-accepted.yaml": earlier})
    in_parallel(lambda name: add_accepted(tmp_path, Acceptance(name, "Unused.")))
    assert sorted(item.change for item in read_accepted(DiskFolder(tmp_path))[1000:]) == sorted(NAMES)


def test_parallel_runs_keep_every_accepted_translation(project):
    loaded = load_project(write(project, {f"registry/problems/{name}.yaml": ENTRY for name in NAMES}))
    in_parallel(lambda name: accept(loaded, select(loaded, [name], None)))
    [coverage], _ = survey(loaded, select(loaded, [], "ja"))
    assert (coverage.total.total(), coverage.missing, coverage.unaccepted) == (len(NAMES), [], [])


def test_a_warning_can_be_accepted(tmp_path):
    commit(put_registry(tmp_path))
    put_registry(tmp_path, {"problems/quota": {"status": 429, "title": "Quota", "retry": "never"}})
    code, findings = findings_of(tmp_path, "diff", "main", "--strict")
    assert (code, rules(findings)) == (1, ["retry-stricter", "type-added"])
    change = "retry-stricter:quota:429:after-delay:never"
    succeed(tmp_path, "diff", "main", "--strict", "--accept", change, "--reason", "No SDK has shipped.")
