"""What the schema cannot say. A rule is a function from a project to findings, marked `@rule`."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pkgutil import iter_modules

from faultbook.findings import Finding
from faultbook.loader.project import Project

Rule = Callable[[Project], Iterable[Finding]]

_RULES: list[Rule] = []


def rule(function: Rule) -> Rule:
    _RULES.append(function)
    return function


def apply_rules(project: Project) -> Iterator[Finding]:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    for each in _RULES:
        yield from each(project)
