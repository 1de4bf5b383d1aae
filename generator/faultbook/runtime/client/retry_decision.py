"""This module decides whether to send a request again. It does no I/O."""

from typing import Literal, NamedTuple

from ..core.contract import Contract
from ..core.problems import Problem
from ..core.retry_after import rate_limit_reset
from ..core.statuses import RetryPolicy

# HTTP promises that sending a request with one of these methods twice does no harm.
IDEMPOTENT_METHODS = frozenset(("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE", "QUERY"))

# A request is `unsent` if no connection was made. It is `lost` if it may have arrived, but no response did.
NoResponse = Literal["unsent", "lost"]


class Budget(NamedTuple):
    """A budget limits how long one request is retried."""

    attempts: int = 4  # The request is sent at most this many times, including the first.
    total_wait: float = 60.0  # All waits together last at most this many seconds.
    first_delay: float = 0.5  # The first wait lasts up to this many seconds, and each later one doubles.
    max_delay: float = 20.0  # The doubling stops here. `Retry-After` may still ask for more.


DEFAULT_BUDGET = Budget()  # This applies unless the caller gives another.


class Decision(NamedTuple):
    """A decision says whether to send a request again, when, and why. It is true if the answer is yes."""

    retry: bool  # This is true if the request is to be sent again.
    delay: float  # Wait this many seconds first. It is 0 when there is no retry.
    reason: str  # This explains the decision in English, for a log.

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
    """Decide whether to send a request again, after `attempt` tries and `waited` seconds of waiting.

    `keyed` says that the request carried the idempotency header, and `safe` that running it twice does no
    harm. `now` (a Unix time) and `random` (0 to 1) replace the clock and the jitter.

        >>> problem = catalog.parse(429, {"Retry-After": "3"}, b"")
        >>> catalog.retry(problem, method="POST")
        Decision(retry=True, delay=3.0, reason='waiting as long as Retry-After asks')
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
    """Return the seconds that the server asks for, and the name of the header that says so."""
    if not isinstance(problem, Problem):
        return None, ""
    asked = problem.retry_after(now)
    if asked is None and problem.status == 429:
        return rate_limit_reset(problem.headers), "RateLimit"
    return asked, "Retry-After"


def _backoff(attempt: int, budget: Budget, random: float | None) -> float:
    """Return a random wait, between half of this attempt's longest delay and all of it."""
    if random is None:
        import random as randomness

        random = randomness.random()
    ceiling = min(budget.max_delay, budget.first_delay * 2.0 ** min(attempt - 1, 64))
    return ceiling * (1 + random) / 2
