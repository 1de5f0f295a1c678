"""How a column's cells are stored: compact pages, so that an edit copies one page and shares the rest."""

import math
from collections.abc import Sequence
from functools import lru_cache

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
        return self.text.count(END)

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
            page = Page(page.text + END * lacking, page.numbers and page.numbers + np.full(lacking, np.nan).tobytes())
        first, last = max(row, start), min(row + len(cells), start + size)
        if first < last:
            edited = cells_of(page)
            edited[first - start : last - start] = cells[first - row : last - row]
            page = page_of(edited)
        result.append(page)
    return tuple(result)


def selected(pages: tuple[Page, ...], keep: NDArray[np.bool_]) -> tuple[Page, ...]:
    """The pages with only the rows that `keep` marks."""
    untouched = len(pages) if keep.all() else int(keep.argmin()) // PAGE_ROWS
    rest, keep = pages[untouched:], keep[untouched * PAGE_ROWS :]
    if not keep.any():
        return pages[:untouched]
    joined = Page(b"".join(page.text for page in rest))
    lengths = np.diff(cell_ends(joined), prepend=-1)
    text = np.frombuffer(joined.text, np.uint8)[np.repeat(keep, lengths)]
    starts = np.concatenate(([0], np.cumsum(lengths[keep])))
    numbers = np.concatenate([page.stored() for page in rest])[keep] if any(p.numbers for p in rest) else np.empty(0)
    rows = len(starts) - 1
    return pages[:untouched] + tuple(
        Page(text[starts[at] : starts[min(at + PAGE_ROWS, rows)]].tobytes(), numbers[at : at + PAGE_ROWS].tobytes())
        for at in range(0, rows, PAGE_ROWS)
    )
