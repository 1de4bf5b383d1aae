"""Writing Python and TypeScript source in which no text from the registry can become code."""

import json
import re
from collections.abc import Callable
from typing import Any

from faultbook.common.templating import BUILT_IN, jinja_environment

# These characters end a line in some language, or make code read differently from how it runs.
_INVISIBLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def escape_invisible(text: str) -> str:
    """Write control characters other than the newline, and text-direction marks, as `\\u` escapes."""
    return _INVISIBLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def quoted(value: object) -> str:
    """Write a value as JSON. That is a literal in TypeScript and, for a string, in Python too."""
    return escape_invisible(_ENCODER.encode(value))


def render_source(template: str, filters: dict[str, Callable[..., str]], **values: Any) -> bytes:
    """Render a built-in template. A project cannot override it, because it must agree with the runtime."""
    environment = jinja_environment([BUILT_IN / "exports"], lstrip_blocks=True)
    environment.filters |= {"quoted": quoted, **filters}
    return environment.get_template(template).render(values).encode()
