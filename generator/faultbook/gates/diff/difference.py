"""The changes since a baseline, weighed against what the team has accepted."""

import shlex
from collections import Counter
from dataclasses import dataclass, replace

from faultbook.common.findings import Finding, Place, UserError, note
from faultbook.common.suggest import did_you_mean
from faultbook.gates.diff.accepted import Acceptance, add_accepted, one_line, read_accepted
from faultbook.gates.diff.baseline import Baseline
from faultbook.gates.diff.changes import KINDS, Change
from faultbook.gates.diff.compare import compare
from faultbook.registry.loader.discover import ENTRY_FOLDERS, FOLDER
from faultbook.registry.loader.project import Project
from faultbook.registry.model import ASYNC_PREFIX


@dataclass(frozen=True)
class Difference:
    project: Project
    baseline: Baseline
    changes: list[Change]
    accepted: dict[str, Acceptance]  # by change id

    def findings(self) -> list[Finding]:
        return [*self.baseline.findings, *map(self._finding, self.changes)]

    def _finding(self, change: Change) -> Finding:
        severity, message, hint = KINDS[change.kind]
        words = {name: getattr(change, name) for name in ("part", "old", "new", "cause")}
        words["entry"] = change.key.removeprefix(ASYNC_PREFIX)
        rule, message, hint = change.kind, message.format_map(words), hint.format_map(words)
        if change.successor:
            successor = change.successor.removeprefix(ASYNC_PREFIX)
            rule, message = "probable-rename", f"{message}: it was probably renamed to `{successor}`"
            hint = f"keep the old file, with only `deprecated: {{replaced_by: {successor}}}` in it"
        place = self._place(change)
        if change.can_fail:
            if acceptance := self.accepted.get(change.id):
                return note("accepted-break", place, f"{message}; accepted: {acceptance.reason}")
            hint += f". If the break is deliberate, add `--accept {shlex.quote(change.id)} --reason TEXT`"
        return Finding(place, severity, rule, message, hint)

    def _place(self, change: Change) -> Place:
        documents = self.project.documents
        document = documents.get(change.successor or change.key) if change.key else self.project.settings
        if document is None:
            folder = "" if change.key.startswith(ASYNC_PREFIX) else ENTRY_FOLDERS["problem"] + "/"
            return Place(f"{FOLDER}/{folder}{change.key}.yaml")
        if not change.at or change.at[0] not in document.data:
            return Place(document.file)
        place = document.place(*change.at)
        return place.without_source() if KINDS[change.kind].severity == "note" else place


def difference(project: Project, baseline: Baseline) -> Difference:
    # What the baseline had accepted already was for earlier changes, even if one of them comes again.
    fresh = Counter(read_accepted(project.files)) - Counter(baseline.acceptances)
    changes = compare(baseline.registry, project.registry)
    return Difference(project, baseline, changes, {each.change: each for each in fresh})


def accept(found: Difference, change_id: str, reason: str) -> Difference:
    breaking = {change.id for change in found.changes if change.can_fail}
    if change_id not in breaking:
        hint = did_you_mean(
            change_id, breaking - found.accepted.keys(), "run without `--accept` to see the ids"
        )
        raise UserError(f"`{change_id}` is not a breaking change since {found.baseline.name}", hint)
    if change_id in found.accepted:
        return found
    acceptance = Acceptance(change_id, one_line(reason))
    add_accepted(found.project.root, acceptance)
    return replace(found, accepted=found.accepted | {change_id: acceptance})
