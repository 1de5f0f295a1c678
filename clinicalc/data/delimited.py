"""Splits delimited text into cells, a megabyte at a time, with no Python step per cell."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from clinicalc.data.pages import Page
from clinicalc.errors import InputError

_NEWLINE, _QUOTE, _SPACE = b'\n" '
_NO_SEPARATOR = 0xFF  # never occurs in UTF-8
_LONGEST_QUOTED = 2_000_000

Places = NDArray[np.intp]
Bytes = NDArray[np.uint8]


class TextBatch:
    def __init__(self, text: Bytes, ends: Places) -> None:
        """`ends` are the places in `text` of the separators and line ends that close cells."""
        lasts = np.flatnonzero(text[ends] == _NEWLINE)
        self.sizes = np.diff(lasts, prepend=-1)
        self._firsts = lasts - self.sizes + 1
        self._text, self._ends = text, ends
        self._starts = np.concatenate(([0], ends[:-1] + 1))
        text[ends] = 0
        opening = text[self._starts]
        if (opening > _SPACE).all():
            self.reach = self.sizes
        else:
            filled = (
                np.logical_or.reduceat(text > _SPACE, self._starts) if (opening - 1 < _SPACE).any() else opening > 0
            )
            last_filled = np.maximum.reduceat(filled * np.arange(1, len(ends) + 1), self._firsts)
            self.reach = np.maximum(last_filled - self._firsts, 0)

    def row(self, index: int) -> list[str]:
        first = self._firsts[index]
        return (
            self._text[self._starts[first] : self._ends[first + self.sizes[index] - 1]].tobytes().decode().split("\0")
        )

    def column(self, index: int) -> Page:
        cells = self._firsts + np.minimum(index, self.sizes - 1)
        ends = self._ends[cells]
        lengths = (ends - self._starts[cells]) * (index < self.sizes) + 1
        new_ends = np.cumsum(lengths) - 1
        places = np.repeat(ends - new_ends, lengths)
        places += np.arange(len(places))
        return Page(self._text.take(places).tobytes())


def text_batches(pieces: Iterable[bytes], separator: str) -> Iterator[TextBatch]:
    """Each piece is UTF-8 that ends with a line feed, and has no other kind of line end."""
    code = ord(separator) if separator else _NO_SEPARATOR
    rest, rows = b"", 0
    for piece in pieces:
        batch, rest = _split(rest + piece, code)
        if batch:
            rows += len(batch.sizes)
            yield batch
        if len(rest) > _LONGEST_QUOTED:
            break
    if rest:
        raise InputError(
            f"Row {rows + 1} opens a quotation mark that is never closed, so the file may be cut short. "
            "Correct that row, or export the file again."
        )


def _split(data: bytes, separator: int) -> tuple[TextBatch | None, bytes]:
    """The complete rows of `data`, and the start of a row whose quoted cell goes on in the next piece."""
    text = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero((text == separator) | (text == _NEWLINE))
    if b'"' not in data:
        return TextBatch(text.copy(), ends), b""
    quotes = _without_dittos(_quotes(data, text, separator), text, separator)
    before = _count_before(quotes, len(text))
    inside = before[ends] % 2 == 1
    # A swallowed row puts at least three cells' ends within quotes, and one of them ends a line.
    swallows = (inside[2:] & inside[1:-1] & inside[:-2]).any() and _NEWLINE in text[ends[inside]]
    if swallows and len(fewer := _without_strays(quotes, text, ends, separator)) < len(quotes):
        quotes, before = fewer, _count_before(fewer, len(text))
        inside = before[ends] % 2 == 1
    ends = ends[~inside]
    line_ends = np.flatnonzero(text[ends] == _NEWLINE)
    if not len(line_ends):
        return None, data
    ends = ends[: line_ends[-1] + 1]
    size = ends[-1] + 1
    quotes = quotes[quotes < size]
    # Of a doubled quotation mark, which closes and at once reopens, the second is text.
    is_text = np.zeros(len(quotes), bool)
    is_text[2::2] = quotes[2::2] == quotes[1:-1:2] + 1
    keep = np.ones(size, bool)
    keep[quotes[~is_text]] = False
    dropped = before[ends] - (np.searchsorted(quotes[is_text], ends) if is_text.any() else 0)
    return TextBatch(text[:size][keep], ends - dropped), data[size:]


def _count_before(places: Places, size: int) -> NDArray[np.int32]:
    counts = np.zeros(size, np.int32)
    counts[places] = 1
    return np.cumsum(counts, out=counts)


def _quotes(data: bytes, text: Bytes, separator: int) -> Places:
    """The quotation marks that open and close cells, in turn. Others, as in 5" or in a "big" lump, are text."""
    quotes = np.flatnonzero(text == _QUOTE)
    borders = np.zeros(256, bool)
    borders[[separator, _NEWLINE, _QUOTE]] = True
    if borders[text[quotes[::2] - 1]].all() and borders[text[quotes[1::2] + 1]].all():
        return quotes
    border = re.escape(bytes([separator])) + b"\n"
    cell = re.compile(rb'(?<![^%b]) *+("(?:[^"]++|"")*+(?:"(?= *[%b])|\Z))' % (border, border))
    spans = np.array([match.span(1) for match in cell.finditer(data)], np.intp).ravel()
    return np.compress(np.searchsorted(spans, quotes, "right") % 2 == 1, quotes)


def _without_strays(quotes: Places, text: Bytes, ends: Places, separator: int) -> Places:
    """An unclosed "chest pain and a later 2" would otherwise swallow the whole rows between them."""
    lasts = np.flatnonzero(text[ends] == _NEWLINE)
    sizes = np.diff(lasts, prepend=-1)
    width = int(np.median(sizes))
    pairs = quotes[: len(quotes) // 2 * 2].reshape(-1, 2)
    cells = np.searchsorted(ends, pairs)
    lines = np.searchsorted(lasts, cells)
    breaks = lines[:, 1] - lines[:, 0]
    whole = (breaks > 0) & (sizes[lines] == width).all(1) & (cells[:, 1] - cells[:, 0] == breaks * width)
    number = re.compile(rb"[%b\n]\d" % re.escape(bytes([separator])))
    strays = [
        at for at in np.flatnonzero(whole).tolist() if width > 2 and number.search(text[slice(*pairs[at])].tobytes())
    ]
    return np.delete(quotes, [2 * at + side for at in strays for side in (0, 1)])


def _without_dittos(quotes: Places, text: Bytes, separator: int) -> Places:
    """Two cells that each hold a lone quotation mark would otherwise swallow the rows between them."""
    closes = quotes[1::2]
    opens = quotes[: 2 * len(closes) : 2]
    after, before = text[opens + 1], text[closes - 1]
    alone = ((after == separator) & ((before == separator) | (before == _NEWLINE))) | (
        (after == _NEWLINE) & (before == separator)
    )
    pairs = [
        at
        for at in np.flatnonzero(alone).tolist()
        if _QUOTE not in (text[opens[at] - 1], text[closes[at] + 1]) and _NEWLINE in text[opens[at] : closes[at]]
    ]
    return np.delete(quotes, [2 * at + side for at in pairs for side in (0, 1)])
