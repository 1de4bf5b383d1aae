"""Measuring how finished the entries are, and how many real responses land on a finished one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from faultbook.common.mappings import lists_by_key
from faultbook.gates.verify.conformance import Conformance, project_conformance
from faultbook.gates.verify.violations import Violation
from faultbook.recordings.response import RecordedResponse, is_problem
from faultbook.registry.loader.project import Project
from faultbook.registry.model import Entry, Registry
from faultbook.translations.gaps import Gap, Gaps, gaps_by_key
from faultbook.translations.lock import TranslationState
from faultbook.translations.staleness import accepted_translations
from faultbook.translations.status import LocaleStatus, locale_statuses
from faultbook.translations.texts import entry_texts

_KINDS = {"unregistered-type": "type", "unregistered-code": "code", "code-mismatch": "code"}


class RatedEntry(NamedTuple):
    entry: Entry
    seen: int  # This many responses showed it, under any of its names.
    gaps: Gaps
    lacks: list[Gap]


@dataclass(frozen=True)
class Tally:
    """How many of some entries are finished, and how many have each gap."""

    entries: int
    finished: int
    lacking: Counter[Gap]

    @classmethod
    def of(cls, rated: Sequence[RatedEntry], locale: str | None = None) -> "Tally":
        lacks = [item.gaps.names(locale) if locale else item.lacks for item in rated]
        return cls(len(lacks), lacks.count([]), Counter(gap for gaps in lacks for gap in gaps))

    @property
    def percent(self) -> float:
        return percent(self.finished, self.entries)


@dataclass
class Traffic:
    """What the recordings show. Successful responses are not counted."""

    errors: int = 0
    finished: int = 0  # This many of the errors land on a finished page.
    not_understood: int = 0  # These are neither errors nor known successes.
    seen: Counter[str] = field(default_factory=Counter)
    # Each key is `type` or `code`, and a name. The name is empty for all that are not safe to print.
    unregistered: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def percent(self) -> float:
        return percent(self.finished, self.errors)


@dataclass(frozen=True)
class Coverage:
    """All that a report says. `traffic` is None without recordings."""

    registry: Registry
    entries: list[RatedEntry]  # The most often sent come first, and then those that are nearest to finished.
    total: Tally
    groups: dict[str | None, list[RatedEntry]]
    statuses: list[LocaleStatus]
    traffic: Traffic | None


def percent(part: int, whole: int) -> float:
    """Return a share rounded down to one decimal, so that 100 means all."""
    return 1000 * part // whole / 10 if whole else 100.0


def measure(project: Project, group: str | None, responses: Iterable[RecordedResponse] | None) -> Coverage:
    """Rate the entries. A deprecated one needs no more work, so it counts only if it is still sent."""
    registry, conformance = project.registry, project_conformance(project, group)
    state = accepted_translations(project) or TranslationState()
    statuses = locale_statuses(entry_texts(project, group), registry.locales, registry.locales, state)
    gaps = gaps_by_key(project, statuses)
    traffic = None if responses is None else _traffic(registry, conformance, responses, gaps)
    seen = traffic.seen if traffic else Counter[str]()
    rated = [
        RatedEntry(entry, seen[key], gaps[key], gaps[key].names())
        for key, entry in registry.entries.items()
        if seen[key] or (key in conformance.registry.entries and not entry.deprecated)
    ]
    rated.sort(key=lambda item: (-item.seen, not item.lacks, len(item.lacks)))
    groups = lists_by_key((item.entry.group, item) for item in rated)
    groups = dict(sorted(groups.items(), key=lambda pair: pair[0] or ""))
    return Coverage(registry, rated, Tally.of(rated), groups, statuses, traffic)


def _traffic(
    registry: Registry,
    conformance: Conformance,
    responses: Iterable[RecordedResponse],
    gaps: Mapping[str, Gaps],
) -> Traffic:
    traffic = Traffic()
    present_keys = {key: registry.renamed(entry).key for key, entry in registry.entries.items()}
    finished = {key for key, own in gaps.items() if not own.names()}
    for response in responses:
        found: list[Violation] = []
        sent: set[str] = set()
        outcome = conformance.check(response, found.append, sent)
        unknown = {violation for violation in found if violation.unknown and violation.rule in _KINDS}
        if outcome == "checked" or unknown or is_problem(response):
            keys = {present_keys[key] for key in sent}
            traffic.errors += 1
            # A list of failed resources may hold several errors, and each of them needs its page.
            has_stray = any(violation.rule != "code-mismatch" for violation in unknown)
            traffic.finished += bool(keys) and keys <= finished and not has_stray
            traffic.seen.update(keys)
            traffic.unregistered.update((_KINDS[violation.rule], violation.shown) for violation in unknown)
        elif outcome == "not understood":
            traffic.not_understood += 1
    return traffic
