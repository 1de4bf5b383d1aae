"""Gettext's `.po` files, which translate the messages of other sources and make no entries."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from faultbook.common.findings import Finding, Place, UserError, note, warning
from faultbook.common.report import counted
from faultbook.importers.records import Options, Source, excerpt
from faultbook.importers.sources.languages import locale_named, stated_locale

_LANGUAGE = re.compile(r'(?m)^"Language: *([A-Za-z]{2,3}(?:[-_][A-Za-z0-9]+)*)')
_CHARSET = re.compile(rb'(?m)^"Content-Type:.*charset=(?!CHARSET)([\w-]+)')
_HEADER_FIELD = re.compile(r'(?m)^"(?:Content-Type|Language|PO-Revision-Date|POT-Creation-Date):.*')


def declared_encoding(content: bytes) -> str | None:
    """Return the encoding that a file's header names, if Python knows it."""
    with suppress(LookupError):
        if found := _CHARSET.search(content):
            return codecs.lookup(found[1].decode()).name
    return None


def read_gettext(text: str, file: str, options: Options) -> Source:
    from babel.messages.pofile import PoFileError, read_po  # which takes a while to import

    try:
        # The text is already decoded, and Babel stops at a date or a language that it does not know.
        catalog = read_po(io.StringIO(_HEADER_FIELD.sub('""', text)), abort_invalid=True)
    except PoFileError as fault:
        place = f"{file}:{fault.lineno + 1}"
        raise UserError(
            f"{place}: this line is not valid in a gettext file", "check it with msgfmt"
        ) from None
    source = Source(file, "gettext translations")
    translations = source.translations.setdefault(_locale(text, file, options), {})
    messages = [message for message in catalog if message.id and any(message.string or ())]
    for message in (message for message in messages if not message.fuzzy):
        for original, translation in zip(_forms(message.id), _forms(message.string or ""), strict=True):
            if translation and translations.setdefault(original, translation) != translation:
                reason = f"{excerpt(original)} has another translation above, which is taken instead"
                source.findings.append(note("left-out", Place(file, message.lineno or 1), reason))
    if fuzzy := [message for message in messages if message.fuzzy]:
        reason = f"{counted(len(fuzzy), 'fuzzy translation')} left out"
        source.findings.append(note("left-out", Place(file, fuzzy[0].lineno or 1), reason))
    return source


def idle_translations(sources: Sequence[Source]) -> Iterator[Finding]:
    """Warn of each gettext file whose language no record has, once the translations were applied."""
    for source in sources:
        for locale in source.translations:
            if not any(locale in record.locales for other in sources for record in other.records):
                hint = "give the file that defines the messages too; each msgid must be one of them exactly"
                yield warning("left-out", Place(source.file), "this file translates no error's message", hint)


def _forms(text: str | Sequence[str]) -> tuple[str, str]:
    """Return a message's singular and its plural, which are the same if it has one form."""
    forms = [text] if isinstance(text, str) else [form for form in text if form]
    return forms[0].strip(), forms[-1].strip()


def _locale(text: str, file: str, options: Options) -> str:
    """Take the language from `--locale`, the header, the file's name or a folder such as `ja/LC_MESSAGES`."""
    if not options.locale and (header := _LANGUAGE.search(text)):
        return locale_named(header[1], options.locales) or header[1].replace("_", "-")
    if locale := stated_locale(file.replace("/LC_MESSAGES/", "/"), options):
        return locale
    raise UserError(f"{file} does not say which language it is in", "give it, as in --locale ja")
