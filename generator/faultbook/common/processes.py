"""Work in other processes, to use more than one core."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from faultbook.common.findings import UserError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_WORKERS = 8


def _can_fork() -> bool:
    """Safe only without other threads, which `threading` does not all know of."""
    try:
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


class Background(Generic[Result]):
    """`function(*arguments)` in a process of its own, which ends with the `with` block."""

    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        import multiprocessing  # late: a small job needs no second process

        context: Any = multiprocessing.get_context("fork" if _can_fork() else "spawn")
        self._outcome, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_report, args=(self._outcome, sender, function, arguments))
        self._process.start()
        sender.close()

    def result(self) -> Result:
        try:
            failed, value = self._outcome.recv()
        except EOFError:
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
        self._outcome.close()


def _report(
    parents_end: "Connection", sender: "Connection", function: Callable[..., Any], arguments: Any
) -> None:
    parents_end.close()  # else a large result would wait for ever on a parent that was killed
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    try:
        outcome = (False, function(*arguments))
    except Exception as error:
        outcome = (True, error)
    sys.stdout.flush()
    try:
        sender.send(outcome)
    except BrokenPipeError:
        os._exit(1)


def in_shares(work: Callable[[Sequence[Item]], Result], items: Sequence[Item], *, least: int) -> list[Result]:
    """`work` on consecutive shares of at least `least` items: one per core, if we can fork."""
    cores = len(os.sched_getaffinity(0)) if _can_fork() else 1
    count = max(1, min(cores, _MAX_WORKERS, len(items) // least))
    first, *others = (items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count))
    with ExitStack() as stack:
        workers = [stack.enter_context(Background(work, share)) for share in others]
        return [work(first), *(worker.result() for worker in workers)]
