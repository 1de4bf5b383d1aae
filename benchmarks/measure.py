"""Timing commands side by side."""

import os
import shutil
import socket
import statistics
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

BIN = Path(sysconfig.get_path("scripts"))
_WITHOUT_FORK = Path(__file__).resolve().parents[1] / "tests" / "without_fork"
_OUTPUTS = ("site", "resources", ".cache", "out")
_LONG_SECONDS = 2.5


@dataclass(frozen=True)
class Command:
    folder: Path
    words: Sequence[str]  # the first is a program of this environment
    prepare: Callable[[], object] = lambda: None
    is_cold: bool = True  # else it finds the last run's output
    may_fork: bool = True  # else Faultbook starts its workers as on macOS and Windows

    def start(self, log: Path | None = None) -> subprocess.Popen[bytes]:
        words = [str(BIN / self.words[0]), *self.words[1:]]
        environment = None if self.may_fork else os.environ | {"PYTHONPATH": str(_WITHOUT_FORK)}
        with open(log or os.devnull, "wb") as output:
            return subprocess.Popen(words, cwd=self.folder, env=environment, stdout=output, stderr=output)

    def _reset(self) -> None:
        # Moved, not deleted: ext4 is slow to reuse inodes that were just freed, which would tax the next run.
        for name in _OUTPUTS if self.is_cold else ():
            if (self.folder / name).exists():
                shutil.move(self.folder / name, tempfile.mkdtemp(dir=self.folder.parent))
        self.prepare()
        os.sync()

    def seconds(self) -> float:
        self._reset()
        log = self.folder.parent / "last.log"
        started = time.perf_counter()
        if self.start(log).wait():
            raise SystemExit(f"`{' '.join(self.words[:4])}` failed:\n{log.read_text()[-2000:]}")
        return time.perf_counter() - started

    def peak_megabytes(self) -> float:
        """Of all its processes, shared pages counted once. In a run of its own: sampling takes time."""
        self._reset()
        process, peak = self.start(), 0
        while process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(
                    peak,
                    sum(each.memory_full_info().pss for each in (parent, *parent.children(recursive=True))),
                )
            time.sleep(0.01)
        return peak / 1e6


def medians(commands: Sequence[Command], runs: int) -> list[float]:
    """The commands take turns, so that a slow spell of the machine falls on all of them."""
    columns: list[list[float]] = [[] for _ in commands]
    for _ in range(runs):
        for command, times in zip(commands, columns, strict=True):
            if not is_enough(times, runs):
                times.append(command.seconds())
    return list(map(statistics.median, columns))


def is_enough(times: Sequence[float], runs: int) -> bool:
    """A long run varies little, and is not repeated."""
    return len(times) >= runs or min(times, default=0) > _LONG_SECONDS


def verdict(target: str, is_met: bool) -> str:
    return f"{target}, {'met' if is_met else 'not met'}"


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


@contextmanager
def running(command: Command) -> Iterator[None]:
    with command.start() as process:
        try:
            yield
        finally:
            process.terminate()
