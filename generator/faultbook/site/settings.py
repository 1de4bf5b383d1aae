"""The settings of one build: mkdocs.yml, and the version that `mike` is publishing, if any."""

import os
from dataclasses import replace

from faultbook.common.findings import UserError
from faultbook.registry.addresses import Addresses
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.site_settings import SiteSettings

VERSION_VARIABLE = "MIKE_DOCS_VERSION"


def site_settings(project: Project) -> SiteSettings:
    """Return the project's mkdocs.yml. Raises UserError if it has none."""
    if project.site is None:
        raise UserError(f"there is no mkdocs.yml in {project.root}", hint="`faultbook init` writes one")
    return project.site


def version_being_built() -> str | None:
    """Return the version that `mike` is building, which it will publish in a folder of that name."""
    return os.environ.get(VERSION_VARIABLE)


def has_version_selector(site: SiteSettings) -> bool:
    """Say whether the options of mike's plugin let the theme show its menu of versions."""
    return bool(site.plugins.get("mike", {}).get("version_selector", True))


def published_addresses(project: Project) -> Addresses:
    """Return the addresses for canonical links and sitemaps, which include the version's folder.

    As in mike's plugin, the option `canonical_version` names one folder for all versions.
    """
    site, version = project.site, version_being_built()
    if not (site and site.site_url and version):
        return project.addresses
    folder = site.plugins.get("mike", {}).get("canonical_version") or version
    return replace(project.addresses, site_url=f"{site.site_url}{folder}/")
