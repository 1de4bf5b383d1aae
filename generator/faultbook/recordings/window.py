"""The part of a recording that is being read, so that memory follows one response and not the file."""

from collections.abc import Iterable

from faultbook.common.findings import UserError

# Of one response.
MAX_CHARACTERS = 512 * 1024**2

# What a parser finds this close to the end of the text may change once more of it has come.
_MARGIN = 1024


class Window:
    def __init__(self, pieces: Iterable[str], file: str, first_line: int = 1) -> None:
        self.file = file
        self.text = ""
        self.offset = 0  # what lies before it has been read, and may be dropped
        self._pieces = iter(pieces)
        self._line = first_line
        self._counted = self._line_start = 0

    def grows_past(self, end: int) -> bool:
        """If `end` is near the end of the text and more follows, adds it. Earlier offsets are then void."""
        if end + _MARGIN < len(self.text):
            return False
        unread = len(self.text) - self.offset
        added, size = [], 0
        # The text doubles, so that parsing a long response again and again takes linear time.
        while size <= unread and unread + size <= MAX_CHARACTERS and (piece := next(self._pieces, "")):
            added.append(piece)
            size += len(piece)
        if not added and unread <= MAX_CHARACTERS:
            return False
        line, _ = self.position(self.offset)
        if not added:
            limit = f"the limit of {MAX_CHARACTERS // 1024**2} MiB"
            raise UserError(f"{self.file}:{line}: this response is larger than {limit}", "remove it")
        self.text = "".join((self.text[self.offset :], *added))
        self._line_start -= self.offset
        self._counted = self.offset = 0
        return True

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column. Offsets must be asked for in rising order."""
        if breaks := self.text.count("\n", self._counted, offset):
            self._line += breaks
            self._line_start = self.text.rindex("\n", self._counted, offset) + 1
        self._counted = offset
        return self._line, offset - self._line_start + 1
