"""A problem's `errors` member has one item for each rejected field. `FieldError` is such an item."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self
from urllib.parse import quote, unquote

from ..languages import match_locale, shown_locale
from .field_messages import FIELD_MESSAGES, INVALID, LANGUAGES, Message
from .messages import fill, placeholders

MAX_ERRORS = 100  # A response lists at most this many rejected fields.


class FieldWording(NamedTuple):
    """This is the part of a catalog that words the messages of rejected fields."""

    locales: Sequence[str] = LANGUAGES  # The first is the default language.
    messages: Mapping[str, Message] = {}  # These are the registry's `field_errors`.

    def template(self, code: str, constraints: Mapping[str, Any]) -> Message:
        """Return the first message that the constraints can fill: the registry's, or else one of ours.

        Its texts are under the registry's locales. It has none if no message fits.
        """
        own = self.messages.get(code, {})
        for message in (own, *FIELD_MESSAGES.get(code, ())):
            if message and all(name in constraints for name in _placeholders_of(message)):
                return own if message is own else self._by_locale(message)
        return {}

    def message(self, code: str, constraints: Mapping[str, Any], locale: str | None) -> str | None:
        """Return a code's message, filled in, or None if no message fits."""
        texts = self.template(code, constraints)
        # If we have no sentence in the reader's language, the item's own text is more likely to be in it.
        if texts is not self.messages.get(code) and self._matched(locale) not in texts:
            return None
        shown = shown_locale(texts, locale, self.locales)
        return fill(texts[shown], constraints) if shown else None

    def stand_in(self, locale: str | None) -> str:
        """Return the sentence that says only that a value is not valid."""
        return self._by_locale(INVALID).get(self._matched(locale), INVALID["en"])

    def _matched(self, tag: str | None) -> str:
        return (tag and match_locale(tag, self.locales)) or self.locales[0]

    def _by_locale(self, message: Message) -> Message:
        languages = {locale: match_locale(locale, LANGUAGES) for locale in self.locales}
        return {locale: message[language] for locale, language in languages.items() if language}


class FieldError:
    """This is one rejected field, which a server gives to `catalog.invalid_fields` or a client has read.

    >>> field = FieldError("string_too_long", path=["lines", 0, "name"], constraints={"max_length": 80})
    >>> field.path, field.pointer, field.message("ja")
    ('lines.0.name', '#/lines/0/name', '80 文字以内で入力してください。')
    """

    def __init__(
        self,
        code: str | None,
        detail: str | None = None,
        *,
        path: Sequence[object] | None = (),
        parameter: str | None = None,
        header: str | None = None,
        constraints: Mapping[str, Any] | None = None,
    ) -> None:
        """Name the field by its `path` in the body, as keys or as text with dots, or else by its name."""
        self.code = code  # This names the check that failed.
        self.detail = detail  # This text is used if the code has no message.
        self.header = header  # This is the name of a rejected header.
        self.parameter = parameter if header is None else None  # This is the name of a rejected parameter.
        # This JSON Pointer leads to a rejected part of the body.
        self.pointer = _pointer(path) if path is not None and header is None and parameter is None else None
        # These say what the field demands, and never what it was given.
        self.constraints = {name: value for name, value in (constraints or {}).items() if value is not None}
        self._wording = FieldWording()

    @classmethod
    def from_item(cls, item: Mapping[str, Any], wording: FieldWording) -> Self:
        """Read an item of `errors`. A member of the wrong JSON type counts as absent."""
        text = {name: value for name, value in item.items() if isinstance(value, str)}.get
        constraints = item.get("constraints")
        field = cls(
            text("code"),
            text("detail"),
            parameter=text("parameter"),
            header=text("header"),
            constraints=constraints if isinstance(constraints, Mapping) else None,
        )
        field.pointer, field._wording = field.pointer and text("pointer"), wording
        return field

    @property
    def path(self) -> str:
        """Return the field's name as forms write it, such as `lines.0.name`. The whole request's is empty."""
        return self.header or self.parameter or ".".join(_steps(self.pointer or ""))

    def message(self, locale: str | None = None) -> str:
        """Return the registry's message for the code, or else ours, or else `detail`."""
        return self._message(self._wording, locale)

    def as_item(self, wording: FieldWording, locale: str | None = None) -> dict[str, Any]:
        """Return the item to send. It has only the constraints that its message needs."""
        needed = _placeholders_of(wording.template(self.code or "", self.constraints))
        item = {
            "code": self.code,
            "detail": self._message(wording, locale),
            "pointer": self.pointer,
            "parameter": self.parameter,
            "header": self.header,
            "constraints": {name: _as_json(self.constraints[name]) for name in needed} or None,
        }
        return {name: value for name, value in item.items() if value is not None}

    def _message(self, wording: FieldWording, locale: str | None) -> str:
        constraints = {name: _as_json(value) for name, value in self.constraints.items()}
        own = None if self.detail in INVALID.values() else self.detail
        return wording.message(self.code or "", constraints, locale) or own or wording.stand_in(locale)

    def __repr__(self) -> str:
        return f"<FieldError {self.code} at {self.path!r}>"


def _placeholders_of(message: Message) -> list[str]:
    return [name for text in message.values() for name in placeholders(text)]


def _as_json(constraint: Any) -> Any:
    """Return a constraint as it is sent. One that JSON has no type for, such as a date, becomes text."""
    if isinstance(constraint, list | tuple):
        return list(map(_as_json, constraint))
    is_number = isinstance(constraint, int) or (isinstance(constraint, float) and math.isfinite(constraint))
    return constraint if is_number or isinstance(constraint, dict | None) else str(constraint)


def _pointer(path: Sequence[object]) -> str:
    """Return the place of a field in the body, as a JSON Pointer in a URI fragment."""
    steps = path.split(".") if path and isinstance(path, str) else path
    tokens = (str(step).replace("~", "~0").replace("/", "~1") for step in steps)
    return "#" + "".join("/" + quote(token, safe="~", errors="replace") for token in tokens)


def _steps(pointer: str) -> list[str]:
    """Return the keys in a JSON Pointer. A fragment is percent-decoded, unless an escape in it is broken."""
    if pointer.startswith("#"):
        pointer = pointer[1:]
        if not re.search("%(?![0-9A-Fa-f]{2})", pointer):
            with suppress(UnicodeDecodeError):
                pointer = unquote(pointer, errors="strict")
    tokens = pointer.split("/")[1:] if pointer.startswith("/") else []
    return [token.replace("~1", "/").replace("~0", "~") for token in tokens]
