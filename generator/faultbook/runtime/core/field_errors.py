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
        if not isinstance(detail, str | None):
            raise TypeError(f"the `detail` of a field is text, not {type(detail).__name__}")
        self.code = code  # This names the check that failed.
        self.detail = detail  # This is your own message, which only the registry's replaces.
        self.header = header  # This is the name of a rejected header.
        self.parameter = parameter if header is None else None  # This is the name of a rejected parameter.
        # This JSON Pointer leads to a rejected part of the body.
        self.pointer = _pointer(path) if path is not None and header is None and parameter is None else None
        # These say what the field demands, and never what it was given.
        self.constraints = {name: value for name, value in (constraints or {}).items() if value is not None}
        self._wording = FieldWording()
        self._worded_as: str | None = None  # Our message for this code replaces `detail`.

    def worded_as(self, code: str | None) -> Self:
        """Mark `detail` as a validator's stock text, which our message for `code` replaces.

        That code is also the one that is sent, unless the registry has a message for the field's own.
        """
        self._worded_as = code
        return self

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
        return field.worded_as(field.code)

    @property
    def path(self) -> str:
        """Return the field's name as forms write it, such as `lines.0.name`. The whole request's is empty."""
        return self.header or self.parameter or ".".join(_steps(self.pointer or ""))

    def message(self, locale: str | None = None) -> str:
        """Return the registry's message for the code, or else ours, or else `detail`.

        A `detail` that you gave to the constructor comes before our message.
        """
        return str(self.as_item(self._wording, locale)["detail"])

    def as_item(self, wording: FieldWording, locale: str | None = None) -> dict[str, Any]:
        """Return the item to send. It has only the constraints that its message needs."""
        code, constraints = self._code_and_constraints(wording)
        needed = _placeholders_of(wording.template(code or "", constraints))
        own = None if self.detail in INVALID.values() else self.detail
        item = {
            "code": code,
            "detail": wording.message(code or "", constraints, locale) or own or wording.stand_in(locale),
            "pointer": self.pointer,
            "parameter": self.parameter,
            "header": self.header,
            "constraints": {name: constraints[name] for name in needed} or None,
        }
        return {name: value for name, value in item.items() if value is not None}

    def _code_and_constraints(self, wording: FieldWording) -> tuple[str | None, dict[str, Any]]:
        """Return what chooses the message, both here and on a client."""
        code, constraints = self.code, {name: _as_json(value) for name, value in self.constraints.items()}
        if code is None or wording.template(code, constraints) is wording.messages.get(code):
            return code, constraints
        if self._worded_as or not self.detail:
            return self._worded_as or code, constraints
        # The application's own message is sent in such a way that none of ours applies.
        return "custom" if wording.template(code, {}) else code, {}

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
