"""Planning and running the engine, which is the program that applies the theme: MkDocs or Zensical.

An engine is a module here with a function `build(site, plans, out)`. That function builds each locale's
plan into `out / plan.prefix`, and returns the engine's warnings. Both engines get the same plans.
"""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from faultbook.common.findings import UserError

if TYPE_CHECKING:
    from faultbook.registry.loader.site_settings import SiteSettings
    from faultbook.site.engines.plan import LocaleBuildPlan

_HOW_TO_INSTALL = {
    "mkdocs": "install Faultbook with its dependencies, or build with Zensical",
    "zensical": "install Faultbook with its `zensical` extra",
}


def run_engine(site: "SiteSettings", plans: "list[LocaleBuildPlan]", out: Path) -> list[str]:
    """Build the plans into `out`, and return the engine's warnings.

    Call this in a process of its own, because engines keep global state and run the user's hooks.
    """
    if find_spec(site.engine) is None:
        raise UserError(f"the engine `{site.engine}` is not installed", _HOW_TO_INSTALL[site.engine])
    warnings: list[str] = import_module(f"{__name__}.{site.engine}").build(site, plans, out)
    return warnings
