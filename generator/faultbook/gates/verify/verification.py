"""A run over many responses, with repeats of a fault counted as one finding."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from faultbook.common.findings import Finding, Place, Severity, note, warning
from faultbook.common.mappings import lists_by_key
from faultbook.common.report import counted
from faultbook.common.suggest import listed, nearest
from faultbook.gates.verify.conformance import Conformance, Outcome
from faultbook.gates.verify.violations import Violation
from faultbook.recordings.response import RecordedResponse

# Per rule. A server that puts an id into its types must not fill the memory.
MAX_GROUPS = 200


@dataclass(slots=True)
class _Group:
    place: Place  # of the first occurrence
    count: int = 1


class Verification:
    def __init__(self, conformance: Conformance) -> None:
        self.outcomes: dict[Outcome, int] = {"checked": 0, "success": 0, "not understood": 0}
        self._conformance = conformance
        self._registry = conformance.registry
        self._seen: set[str] = set()
        self._groups: dict[Violation, _Group] = {}
        self._sizes: Counter[tuple[str, Severity]] = Counter()

    @property
    def responses(self) -> int:
        return sum(self.outcomes.values())

    def add(self, responses: Iterable[RecordedResponse]) -> None:
        found: list[Violation] = []
        check, report = self._conformance.check, found.append
        for response in responses:
            self.outcomes[check(response, report, self._seen)] += 1
            while found:
                fault = found.pop()
                if group := self._groups.get(fault):
                    group.count += 1
                else:
                    self._open_group(fault, response)

    def _open_group(self, fault: Violation, response: RecordedResponse) -> None:
        kind = (fault.rule, fault.severity)
        if self._sizes[kind] < MAX_GROUPS:
            self._sizes[kind] += 1
        else:
            message = f"further faults of this kind, beyond the {MAX_GROUPS} that are listed"
            fault = Violation(fault.rule, message, "mend those, and run again", fault.severity)
        if fault in self._groups:
            self._groups[fault].count += 1
        else:
            self._groups[fault] = _Group(response.place)

    def findings(self) -> list[Finding]:
        return [
            Finding(
                group.place,
                fault.severity,
                fault.rule,
                fault.message + (f" ({group.count:,} times)" if group.count > 1 else ""),
                self._hint(fault),
            )
            for fault, group in self._groups.items()
        ]

    def coverage(self, place: Place) -> list[Finding]:
        """What the recordings leave unchecked."""
        if not self.outcomes["checked"]:
            message = f"no error was checked among {counted(self.responses, 'response')}"
            return [warning("nothing-checked", place, message, "record requests that fail")]
        # A deprecated entry is meant not to be seen.
        expected = [key for key, entry in self._registry.entries.items() if not entry.deprecated]
        unseen = [key for key in expected if key not in self._seen]
        message = (
            f"{len(unseen):,} of {counted(len(expected), 'entry', 'entries')} never seen: {listed(unseen)}"
        )
        return [note("never-seen", place, message)] if unseen else []

    @cached_property
    def _names(self) -> dict[str, dict[str, list[str]]]:
        return {
            # By the last part alone: any two URIs of one API are alike as a whole.
            "unregistered-type": lists_by_key((_last_part(uri), uri) for uri in self._conformance.types),
            "unregistered-code": {error.code: [error.code] for error in self._registry.async_errors},
            "unregistered-field-error": {code: [code] for code in self._registry.field_errors},
        }

    def _hint(self, fault: Violation) -> str:
        if not fault.unknown:
            return fault.hint
        choices = self._names[fault.rule]
        if not (near := nearest(_last_part(fault.unknown), choices, limit=1)):
            return fault.hint
        folder = fault.unknown.rpartition("/")[0]  # groups may share a name
        meant = max(choices[near[0]], key=lambda name: name.rpartition("/")[0] == folder)
        return f"did you mean `{meant}`? If not, {fault.hint}"


def _last_part(uri: str) -> str:
    return uri.partition("?")[0].rstrip("/").replace("#", "/").replace(":", "/").rpartition("/")[2]
