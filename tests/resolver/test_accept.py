import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultbook.resolver.accept import MAX_MEDIA_RANGES, preferred_format


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("", "html"),
        ("*/*", "html"),
        ("text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8", "html"),
        ("text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2", "html"),
        ("application/json", "json"),
        ("Application/JSON; charset=UTF-8", "json"),
        ("application/problem+json", "json"),
        ("application/json, text/plain, */*", "json"),
        ("application/*", "json"),
        ("application/json, text/html", "html"),
        ("text/html;q=0.5, application/json;q=0.6", "json"),
        ("application/json;q=0.9, */*", "html"),
        ("application/json ; Q = 0.1, text/*;q=0.2", "html"),
        ("text/html;q=0, */*", "json"),
        ("text/*, text/html;q=0.1, application/*;q=0.2", "json"),
        ("application/json;q=0", "html"),
        ("application/json;q=0, application/*", "html"),
        ("application/json;version=2, */*;q=0.1", "json"),
        ("text/html;level=1;q=0, */*", "html"),
        ("text/html;level=1, text/html;q=0.1, application/json;q=0.5", "json"),
        ('text/plain;x="a, application/json, b"', "html"),
        ("application/json;q=2", "html"),
        ("application/json;q=nan", "html"),
        ("application/json;q=１", "html"),
        ("image/png", "html"),
        ("text/html;q=0", None),
        ("*/*;q=0", None),
        ("a/b," * (MAX_MEDIA_RANGES - 1) + "application/json", "json"),
        ("a/b," * MAX_MEDIA_RANGES + "application/json", "html"),
    ],
)
def test_the_preferred_format(accept, expected):
    assert preferred_format(accept) == expected


PIECES = [
    "text/html",
    "application/json",
    "*/*",
    "text/*",
    ",",
    ";",
    "q=",
    "0",
    "1",
    ".",
    '"',
    "\\",
    " ",
    "=",
]
THOUSANDTHS = st.integers(0, 1000)


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_no_header_fails_and_a_json_answer_was_asked_for(accept):
    if preferred_format(accept) == "json":
        assert "*" in accept or "json" in accept.lower()


@given(THOUSANDTHS, THOUSANDTHS, THOUSANDTHS, st.permutations(range(3)))
def test_the_heavier_named_format_wins_in_any_order(html, json, anything, order):
    ranges = [f"text/html;q={html / 1000}", f"application/json;q={json / 1000}", f"*/*;q={anything / 1000}"]
    expected = "json" if json > html else "html" if html else None
    assert preferred_format(", ".join(ranges[index] for index in order)) == expected
