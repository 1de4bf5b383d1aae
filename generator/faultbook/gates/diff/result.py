"""The changes since a baseline, as findings that take the team's accepted changes into account."""

import shlex
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from faultbook.common.findings import Finding, Place, UserError, note
from faultbook.common.suggest import did_you_mean
from faultbook.gates.diff.accepted import Acceptance, add_accepted, one_line
from faultbook.gates.diff.baseline import WORKING_TREE, Baseline
from faultbook.gates.diff.changes import KINDS, Change
from faultbook.gates.diff.compare import compare
from faultbook.registry.loader.discover import ENTRY_FOLDERS, FOLDER
from faultbook.registry.model import ASYNC_PREFIX


@dataclass(frozen=True)
class DiffResult:
    """The result of `diff`: every change since the baseline, and the acceptances that still count."""

    baseline: Baseline
    newer: Baseline  # This is the project as it is, unless two releases are compared.
    changes: list[Change]
    accepted: dict[str, Acceptance]  # The keys are the ids of changes.

    def findings(self) -> list[Finding]:
        return [*self.baseline.findings, *self.newer.findings, *map(self._finding, self.changes)]

    def _finding(self, change: Change) -> Finding:
        severity, message, hint = KINDS[change.kind]
        words = {name: getattr(change, name) for name in ("part", "old", "new", "cause")}
        words["entry"] = change.key.removeprefix(ASYNC_PREFIX)
        rule, message, hint = change.kind, message.format_map(words), hint.format_map(words)
        project = self.newer.project
        place = self._place(change)
        if project and change.key in project.whole.documents and change.key not in project.documents:
            rule, message = "made-internal", f"`{words['entry']}` was published, and is now internal"
            hint = "clients hold its URI and its code: keep it public, and mark it `deprecated`"
            place = Place(project.whole.documents[change.key].file)
        elif change.successor:
            successor = change.successor.removeprefix(ASYNC_PREFIX)
            rule, message = "probable-rename", f"{message}: it was probably renamed to `{successor}`"
            hint = f"keep the old file, with only `deprecated: {{replaced_by: {successor}}}` in it"
        if change.can_fail:
            if acceptance := self.accepted.get(change.id):
                return note("accepted-break", place, f"{message}; accepted: {acceptance.reason}")
            if self.newer.name == WORKING_TREE:
                hint += f". If the break is deliberate, add `--accept {shlex.quote(change.id)} --reason TEXT`"
        return Finding(place, severity, rule, message, hint)

    def _place(self, change: Change) -> Place:
        """Return the line that a change is reported at. A removed entry gets the name of its former file."""
        if (project := self.newer.project) is None:
            return Place(self.newer.name)
        document = project.documents.get(change.successor or change.key) if change.key else project.settings
        if document is None:
            folder = "" if change.key.startswith(ASYNC_PREFIX) else ENTRY_FOLDERS["problem"] + "/"
            return Place(f"{FOLDER}/{folder}{change.key}.yaml")
        if not change.at or change.at[0] not in document.data:
            return Place(document.file)
        place = document.place(*change.at)
        return place.without_source() if KINDS[change.kind].severity == "note" else place


def diff_between(baseline: Baseline, newer: Baseline) -> DiffResult:
    """Compare two releases, with the changes that the newer one has accepted."""
    # An item that the baseline has too was for an earlier change, and does not cover that change made again.
    fresh = Counter(newer.acceptances) - Counter(baseline.acceptances)
    changes = compare(baseline.registry, newer.registry)
    return DiffResult(baseline, newer, changes, {acceptance.change: acceptance for acceptance in fresh})


def accept(result: DiffResult, root: Path, change_id: str, reason: str) -> DiffResult:
    """Record a change in the accepted file at `root`, and return the result in which it is accepted."""
    breaking = {change.id for change in result.changes if change.can_fail}
    if change_id not in breaking:
        hint = did_you_mean(
            change_id, breaking - result.accepted.keys(), "run without `--accept` to see the ids"
        )
        raise UserError(f"`{change_id}` is not a breaking change since {result.baseline.name}", hint)
    if change_id in result.accepted:
        return result
    acceptance = Acceptance(change_id, one_line(reason))
    add_accepted(root, acceptance)
    return replace(result, accepted=result.accepted | {change_id: acceptance})
