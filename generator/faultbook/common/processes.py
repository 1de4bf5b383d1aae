"""Running work in other processes, to use more than one core."""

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
    """Say whether forking is safe, which it is only on Linux and with a single thread.

    The kernel is asked, because `threading` does not know of threads that native libraries start.
    """
    try:
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


class Background(Generic[Result]):
    """Runs `function(*arguments)` in another process, which is killed when the `with` block ends."""

    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        import multiprocessing  # A small job starts no process, and need not import this.

        context: Any = multiprocessing.get_context("fork" if _can_fork() else "spawn")
        self._outcome, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_report, args=(self._outcome, sender, function, arguments))
        self._process.start()
        sender.close()

    def result(self) -> Result:
        """Wait for the function, and return its result or raise its exception."""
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
    """Run the function in the child process, and send its result or its exception to the parent."""
    parents_end.close()  # Otherwise sending a large result to a killed parent would wait for ever.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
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
    """Split `items` into one share for each core, and return the result of `work` on each share, in order.

    A share has at least `least` items. Where forking is not safe, there is only one share.
    """
    cores = len(os.sched_getaffinity(0)) if _can_fork() else 1
    count = max(1, min(cores, _MAX_WORKERS, len(items) // least))
    first, *others = (items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count))
    with ExitStack() as stack:
        workers = [stack.enter_context(Background(work, share)) for share in others]
        return [work(first), *(worker.result() for worker in workers)]
