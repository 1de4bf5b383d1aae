"""From a source's messages to an entry's title, `detail` and params."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from faultbook.common.cjk import unwrap
from faultbook.common.findings import Finding, Place, UserError, note, warning
from faultbook.common.report import counted
from faultbook.common.suggest import listed
from faultbook.importers.placeholders import (
    STYLES,
    USUAL_STYLES,
    ChoiceError,
    InvalidMessageError,
    are_numbered,
    as_text,
    in_registry_spelling,
    numbered_name,
    style_scores,
    with_renamed_values,
)
from faultbook.importers.records import Source, SourceRecord, excerpt
from faultbook.importers.titles import is_english, title_from_message, title_from_name
from faultbook.registry.model import Entry, ProblemType, Registry
from faultbook.runtime.core.messages import fill, pieces, placeholders
from faultbook.runtime.core.problems import STANDARD_MEMBERS

_MESSAGES = ("title", "detail")  # the fields in which a source may have put its message
_KEYWORDS = ("headers", "members")  # of `catalog.error`, beside which params are given


def read_messages(sources: Sequence[Source], registry: Registry) -> None:
    """Add gettext's translations to the records, and rewrite all messages in the registry's spelling."""
    styles = [_choose_style(source) for source in sources]
    records = [record for source in sources for record in source.records]
    for source, style in zip(sources, styles, strict=True):
        for locale, translations in source.translations.items():
            unused = _translate_records(records, locale, translations)
            source.records += _records_for_entries(registry, locale, unused, style, Place(source.file))
    for source, style in zip(sources, styles, strict=True):
        for record, texts in _messages(source):
            texts |= {locale: _respelled(text, style, record, source) for locale, text in texts.items()}


def _messages(source: Source) -> Iterator[tuple[SourceRecord, dict[str, str]]]:
    for record in source.records:
        if record.kind == "problem" and not record.is_native:
            yield from ((record, record.data[name]) for name in _MESSAGES if name in record.data)


def _choose_style(source: Source) -> str:
    """Take the style that `--placeholders` names, or else the allowed one that fits the most messages."""
    style = source.requested_style
    if style is not None and style not in STYLES:
        raise UserError(f"--placeholders {style} is not a style", f"use one of {listed(STYLES)}")
    messages = [text for _, texts in _messages(source) for text in texts.values()]
    messages += (text for translations in source.translations.values() for text in translations)
    scores = style_scores(messages)
    if style is None:
        # Where the format does not say, a few stray marks in a long file do not make a style.
        usual = [style for style in USUAL_STYLES if scores[style] * 50 >= len(messages)]
        style = max(source.placeholder_styles or ("none", *usual), key=scores.__getitem__)
        best = max(scores, key=scores.__getitem__)
        if scores[best] > max(scores[style], 0 if best in USUAL_STYLES else max(1, len(messages) / 10)):
            message = f"what looks like `{best}` in {counted(scores[best], 'message')} is read as text"
            hint = f"add --placeholders '{best}' if those are values, or --placeholders '{style}' if not"
            source.findings.append(warning("placeholder-style", Place(source.file), message, hint))
    if source.requested_style or scores[style] > 0:
        source.layouts.append(f"placeholders: `{style}`")
    return style


def _respelled(text: str, style: str, record: SourceRecord, source: Source) -> str:
    try:
        return in_registry_spelling(STYLES[style](text))
    except ChoiceError:
        message = f"{record.label}: the message chooses its words by a value, so it is copied whole, as text"
        hint = "reword it in the entry as one `detail` that suits every value"
        source.findings.append(warning("message-as-text", record.place, message, hint))
    except InvalidMessageError:
        message = f"{record.label}: the message is not valid in the style `{style}`, so it is copied as text"
        source.findings.append(note("message-as-text", record.place, message))
    return in_registry_spelling(as_text(text))


def _translate_records(
    records: Sequence[SourceRecord], locale: str, translations: Mapping[str, str]
) -> dict[str, str]:
    """Add the translation of each text that has one. Return the translations that no record needed."""
    by_message = {unwrap(message.strip()): text for message, text in translations.items()}
    unused = dict(by_message)
    for record in records:
        for name in (*_MESSAGES, "description"):
            texts = record.data.get(name, {})
            message = next((text for text in texts.values() if text in by_message), None)
            if message and locale not in texts:
                record.set_text(name, locale, by_message[message])
                unused.pop(message, None)
    return unused


def _records_for_entries(
    registry: Registry, locale: str, translations: Mapping[str, str], style: str, place: Place
) -> Iterator[SourceRecord]:
    """Make a record for each existing problem type whose title or `detail` has a translation."""
    by_words = {}  # without the values' names, which a writer may have changed
    for message, translation in translations.items():
        with suppress(ChoiceError, InvalidMessageError):
            by_words[tuple(STYLES[style](message).texts)] = translation
    for problem in registry.problems if by_words else ():
        record = SourceRecord(place, problem.slug.rpartition("/")[2], data={"type": problem.type})
        for name in () if problem.renamed_to else _MESSAGES:
            for words in map(_without_names, getattr(problem, name).values()):
                # As a title, a message with values gives both the `detail` and a title.
                is_only_message = len(words) > 1 and "title" not in record.data
                record.set_text("title" if is_only_message else name, locale, by_words.get(words))
        if record.locales:
            yield record


def _without_names(message: str) -> tuple[str, ...]:
    """Return the runs of text between a message's values."""
    return tuple(text for text, _ in pieces(message, placeholders(message)))


def settle_messages(
    record: SourceRecord, entry: Entry | None, registry: Registry, findings: list[Finding]
) -> None:
    """Make a message with values the record's `detail`, and give the record its params and spare titles."""
    data = record.data
    titles: dict[str, str] = data.pop("title", {})
    with_values = {locale: text for locale, text in titles.items() if placeholders(text)}
    data["title"] = {locale: fill(text, {}) for locale, text in titles.items() if locale not in with_values}
    from_name = title_from_name(record.name or "") or title_from_name(data.get("code", ""))
    for locale, text in with_values.items():
        if title := (is_english(locale) and from_name) or title_from_message(text):
            record.spare_titles[locale] = title
    details = data.pop("detail", None) or (titles if with_values else {})
    if not details and entry and _has_lost_its_values(data["title"], entry, from_name):
        # A title that repeats the old message follows it. Any other title stays.
        details, data["params"] = data["title"], {}
        data["detail"] = details
        data["title"] = {
            locale: text
            for locale, text in details.items()
            if entry.title.get(locale) in (None, title_from_message(entry.detail.get(locale, "")))
        }
        return
    if not details:
        return
    members = {name: use == "required" for name, use in data.get("members", {}).items()}
    members |= {name: False for name, member in registry.members.items() if member.common}
    members |= entry.members if isinstance(entry, ProblemType) else {}
    details = _with_same_values(details, record, registry, findings)
    names = list(dict.fromkeys(placeholders(next(iter(details.values())))))
    optional = (name for name, is_required in members.items() if not is_required)
    reserved = {name.lower() for name in (*STANDARD_MEMBERS, *_KEYWORDS, registry.code_member, *optional)}
    new_names = {name: f"{name}_value" if name.lower() in reserved else name for name in names}
    new_names |= _writers_names(details, names, entry) if entry else {}
    if details != data["title"]:
        data["detail"] = {locale: with_renamed_values(text, new_names) for locale, text in details.items()}
        data["params"] = {new: _param(old, record) for old, new in new_names.items() if new not in members}


def _has_lost_its_values(messages: Mapping[str, str], entry: Entry, title_of_name: str | None) -> bool:
    """Tell whether the entry's `detail` is an earlier form, with values, of a message that has none.

    A writer may have added a `detail` too. Import's own has numbered values, or a title that import made.
    """
    for locale, message in messages.items():
        detail, title = entry.detail.get(locale, ""), entry.title.get(locale)
        # A message with braces was copied as text, so its values are unknown and not gone.
        if (names := placeholders(detail)) and "{" not in message:
            has_made_title = title != message and title in (title_of_name, title_from_message(detail))
            if are_numbered(names) or has_made_title:
                return True
    return False


def _with_same_values(
    details: Mapping[str, str], record: SourceRecord, registry: Registry, findings: list[Finding]
) -> dict[str, str]:
    """Leave out, and report, each translation whose placeholders differ from the first locale's."""
    first = next((locale for locale in registry.locales if locale in details), next(iter(details)))
    names = set(placeholders(details[first]))
    fitting = {first: details[first]}
    for locale, text in details.items():
        if set(placeholders(text)) == names:
            fitting[locale] = text
        else:
            message = (
                f"{record.label}: the `{locale}` message is left out of `detail`, because its placeholders "
                f"differ: {excerpt(text)}, but `{first}` has {excerpt(details[first])}"
            )
            hint = "give both the same placeholders in the source, and import it again"
            findings.append(warning("placeholder-mismatch", record.place, message, hint))
    return fitting


def _writers_names(details: Mapping[str, str], names: Sequence[str], entry: Entry) -> dict[str, str]:
    """Find the names that a writer has given to values that the source only numbers.

    It is certain which is which if there is one value, or if the words of a message are unchanged.
    """
    if not are_numbered(names):
        return {}
    for locale, written in entry.detail.items():
        own_names = list(dict.fromkeys(placeholders(written)))
        if len(own_names) == len(names) == 1:
            return {names[0]: own_names[0]}
        if not are_numbered(own_names) and (
            _without_names(written) == _without_names(text := details.get(locale, ""))
        ):
            return dict(zip(placeholders(text), placeholders(written), strict=True))
    return {}


def _param(name: str, record: SourceRecord) -> dict[str, Any]:
    description = {
        locale: text
        for locale, texts in record.value_descriptions.items()
        for number, text in enumerate(texts, 1)
        if numbered_name(number) == name
    }
    return {"description": description} if description else {}
