"""Sorts a column's cells into plain numbers and other words, a page at a time, with no Python step per number."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from clinicalc.data.pages import END, Floats, Page, cell_ends

# A plain number is one that JSON allows, with either decimal mark. The states follow its characters. Those of the
# "short" path tell 1,234, which may be a thousand or so, from 1,23 and 1234,567, which may not.
_DIGITS, _MARKS = "0123456789", ".,"
_WORD, _WHOLE, _DECIMAL, _AMBIGUOUS, _BLANK = range(5)
_WHOLE_END = {"eE": "e", " ": "whole end", "\0": _WHOLE}
_DECIMAL_END = {"eE": "e", " ": "decimal end", "\0": _DECIMAL}
_GRAMMAR: dict[str, dict[str, object]] = {
    "start": {" ": "start", "-": "sign", "0": "zero", _DIGITS[1:]: "1 digit", "\0": _BLANK},
    "sign": {"0": "zero", _DIGITS[1:]: "1 digit"},
    "zero": {_MARKS: "mark", **_WHOLE_END},
    "1 digit": {_DIGITS: "2 digits", _MARKS: "short mark", **_WHOLE_END},
    "2 digits": {_DIGITS: "3 digits", _MARKS: "short mark", **_WHOLE_END},
    "3 digits": {_DIGITS: "digits", _MARKS: "short mark", **_WHOLE_END},
    "digits": {_DIGITS: "digits", _MARKS: "mark", **_WHOLE_END},
    "mark": {_DIGITS: "fraction"},
    "fraction": {_DIGITS: "fraction", **_DECIMAL_END},
    "short mark": {_DIGITS: "short 1"},
    "short 1": {_DIGITS: "short 2", **_DECIMAL_END},
    "short 2": {_DIGITS: "short 3", **_DECIMAL_END},
    "short 3": {_DIGITS: "fraction", "eE": "e", " ": "ambiguous end", "\0": _AMBIGUOUS},
    "e": {"+-": "e sign", _DIGITS: "e digit"},
    "e sign": {_DIGITS: "e digit"},
    "e digit": {_DIGITS: "whole end", " ": "whole end", "\0": _WHOLE},
    "whole end": {" ": "whole end", "\0": _WHOLE},
    "decimal end": {" ": "decimal end", "\0": _DECIMAL},
    "ambiguous end": {" ": "ambiguous end", "\0": _AMBIGUOUS},
}
_START = _BLANK + 1
_LONGEST = 32
_FIRST_BYTES = np.array([256**size - 1 for size in range(9)], np.uint64)
_TO_JSON = bytes.maketrans(b",\0", b".,")
_JSON = msgspec.json.Decoder(list[float])


class Scan(NamedTuple):
    values: Floats  # plain and stored numbers, with any mark taken as decimal; NaN elsewhere
    ambiguous: NDArray[np.uint8]  # the character code of the mark in a number like 1,234; else 0
    marks: frozenset[str]  # the decimal marks that other plain numbers use
    word_rows: NDArray[np.intp]  # the rows that hold anything else but a blank
    word_codes: NDArray[np.int32]  # their places in `words`
    words: list[str]  # in order of first appearance


@cache
def _steps() -> NDArray[np.uint16]:
    """Maps 256 × state + character to 256 × the next state. The verdicts are states that nothing leaves."""
    states: dict[object, int] = {name: _START + index for index, name in enumerate(_GRAMMAR)}
    states |= {verdict: verdict for verdict in range(_START)}
    table = np.zeros((len(states), 256), np.uint16)
    table[:_START] = np.arange(_START)[:, None]
    for name, moves in _GRAMMAR.items():
        for characters, target in moves.items():
            table[states[name], list(characters.encode())] = states[target]
    return table.ravel() * np.uint16(256)


class Words:
    """Numbers each distinct text in order of first appearance."""

    def __init__(self) -> None:
        self._codes: defaultdict[bytes, int] = defaultdict(count().__next__)

    def codes(self, text: bytes, lengths: NDArray[np.intp]) -> NDArray[np.int32]:
        """`lengths` count each cell's END too."""
        if len(lengths) > 500 and lengths.max() <= 9:
            # Words such as yes and no fit in one integer each, and a few comparisons sort them all.
            starts = np.cumsum(lengths) - lengths
            keys = np.ndarray(len(text), "<u8", text + bytes(8), strides=(1,))[starts] & _FIRST_BYTES[lengths - 1]
            codes, left = np.zeros(len(keys), np.int32), np.ones(len(keys), bool)
            for _ in range(8):
                at = left.argmax()
                same = keys == keys[at]
                codes += same * np.int32(self._codes[text[starts[at] : starts[at] + lengths[at] - 1]])
                left &= ~same
                if not left.any():
                    return codes
        cells = text.split(END)[:-1]
        return np.fromiter(map(self._codes.__getitem__, cells), np.int32, len(cells))

    def texts(self) -> list[str]:
        return [word.decode() for word in self._codes]


def scan(pages: Sequence[Page]) -> Scan:
    words, marks = Words(), set[str]()
    parts = [_scan_page(page, words, marks) for page in pages or [Page(b"")]]
    values, ambiguous, is_word, codes = (np.concatenate(part) for part in zip(*parts, strict=True))
    return Scan(values, ambiguous, frozenset(marks), np.flatnonzero(is_word), codes, words.texts())


def _scan_page(
    page: Page, words: Words, marks: set[str]
) -> tuple[Floats, NDArray[np.uint8], NDArray[np.bool_], NDArray[np.int32]]:
    ends = cell_ends(page)
    lengths = np.diff(ends, prepend=-1)
    text = np.frombuffer(page.text, np.uint8)
    places = ends - lengths + 1
    state, steps = np.full(len(ends), _START << 8, np.uint16), _steps()
    for _ in range(min(lengths.max(initial=0), _LONGEST)):
        state = steps.take(state + text.take(places, mode="clip"))
        places += 1
        if state.max() < _START << 8:
            break
    state >>= 8

    def cells(chosen: NDArray[np.bool_]) -> bytes:
        return page.text if chosen.all() else text[np.repeat(chosen, lengths)].tobytes() if chosen.any() else b""

    values = page.stored().copy() if page.numbers else np.full(len(ends), np.nan)
    is_plain = (state >= _WHOLE) & (state <= _AMBIGUOUS)
    numbers = _JSON.decode(b"[%b]" % cells(is_plain).translate(_TO_JSON)[:-1])
    values[is_plain] = np.fromiter(numbers, np.float64, len(numbers))
    mark = np.full(len(ends), ord("."), np.uint8)
    if b"," in page.text:
        mark[np.searchsorted(ends, np.flatnonzero(text == ord(",")))] = ord(",")
    used = mark[state == _DECIMAL]
    marks.update(each for each in _MARKS if (used == ord(each)).any())
    is_word = ~is_plain & (state != _BLANK)
    return values, mark * (state == _AMBIGUOUS), is_word, words.codes(cells(is_word), lengths[is_word])
