"""The logs that the site's paste box and `faultbook explain` must read alike, with the runtime's catalog.

A case's `errors` are listed last first, each by its key, or else by its type, or else by its status. Its
`answer` is the one to "May I retry?" for the last error.
"""

import json

from support import ROOT

LOGS = [
    case | {"text": "12:00:00 INFO the job goes on\n" * case.get("lines_before", 0) + case["text"]}
    for case in json.loads((ROOT / "tests/explain/logs.json").read_bytes())
]
