"""The settings of one build: the site's configuration, and the version that `mike` is publishing, if any."""

import os
from collections.abc import Iterable
from dataclasses import replace

from faultbook.common.findings import Finding, UserError
from faultbook.common.rule_names import Rule
from faultbook.registry.addresses import Addresses
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.site_settings import SiteSettings

VERSION_VARIABLE = "MIKE_DOCS_VERSION"


def site_settings(project: Project) -> SiteSettings:
    """Return the site's configuration. Raises UserError if it has none."""
    if project.site is None:
        message = f"there is no mkdocs.yml or zensical.toml in {project.root}"
        raise UserError(message, hint="`faultbook init` writes one")
    return project.site


def version_being_built() -> str | None:
    """Return the version that `mike` is building, which it will publish in a folder of that name."""
    return os.environ.get(VERSION_VARIABLE)


def has_version_selector(site: SiteSettings) -> bool:
    """Say whether the options of mike's plugin let the theme show its menu of versions."""
    return bool(site.plugins.get("mike", {}).get("version_selector", True))


def in_engines_place(project: Project, assembled: Iterable[Finding]) -> set[Finding]:
    """Return the warnings that an engine would give about dead items of `nav` and missing anchors.

    They stop a `strict` build, as the engine's own do. `assembled` holds the findings about the built pages.
    """
    file = site_settings(project).document.file
    findings = (*(found for found in project.findings if found.place.file == file), *assembled)
    return {found for found in findings if (found.rule, found.severity) == (Rule.BROKEN_LINK, "warning")}


def deployed_addresses(project: Project) -> Addresses:
    """Return the addresses of this build. With the option `path`, they may not be the permanent ones."""
    site = project.site
    if site and site.site_url and site.entries_folder is not None:
        return replace(project.addresses, site_url=site.site_url)
    return project.addresses


def published_addresses(project: Project) -> Addresses:
    """Return the addresses for canonical links and sitemaps, which include the version's folder.

    As in mike's plugin, the option `canonical_version` names one folder for all versions.
    """
    site, version = project.site, version_being_built()
    if not (site and site.site_url and version):
        return deployed_addresses(project)
    folder = site.plugins.get("mike", {}).get("canonical_version") or version
    return replace(project.addresses, site_url=f"{site.site_url}{folder}/")
