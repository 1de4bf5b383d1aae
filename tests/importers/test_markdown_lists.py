"""Markdown's headings and list items that start with a code span."""

import textwrap

from support.importers import refusal, run_import

LIST = """# Error codes

-   `BadTicket`
-   **`SeatTaken`**: Someone else
    holds this seat
-   `ShowOver` (the performance has ended)
-   More:
    - `TooLate` (410) - The doors are shut
-   Ask `support` about any other.
"""

SECTIONS = """---
title: Error codes
---

## `seat_taken` (409) Seat taken

Someone else holds
this seat. Choose [another](https://tickets.example/seats).

- `row`: where it is

```json
{
  "row": 1
}
```

## `show_over`

The performance has ended.

## See also

Nothing.
"""


def test_a_list_item_that_starts_with_a_code_is_a_record(project):
    entries = run_import(project, {"a.md": LIST}, "--status=400").entries
    assert {slug: (entry["status"], entry["title"]["en"]) for slug, entry in entries.items()} == {
        "BadTicket": (400, "Bad ticket"),
        "SeatTaken": (400, "Someone else holds this seat"),
        "ShowOver": (400, "the performance has ended"),
        "TooLate": (410, "The doors are shut"),
    }


def test_a_heading_that_starts_with_a_code_is_a_record_and_its_section_describes_it(project):
    entries = run_import(project, {"a.md": SECTIONS}, "--status=400").entries
    assert sorted(entries) == ["seat_taken", "show_over"]
    assert (entries["seat_taken"]["status"], entries["seat_taken"]["title"]) == (409, {"en": "Seat taken"})
    section = SECTIONS[SECTIONS.index("Someone") : SECTIONS.index("\n\n## `show_over")]
    assert entries["seat_taken"]["description"]["en"].strip() == section
    assert entries["show_over"]["title"] == {"en": "The performance has ended."}


def test_a_list_of_parameters_beside_errors_is_left_out_with_a_note(project):
    page = "## `POST /seats`\n\n- `row`: where it is\n\n### Errors\n\n- `full`: No seat is left\n"
    result = run_import(project, {"a.md": page}, "--status=400")
    assert list(result.entries) == ["full"]
    assert [line for line, _ in result.found("unused-table")] == [3]


def test_a_page_without_codes_is_refused(project):
    assert "without a table or a list of codes" in refusal(project, {"a.md": "# Errors\n\n- None yet\n"})


def test_an_item_keeps_its_code_block_and_a_table_in_one_is_no_table(project):
    block = "```\n| code | title |\n|---|---|\n| B | No |\n```"
    page = "- `A`: No seat.\n\n" + textwrap.indent(block, "  ")
    entries = run_import(project, {"a.md": page}, "--status=400").entries
    assert {slug: entry["description"]["en"].strip() for slug, entry in entries.items()} == {
        "A": f"No seat.\n\n{block}"
    }
