"""An SDK that shipped with the first release's runtime goes on working with today's catalogs."""

import zipfile
from pathlib import Path

from support import BIN, write
from support.exports import bare_python, run
from support.runtime import reference_bytes

# This holds the folder `generator/faultbook/runtime` of the commit 7ecdbaa, and must never change.
FIRST_RELEASE = Path(__file__).with_name("first_release.zip")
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
    with zipfile.ZipFile(FIRST_RELEASE) as archive:
        archive.extractall(tmp_path)
    write(tmp_path, {"catalog.json": reference_bytes()})
    then = bare_python(tmp_path, USE.format(package="first_release"))
    assert then == run([BIN / "python", "-c", USE.format(package="faultbook.runtime")], tmp_path)
    assert "rate-limit-exceeded" in then and "processing_failed" in then
