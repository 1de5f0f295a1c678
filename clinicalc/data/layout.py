"""Finds the table among the rows of a sheet or text file: its title, header, units, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

from clinicalc.data.dataset import fold
from clinicalc.data.missing import Missing, is_dash
from clinicalc.data.numbers import number_text, read_p, spelling, split_bound
from clinicalc.data.pages import Cell
from clinicalc.errors import InputError

_HEADER_WITHIN = 60  # rows with something in them
_BODY_SAMPLE = 40
_UNIT = re.compile(
    r"[(\[].*[)\]]|[\w%°^.×* ]{0,8}/[\w.²^/ ]{1,12}|%|units?|°[cf]|[kmμunp]?(?:g|l|m|mol|s)|cm|[cm]m[23]|mmhg|kpa|bpm"
    r"|i?u|fl|y|yrs?|years?|months?|weeks?|days?|d|h|hours?|min|sec|points?|ratio|index|score|jahre|세"
    r"|:?-{2,}[-+]*:?|\d ?= ?\D.*"  # a ruled line, or a key such as 0=no, 1=yes
)
_SUM = re.compile(r"(?:grand |sub ?)?totals?|all patients|totale|totaal|sum|summe|gesamt|overall|합계|총계|合計|合计")
_STATISTIC = re.compile(
    r"mean|average|avg|median|sd|std|stdev|std dev|standard deviation|minimum|maximum|count"
    r"|mittelwert|moyenne|media|평균|표준편차|min|max|n|mw|sem|iqr"
)
_QUALIFIER = re.compile(r" ?(?:\(|±|\+/?-|\bn ?=|\bvalues?$).*")  # as in "Mean (SD)" and "Total n=60"
_NOTE = re.compile(r"[*#†‡`©]|(?:notes?|source|abbreviations?|legend|exported|generated|end of)\b|\(?\d+ rows?\b")
_P_TITLE = re.compile(r"p(?:[ _.-]?val(?:ue)?s?)?|sig\.?")
_NO_VALUE = Missing(["ns", "n.s."])


class Row(NamedTuple):
    number: int  # in the file, from 1
    cells: Sequence[Cell]  # texts are stripped

    @property
    def filled(self) -> list[int]:
        return [at for at, cell in enumerate(self.cells) if cell != ""]

    def text(self, at: int) -> str:
        cell = self.cells[at] if at < len(self.cells) else ""
        return cell if isinstance(cell, str) else number_text(cell)

    @property
    def first(self) -> str:
        return self.text(self.filled[0])


def is_value(cell: Cell) -> bool:
    """Whether a cell holds a number, a laboratory's limit or a printed p-value."""
    if not isinstance(cell, str) or cell.replace(".", "", 1).isdecimal():
        return True
    if not any(map(str.isdigit, cell)):
        return False
    try:
        return bool(spelling(split_bound(cell)[1].rstrip("% ")) or read_p(cell))
    except InputError:
        return False


def _is_word(cell: Cell) -> bool:
    # Na is sodium more often than it is a gap.
    return isinstance(cell, str) and (cell == "Na" or (cell not in _NO_VALUE and not is_value(cell)))


class Layout:
    """Learns what the table's columns hold from the first rows, and judges other rows against that."""

    def __init__(self, head: Sequence[Row]) -> None:
        """`head` holds the first rows that are not empty."""
        self._head = head
        self._body = body = head[max(len(head) // 3, len(head) - _BODY_SAMPLE, min(1, len(head) - 1)) :]
        self._usual = median_low(len(row.filled) for row in body)
        used = Counter(at for row in body for at in row.filled)
        self._used = sorted(at for at, count in used.items() if count * 4 >= len(body))
        self._numeric = {at for at in used if self._holds_numbers(at)}

    def _holds_numbers(self, at: int) -> bool:
        cells = [row.cells[at] for row in self._body if at < len(row.cells) and row.cells[at] != ""][-9:]
        return sum(map(is_value, cells)) >= max(1, sum(map(_is_word, cells)))

    def header(self) -> Row | None:
        """The row of column names: the fullest row of words above the data."""
        rows = self._head[:_HEADER_WITHIN]
        best, best_score, numbered = None, 0.0, None
        for at, row in enumerate(rows):
            if self._could_name(row) and not ((best or numbered) and self.is_units(row)):
                apart = at and row.number > rows[at - 1].number + 1
                if numbered and not apart and not self.is_labels(row):
                    break
                joined = at + 1 < len(rows) and rows[at + 1].number == row.number + 1
                score = len({row.cells[place] for place in row.filled}) + (0.5 if apart and joined else 0)
                if score > best_score or (best and score == best_score and _is_remark(best)):
                    best, best_score = row, score
            elif self._is_data(row):
                if best or not self._names_with_numbers(row):
                    break
                # Export details such as "Patients, 60" look the same, so a plainer header may yet follow.
                numbered = numbered or row
        return best or numbered

    def joined(self, upper: Row, lower: Row) -> Row | None:
        """The names in a header of two rows, such as "Troponin" merged over "0 h" and "3 h"."""
        below = {at for at in lower.filled if lower.text(at) != upper.text(at)}
        starts = {at: max((start for start in upper.filled if start <= at), default=at) for at in below}
        spanned = {start for at, start in starts.items() if start < at and start in below and at in self._used}
        if lower.number != upper.number + 1 or not spanned or min(below) <= upper.filled[0]:
            return None
        if any(is_value(lower.cells[at]) for at in below if starts[at] not in spanned):
            return None
        names = [upper.text(at) for at in range(max(len(upper.cells), len(lower.cells)))]
        for at, start in starts.items():
            names[at] = f"{upper.text(start)} {lower.text(at)}"
        return Row(upper.number, names)

    def _is_wide(self, row: Row) -> bool:
        filled = row.filled
        return 2 * len(filled) > len(self._used) or (len(self._used) == 2 and filled == self._used[1:])

    def _is_data(self, row: Row) -> bool:
        return self._is_wide(row) and len(row.filled) >= self._usual - 1 and not _is_remark(row)

    def _recurs(self, row: Row, at: int) -> bool:
        text = fold(row.text(at))
        return any(fold(other.text(at)) == text for other in self._body if other.cells != row.cells)

    def _words_over_numbers(self, row: Row) -> bool:
        return any(_is_word(row.cells[at]) for at in row.filled if at in self._numeric)

    def _could_name(self, row: Row) -> bool:
        if not self._is_wide(row) or any(map(is_value, row.cells)):
            return False
        if self._numeric and not self._words_over_numbers(row) and self._numeric & set(row.filled):
            return False
        return not any(self._recurs(row, at) for at in row.filled)

    def _names_with_numbers(self, row: Row) -> bool:
        """Whether a row that is not all words, such as "id, outcome, 2023", is a header all the same."""
        strangers = [at for at in row.filled if _is_word(row.cells[at]) and not self._recurs(row, at)]
        if not self._numeric or self._words_over_numbers(row):
            return bool(strangers)
        return any(len({fold(other.text(at)) for other in self._body}) * 3 <= len(self._body) for at in strangers)

    def titles(self) -> list[Row]:
        """The rows of words above a table that has no header."""
        count = 0
        for row, below in zip(self._head, self._head[1:], strict=False):
            detached = below.number > row.number + 1 or len(row.cells) < len(self._body[-1].cells) or _is_remark(row)
            if any(map(is_value, row.cells)) or self._is_wide(row) or not detached:
                break
            count += 1
        return list(self._head[:count])

    def is_units(self, row: Row) -> bool:
        if not self._numeric & set(row.filled) or any(map(is_value, row.cells)):
            return False
        cells = [row.text(at) for at in row.filled]
        if len(self._used) == 1 and all(map(is_dash, cells)):
            return False
        return all(is_dash(cell) or (_is_word(cell) and _UNIT.fullmatch(fold(cell))) for cell in cells)

    def is_labels(self, row: Row) -> bool:
        """Whether the row names every column again, as survey tools do with their questions."""
        named = {at for at in row.filled if _is_word(row.cells[at])}
        return len(self._numeric) > 1 and named >= self._numeric.union(self._used) and self._could_name(row)

    def footer(self, tail: Sequence[Row]) -> list[Row]:
        """Those of the last rows that are totals or notes. `tail` holds the last rows that are not empty."""
        start = len(tail)
        for at in range(len(tail) - 1, 0, -1):
            row = tail[at]
            if self._is_summary(row, tail) or self._is_note(row):
                if at == start - 1:
                    start = at
            elif not self._is_unlike_data(row):
                break
            # Looser remarks count only when an empty row, or a total, parts them from the table.
            if row.number > tail[at - 1].number + 1 or self._is_summary(row, tail):
                start = at
        return list(tail[start:])

    def lacks_identity(self, row: Row) -> bool:
        """Whether the row lacks what the others start with, as a row of sums does."""
        first = self._used[0] if self._used else 0
        return len(self._used) > 1 and (not row.text(first) or (first in self._numeric and _is_word(row.text(first))))

    def _is_summary(self, row: Row, tail: Sequence[Row]) -> bool:
        label, others = _label(row), [row.cells[at] for at in row.filled[1:]]
        if len(self._used) < 2 or not _names_a_summary(label):
            return False
        # Max and Min are also names, and SD and MW are initials.
        if self._has_group(row, in_words=True):
            return False
        alone = not any(len(word := _label(other)) > 3 and _names_a_summary(word) for other in tail[-6:])
        attached = any(other.number == row.number - 1 for other in tail)
        initials = sum(len(name := other.text(row.filled[0])) <= 4 and name.isalpha() for other in tail)
        named = label in ("min", "max") or (len(label) <= 3 and 2 * initials > len(tail)) or self._has_group(row)
        if alone and attached and named and not self.lacks_identity(row):
            return False
        if self._recurs(row, row.filled[0]) and len(self._body) > 2:
            return False
        # In a list of findings, "Total" or "Median" is one more finding, with its own p-value.
        if len(self._used) > 2:
            places = {at for top in self._head[:5] for at in top.filled if _P_TITLE.fullmatch(fold(top.text(at)))}
            others = [row.cells[at] for at in row.filled[1:] if at in places]
        return row.filled[0] in self._numeric or not _are_p_values(others)

    def _has_group(self, row: Row, in_words: bool = False) -> bool:
        """Whether the row has a value, such as yes or 1, that many patients share."""
        return any(
            self._recurs(row, at) and len({fold(other.text(at)) for other in self._body}) <= 4
            for at in row.filled[1:]
            if _is_word(row.cells[at]) or (not in_words and is_value(row.cells[at]))
        )

    def _is_note(self, row: Row) -> bool:
        if any(is_value(row.cells[at]) for at in row.filled[1:]) or not _is_word(row.first):
            return False
        if _NOTE.match(fold(row.first)):
            return not self._recurs(row, row.filled[0]) and not self._has_group(row)
        return len(row.filled) == 1 and len(self._used) > 1 and len(row.first.split()) > 3

    def _is_unlike_data(self, row: Row) -> bool:
        if not _is_word(row.first) or len(self._used) < 2 or any(self._recurs(row, at) for at in row.filled):
            return False
        if row.filled[0] in self._numeric or _is_remark(row):
            return len(row.filled) <= 2 or not any(map(is_value, row.cells))
        return len(row.filled) == 1 and (" " in row.first or len(row.cells) < len(self._used))


def _label(row: Row) -> str:
    return _QUALIFIER.sub("", fold(row.first)).rstrip(":.")


def _names_a_summary(label: str) -> bool:
    return bool(_SUM.fullmatch(label) or _STATISTIC.fullmatch(label))


def _is_remark(row: Row) -> bool:
    """As in "Exported: 2024-05-01", or a comment."""
    return row.first.endswith((":", "=")) or row.first.startswith("# ")


def _are_p_values(cells: Sequence[Cell]) -> bool:
    try:
        return all(read_p(str(cell)) for cell in cells) and bool(cells)
    except InputError:
        return False
