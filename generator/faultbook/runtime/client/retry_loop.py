"""The one retry loop, for every HTTP client, synchronous or not."""

import ssl
import uuid
from collections.abc import Awaitable, Callable, Coroutine, MutableMapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ..catalog import Catalog
from ..core.headers import as_str
from ..core.log import logger
from ..core.problems import Problem
from .responses import note_attempts
from .retry_decision import Budget, NoResponse

Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)


@dataclass(frozen=True)
class Attempt:
    """One try at a request. An exception that leaves `with attempt:` gets the two fields as attributes."""

    idempotency_key: str | None
    attempts: int  # this one included

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception):
            vars(error).update(vars(self))


class Exchange(Protocol[Result_co]):
    """One request in one client's terms. A synchronous client's methods never suspend."""

    async def send(self, attempt: Attempt) -> tuple[Result_co, Problem | NoResponse | None]:
        """Give the response and what went wrong with it. Later reads of its body run inside `attempt`."""
        ...

    def classify(self, error: Exception) -> NoResponse | None:
        """None for an error that another attempt cannot mend."""
        ...

    async def discard(self) -> None:
        """Release the last response."""


# No tuple and no `repr`: error trackers print a frame's variables, and the headers hold credentials.
@dataclass(frozen=True, repr=False)
class Call(Generic[Result]):
    exchange: Exchange[Result]
    method: str
    headers: MutableMapping[str, Any]  # the request's own, which ignore case
    replayable: bool
    safe: bool


class RetryLoop(NamedTuple):
    catalog: Catalog
    budget: Budget
    random: Callable[[], float] | None

    async def run(self, call: Call[Result], sleep: Callable[[float], object]) -> Result:
        keyed = self._add_key(call)
        key = call.headers.get(self.catalog.idempotency_header or "")
        attempt, waited = 1, 0.0
        while True:
            current = Attempt(None if key is None else as_str(key), attempt)
            try:
                with current:
                    response, outcome = await call.exchange.send(current)
            except Exception as error:
                untrusted = caused_by(error, ssl.SSLCertVerificationError)
                outcome = None if untrusted else call.exchange.classify(error)
                if (delay := self._delay(call, outcome, keyed, attempt, waited)) is None:
                    raise
            else:
                if (delay := self._delay(call, outcome, keyed, attempt, waited)) is None:
                    note_attempts(response, attempt)
                    return response
                await call.exchange.discard()
            if isinstance(pause := sleep(delay), Awaitable):
                await pause
            attempt, waited = attempt + 1, waited + delay

    def run_blocking(self, call: Call[Result], sleep: Callable[[float], object]) -> Result:
        steps: Coroutine[None, None, Result] = self.run(call, sleep)
        try:
            steps.send(None)
        except StopIteration as finished:
            result: Result = finished.value
            return result
        steps.close()
        raise TypeError("a synchronous client needs a synchronous `sleep`")

    def _add_key(self, call: Call[Any]) -> bool:
        name = self.catalog.idempotency_header
        if name is None or call.method not in self.catalog.idempotency_methods:
            return False
        # On the caller's request, so that they can read the key and a redirect keeps it.
        key = call.headers.get(name) or str(uuid.uuid4())
        call.headers[name] = quoted_key(as_str(key)) if self.catalog.idempotency_quoted else key
        return True

    def _delay(
        self, call: Call[Any], outcome: Problem | NoResponse | None, keyed: bool, attempt: int, waited: float
    ) -> float | None:
        if outcome is None or not call.replayable:
            return None
        decision = self.catalog.retry(
            outcome,
            method=call.method,
            keyed=keyed,
            safe=call.safe,
            attempt=attempt,
            waited=waited,
            budget=self.budget,
            random=self.random() if self.random else None,
        )
        what = outcome if isinstance(outcome, str) else outcome.status
        then = f"retrying in {decision.delay:.2f} s" if decision else "not retrying"
        logger.info("%s attempt %d: %s; %s (%s)", call.method, attempt, what, then, decision.reason)
        return decision.delay if decision else None


def quoted_key(key: str) -> str:
    """The key as a string of RFC 9651. One that is in quotes already stays as it is."""
    if len(key) > 1 and key[0] == key[-1] == '"':
        return key
    return '"' + key.replace("\\", "\\\\").replace('"', '\\"') + '"'


def caused_by(error: BaseException, kind: type[BaseException]) -> bool:
    """Whether the error wraps one of `kind`. Not by `__context__`, which may be an earlier request's."""
    seen: list[BaseException] = []
    cause: object = error
    while isinstance(cause, BaseException) and cause not in seen:
        seen.append(cause)
        cause = cause.__cause__ or next(iter(cause.args), None)
    return any(isinstance(cause, kind) for cause in seen)
