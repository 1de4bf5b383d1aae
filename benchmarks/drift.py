"""`import --check` on a registry that agrees with the 50 source files that define its errors."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import content
from measure import BIN, Command, medians, verdict

HEAD = ("Command", "500 errors", "2,000 errors", "8,000 errors", "Last step", "Target")
_FILES = 50
_MOST_SECONDS = 1
_MOST_GROWTH = 4.4
_STATUSES = ("BAD_REQUEST", "FORBIDDEN", "NOT_FOUND", "CONFLICT", "SERVICE_UNAVAILABLE")
_JAVA = """\
package example.acme;

public enum Part{part}Error {{
{members};

    Part{part}Error(HttpStatus status, int code, String message) {{}}
}}
"""
_PYTHON = """\
from http import HTTPStatus


class Part{part}Error(Exception):
    pass

{members}
"""


def rows(work: Path, runs: int) -> Iterator[tuple[str, ...]]:
    for name, suffix in (("Java enums", "java"), ("Python classes", "py")):
        projects = [write_project(work / f"{suffix}-{count}", count, suffix) for count in (500, 2000, 8000)]
        commands = [Command(project, ["faultbook", "import", "--check", "--strict"]) for project in projects]
        times = medians(commands, runs)
        growth = times[2] / times[1]
        is_met = times[1] < _MOST_SECONDS and growth <= _MOST_GROWTH
        target = verdict(f"{_MOST_SECONDS} s for 2,000, then at most {_MOST_GROWTH}x", is_met)
        shown = (f"{seconds:.2f} s" for seconds in times)
        yield f"`import --check`, {name}", *shown, f"{growth:.1f}x", target


def write_project(folder: Path, count: int, suffix: str) -> Path:
    """Write the source files, and import them. Every second message has a value."""
    project = content.write_registry(folder, [])
    (project / "src").mkdir()
    for part in range(_FILES):
        numbers = range(part, count, _FILES)
        if suffix == "java":
            text = _JAVA.format(part=part, members=",\n".join(map(_java_member, numbers)))
        else:
            text = _PYTHON.format(part=part, members="\n".join(_python_class(n, part) for n in numbers))
        (project / f"src/Part{part}Error.{suffix}").write_text(text, encoding="utf-8")
    command = [BIN / "faultbook", "import", f"src/*.{suffix}", "--save"]
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    return project


def _java_member(number: int) -> str:
    status, message = _STATUSES[number % len(_STATUSES)], _message(number, "{0}")
    return (
        f"    /** The order broke rule {number}, so nothing was charged. */\n"
        f'    ORDER_REFUSED_{number}(HttpStatus.{status}, {10_000 + number}, "{message}")'
    )


def _python_class(number: int, part: int) -> str:
    return (
        f"\nclass OrderRefused{number}(Part{part}Error):\n"
        f'    """The order broke rule {number}, so nothing was charged."""\n\n'
        f"    status = HTTPStatus.{_STATUSES[number % len(_STATUSES)]}\n"
        f"    code = {10_000 + number}\n"
        f'    message = "{_message(number, "{order}")}"\n'
    )


def _message(number: int, placeholder: str) -> str:
    return f"The order {placeholder + ' ' if number % 2 else ''}breaks rule {number}"
