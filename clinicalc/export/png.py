"""Packs pixels as a PNG file.

Qt tries five filters on every row, which takes four times as long and makes a flat drawing no smaller.
"""

import struct
import zlib


def png(pixels: memoryview, width: int, height: int, per_metre: int) -> bytes:
    """`pixels` holds the rows from the top, three bytes to a pixel, each row perhaps padded."""
    starts = range(0, len(pixels), len(pixels) // height)
    unfiltered = b"\0".join([b"", *(pixels[start : start + 3 * width] for start in starts)])
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),  # 8 bits each of red, green and blue
        b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1),
        b"IDAT" + zlib.compress(unfiltered, 3),
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"".join([b"\x89PNG\r\n\x1a\n", *framed])
