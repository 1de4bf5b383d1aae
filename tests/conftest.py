import pytest
from hypothesis import HealthCheck, settings

from support import make_project

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=HealthCheck,
)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "project")
