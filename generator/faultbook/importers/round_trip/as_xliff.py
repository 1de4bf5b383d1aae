"""Rows as XLIFF 1.2, the version that every translation tool reads."""

import re
from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from faultbook.common.findings import Place, UserError
from faultbook.importers.round_trip.rows import MISSING, REVIEWED, STALE, TRANSLATED, Row, as_cell
from faultbook.runtime.messages import NAME

_NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
_STATES = {MISSING: "needs-translation", STALE: "needs-review-translation", TRANSLATED: "translated"}
_PLACEHOLDER = re.compile(rf"\\{{0,2}}\{{{NAME}\}}")
# Also a code span or block, and a link's destination.
_PLACEHOLDER_OR_CODE = re.compile(
    rf"(?s)(?<![`\\])(`++).+?(?<!`)\1(?!`)|~~~.+?~~~|(?<=\])\([^\s()]+\)|{_PLACEHOLDER.pattern}"
)
_CODE_TAGS = ("ph", "x")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(rows: Sequence[Row], first: str, locale: str) -> bytes:
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="{_NAMESPACE}">
  <file original="registry" datatype="plaintext" source-language="{first}" target-language="{locale}">
    <body>
{"".join(map(_unit, rows))}    </body>
  </file>
</xliff>
""".encode()


def _unit(row: Row) -> str:
    protected = _PLACEHOLDER_OR_CODE if row.is_prose else _PLACEHOLDER
    ids: dict[tuple[str, int], int] = {}
    name = quoteattr(row.id)
    unit = f"""\
      <trans-unit id={name} resname={name} extradata="{row.fingerprints}" xml:space="preserve">
        <source>{_marked_up(row.source, protected, ids)}</source>
        <target state="{_STATES[row.state]}">{_marked_up(row.translation, protected, ids)}</target>
        <note>{escape(row.context)}</note>
        <note>{escape(row.link)}</note>
      </trans-unit>
"""
    if found := _NOT_XML.search(unit):
        message = f"`{row.id}` holds the character U+{ord(found[0]):04X}, which XML cannot carry"
        raise UserError(message, "remove it from the text")
    return unit


def _marked_up(text: str, protected: re.Pattern[str], ids: dict[tuple[str, int], int]) -> str:
    """The same code has the same id in the source and in the target, wherever it has moved."""
    markup, end, seen = "", 0, []
    for found in protected.finditer(text):
        seen.append(code := found[0])
        number = ids.setdefault((code, seen.count(code)), len(ids) + 1)
        markup += f'{escape(text[end : found.start()])}<ph id="{number}">{escape(code)}</ph>'
        end = found.end()
    return markup + escape(text[end:])


def read(content: bytes, file: str) -> list[Row]:
    root, lines = _parse(content, file)
    if root.tag != "xliff" or not root.get("version", "").startswith("1."):
        raise UserError(f"{file} is not XLIFF 1.2", "save it in the version in which it was exported")
    return [
        _row(unit, part.get("target-language", ""), Place(file, lines[unit]))
        for part in root.iter("file")
        for unit in part.iter("trans-unit")
    ]


def _row(unit: Element, locale: str, place: Place) -> Row:
    codes = {each.get("id"): each.text or "" for each in unit.iterfind("source//ph")}
    for mark in unit.iterfind("target//*"):
        if mark.tag in _CODE_TAGS and not mark.text and mark.get("id") not in codes:
            message = (
                f"{place.file}:{place.line}: the target has an empty `<{mark.tag}>` that its source lacks"
            )
            raise UserError(message, "type what it stood for in its place")
    source, translation = (
        as_cell("".join(piece for each in unit.findall(tag) for piece in _pieces(each, codes))).strip()
        for tag in ("source", "target")
    )
    state = next((each.get("state") for each in unit.findall("target")), None)
    is_only_a_copy = translation == source and state in ("new", _STATES[MISSING])  # tools fill targets so
    return Row(
        id=unit.get("resname") or unit.get("id", ""),
        locale=locale,
        source=source,
        translation="" if is_only_a_copy else translation,
        state=REVIEWED if state in ("final", "signed-off") else "",
        fingerprints=unit.get("extradata", ""),
        place=place,
    )


def _pieces(element: Element, codes: Mapping[str | None, str]) -> Iterator[str]:
    """A tool may give back only the id of a protected code."""
    yield element.text or (codes.get(element.get("id"), "") if element.tag in _CODE_TAGS else "")
    for child in element:
        yield from _pieces(child, codes)
        yield child.tail or ""


def _parse(content: bytes, file: str) -> tuple[Element, dict[Element, int]]:
    """The tree without namespaces, and each element's line."""
    builder, parser, lines = TreeBuilder(), expat.ParserCreate(namespace_separator=" "), {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        lines[builder.start(tag.removeprefix(f"{_NAMESPACE} "), attributes)] = parser.CurrentLineNumber

    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, ValueError, LookupError) as fault:  # the last two are about its encoding
        raise UserError(f"{file} is not readable XML: {fault}", "save it again, as UTF-8") from None
    return builder.close(), lines
