"""The exception that servers raise and clients catch."""

import json
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from .building import build_problem
from .contract import Contract
from .entries import ProblemEntry
from .problems import Problem

_RECEIVED = "received_problem"


class ProblemError(Exception):
    """A problem as an exception. A subclass may stand for one type:

        class Conflict(ProblemError, catalog=catalog, slug="conflict"): ...

    `raise Conflict()` then works, and `catalog.error` and `catalog.raise_for` give that class.
    """

    problem: Problem
    _stands_for: ClassVar[tuple[Contract, str] | None] = None

    def __init_subclass__(cls, *, catalog: Contract | None = None, slug: str | None = None) -> None:
        super().__init_subclass__()
        if catalog is not None and slug is not None:
            catalog.register(slug, cls)
            cls._stands_for = (catalog, slug)
        elif catalog is not None or slug is not None:
            raise TypeError(f"{cls.__name__} needs both `catalog` and `slug`")

    def __init__(
        self,
        detail: str | None = None,
        *,
        status: int | None = None,
        instance: str | None = None,
        headers: Mapping[str, str | int] | None = None,
        members: Mapping[str, Any] | None = None,
        **named: Any,
    ) -> None:
        # `args` holds what the class was called with, whatever a subclass's `__init__` passed on.
        if received := _from_args(self.args):
            self.problem = received
            return
        if self._stands_for is None:
            raise TypeError(f"{type(self).__name__} stands for no problem type: use `catalog.error(slug)`")
        members = {**(members or {}), **named}
        self.problem = build_problem(
            *self._stands_for, detail, status=status, instance=instance, headers=headers, members=members
        )

    @classmethod
    def from_problem(cls, problem: Problem) -> Self:
        """Wrap a problem as it is."""
        # Not through `__init__`, whose checks are for what we send: a received problem may lack anything.
        error = cls.__new__(cls)
        error.problem = problem
        if problem.received:
            error.args = _to_args(problem)
        return error

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_problem, (self.problem,), self.__dict__

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __str__(self) -> str:
        problem = self.problem
        text = f"{problem.status} {problem.title}" + (f": {problem.detail}" if problem.detail else "")
        text += f" ({problem.page() or problem.type})"
        # The server's words go into logs and terminals, so they stay on one line and steer nothing.
        if text.isprintable():
            return text
        return "".join(char if char.isprintable() or char == "\u3000" else repr(char)[1:-1] for char in text)


def _to_args(problem: Problem) -> tuple[dict[str, str]]:
    """Celery and others rebuild an error as `cls(*args)`, which must not make a received one our own.

    A mapping cannot be taken for a `detail`, and ASCII text passes through every serializer unchanged.
    """
    entry = problem.entry and (problem.entry.record, problem.entry.locales)
    return ({_RECEIVED: json.dumps(problem._asdict() | {"entry": entry})},)


def _from_args(args: tuple[object, ...]) -> Problem | None:
    if not (args and isinstance(args[0], dict) and _RECEIVED in args[0]):
        return None
    fields = json.loads(args[0][_RECEIVED])
    entry = fields["entry"] and ProblemEntry(*fields["entry"])
    return Problem(**fields | {"entry": entry, "candidates": tuple(fields.get("candidates", ()))})
