"""Writing the coverage as one screen of text, as Markdown for a CI summary, or whole as JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from faultbook.common.prose import escaped
from faultbook.common.report import cells, counted, printable
from faultbook.gates.coverage.measure import Coverage, RatedEntry, Tally
from faultbook.translations.gaps import Gap
from faultbook.translations.status import LocaleStatus

_GAPS: tuple[Gap, ...] = get_args(Gap)
_ROWS, _COLUMNS = 24, 80
_NAME_WIDTH, _BAR_WIDTH = 13, 10
# On the screen, each of these lists has at most so many rows.
_MOST_LOCALES, _MOST_UNREGISTERED, _MOST_ENTRIES = 3, 3, 10
_MOST_IN_MARKDOWN = 25


@dataclass(frozen=True)
class Report:
    """The coverage, and what the command line adds to it."""

    coverage: Coverage
    fail_under: float | None
    next_step: str
    next_command: str
    bar_marks: str = "█░"  # These draw the finished part of a bar, and the rest.

    @property
    def passes(self) -> bool:
        return self.fail_under is None or self.coverage.total.percent >= self.fail_under

    def bar(self, percent: float) -> str:
        filled = int(percent * _BAR_WIDTH / 100)
        return self.bar_marks[0] * filled + self.bar_marks[1] * (_BAR_WIDTH - filled)


def as_json(report: Report) -> str:
    coverage, traffic = report.coverage, report.coverage.traffic
    locales = coverage.registry.locales

    def figures(tally: Tally) -> dict[str, Any]:
        lacking = {gap: tally.lacking[gap] for gap in _GAPS}
        return {
            "total": tally.entries,
            "finished": tally.finished,
            "percent": tally.percent,
            "lacks": lacking,
        }

    data = {
        **figures(coverage.total),
        "fail_under": report.fail_under,
        "passes": report.passes,
        "groups": [
            {"group": group, **figures(Tally.of(rated))}
            | {"locales": [{"locale": locale, **figures(Tally.of(rated, locale))} for locale in locales]}
            for group, rated in coverage.groups.items()
        ],
        "locales": [
            {"locale": status.locale, **figures(Tally.of(coverage.entries, status.locale))}
            | {"texts": status.total.total(), "missing": len(status.missing), "stale": len(status.stale)}
            for status in coverage.statuses
        ],
        "responses": traffic
        and {
            "errors": traffic.errors,
            "finished": traffic.finished,
            "percent": traffic.percent if traffic.errors else None,
            "not_understood": traffic.not_understood,
        },
        "unregistered": [
            {"kind": kind, "name": name or None, "seen": seen}
            for (kind, name), seen in (traffic.unregistered.most_common() if traffic else ())
        ],
        "entries": [
            {
                "key": item.entry.key,
                "group": item.entry.group,
                "title": item.entry.title[locales[0]],
                "seen": item.seen,
                "lacks": item.lacks,
                "draft_titles": item.gaps.draft_titles,
                "translations": [text._asdict() for text in item.gaps.translations],
            }
            for item in coverage.entries
        ],
        "next": report.next_command,
    }
    return json.dumps(data, indent=2) + "\n"  # ASCII escapes survive any console encoding.


def as_text(report: Report) -> str:
    coverage = report.coverage

    def row(name: str, tally: Tally, rest: str = "") -> str:
        counts = "".join(f"{tally.lacking[gap]:>{len(gap) + 1}}" for gap in _GAPS)
        share = f"{report.bar(tally.percent)}{int(tally.percent):>4}%"
        return f"{_fitted(name, _NAME_WIDTH)} {share}{tally.entries:>8}{rest or counts}"

    head = [*_headlines(report), f"{'':<38}{' entries that lack ':-^41}"]
    head.append(f"{'':<14}{'finished':<15} entries {' '.join(_GAPS)}")
    head.append(row("all", coverage.total))
    groups = [row(name, tally) for name, tally in _groups(coverage)]
    locales = [row(f"in {own.locale}", tally, f"  {_texts(own)}") for own, tally in _locales(coverage)]
    locales = _at_most(_MOST_LOCALES, locales)
    tail = _at_most(_MOST_UNREGISTERED, [f"{seen:>7} {name}" for name, seen in _unregistered(coverage)])
    tail = [*(["Sent, but not registered:", *tail] if tail else []), "", report.next_step]
    command = [f"  {report.next_command}"]
    if len(command[0]) > _COLUMNS:
        command = command[0].replace(" --pending", " \\\n    --pending").splitlines()

    # The groups and the entries share the rows that are left, after two for the entries' heading.
    room = _ROWS - len(head) - len(locales) - len(tail) - len(command) - 2
    groups = _at_most(room // 2, groups)
    room, entries = min(room - len(groups), _MOST_ENTRIES), []
    if unfinished := _unfinished(coverage):
        entries = ["", _list_heading(coverage, room) + ":", *_entry_rows(coverage, unfinished[:room])]
    lines = [_fitted(line, _COLUMNS).rstrip() for line in (*head, *groups, *locales, *entries, *tail)]
    return "\n".join([*lines, *command, ""])


def _entry_rows(coverage: Coverage, rated: Sequence[RatedEntry]) -> Iterator[str]:
    """Yield each entry's count, key and gaps, with as much of its title as fits between them."""
    key_width = max(len(item.entry.key) for item in rated)
    for item in rated:
        count, lacks = f"{item.seen:>7}" if coverage.traffic else " ", ", ".join(item.lacks)
        room = _COLUMNS - len(count) - len(lacks) - 3
        title = item.entry.title[coverage.registry.locales[0]]
        name = f"{item.entry.key:<{key_width}}  {title}" if room >= key_width + 12 else item.entry.key
        yield f"{count} {_fitted(name, room)}  {lacks}"


def _at_most(most: int, rows: list[str]) -> list[str]:
    return rows if len(rows) <= most else [*rows[: most - 1], f"  and {len(rows) - most + 1:,} more"]


def _fitted(text: str, width: int) -> str:
    """Cut or pad a text to one line of so many columns."""
    text = re.sub(r"[\t\n]", " ", printable(text))
    if cells(text) > width:
        text = text[:width]
        while cells(text) > width - 3:
            text = text[:-1]
        text += "..."
    return text + " " * (width - cells(text))


def as_markdown(report: Report) -> str:
    coverage, first = report.coverage, report.coverage.registry.locales[0]

    def row(name: str, tally: Tally) -> list[object]:
        share = f"{report.bar(tally.percent)} {tally.percent:g}%"
        return [name, share, tally.entries, *(tally.lacking[gap] for gap in _GAPS)]

    blocks = [f"## Coverage of {_plain(coverage.registry.name)}", *_headlines(report)]
    blocks += _table(
        ["Group", "Finished", "Entries", *(f"Lack {gap}" for gap in _GAPS)],
        [row(name, tally) for name, tally in [("all", coverage.total), *_groups(coverage)]],
    )
    blocks += _table(
        ["Locale", "Finished", "Texts"],
        [[*row(status.locale, tally)[:2], _texts(status)] for status, tally in _locales(coverage)],
    )
    start = 0 if coverage.traffic else 1  # Without recordings there is no column of counts.
    blocks += _table(
        ["Sent", "Entry", "Title", "Lacks"][start:],
        [
            [item.seen, item.entry.key, item.entry.title[first], ", ".join(item.lacks)][start:]
            for item in _unfinished(coverage)[:_MOST_IN_MARKDOWN]
        ],
        _list_heading(coverage, _MOST_IN_MARKDOWN),
    )
    names = _unregistered(coverage)
    shown = f" ({_MOST_IN_MARKDOWN} of {len(names):,})" if len(names) > _MOST_IN_MARKDOWN else ""
    blocks += _table(
        ["Sent", "Type or code"],
        [[seen, name] for name, seen in names[:_MOST_IN_MARKDOWN]],
        f"Sent, but not registered{shown}",
    )
    return printable("\n\n".join([*blocks, report.next_step, f"```sh\n{report.next_command}\n```\n"]))


def _table(columns: Sequence[str], rows: Sequence[Sequence[object]], heading: str = "") -> list[str]:
    """Return the blocks of a Markdown table under its heading, or none if it has no rows."""
    lines = (
        f"| {' | '.join(_plain(str(cell)) for cell in row)} |"
        for row in (columns, ["---"] * len(columns), *rows)
    )
    return [*([f"### {heading}"] if heading else []), "\n".join(lines)] if rows else []


def _plain(text: str) -> str:
    """Escape a text, also against what GitHub adds to Markdown, such as tables and maths."""
    return escaped(" ".join(text.split()), also="|~$")


def _headlines(report: Report) -> Iterator[str]:
    total, traffic = report.coverage.total, report.coverage.traffic
    line = f"{total.finished:,} of {counted(total.entries, 'entry', 'entries')} finished: {total.percent:g}%"
    if report.fail_under is not None:
        line += f", which {'meets' if report.passes else 'is below'} --fail-under {report.fail_under:g}"
    yield line
    if traffic:
        errors = counted(traffic.errors, "error response")
        line = f"{traffic.percent:g}% of {errors} land on a finished page"
        line = line if traffic.errors else "The recordings hold no error response"
        yield line + (f" ({traffic.not_understood:,} not understood)" if traffic.not_understood else "")


def _groups(coverage: Coverage) -> list[tuple[str, Tally]]:
    """List the groups, with the most unfinished entries first. A registry without groups has none."""
    tallies = [(group or "(no group)", Tally.of(rated)) for group, rated in coverage.groups.items()]
    return (
        sorted(tallies, key=lambda pair: pair[1].finished - pair[1].entries) if any(coverage.groups) else []
    )


def _locales(coverage: Coverage) -> list[tuple[LocaleStatus, Tally]]:
    """List the locales, with the least finished first. A registry of one locale has none."""
    tallies = [(status, Tally.of(coverage.entries, status.locale)) for status in coverage.statuses]
    return sorted(tallies, key=lambda pair: pair[1].finished) if len(tallies) > 1 else []


def _texts(status: LocaleStatus) -> str:
    texts = counted(status.total.total(), "text")
    return f"{texts}, {len(status.missing):,} missing, {len(status.stale):,} stale"


def _unfinished(coverage: Coverage) -> list[RatedEntry]:
    return [item for item in coverage.entries if item.lacks]


def _list_heading(coverage: Coverage, most: int) -> str:
    count = coverage.total.entries - coverage.total.finished
    order = "the most often sent first" if coverage.traffic else "the nearest to finished first"
    return f"To write next, {order}" + (f" ({most} of {count:,})" if count > most else "")


def _unregistered(coverage: Coverage) -> list[tuple[str, int]]:
    counts = coverage.traffic.unregistered.most_common() if coverage.traffic else []
    return [
        (f"{kind} {name}" if name else f"{kind}s that are internal, or not safe to print", seen)
        for (kind, name), seen in counts
    ]
