"""Figures for documents. They are drawn on the main thread, whichever thread writes the document."""

from functools import partial

from PySide6.QtCore import QBuffer

from clinicalc.export.formats import Pictures
from clinicalc.gui.plots.pictures import figure_image, figure_size, figure_svg
from clinicalc.gui.tasks import on_main_thread
from clinicalc.report.figures import Figure


def _png(figure: Figure) -> bytes:
    buffer = QBuffer()
    on_main_thread(partial(figure_image, figure)).save(buffer, "PNG", 80)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _svg(figure: Figure) -> bytes:
    return on_main_thread(partial(figure_svg, figure))


PICTURES = Pictures(_png, _svg, figure_size)
