"""Running work in other processes, to use more than one core."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from faultbook.common.findings import UserError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_WORKERS = 8


def _can_fork() -> bool:
    """Say whether forking is safe, which it is only on Linux and with a single thread.

    The kernel is asked, because `threading` does not know of threads that native libraries start.
    """
    try:
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


class Background(Generic[Result]):
    """Runs `function(*arguments)` in another process, which is killed when the `with` block ends.

    Without a function, the process starts and then waits for `call`.
    """

    def __init__(self, function: Callable[..., Result] | None = None, *arguments: Any) -> None:
        import multiprocessing  # A small job starts no process, and need not import this.

        context: Any = multiprocessing.get_context("fork" if _can_fork() else "spawn")
        self._pipe, childs_end = context.Pipe()
        call = (function, arguments) if function else None
        self._process = context.Process(
            target=_report, args=(self._pipe, childs_end, gc.get_threshold(), call)
        )
        self._process.start()
        childs_end.close()

    def call(self, function: Callable[..., Result], *arguments: Any) -> None:
        """Give a waiting process its function. The function and its arguments are pickled."""
        with suppress(ConnectionError):  # If the process has stopped, `result` says so.
            self._pipe.send((function, arguments))

    def result(self) -> Result:
        """Wait for the function, and return its result or raise its exception."""
        try:
            failed, value = self._pipe.recv()
        except (EOFError, OSError):
            raise UserError(
                "a worker process stopped unexpectedly", hint="the machine may be out of memory"
            ) from None
        if failed:
            raise value
        result: Result = value
        return result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _report(parents_end: "Connection", pipe: "Connection", gc_threshold: tuple[int, ...], call: Any) -> None:
    """Make the call in the child process, and send its result or its exception to the parent."""
    parents_end.close()  # Otherwise sending a large result to a killed parent would wait for ever.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    gc.set_threshold(*gc_threshold)  # Only a forked process inherits it.
    try:
        function, arguments = call or pipe.recv()
        outcome = (False, function(*arguments))
    except Exception as error:
        outcome = (True, error)
    sys.stdout.flush()
    try:
        pipe.send(outcome)
    except ConnectionError:
        os._exit(1)


def in_shares(
    work: Callable[[Sequence[Item]], Result],
    items: Sequence[Item],
    *,
    least: int,
    spawn_cost: int | None = None,
) -> list[Result]:
    """Split `items` into one share for each core, and return the result of `work` on each share, in order.

    A share has at least `least` items. Where forking is not safe, each worker is a new Python, which gets
    `work` pickled. `spawn_cost` is how many items this process gets through while one starts, so its share
    is that much larger. Without a `spawn_cost`, this process then does everything.
    """
    can_fork = _can_fork()
    head_start = 0 if can_fork else min(len(items), spawn_cost or len(items))
    shared = len(items) - head_start
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    count = max(1, min(cores, _MAX_WORKERS, shared // least))
    ends = [head_start + shared * number // count for number in range(1, count + 1)]
    others = [items[start:end] for start, end in pairwise(ends)]
    with ExitStack() as stack:
        if can_fork or not others:
            workers = [stack.enter_context(Background(work, share)) for share in others]
        else:
            # A process that is started with large arguments holds up the next until it has read them.
            workers = [stack.enter_context(Background[Result]()) for _ in others]
            _hand_out(work, others, workers)
        return [work(items[: ends[0]]), *(worker.result() for worker in workers)]


def _hand_out(work: Callable[[Any], Any], shares: Sequence[Any], workers: Sequence[Background[Any]]) -> None:
    """Send each waiting worker its share. `work` may hold a whole registry, so it is pickled only once."""
    pickled = pickle.dumps(work)
    for worker, share in zip(workers, shares, strict=True):
        worker.call(_call_pickled, pickled, share)


def _call_pickled(work: bytes, share: Any) -> Any:
    return pickle.loads(work)(share)
