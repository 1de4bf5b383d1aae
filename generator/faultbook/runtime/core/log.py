"""The runtime's one logger."""

import logging

# This is `faultbook.runtime`, or `<package>.runtime` in an exported package.
RUNTIME_PACKAGE = __name__.removesuffix(".core.log")

logger = logging.getLogger(RUNTIME_PACKAGE)
