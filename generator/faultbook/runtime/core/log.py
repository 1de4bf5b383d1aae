"""The runtime writes to this one logger."""

import logging

# Its name is `faultbook.runtime`, or `<package>.runtime` in an exported package.
logger = logging.getLogger(__name__.removesuffix(".core.log"))


def warn_of_missing_hook(name: str) -> None:
    """Log that this version of a framework lacks something undocumented that its adapter relies on."""
    logger.warning("`%s` was not found, so some errors are not sent as problems: upgrade Faultbook", name)
