"""Draws the icon in the forms that Windows and macOS want. Runs inside the toolchain, which has Qt."""

import struct
from pathlib import Path

from project import ROOT
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer


def _png(side: int) -> bytes:
    image = QImage(side, side, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icon.svg")).render(painter)
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def write_ico(path: Path) -> Path:
    pictures = {side: _png(side) for side in (16, 20, 24, 32, 40, 48, 64, 256)}
    directory, offset = struct.pack("<3H", 0, 1, len(pictures)), 6 + 16 * len(pictures)
    for side, picture in pictures.items():
        directory += struct.pack("<4B2H2I", side % 256, side % 256, 0, 0, 1, 32, len(picture), offset)
        offset += len(picture)
    path.write_bytes(directory + b"".join(pictures.values()))
    return path


def write_icns(path: Path) -> Path:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(body)) + body

    sides = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}
    path.write_bytes(chunk(b"icns", b"".join(chunk(kind, _png(side)) for kind, side in sides.items())))
    return path
