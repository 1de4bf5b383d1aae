"""Leaving the other languages out of the model, for `--locales`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from faultbook.common.templating import chosen_locale
from faultbook.registry.fields import ValueKind, fields_of
from faultbook.registry.kinds import Entries, Localised, TableKind
from faultbook.registry.model import MESSAGE_FIELDS, Registry


def with_only_locales(registry: Registry, names: Sequence[str]) -> Registry:
    """Return the registry with only the named locales' texts. The first of them in its order is the default.

    The registry's first locale is the one on the wire, so it stays, as the last, for two kinds of text. A
    client needs `detail` and `next_action` to tell the registry's words from a server's own, and a text that
    has none of the named locales would otherwise be lost.
    """
    wanted = {chosen_locale(name, registry.locales) for name in names}
    kept, wire = [locale for locale in registry.locales if locale in wanted], registry.locales[0]
    locales = tuple(dict.fromkeys([*kept, wire]))

    def texts_in(texts: Mapping[str, Any], keeps_wire: bool) -> dict[str, Any]:
        shown = locales if keeps_wire or wanted.isdisjoint(texts) else kept
        return {locale: texts[locale] for locale in shown if locale in texts}

    def value_in(value: Any, kind: ValueKind, name: str) -> Any:
        if isinstance(kind, Localised) or name == "pages":
            return texts_in(value, name in (*MESSAGE_FIELDS, "pages"))
        if isinstance(kind, TableKind):
            return {key: value_in(row, kind.row, name) for key, row in value.items()}
        if isinstance(kind, Entries):
            return tuple(map(record_in, value))
        return record_in(value) if kind.record_class and value else value

    def record_in(record: Any) -> Any:
        fields = fields_of(record.__class__).items()
        return replace(
            record,
            **{
                name: value_in(getattr(record, name), field.kind, name)
                for name, field in fields
                if field.is_published
            },
        )

    trimmed: Registry = record_in(registry)
    return replace(trimmed, locales=locales)
