"""An SDK that shipped with the first release's runtime goes on working with today's catalogs."""

import io
import subprocess
import zipfile

import pytest

from support import BIN, ROOT, program, write
from support.exports import bare_python, run
from support.runtime import reference_bytes

RELEASE = "7ecdbaa"
USE = """if True:
    import json
    from {package} import Catalog

    catalog = Catalog.load("catalog.json")
    for slug, entry in catalog.problems.items():
        body = catalog.error(slug, "Why." if entry.detail() is None else None).problem.as_dict()
        print(json.dumps(body), catalog.parse(entry.status, {{}}, json.dumps(body)).slug)
    for code in catalog.async_errors:
        print(json.dumps(catalog.async_error(code, locale="ja")))
"""


def test_it_loads_a_catalog_without_the_new_fields_and_sends_the_same_bodies(tmp_path):
    tree = f"{RELEASE}:generator/faultbook/runtime"
    archive = subprocess.run([program("git"), "archive", "--format=zip", tree], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this clone lacks the commit {RELEASE}")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(tmp_path / "released")
    write(tmp_path, {"catalog.json": reference_bytes()})
    then = bare_python(tmp_path, USE.format(package="released"))
    assert then == run([BIN / "python", "-c", USE.format(package="faultbook.runtime")], tmp_path)
    assert "rate-limit-exceeded" in then and "processing_failed" in then
