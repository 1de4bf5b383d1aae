"""This module finds the problem that a raised exception stands for."""

from collections.abc import Callable, Mapping
from typing import Any

from ..catalog import Catalog
from ..core.errors import ProblemError
from .framework_types import required_values

# A converter turns an application's exception into a problem, or returns None to leave it unhandled.
Converter = Callable[[Any], ProblemError | None]


class ExceptionMapping:
    """This class applies the `exceptions` option of `install`."""

    def __init__(self, catalog: Catalog, exceptions: Mapping[Any, str | Converter]) -> None:
        self._catalog = catalog
        self._converters: dict[type, Converter] = {}
        for kind, target in exceptions.items():
            if not (isinstance(kind, type) and issubclass(kind, Exception)):
                raise TypeError(f"a key of `exceptions` is an exception class, not {kind!r}")
            if kind is Exception:
                raise ValueError(
                    "`Exception` would hide every crash: choose their type with `types={500: slug}`"
                )
            if not (isinstance(target, str) or callable(target)):
                raise TypeError(f"give {kind.__name__} a slug or a function in `exceptions`, not {target!r}")
            self._converters[kind] = self._by_attributes(target) if isinstance(target, str) else target

    def find(self, error: BaseException) -> ProblemError | None:
        """Return the problem to send for an exception, or None if the exception is a crash.

        A problem that was received from another API is a crash: it describes our request, not our client's.
        """
        if isinstance(error, self._catalog.error_class) and not error.problem.received:
            return error
        if convert := next(filter(None, map(self._converters.get, type(error).__mro__)), None):
            return self._converted(error, convert(error))
        if isinstance(error, ExceptionGroup):
            # A group counts as its first problem, unless it also holds a crash, which must be reported.
            found = [self.find(inner) for inner in error.exceptions]
            return None if None in found else found[0]
        return None

    def _converted(self, error: BaseException, problem: object) -> ProblemError | None:
        """Check what a converter returned, and record the original exception as its cause."""
        if problem is None:
            return None
        if not isinstance(problem, self._catalog.error_class):
            raise TypeError(
                f"the function for {type(error).__name__} in `exceptions` must return `catalog.error(...)`, "
                f"not {type(problem).__name__}"
            )
        if problem.problem.received:
            return None
        if problem is not error:
            problem.__cause__ = error
        return problem

    def _by_attributes(self, slug: str) -> Converter:
        """Make a converter that takes the type's required values from the exception's attributes."""
        schemas = required_values(self._catalog, self._catalog.problem_entry(slug))

        def convert(error: Exception) -> ProblemError:
            values = {}
            for name, schema in schemas.items():
                if not hasattr(error, name):
                    raise TypeError(
                        f"`{slug}` requires `{name}`, and {type(error).__name__} has no such attribute: "
                        "give it a function in `exceptions`"
                    )
                value = getattr(error, name)
                # An id is often a number or a UUID.
                values[name] = str(value) if value is not None and schema.get("type") == "string" else value
            return self._catalog.error(slug, members=values)

        return convert
