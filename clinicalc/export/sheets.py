"""What CSV, XLSX and the clipboard share: cells that a spreadsheet reads as they were meant."""

import re
from collections.abc import Iterator

from clinicalc.progress import Progress
from clinicalc.report.document import Grid
from clinicalc.report.layout import Printed, Title

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_NUMBER = re.compile(r"[-+]?(?:0|[1-9]\d{0,14})(?:[.,]\d+)?%?")
# A formula, or a label that would lose digits as a number: 007, 2E10 or a long record number.
_SPOILT = re.compile(r"\s*[-+=@].+|\d+(?:\.\d+)?(?:e[-+]?\d+)?", re.IGNORECASE)
_DATE = re.compile(rf"\d+(?: ?[-/:.] ?\d+)+|(?:\d+[-/ ]?)?{_MONTH}[-/ ]?\d+|\d+[-/ ]?{_MONTH}", re.IGNORECASE)


def is_number(cell: Printed) -> bool:
    return cell.source is not None and cell.source.value is not None


def number_format(form: str, places: int) -> str:
    """Excel's code for the digits that the screen shows."""
    return f"0.{'0' * min(places, 30)}".rstrip(".") + {"percent": "%", "scientific": "E+00"}.get(form, "")


def as_typed(cell: Printed) -> str:
    """What to hand a spreadsheet that guesses each cell's type from its text."""
    return cell.text.replace("−", "-") if is_number(cell) else defused(cell.text)


def defused(text: str) -> str:
    """Words that stay words: an apostrophe stops a formula, and a space stops 9/10 from becoming a date."""
    if _NUMBER.fullmatch(text):
        return text
    return f"'{text}" if _SPOILT.fullmatch(text) else f" {text}" if _DATE.fullmatch(text) else text


def sheet_titles(grid: Grid) -> list[Title]:
    return [*grid.titles, Title("Note", False)] if _has_marks(grid) else grid.titles


def sheet_rows(grid: Grid, progress: Progress) -> Iterator[list[Printed]]:
    """The rows, with footnote letters in a last column, since a number with a letter would be text."""
    if not _has_marks(grid):
        return grid.rows(progress)
    return ([*row, Printed(", ".join(dict.fromkeys(c.mark for c in row if c.mark)))] for row in grid.rows(progress))


def sheet_notes(grid: Grid) -> list[str]:
    return [f"{mark}: {note}" if mark else note for mark, note in grid.footnotes]


def _has_marks(grid: Grid) -> bool:
    return any(mark for mark, _ in grid.footnotes)
