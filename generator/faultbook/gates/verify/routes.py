"""Finding the operation that a recorded request was for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from faultbook.registry.loader.operations import InternalRoute
from faultbook.registry.model import Operation

_VARIABLE = re.compile(r"\{[^{}]*\}")


@dataclass
class _Branch:
    """A node in the tree of the operations' paths.

    Paths are stored from their last segment to their first, because a server may put any prefix before them.
    """

    operations: list[Operation] = field(default_factory=list)
    literal: dict[str, "_Branch"] = field(default_factory=dict)
    # A segment with a variable is stored under the text before and after the variable.
    variable: dict[tuple[str, str], "_Branch"] = field(default_factory=dict)

    def matches(
        self, segments: list[str], rank: tuple[int, int]
    ) -> Iterator[tuple[tuple[int, int], Operation]]:
        """Yield each operation whose path is the end of `segments`, with the rank of that match.

        A rank counts the segments that matched, and then their characters outside variables.
        """
        if rank[1] or not segments:  # Otherwise `/{id}` would match the end of every path.
            yield from ((rank, operation) for operation in self.operations)
        if not segments:
            return
        *rest, last = segments
        if branch := self.literal.get(last):
            yield from branch.matches(rest, (rank[0] + 1, rank[1] + len(last)))
        for (start, end), branch in self.variable.items():
            if last.startswith(start) and last.endswith(end):
                yield from branch.matches(rest, (rank[0] + 1, rank[1] + len(start + end)))


class Routes:
    """The API's operations, indexed by their paths."""

    def __init__(self, operations: Iterable[Operation]) -> None:
        self._root = _Branch()
        for operation in operations:
            branch = self._root
            for segment in reversed(_segments(operation.path)):
                texts = _VARIABLE.split(segment)
                if len(texts) == 1:
                    branch = branch.literal.setdefault(segment, _Branch())
                else:
                    branch = branch.variable.setdefault((texts[0], texts[-1]), _Branch())
            branch.operations.append(operation)

    def find(self, method: str | None, path: str) -> list[Operation]:
        """Return the operations whose path is the longest and most literal match for the end of `path`.

        A `method` of None matches any. Nothing is returned if an internal operation matches, so that its
        request is not taken for a public operation's.
        """
        found = list(self._root.matches(_segments(path), (0, 0)))
        best = max((rank for rank, _ in found), default=None)
        operations = [match for rank, match in found if rank == best and method in (None, match.method)]
        return [] if any(isinstance(operation, InternalRoute) for operation in operations) else operations


def _segments(path: str) -> list[str]:
    return [unquote(segment) for segment in path.split("/") if segment]
