"""The retry decision. No I/O."""

from typing import Literal, NamedTuple

from ..core.contract import Contract
from ..core.problems import Problem
from ..core.retry_after import rate_limit_reset
from ..core.statuses import RetryPolicy

IDEMPOTENT_METHODS = frozenset(("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE", "QUERY"))

# `unsent`: no connection was made. `lost`: the request may have arrived, and no response did.
NoResponse = Literal["unsent", "lost"]


class Budget(NamedTuple):
    """How long to go on retrying one request."""

    attempts: int = 4  # the first included
    total_wait: float = 60.0  # seconds, over all waits
    first_delay: float = 0.5  # doubles with each attempt
    max_delay: float = 20.0  # caps the doubling, never `Retry-After`


DEFAULT_BUDGET = Budget()


class Decision(NamedTuple):
    """Whether to send a request again, when, and why. True if it is to be sent."""

    retry: bool
    delay: float  # seconds; 0 when there is no retry
    reason: str

    def __bool__(self) -> bool:
        return self.retry


def decide(
    catalog: Contract,
    problem: Problem | NoResponse,
    *,
    method: str,
    keyed: bool = False,
    safe: bool = False,
    attempt: int = 1,
    waited: float = 0.0,
    budget: Budget = DEFAULT_BUDGET,
    now: float | None = None,
    random: float | None = None,
) -> Decision:
    """Whether to send a request again after its `attempt`-th try and `waited` seconds of waiting.

    `keyed`: it carried the idempotency header. `safe`: running it twice does no harm.
    `now` (Unix time) and `random` (0 to 1) stand in for the clock and the jitter.
    """
    policy = _policy(catalog, problem)
    method = method.upper()
    repeatable = safe or method in IDEMPOTENT_METHODS
    if policy == "after-change":
        return Decision(False, 0.0, "something else must change first")
    if policy == "if-safe" and not repeatable:
        return Decision(False, 0.0, "the request may have partly run and is not safe to repeat")
    if policy == "backoff" and not (repeatable or (keyed and method in catalog.idempotency_methods)):
        return Decision(False, 0.0, "the request is not idempotent and has no key that the API honours")
    if policy not in ("after-delay", "backoff", "if-safe"):
        return Decision(False, 0.0, "its policy is not to retry")
    if attempt >= budget.attempts:
        return Decision(False, 0.0, "no attempts are left")

    asked, header = _asked_wait(problem, now)
    backoff = _backoff(attempt, budget, random)
    if asked is not None and (policy == "after-delay" or asked >= backoff):
        delay, reason = asked, f"waiting as long as {header} asks"
    else:
        delay, reason = backoff, "backing off"
    if waited + delay > budget.total_wait:
        return Decision(False, 0.0, "the wait would exceed the budget")
    return Decision(True, delay, reason)


def _policy(catalog: Contract, problem: Problem | NoResponse) -> RetryPolicy:
    if isinstance(problem, Problem):
        return catalog.policy(problem)
    if problem not in ("unsent", "lost"):
        raise ValueError(f'expected a Problem, "unsent" or "lost", not {problem!r}')
    return "after-delay" if problem == "unsent" else "backoff"


def _asked_wait(problem: Problem | NoResponse, now: float | None) -> tuple[float | None, str]:
    """The seconds that the server asks for, and the header that says so."""
    if not isinstance(problem, Problem):
        return None, ""
    asked = problem.retry_after(now)
    if asked is None and problem.status == 429:
        return rate_limit_reset(problem.headers), "RateLimit"
    return asked, "Retry-After"


def _backoff(attempt: int, budget: Budget, random: float | None) -> float:
    """Between half of the attempt's ceiling and all of it."""
    if random is None:
        import random as randomness

        random = randomness.random()
    ceiling = min(budget.max_delay, budget.first_delay * 2.0 ** min(attempt - 1, 64))
    return ceiling * (1 + random) / 2
