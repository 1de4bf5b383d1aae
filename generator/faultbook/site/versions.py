"""Building one version of a site for `mike`, which publishes each in a folder of its own."""

import os
from dataclasses import replace

from faultbook.registry.addresses import Addresses
from faultbook.registry.loader.project import Project

VERSION_VARIABLE = "MIKE_DOCS_VERSION"


def version_being_built() -> str | None:
    return os.environ.get(VERSION_VARIABLE)


def published_addresses(project: Project) -> Addresses:
    """Where the pages say that they are. As in mike's plugin, a `canonical_version` stands for every one."""
    site, version = project.site, version_being_built()
    if not (site and site.site_url and version):
        return project.addresses
    folder = site.plugins.get("mike", {}).get("canonical_version") or version
    return replace(project.addresses, site_url=f"{site.site_url}{folder}/")
