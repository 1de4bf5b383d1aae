"""The `rules` setting, with which a team chooses how much each rule matters."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from faultbook.common.findings import Finding, Severity, error
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import did_you_mean
from faultbook.registry.loader.project import Project
from faultbook.registry.model import Registry


def with_levels(findings: Iterable[Finding], settings: Registry) -> Iterator[Finding]:
    """Give each finding the level that the settings chose for its rule. An error stays an error."""
    for finding in findings:
        if finding.severity == "error" or (level := settings.rules.get(finding.rule)) is None:
            yield finding
        elif level != "off":
            yield replace(finding, severity=cast(Severity, level))


def chosen_levels(project: Project) -> Iterator[Finding]:
    """Report a rule in the settings that does not exist, or whose level cannot change."""
    rules = {rule.value: rule for rule in Rule}
    for name, level in project.registry.rules.items():
        place = project.settings.place("rules", name, key=True)
        if name not in rules:
            hint = did_you_mean(name, rules, "use the name that `faultbook check` prints in brackets")
            yield error(Rule.INVALID_VALUE, place, f"`check` has no rule `{name}`", hint)
        elif rules[name].level == "error" and level != "error":
            message = f"`{name}` is always an error, because the site or the catalog would be wrong"
            yield error(Rule.INVALID_VALUE, place, message, "remove this, and mend what the rule reports")
