"""What an import tells: its findings, its files, and what became of every record."""

from collections.abc import Sequence
from dataclasses import replace

from faultbook.common.findings import Finding
from faultbook.common.report import as_text, counted
from faultbook.importers.merge.plan import OUTCOMES, ImportPlan
from faultbook.importers.records import Source

_LISTED = 20  # Only a dry run lists more files than this.
_RARE_OUTCOMES = ("differing", "excluded")  # Their counts are not shown when they are 0.
_SKIP_RULES = ("skipped", "no-status")


def ordered_findings(plan: ImportPlan) -> list[Finding]:
    """Sort the findings. Skips come last, one for each record even where several share a line."""
    skips = [finding for finding in plan.findings if finding.rule in _SKIP_RULES]
    return sorted({finding for finding in plan.findings if finding.rule not in _SKIP_RULES}) + skips


def as_lines(findings: Sequence[Finding]) -> str:
    """Show each finding on one line, as there may be thousands, and a hint only where it last applies."""
    last = {finding.hint: finding for finding in findings}
    blocks = (
        as_text([found if last[found.hint] is found else replace(found, hint="")]) for found in findings
    )
    return "".join(block[:-1] for block in blocks) + "\n" * bool(findings)


def closing_lines(
    plan: ImportPlan, sources: Sequence[Source], *, has_failed: bool, is_dry: bool
) -> list[str]:
    lines = []
    sizes = [len(source.records) + len(source.skipped) for source in sources]
    for source, size in zip(sources, sizes, strict=True):
        locales = ", ".join(dict.fromkeys(locale for record in source.records for locale in record.locales))
        lines.append(
            f"{source.file}: {source.kind}, {counted(size, 'record')}" + f", in {locales}" * bool(locales)
        )
        lines += [f"  {layout}" for layout in (source.layouts if is_dry else source.layouts[:_LISTED])]
    changes = [] if has_failed else plan.changes
    for change in changes if is_dry else changes[:_LISTED]:
        verb = "create" if change.original is None else "update"
        told = f"would {verb} {change.file}" if is_dry else f"{verb}d {change.file}"
        lines.append(f"{told}: {change.summary}" if change.summary else told)
    if not is_dry and len(changes) > _LISTED:
        lines.append(f"and {counted(len(changes) - _LISTED, 'more file')}")
    outcomes = (
        f"{plan.counts[outcome]:,} {outcome}"
        for outcome in OUTCOMES
        if plan.counts[outcome] or outcome not in _RARE_OUTCOMES
    )
    lines.append(f"{counted(sum(sizes), 'record')} read: {', '.join(outcomes)}")
    return lines + ["nothing was written"] * (has_failed or is_dry)
