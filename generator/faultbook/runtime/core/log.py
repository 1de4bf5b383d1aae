"""The runtime writes to this one logger."""

import logging

# This is `faultbook.runtime`, or `<package>.runtime` in an exported package.
RUNTIME_PACKAGE = __name__.removesuffix(".core.log")

logger = logging.getLogger(RUNTIME_PACKAGE)  # It has the package's name.


def warn_of_missing_hook(name: str) -> None:
    """Log that this version of a framework lacks something undocumented that its adapter relies on."""
    logger.warning("`%s` was not found, so some errors are not sent as problems: upgrade Faultbook", name)
