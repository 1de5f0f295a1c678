"""Writes a table's rows into a worksheet as XML, several times sooner than XlsxWriter does cell by cell.

This is the one place that reaches inside XlsxWriter, which must be in its `constant_memory` mode.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from html import escape
from typing import Any

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from clinicalc.report.blocks import Cell
from clinicalc.report.document import clean

_LONGEST_TEXT = 32_767  # Excel refuses a file with more in one cell
_CODE = re.compile("_(?=x[0-9a-fA-F]{4}_)")  # Excel would read _x0041_ as the letter A

# The format of a cell: from its form ("" for words), its places, and whether its column is aligned to the right.
Look = Callable[[str, int, bool], Any]


def write_rows(sheet: Worksheet, first: int, rows: Iterable[list[Cell]], sides: Sequence[bool], look: Look) -> None:
    """Fills the rows from the one at index `first`. Text is only ever a string, and never a formula or a link."""

    @cache
    def style(form: str, places: int, right: bool) -> str:
        return str(look(form, places, right)._get_xf_index())

    def words(text: str, right: bool) -> str:
        text = _CODE.sub("_x005F_", escape(clean(text)[:_LONGEST_TEXT], quote=False))
        return f'{style("", 0, right)}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'

    starts = [f'<c r="{xl_col_to_name(column)}' for column in range(len(sides))]
    sheet._write_single_row(first)  # the row above is still held back
    number = first
    for number, cells in enumerate(rows, first + 1):
        row = f'{number}" s="'
        parts = [
            start + row + words(cell.text, right)
            if cell.value is None
            else f'{start}{row}{style(cell.form, cell.places, right)}"><v>{cell.value:.16G}</v></c>'
            for cell, start, right in zip(cells, starts, sides, strict=True)
            if cell.text
        ]
        sheet.fh.write(f'<row r="{number}">{"".join(parts)}</row>')
    sheet._check_dimensions(max(number - 1, first), 0)
