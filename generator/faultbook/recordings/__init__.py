"""The one reader of recorded responses: HAR, `curl -i` output, JSON and JSON Lines."""

from faultbook.recordings.reader import STDIN, is_recording, read_content, read_recording
from faultbook.recordings.record import Recorded, async_errors, is_problem, is_success

__all__ = [
    "STDIN",
    "Recorded",
    "async_errors",
    "is_problem",
    "is_recording",
    "is_success",
    "read_content",
    "read_recording",
]
