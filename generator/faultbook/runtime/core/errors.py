"""`ProblemError` is the exception that servers raise and clients catch."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, wraps
from typing import Any, ClassVar, Self

from .common_members import CommonMembers
from .contract import Contract
from .create_errors import build_problem
from .entries import ProblemEntry
from .field_errors import FieldError, FieldWording
from .problems import Problem

_RECEIVED = "received_problem"
_STATUS_CLASSES: dict[int, "type[ProblemError]"] = {}  # The classes of `http_errors` add themselves.


class ProblemError(CommonMembers, Exception):
    """This exception carries a problem. `catalog.error` and `catalog.raise_for` make one.

    A subclass may stand for one problem type. It can then be raised directly, and the catalog uses it too:

        >>> class Conflict(ProblemError, catalog=catalog, slug="conflict"): ...
        >>> Conflict("The run has already started.").problem.status
        409
        >>> isinstance(catalog.error("conflict"), Conflict)
        True
    """

    problem: Problem  # This holds everything that was received, or that will be sent.
    _rejected_fields: Sequence[FieldError] | None = None  # `catalog.invalid_fields` sets this.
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

    def __new__(cls, /, *args: Any, **named: Any) -> Self:
        # A received error that is rebuilt as `cls(*error.args)` gets its status's base class again.
        received = _from_args(args)
        error_class: type[Self] = _with_status(cls, received.status) if received else cls
        return super().__new__(error_class, *args)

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
        """Wrap a problem without checking it. A received one is also caught by its status's class."""
        error_class: type[Self] = _with_status(cls, problem.status) if problem.received else cls
        # `__init__` is skipped because it checks what we send, and a received problem may lack anything.
        error = error_class.__new__(error_class)
        error.problem = problem
        return error

    def _rebuild(self) -> bool:
        """Restore the received problem if the class was called with an error's `args`, and tell if it was."""
        if received := _from_args(super().args):
            self.problem = received
        return received is not None

    def __reduce__(self) -> tuple[Any, ...]:
        declared = vars(type(self)).get("_declared", type(self))
        return declared.from_problem, (self.problem,), self.__dict__

    @cached_property
    def args(self) -> tuple[Any, ...]:  # type: ignore[override]
        """Return the arguments that rebuild this error.

        For a received problem they are made on first use, because that takes longer than parsing it did.
        """
        problem = vars(self).get("problem")
        return _to_args(problem) if problem and problem.received else super().args

    # Unlike `property`, `cached_property` lets a subclass assign its own attributes under these names.

    @cached_property
    def status_code(self) -> int:
        """Return the HTTP status."""
        return self.problem.status

    @cached_property
    def code(self) -> str | None:
        """Return the entry's code, or else the one that was received."""
        return self.problem.code

    @cached_property
    def request_id(self) -> str | None:
        """Return the request id from the body, or else from `X-Request-ID` or `Request-ID`."""
        return self.problem.request_id

    @cached_property
    def idempotency_key(self) -> str | None:
        """Return the key that the request carried. Send it again to repeat the request safely."""
        return self.problem.idempotency_key

    @cached_property
    def attempts(self) -> int:
        """Return how many times the request was sent."""
        return self.problem.attempts

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __str__(self) -> str:
        problem = self.problem
        text = f"{problem.status} {problem.title}" + (f": {problem.detail}" if problem.detail else "")
        text += f" ({problem.page() or problem.type})"
        if problem.request_id:
            text += f" (request id {problem.request_id})"
        # This text goes into logs and terminals, so the server's line breaks and control codes are escaped.
        if text.isprintable():
            return text
        return "".join(char if char.isprintable() or char == "\u3000" else repr(char)[1:-1] for char in text)


def status_class(status: int) -> type[ProblemError]:
    """Return the class in `http_errors` for a status, or ProblemError if the status is no error."""
    return _STATUS_CLASSES.get(status, ProblemError)


def _with_status(declared: Any, status: int) -> Any:
    """Return a class that both `except declared` and the status's class in `http_errors` catch."""
    base: Any = status_class(status)
    if issubclass(declared, base):
        return declared
    return base if issubclass(base, declared) else _subclass_of_both(declared, base)


@cache
def _subclass_of_both(declared: type, base: type) -> type:
    """Make a subclass that has the name of `declared`. It is pickled as `declared`, which can be imported."""
    names = {"__module__": declared.__module__, "__qualname__": declared.__qualname__, "_declared": declared}
    return type(declared.__name__, (declared, base), names)


def _unless_rebuilding(init: Callable[..., None]) -> Callable[..., None]:
    """Wrap a subclass's constructor, so that it is skipped when a received error is rebuilt.

    The constructor may require values that the `args` of a received error do not hold.
    """

    @wraps(init)
    def construct(self: ProblemError, /, *args: Any, **named: Any) -> None:
        if not self._rebuild():
            init(self, *args, **named)

    return construct


def _to_args(problem: Problem) -> tuple[dict[str, str]]:
    """Serialize a received problem as an exception's `args`.

    Celery and others rebuild an error as `cls(*args)`, and a received error must stay a received one. A
    mapping cannot be mistaken for a `detail`, and ASCII text passes through every serializer unchanged.
    """
    entry = problem.entry and (problem.entry.record, problem.entry.locales)
    return ({_RECEIVED: json.dumps(problem._asdict() | {"entry": entry})},)


def _from_args(args: tuple[object, ...]) -> Problem | None:
    """Return the problem that `_to_args` serialized, or None for any other arguments."""
    if not (args and isinstance(args[0], dict) and _RECEIVED in args[0]):
        return None
    fields = json.loads(args[0][_RECEIVED])
    entry = fields["entry"] and ProblemEntry(*fields["entry"])
    locales, messages = fields.get("field_wording", FieldWording())
    wording = FieldWording(tuple(locales), messages)
    candidates = tuple(fields["candidates"])
    return Problem(**fields | {"entry": entry, "candidates": candidates, "field_wording": wording})
