"""Every HTTP client, synchronous or not, retries with this one loop."""

import ssl
import uuid
from collections.abc import Awaitable, Callable, Coroutine, MutableMapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ..core.headers import Headers, as_str
from ..core.log import logger
from ..core.problems import Problem
from .responses import note_attempts
from .retry_decision import Budget, Decision, NoResponse

Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)


class RetryRules(Protocol):
    """Retrying needs this much of a `Catalog`. The catalog of an exported package fits too."""

    idempotency_header: str | None  # This request header carries the key.
    idempotency_methods: frozenset[str]  # The API honours the key for these HTTP methods.
    idempotency_quoted: bool  # If this is true, the key is sent in double quotes.

    def parse(self, status: int, headers: Headers, body: bytes, *, url: str | None) -> Any:
        """Read an error response as a Problem."""

    def retry(self, *args: Any, **named: Any) -> Any:
        """Return the Decision whether to send a request again."""


@dataclass(frozen=True)
class Attempt:
    """This is one try at a request. An exception that leaves `with attempt:` gets both of its attributes."""

    idempotency_key: str | None  # This is the key that the request carries.
    attempts: int  # The request has been sent this many times, including this one.

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception):
            vars(error).update(vars(self))


class Exchange(Protocol[Result_co]):
    """An exchange sends one request with one HTTP library. With a synchronous library it never suspends."""

    async def send(self, attempt: Attempt) -> tuple[Result_co, Problem | NoResponse | None]:
        """Send the request, and return the response and what went wrong with it, if anything did.

        The caller's later reads of the body must run inside `with attempt:`.
        """
        ...

    def classify(self, error: Exception) -> NoResponse | None:
        """Say whether an exception means `unsent` or `lost`. Return None if another attempt cannot help."""
        ...

    async def discard(self) -> None:
        """Release the last response."""


# This is no tuple and has no `repr`, because error trackers print a frame's variables and the headers
# hold credentials.
@dataclass(frozen=True, repr=False)
class Call(Generic[Result]):
    """A call is one request, with all that the loop must know to send it again."""

    exchange: Exchange[Result]  # This sends each attempt.
    method: str  # This is the HTTP method.
    headers: MutableMapping[str, Any]  # These are the request's own headers, whose names ignore case.
    replayable: bool  # This is false if the body can be read only once.
    safe: bool  # This is true if the caller says that running the request twice does no harm.


class RetryLoop(NamedTuple):
    """The loop adds an idempotency key to a request, and sends it until the catalog says to stop."""

    catalog: RetryRules  # This decides on each retry.
    budget: Budget  # This limits the attempts and the waits.
    random: Callable[[], float] | None  # This replaces the source of jitter, for tests.

    async def run(self, call: Call[Result], sleep: Callable[[float], object]) -> Result:
        """Send a request, and return the last response or raise the last exception."""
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
        """Do what `run` does, for a synchronous client. Nothing suspends, so no event loop is needed."""
        steps: Coroutine[None, None, Result] = self.run(call, sleep)
        try:
            steps.send(None)
        except StopIteration as finished:
            result: Result = finished.value
            return result
        steps.close()
        raise TypeError("a synchronous client needs a synchronous `sleep`")

    def _add_key(self, call: Call[Any]) -> bool:
        """Give the request an idempotency key if the API honours one for its method, and tell if it does."""
        name = self.catalog.idempotency_header
        if name is None or call.method not in self.catalog.idempotency_methods:
            return False
        # The key goes on the caller's own request, so that they can read it and a redirect carries it.
        key = call.headers.get(name) or str(uuid.uuid4())
        call.headers[name] = quoted_key(as_str(key)) if self.catalog.idempotency_quoted else key
        return True

    def _delay(
        self, call: Call[Any], outcome: Problem | NoResponse | None, keyed: bool, attempt: int, waited: float
    ) -> float | None:
        """Return the seconds to wait before the next attempt, or None if there is to be none."""
        if outcome is None or not call.replayable:
            return None
        decision: Decision = self.catalog.retry(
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
    """Return the key as a quoted string of RFC 9651. A key that is in quotes already is left as it is."""
    if len(key) > 1 and key[0] == key[-1] == '"':
        return key
    return '"' + key.replace("\\", "\\\\").replace('"', '\\"') + '"'


def caused_by(error: BaseException, kind: type[BaseException]) -> bool:
    """Tell whether an exception is, or wraps, one of the class `kind`.

    `__context__` is not followed, because it may hold the exception of an earlier request.
    """
    seen: list[BaseException] = []
    cause: object = error
    while isinstance(cause, BaseException) and cause not in seen:
        seen.append(cause)
        cause = cause.__cause__ or next(iter(cause.args), None)
    return any(isinstance(cause, kind) for cause in seen)
