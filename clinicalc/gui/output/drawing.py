"""Figures for documents. They are drawn on the main thread, whichever thread writes the document."""

from collections.abc import Callable
from typing import TypeVar

from clinicalc.export.formats import Pictures
from clinicalc.gui.plots.pictures import figure_png, figure_size, figure_svg
from clinicalc.gui.tasks import on_main_thread
from clinicalc.report.figures import Figure

T = TypeVar("T")


def _from_any_thread(draw: Callable[[Figure], T]) -> Callable[[Figure], T]:
    return lambda figure: on_main_thread(lambda: draw(figure))


PICTURES = Pictures(_from_any_thread(figure_png), _from_any_thread(figure_svg), figure_size)
