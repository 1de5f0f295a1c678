"""How a column's cells are stored: compact pages, so that an edit copies one page and shares the rest."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import msgspec
import numpy as np
from numpy.typing import NDArray

PAGE_ROWS = 16_384
END = b"\0"

Floats = NDArray[np.float64]


class Page(msgspec.Struct, frozen=True, eq=False, array_like=True):
    """Up to PAGE_ROWS cells. A cell holds text, or a number that its file stored as a number, or nothing."""

    text: bytes  # UTF-8, each cell followed by END
    numbers: bytes = b""  # little-endian doubles, NaN for cells without one; empty if no cell has one

    @property
    def rows(self) -> int:
        return len(self.text) - int(np.count_nonzero(np.frombuffer(self.text, np.uint8)))

    def stored(self) -> Floats:
        return np.frombuffer(self.numbers, "<f8") if self.numbers else np.full(self.rows, np.nan)

    def texts(self) -> list[str]:
        return self.text.decode().split("\0")[:-1]


Cell = str | float


def page_of(cells: Sequence[Cell]) -> Page:
    texts = [cell if isinstance(cell, str) else "" for cell in cells]
    text = "\0".join([*texts, ""])
    if text.count("\0") != len(cells):
        text = "".join(cell.replace("\0", "") + "\0" for cell in texts)
    numbers = b""
    if set(map(type, cells)) - {str}:
        numbers = np.array([math.nan if isinstance(cell, str) else cell for cell in cells], "<f8").tobytes()
    return Page(text.encode(errors="replace"), numbers)


def pages_of(cells: Sequence[Cell]) -> tuple[Page, ...]:
    return tuple(page_of(cells[start : start + PAGE_ROWS]) for start in range(0, len(cells), PAGE_ROWS))


def number_pages(values: Floats) -> tuple[Page, ...]:
    parts = (values[start : start + PAGE_ROWS] for start in range(0, len(values), PAGE_ROWS))
    return tuple(Page(END * len(part), part.astype("<f8").tobytes()) for part in parts)


def cells_of(page: Page) -> list[Cell]:
    texts = page.texts()
    if not page.numbers:
        return list(texts)
    return [text if math.isnan(number) else number for text, number in zip(texts, page.stored().tolist(), strict=True)]


def cell_ends(page: Page) -> NDArray[np.intp]:
    """Where each cell's END lies in the page's text."""
    return np.flatnonzero(np.frombuffer(page.text, np.uint8) == 0)


_recent_ends = lru_cache(maxsize=64)(cell_ends)


def cell_at(pages: Sequence[Page], row: int) -> Cell:
    page, row = pages[row // PAGE_ROWS], row % PAGE_ROWS
    if page.numbers:
        number = float(page.stored()[row])
        if not math.isnan(number):
            return number
    ends = _recent_ends(page)
    return page.text[ends[row - 1] + 1 if row else 0 : ends[row]].decode()


def written(pages: tuple[Page, ...], row: int, cells: Sequence[Cell], rows: int) -> tuple[Page, ...]:
    """The pages grown to `rows` rows, with `cells` put in from `row` down."""
    result = []
    for index, start in enumerate(range(0, rows, PAGE_ROWS)):
        size = min(PAGE_ROWS, rows - start)
        page = pages[index] if index < len(pages) else Page(b"")
        if index >= len(pages) - 1 and (lacking := size - page.rows):
            page = _joined(page, Page(END * lacking))
        first, last = max(row, start), min(row + len(cells), start + size)
        if first < last:
            edited = cells_of(page)
            edited[first - start : last - start] = cells[first - row : last - row]
            page = page_of(edited)
        result.append(page)
    return tuple(result)


def selected(pages: Iterable[Page], keep: NDArray[np.bool_]) -> tuple[Page, ...]:
    """Full pages of the rows that `keep` marks, from pages of any size."""
    result, rest, done = [], Page(b""), 0
    for page in pages:
        rows = page.rows
        rest = _joined(rest, _filtered(page, keep[done : done + rows]))
        done += rows
        if len(rest.text) < PAGE_ROWS:
            continue
        cuts = [0, *(cell_ends(rest)[PAGE_ROWS - 1 :: PAGE_ROWS] + 1).tolist(), len(rest.text)]
        size = 8 * PAGE_ROWS
        *full, rest = (
            Page(rest.text[start:end], rest.numbers[at * size : (at + 1) * size])
            for at, (start, end) in enumerate(pairwise(cuts))
        )
        result += full
    return (*result, rest) if rest.text else tuple(result)


def _filtered(page: Page, keep: NDArray[np.bool_]) -> Page:
    if keep.all():
        return page
    text = np.frombuffer(page.text, np.uint8)[np.repeat(keep, np.diff(cell_ends(page), prepend=-1))]
    return Page(text.tobytes(), page.numbers and page.stored()[keep].tobytes())


def _joined(first: Page, second: Page) -> Page:
    numbers = (first.numbers or second.numbers) and first.stored().tobytes() + second.stored().tobytes()
    return Page(first.text + second.text, numbers)
