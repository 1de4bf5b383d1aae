"""A long recording costs each command memory in proportion to its size, and JSON Lines hardly any."""

import json
import subprocess
import sys

import pytest

from support import BIN
from support.gates import PROBLEM_JSON, body, har, har_entry, put_registry

# One character beyond the BMP makes a Python string of the whole file four times as large.
TEXTS = [json.dumps(body(detail="😀" + "x" * 800), ensure_ascii=False), json.dumps({"status": 200})]
RECORDINGS = {
    "a.jsonl": lambda count: "\n".join(TEXTS * count),
    "a.log": lambda count: "\n".join(TEXTS * count),
    "a.json": lambda count: "[" + ",".join(TEXTS * count) + "]",
    "a.har": lambda count: har(*[har_entry(409, TEXTS[0])] * count, indent=None).decode(),
    "curl.txt": lambda count: f"HTTP/2 409\ncontent-type: {PROBLEM_JSON}\n\n{TEXTS[0]}" * count,
}
# In a small process of its own, as a child's peak starts from its parent's.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="`ru_maxrss` has another unit elsewhere")
@pytest.mark.parametrize(
    ("verb", "name"),
    [*(("import", name) for name in RECORDINGS), ("verify", "a.json"), ("explain", "curl.txt")],
)
def test_memory_grows_no_faster_than_the_file(tmp_path, verb, name):
    def size_and_peak(count):
        size = (tmp_path / name).write_bytes(RECORDINGS[name](count).encode())
        command = [sys.executable, "-c", PEAK, BIN / "faultbook", verb, name]
        return size, int(subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout)

    put_registry(tmp_path)
    (small, low), (large, high) = size_and_peak(2000), size_and_peak(14_000)
    # Cutting a text into records holds up to four copies of it, each four times as large as the file.
    assert high - low < (1.3 if name in ("a.jsonl", "a.log") else 18) * (large - small)
