"""The table that every other language must pass too."""

import pytest

from exports.answer_cases import Answers, jobs
from support.cases import CASES

answers = Answers("faultbook", CASES)


@pytest.mark.parametrize(
    ("job", "case"),
    [pytest.param(job, case, id=f"{job}: {case['name']}") for job in jobs(CASES) for case in CASES[job]],
)
def test_the_table(job, case):
    assert getattr(answers, job)(case) == case["expect"]
