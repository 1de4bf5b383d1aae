"""One run of `verify` over many responses, in which the repeats of a violation are one finding."""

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

# This limits the findings of each rule. A server that puts an id into its types must not fill the memory.
MAX_FINDINGS = 200


@dataclass(slots=True)
class _Tally:
    """Where a violation first occurred, and how often it did."""

    place: Place
    count: int = 1


class Verification:
    """Collects the violations and the outcomes of all the responses that are added to it."""

    def __init__(self, conformance: Conformance) -> None:
        self.outcomes: dict[Outcome, int] = {"checked": 0, "success": 0, "not understood": 0}
        self._conformance = conformance
        self._registry = conformance.registry
        self._seen: set[str] = set()
        self._tallies: dict[Violation, _Tally] = {}
        self._findings_by_rule: Counter[tuple[str, Severity]] = Counter()

    @property
    def responses(self) -> int:
        """The number of responses that have been added."""
        return sum(self.outcomes.values())

    def add(self, responses: Iterable[RecordedResponse]) -> None:
        found: list[Violation] = []
        check, report = self._conformance.check, found.append
        for response in responses:
            self.outcomes[check(response, report, self._seen)] += 1
            while found:
                violation = found.pop()
                if tally := self._tallies.get(violation):
                    tally.count += 1
                else:
                    self._add_finding(violation, response)

    def _add_finding(self, violation: Violation, response: RecordedResponse) -> None:
        """Count a new violation, on its own or, past the limit, in one finding for the rest of its rule."""
        rule = (violation.rule, violation.severity)
        if self._findings_by_rule[rule] < MAX_FINDINGS:
            self._findings_by_rule[rule] += 1
        else:
            message = f"further faults of this kind, beyond the {MAX_FINDINGS} that are listed"
            violation = Violation(violation.rule, message, "mend those, and run again", violation.severity)
        if violation in self._tallies:
            self._tallies[violation].count += 1
        else:
            self._tallies[violation] = _Tally(response.place)

    def findings(self) -> list[Finding]:
        return [
            Finding(
                tally.place,
                violation.severity,
                violation.rule,
                violation.message + (f" ({tally.count:,} times)" if tally.count > 1 else ""),
                self._hint(violation),
            )
            for violation, tally in self._tallies.items()
        ]

    def coverage(self, place: Place) -> list[Finding]:
        """Report the entries that no response showed, or that no error was checked at all."""
        if not self.outcomes["checked"]:
            message = f"no error was checked among {counted(self.responses, 'response')}"
            return [warning("nothing-checked", place, message, "record requests that fail")]
        # A deprecated entry is meant not to be seen.
        expected = [key for key, entry in self._registry.entries.items() if not entry.deprecated]
        unseen = [key for key in expected if key not in self._seen]
        total = counted(len(expected), "entry", "entries")
        message = f"{len(unseen):,} of {total} never seen: {listed(unseen, most=20)}"
        return [note("never-seen", place, message)] if unseen else []

    @cached_property
    def _registered_names(self) -> dict[str, dict[str, list[str]]]:
        """The names that a hint may suggest, by rule and then by the text that is compared."""
        return {
            # Only the last parts are compared, because any two URIs of one API are alike as a whole.
            "unregistered-type": lists_by_key((_last_part(uri), uri) for uri in self._registry.types),
            "unregistered-code": {code: [code] for code in self._registry.async_errors_by_code},
            "unregistered-field-error": {code: [code] for code in self._registry.field_errors},
        }

    def _hint(self, violation: Violation) -> str:
        """Return a violation's hint, with the registered name that is nearest to an unknown one."""
        if not violation.unknown or not (choices := self._registered_names.get(violation.rule)):
            return violation.hint
        if not (near := nearest(_last_part(violation.unknown), choices, limit=1)):
            return violation.hint
        folder = violation.unknown.rpartition("/")[0]  # Several groups may have a type of that name.
        meant = max(choices[near[0]], key=lambda name: name.rpartition("/")[0] == folder)
        return f"did you mean `{meant}`? If not, {violation.hint}"


def _last_part(uri: str) -> str:
    return uri.partition("?")[0].rstrip("/").replace("#", "/").replace(":", "/").rpartition("/")[2]
