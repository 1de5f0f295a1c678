"""A report as CSV that Excel opens with a double click, and a table as tab-separated text."""

import codecs
import csv
import io
from collections.abc import Iterator
from typing import BinaryIO

from clinicalc.export.formats import Pictures
from clinicalc.export.sheets import as_typed, defused, sheet_notes, sheet_rows, sheet_titles
from clinicalc.progress import Progress, unwatched
from clinicalc.report.document import Document, Grid, Headline, NumberedTable, Paragraph, Reference, full_caption


def write(document: Document, file: BinaryIO, pictures: Pictures | None, progress: Progress) -> None:
    # Excel needs the byte-order mark to see UTF-8, and expects semicolons wherever decimals take a comma.
    file.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(file), delimiter=";" if document.mark == "," else ",")
    for item, step in document.walk(progress, whole_tables=True):
        match item:
            case Headline(text, level):
                writer.writerows(
                    [[], [defused(text)]] if level and item is not document.items[0] else [[defused(text)]]
                )
            case Paragraph(text, lead):
                writer.writerow([defused(f"{lead} {text}".strip())])
            case Reference(number, text):
                writer.writerow([f"{number}. {text}"])
            case NumberedTable():
                # A table saved alone starts with its header, as other programs expect.
                writer.writerows([[], [full_caption(item)]] if item.label else [])
                writer.writerows(_lines(item.for_sheets(), step))


def tab_separated(grid: Grid, progress: Progress = unwatched) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(_lines(grid, progress))
    return text.getvalue()


def _lines(grid: Grid, progress: Progress) -> Iterator[list[str]]:
    yield [defused(title.text) for title in sheet_titles(grid)]
    for row in sheet_rows(grid, progress):
        yield [as_typed(cell) for cell in row]
    if grid.footnotes:
        yield []
        yield from ([defused(note)] for note in sheet_notes(grid))
