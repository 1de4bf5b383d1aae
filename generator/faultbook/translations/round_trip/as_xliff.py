"""Writing and reading a translator's rows as XLIFF 1.2, the version that every translation tool reads."""

import re
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from faultbook.common.findings import Place, UserError
from faultbook.registry.loader.project import LocalisedField
from faultbook.runtime.core.messages import NAME
from faultbook.runtime.languages import match_locale
from faultbook.translations.round_trip.rows import (
    DRAFT,
    MISSING,
    REVIEWED,
    STALE,
    TRANSLATED,
    UNFINISHED,
    TranslationRow,
    as_cell,
)

_NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
_STATES = {MISSING: "needs-translation", STALE: "needs-review-translation", DRAFT: "needs-adaptation"}
_PLACEHOLDER = re.compile(rf"\\{{0,2}}\{{{NAME}\}}")
# In prose, a translator must not change a code span, a code block or a link's destination either.
_PLACEHOLDER_OR_CODE = re.compile(
    rf"(?s)(?<![`\\])(`++).+?(?<!`)\1(?!`)|~~~.+?~~~|(?<=\])\([^\s()]+\)|{_PLACEHOLDER.pattern}"
)
_FINISHED_STATES = {"translated": TRANSLATED, "signed-off": REVIEWED, "final": REVIEWED}
# We write each protected code as `ph`, and a tool may turn that into `x`.
_SINGLE_CODE_TAGS = ("ph", "x")
# These hold a tool's own markup, such as the start and the end of bold text.
_FORMATTING_TAGS = ("bpt", "ept", "bx", "ex", "it")
_TEXT_TAGS = ("source", "target", "g", "mrk")
_UNKNOWN = "\0"  # XML cannot hold this character.
_UNKNOWN_TAG = "the target holds a tag that stands for nothing in its source"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(rows: Sequence[TranslationRow], first: str, locale: str) -> bytes:
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="{_NAMESPACE}">
  <file original="registry" datatype="plaintext" source-language="{first}" target-language="{locale}">
    <body>
{"".join(map(_unit, rows))}    </body>
  </file>
</xliff>
""".encode()


def _unit(row: TranslationRow) -> str:
    protected = _PLACEHOLDER_OR_CODE if row.is_prose else _PLACEHOLDER
    ids: dict[tuple[str, int], int] = {}
    name, state = quoteattr(row.id), _STATES.get(row.state, "translated")
    unit = f"""\
      <trans-unit id={name} resname={name} extradata="{row.fingerprints}" xml:space="preserve">
        <source>{_marked_up(row.source, protected, ids)}</source>
        <target state="{state}">{_marked_up(row.translation, protected, ids)}</target>
        <note>{escape(row.context)}</note>
        <note>{escape(row.link)}</note>
      </trans-unit>
"""
    if found := _NOT_XML.search(unit):
        message = f"`{row.id}` holds the character U+{ord(found[0]):04X}, which XML cannot carry"
        raise UserError(message, "remove it from the text")
    return unit


def _marked_up(text: str, protected: re.Pattern[str], ids: dict[tuple[str, int], int]) -> str:
    """Escape a text, and wrap each protected code in `<ph>`.

    The source and the target share `ids`, so that a code has the same id in both, wherever it has moved.
    """
    markup, end, seen = "", 0, []
    for found in protected.finditer(text):
        seen.append(code := found[0])
        number = ids.setdefault((code, seen.count(code)), len(ids) + 1)
        markup += f'{escape(text[end : found.start()])}<ph id="{number}">{escape(code)}</ph>'
        end = found.end()
    return markup + escape(text[end:])


def read(
    content: bytes, file: str, fields: Mapping[str, LocalisedField], locales: Sequence[str]
) -> list[TranslationRow]:
    """Read a file that came back. `fields` are the registry's texts, by the ids of their rows."""
    root, lines = _parse(content, file)
    if root.tag != "xliff" or not root.get("version", "").startswith("1."):
        raise UserError(f"{file} is not XLIFF 1.2", "save it in the version in which it was exported")
    rows = []
    for part in root.iter("file"):
        locale = part.get("target-language", "")
        for unit in part.iter("trans-unit"):
            row_id = unit.get("resname") or unit.get("id", "")
            codes = _codes_by_id(unit, fields.get(row_id), [locales[0], match_locale(locale, locales) or ""])
            source, translation = (_text_of(unit.find(tag), codes) for tag in ("source", "target"))
            rows.append(
                TranslationRow(
                    id=row_id,
                    locale=locale,
                    source=source.replace(_UNKNOWN, ""),
                    translation=translation,
                    state=_state_of(unit.find("target"), is_copy=translation == source),
                    fingerprints=unit.get("extradata", ""),
                    damage=_UNKNOWN_TAG if _UNKNOWN in translation else "",
                    place=Place(file, lines[unit]),
                )
            )
    return rows


def _state_of(target: Element | None, *, is_copy: bool) -> str:
    """Say whether a person has finished the target.

    Tools fill a target in advance, with a fuzzy match or with a copy of the source. A target without a state
    is therefore finished only if it is no copy, and has no `state-qualifier` to say where it came from.
    """
    attributes = {} if target is None else target.attrib
    if "state" in attributes:
        return _FINISHED_STATES.get(attributes["state"], UNFINISHED)
    return UNFINISHED if is_copy or "state-qualifier" in attributes else TRANSLATED


def _codes_by_id(
    unit: Element, field: LocalisedField | None, locales: Sequence[str]
) -> dict[str | None, str]:
    """Return what each protected code of the unit stands for, because a tool may give back only its id.

    `locales` are the source's and the target's. The codes are numbered again as they were at the export.
    """
    if field is None:
        return {}
    protected = _PLACEHOLDER_OR_CODE if field.is_prose else _PLACEHOLDER
    source, translation = (as_cell(field.values.get(locale, "")) for locale in locales)
    ids: dict[tuple[str, int], int] = {}
    for text in (source, translation):
        _marked_up(text, protected, ids)
    codes: dict[str | None, str] = {str(number): code for (code, _), number in ids.items()}
    # A tool may number the codes in its own way, but it leaves the source's in their order.
    tags = [tag for tag in unit.iterfind("source//*") if tag.tag in _SINGLE_CODE_TAGS]
    return codes | {
        tag.get("id"): code[0] for tag, code in zip(tags, protected.finditer(source), strict=False)
    }


def _text_of(element: Element | None, codes: Mapping[str | None, str]) -> str:
    """Return the text that a source or a target stands for. `_UNKNOWN` marks a tag that is not understood."""
    pieces: list[str] = []
    pending: list[Element | str] = [] if element is None else [element]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
        elif item.tag in _SINGLE_CODE_TAGS:
            code = item.text or codes.get(item.get("id"), "")
            is_ours = _PLACEHOLDER_OR_CODE.fullmatch(f"]{code}", 1)  # A link's address follows a bracket.
            pieces.append(code if is_ours else _UNKNOWN)
        elif item.tag in _FORMATTING_TAGS or _is_tracked_deletion(item):
            continue
        elif item.tag in _TEXT_TAGS:
            pieces.append(item.text or "")
            pending += (part for child in reversed(item) for part in (child.tail or "", child))
        else:
            pieces.append(_UNKNOWN)
    return as_cell("".join(pieces)).strip()


def _is_tracked_deletion(element: Element) -> bool:
    """Say whether the element is text that a reviewer deleted with tracked changes.

    Trados writes `<mrk mtype="x-sdl-deleted">`, and memoQ writes `<mrk mq:tctype="del">`.
    """
    kinds = (value for name, value in element.items() if name.endswith("type"))
    return element.tag == "mrk" and any(re.search(r"(?i)\bdel(et\w+)?\b", kind) for kind in kinds)


def _parse(content: bytes, file: str) -> tuple[Element, dict[Element, int]]:
    """Return the XML tree without XLIFF's namespace, and the line of each element."""
    builder, parser, lines = TreeBuilder(), expat.ParserCreate(namespace_separator=" "), {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        lines[builder.start(tag.removeprefix(f"{_NAMESPACE} "), attributes)] = parser.CurrentLineNumber

    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, ValueError, LookupError) as fault:  # The last two mean a bad encoding.
        raise UserError(f"{file} is not readable XML: {fault}", "save it again, as UTF-8") from None
    return builder.close(), lines
