"""Build the reference site and serve it. Arguments go to `faultbook serve`."""

import sys

from environment import install, run

install()
sys.exit(run("faultbook", "serve", *sys.argv[1:]))
