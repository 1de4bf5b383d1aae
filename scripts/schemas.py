"""Write the published JSON Schemas again, after a change to a field's declaration."""

import sys

from environment import install, run

WRITE = """
import json, pathlib
from faultbook.registry.schemas import published_schemas
for name, schema in published_schemas().items():
    text = json.dumps(schema, indent=2) + "\\n"
    pathlib.Path("generator/faultbook/schemas", name).write_bytes(text.encode())
"""

install()
sys.exit(run("python", "-c", WRITE))
