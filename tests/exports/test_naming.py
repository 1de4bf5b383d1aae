import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultbook.exports.naming import distinct, identifier


@pytest.mark.parametrize(
    ("slug", "name"),
    [
        ("rate-limit-exceeded", "RateLimitExceeded"),
        ("FLOOD_WAIT_X", "FloodWaitX"),
        ("invalidAPIKey", "InvalidAPIKey"),
        ("a.b", "AB"),
        ("404", "Problem404"),
        ("None", "NoneProblem"),
    ],
)
def test_names(slug, name):
    assert identifier(slug, "Problem", {"None"}) == name


@given(st.lists(st.text("aA1._-", min_size=1, max_size=3), unique=True, min_size=1))
def test_names_differ_and_a_new_entry_takes_none_over(slugs):
    def names(some):
        return distinct({slug: identifier(slug, "Problem", {"Problem"}) for slug in some})

    before, after = names(slugs[:-1]), names(slugs)
    owners = {name: slug for slug, name in after.items()}
    assert len(owners) == len(slugs)
    assert all(name.isidentifier() for name in owners)
    assert all(owners.get(name, slug) == slug for slug, name in before.items())
