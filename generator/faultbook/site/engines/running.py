"""The seam between Faultbook and the program that applies the theme.

An engine is a module with `build(site, plans, out) -> list[str]`: it builds each plan into
`out / plan.prefix` and returns its warnings.
"""

from importlib import import_module
from pathlib import Path

from faultbook.common.findings import UserError
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.site_settings import SiteSettings
from faultbook.site.engines.plan import LocalePlan, plan_locale

ENGINES = ("mkdocs", "zensical")


def site_settings(project: Project) -> SiteSettings:
    if project.site is None:
        raise UserError(f"there is no mkdocs.yml in {project.root}", hint="`faultbook init` writes one")
    return project.site


def plan_site(project: Project) -> list[LocalePlan]:
    return [plan_locale(project, site_settings(project), locale) for locale in project.registry.locales]


def run_engine(engine: str, site: SiteSettings, plans: list[LocalePlan], out: Path) -> list[str]:
    """Meant for a process of its own: engines keep global state, and run the user's hooks."""
    module = import_module(f"faultbook.site.engines.{engine}")
    warnings: list[str] = module.build(site, plans, out)
    return warnings
