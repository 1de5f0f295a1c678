"""Copies a table, a text or a figure, for pasting into Word or Excel."""

from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from clinicalc.export.delimited import tab_separated
from clinicalc.export.webpage import pasted_table
from clinicalc.gui.plots.pictures import figure_png
from clinicalc.gui.tasks import run_task
from clinicalc.progress import Progress, part_of, unwatched
from clinicalc.report.blocks import Block, Table, Text
from clinicalc.report.document import NumberedTable, clean

LONGEST_COPY = 10_000  # rows; Word takes minutes over more
_INSTANT_ROWS = 200


def copy_block(block: Block) -> None:
    data = QMimeData()
    if isinstance(block, Table):
        if len(block.rows) <= _INSTANT_ROWS:
            html, text = _flavours(block)
        elif made := run_task(QApplication.activeWindow(), "Copying the table…", partial(_flavours, block)):
            html, text = made
        else:
            return
        data.setHtml(html)
        data.setText(text)
    elif isinstance(block, Text):
        data.setText("\n\n".join(map(clean, block.paragraphs)))
    else:
        data.setImageData(QImage.fromData(figure_png(block)))
    QApplication.clipboard().setMimeData(data)


def _flavours(table: Table, progress: Progress = unwatched) -> tuple[str, str]:
    item = NumberedTable("", clean(table.caption or table.title), table)
    grid = item.for_pages(LONGEST_COPY, LONGEST_COPY)
    return pasted_table(item.caption, grid, part_of(progress, 0, 0.5)), tab_separated(grid, part_of(progress, 0.5, 1))
