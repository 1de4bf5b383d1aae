"""Install the peers and run the benchmarks. Arguments go to benchmarks/run.py."""

import sys

from environment import install, run

install("benchmark")
sys.exit(run("python", "benchmarks/run.py", *sys.argv[1:]))
