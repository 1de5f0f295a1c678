"""A figure for a file, the clipboard or a page: always on white. Call these on the main thread."""

import re

from msgspec.structs import replace
from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsScene

from clinicalc.gui.plots.plot import Plot
from clinicalc.gui.theme import LIGHT
from clinicalc.report.figures import Figure

_WIDTH = 576  # six inches
_DPI = 300
_PRINT = replace(LIGHT, ink="#000000", muted="#3a4350")  # the screen's grey lettering is weak on paper


def figure_size(figure: Figure) -> tuple[int, int]:
    """At 96 pixels to the inch."""
    height = round(_WIDTH * figure.shape)
    return (min(_WIDTH, height + 60) if figure.square else _WIDTH), height


def paint_figure(painter: QPainter, figure: Figure, area: QRectF) -> None:
    width, height = figure_size(figure)
    scene = QGraphicsScene()
    plot = Plot(scene, on_screen=False)
    plot.draw(figure, width, height, _PRINT)
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    painter.fillRect(area, Qt.GlobalColor.white)
    scene.render(painter, area, QRectF(0, 0, width, height))
    painter.restore()


def figure_image(figure: Figure) -> QImage:
    image = QImage(QSize(*figure_size(figure)) * (_DPI / 96), QImage.Format.Format_RGB888)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        paint_figure(painter, figure, QRectF(image.rect()))
    image.setDotsPerMeterX(round(_DPI / 0.0254))
    image.setDotsPerMeterY(round(_DPI / 0.0254))
    return image


def figure_svg(figure: Figure) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator()
    area = QRectF(0, 0, *figure_size(figure))
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(area.size().toSize())
    generator.setViewBox(area)
    generator.setTitle("".join(filter(str.isprintable, figure.title)))
    generator.setDescription("".join(filter(str.isprintable, figure.caption)))
    with QPainter(generator) as painter:
        paint_figure(painter, figure, area)
    # The reader's computer may have none of the fonts that Qt names, and would then fall back on Times.
    return re.sub(rb'font-family="[^"]*"', b'font-family="Segoe UI,Inter,Arial,sans-serif"', buffer.data().data())
