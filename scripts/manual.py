"""Serve the manual as a site on this machine, or with `--build` write it to build/manual.

Other arguments go to MkDocs.
"""

import sys

from environment import install, run

install()
verb = "build" if "--build" in sys.argv else "serve"
arguments = [argument for argument in sys.argv[1:] if argument != "--build"]
sys.exit(run("mkdocs", verb, "--config-file", "scripts/manual_site/mkdocs.yml", *arguments))
