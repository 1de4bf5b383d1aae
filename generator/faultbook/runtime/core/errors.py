"""The exception that servers raise and clients catch."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, wraps
from typing import Any, ClassVar, Self

from .building import build_problem
from .common_members import CommonMembers
from .contract import Contract
from .entries import ProblemEntry
from .problems import Problem

_RECEIVED = "received_problem"
_STATUS_CLASSES: dict[int, "type[ProblemError]"] = {}  # those of `http_errors`


class ProblemError(CommonMembers, Exception):
    """A problem as an exception. A subclass may stand for one type:

        class Conflict(ProblemError, catalog=catalog, slug="conflict"): ...

    `raise Conflict()` then works, and `catalog.error` and `catalog.raise_for` give that class.
    """

    problem: Problem
    _stands_for: ClassVar[tuple[Contract, str] | None] = None

    def __init_subclass__(
        cls, *, catalog: Contract | None = None, slug: str | None = None, base_of: Iterable[int] = ()
    ) -> None:
        super().__init_subclass__()
        _STATUS_CLASSES.update(dict.fromkeys(base_of, cls))
        if "__init__" in vars(cls):
            setattr(cls, "__init__", _unless_rebuilding(cls.__init__))  # noqa: B010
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
        if self._rebuild():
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
            error.__class__ = _with_status(cls, problem.status)
        return error

    def _rebuild(self) -> bool:
        """Take the received problem from the built-in `args`, which holds what the class was called with."""
        if received := _from_args(super().args):
            self.problem = received
            self.__class__ = _with_status(type(self), received.status)
        return received is not None

    def __reduce__(self) -> tuple[Any, ...]:
        declared = vars(type(self)).get("_declared", type(self))
        return declared.from_problem, (self.problem,), self.__dict__

    @cached_property
    def args(self) -> tuple[Any, ...]:  # type: ignore[override]
        """Made when asked for: writing a received problem out takes longer than reading it did."""
        problem = vars(self).get("problem")
        return _to_args(problem) if problem and problem.received else super().args

    # Not `property`, so that a subclass may keep attributes of its own under these names.

    @cached_property
    def status_code(self) -> int:
        """The HTTP status."""
        return self.problem.status

    @cached_property
    def code(self) -> str | None:
        """The entry's code, or else the one that was received."""
        return self.problem.code

    @cached_property
    def request_id(self) -> str | None:
        """From the body, or else from `X-Request-ID` or `Request-ID`."""
        return self.problem.request_id

    @cached_property
    def idempotency_key(self) -> str | None:
        """The key that the request carried. Send it again to repeat the request safely."""
        return self.problem.idempotency_key

    @cached_property
    def attempts(self) -> int:
        """How often the request was sent."""
        return self.problem.attempts

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __str__(self) -> str:
        problem = self.problem
        text = f"{problem.status} {problem.title}" + (f": {problem.detail}" if problem.detail else "")
        text += f" ({problem.page() or problem.type})"
        if problem.request_id:
            text += f" (request id {problem.request_id})"
        # The server's words go into logs and terminals, so they stay on one line and steer nothing.
        if text.isprintable():
            return text
        return "".join(char if char.isprintable() or char == "\u3000" else repr(char)[1:-1] for char in text)


def status_class(status: int) -> type[ProblemError]:
    return _STATUS_CLASSES.get(status, ProblemError)


def _with_status(declared: Any, status: int) -> Any:
    """The class, or where it lacks the status's base class, a subclass of the same name that has it."""
    base: Any = status_class(status)
    if issubclass(declared, base):
        return declared
    return base if issubclass(base, declared) else _joined(declared, base)


@cache
def _joined(declared: type, base: type) -> type:
    names = {"__module__": declared.__module__, "__qualname__": declared.__qualname__, "_declared": declared}
    return type(declared.__name__, (declared, base), names)


def _unless_rebuilding(init: Callable[..., None]) -> Callable[..., None]:
    """A subclass's constructor may require values, which the `args` of a received error do not give."""

    @wraps(init)
    def construct(self: ProblemError, /, *args: Any, **named: Any) -> None:
        if not self._rebuild():
            init(self, *args, **named)

    return construct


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
    return Problem(**fields | {"entry": entry, "candidates": tuple(fields["candidates"])})
