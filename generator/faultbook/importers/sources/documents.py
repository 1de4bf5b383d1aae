"""Parsing other people's JSON and YAML files, within limits."""

from faultbook.common.findings import UserError
from faultbook.common.rule_names import Rule
from faultbook.yaml_files.document import Document
from faultbook.yaml_files.reader import FOREIGN_LIMITS, JSON_START, read_yaml_text


def parse(text: str, file: str) -> Document:
    """Parse a text, or raise UserError if it is malformed. The result's findings are its repeated keys."""
    document = read_yaml_text(text, file, FOREIGN_LIMITS, foreign=True)
    if document.findings and document.findings[-1].rule == Rule.SEVERAL_DOCUMENTS:
        document = read_yaml_text(text, file, FOREIGN_LIMITS, foreign=True, is_stream=True)
    if document.data is None:
        fault = document.findings[-1]
        place = f"{file}:{fault.place.line}:{fault.place.column}"
        if JSON_START.match(text) and fault.rule == "syntax":
            raise UserError(f"{place}: this is not valid JSON", "look for a missing comma, quote or bracket")
        raise UserError(f"{place}: {fault.message}", fault.hint)
    return document
