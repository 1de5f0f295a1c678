"""Cells that are merged down a column, such as one diagnosis beside several patients."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any
from xml.parsers import expat

Merges = Sequence[tuple[tuple[int, int], tuple[int, int]]]  # the first and last row and column of each

_TALL = re.compile(rb'number-rows-spanned="(?!1")')


def filled_down(rows: Iterator[list[Any]], merges: Merges, first_column: int) -> Iterator[list[Any]]:
    """The rows, with a merged cell's value in each that it covers."""
    starting = defaultdict(list)
    for (top, left), (bottom, right) in merges:
        if left == right >= first_column:
            starting[top].append((left - first_column, bottom))
    current: dict[int, tuple[int, object]] = {}
    for number, row in enumerate(rows):
        if any(cell != "" for cell in row):  # a tall row is still one patient
            for at, (bottom, value) in current.items():
                if number <= bottom:
                    row[at] = value
        current |= {at: (bottom, row[at]) for at, bottom in starting.get(number, ()) if at < len(row)}
        yield row


def ods_merges(content: bytes) -> dict[str, Merges]:
    """Each sheet's merges, from an ODS file's content.xml. calamine gives them for the other formats only."""
    sheets: dict[str, Merges] = {}
    merges: list[tuple[tuple[int, int], tuple[int, int]]] = []
    row = next_row = column = 0

    def opened(tag: str, given: dict[str, str]) -> None:
        nonlocal merges, row, next_row, column

        def count(what: str) -> int:
            return int(given.get(f"table:number-{what}", 1))

        if tag == "table:table":
            merges, next_row = [], 0
            sheets[given.get("table:name", "")] = merges
        elif tag == "table:table-row":
            row, next_row, column = next_row, next_row + count("rows-repeated"), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (height := count("rows-spanned")) > 1:
                merges.append(((row, column), (row + height - 1, column + count("columns-spanned") - 1)))
            column += count("columns-repeated")

    if _TALL.search(content):
        parser = expat.ParserCreate()
        parser.StartElementHandler = opened
        parser.Parse(content, True)
    return sheets
