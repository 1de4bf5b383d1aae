import shutil

import pytest

from support import ENTRY, make_project, succeed


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    files = {f"registry/problems/{slug}.yaml": ENTRY for slug in "ab"}
    files["docs/en/index.md"] = "# Home\n\n{{ faultbook:problems }}"
    project = make_project(tmp_path_factory.mktemp("built"), files)
    succeed(project, "build")
    return project


@pytest.fixture
def built(built_once, tmp_path):
    """A project with a home page and the entries `a` and `b`, whose site is built. A test may change it."""
    return shutil.copytree(built_once, tmp_path / "built")
