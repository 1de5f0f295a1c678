"""Blocks of cells pasted from Excel, Word or a PDF."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from clinicalc.data.numbers import plain, read_count, spelling
from clinicalc.errors import Incomplete, InputError

_TOTAL = re.compile(
    r"(?:(?:grand|row|column) )?"
    r"(?:totals?|totale|totaal|sum|summe|gesamt|insgesamt|all|overall|σ|합계|총계|계|合計|合计)"
    r"(?: ?\(.*\)|,? n| patients)?:?",
    re.IGNORECASE,
)
# Headings over something other than a group's counts, in lower case.
ASIDE = (
    r"\(?(?:n|no\.)(?: ?[=(].*)?|no\.? \(%\)|\(?%\)?|p(?:[ -]?value)?|or\b.*|odds.*|.*\b[pn]pv\b.*"
    r"|.*predictive value.*|sensitivity.*|specificity.*"
)
_GROUP_SIZE = re.compile(r",? ?\(n ?= ?[^)]*\)$", re.IGNORECASE)
# A count with what papers print around it: TP = 90, 90 (90%), 90 (TP), 90*.
_COUNT = re.compile(r"(?:(?:[a-dn]|[tf][pn]) ?[=:] ?|[tf][pn] )?(.*?) ?(?:[(\[].*[)\]])?[*†‡]*", re.IGNORECASE)
_WORD = re.compile(r"[^ (]+(?: ?\([^)]*\))?|\([^)]*\)?")
_CELL_NAMES = [("t", "p"), ("f", "p"), ("f", "n"), ("t", "n")]
_LARGEST_BLOCK = 100_000


class CountBlock(NamedTuple):
    cells: tuple[tuple[str, ...], ...]  # the counts as text for `read_count`, without totals
    row_labels: tuple[str, ...]  # empty if the block has none
    column_labels: tuple[str, ...]


def split_block(text: str) -> list[list[str]]:
    """The cells of each line. Empty lines inside the block are kept, so that pasted rows stay in step."""
    text = re.sub(r"\r\n?", "\n", text.replace("\0", "")).removeprefix("\ufeff").rstrip("\n")
    if not text.strip():
        return []
    lines = text.split("\n")
    if "\t" in text:
        rows = _quoted_rows(text, "\t")
    elif all("|" in line for line in lines):
        rows = [line.strip().strip("|").split("|") for line in lines if not re.fullmatch(r"[-|: +]*", line)]
    elif all(";" in line for line in lines if line):
        rows = _quoted_rows(text, ";")
    elif _is_spaced(lines[:50]):
        rows = [_spaced_cells(line) for line in lines]
    else:
        rows = _quoted_rows(text, "\t")
    for row in rows:  # in place, since a million rows may be pasted
        row[:] = map(str.strip, row or [""])
    return rows


def _is_spaced(lines: list[str]) -> bool:
    """Whether spaces part the cells. They do not in a column of texts such as "Stage 2" or "p = 0.04"."""
    counts = [sum(map(_is_figure, _spaced_cells(line))) for line in lines if line.strip()]
    return sum(count > 1 for count in counts) >= min(2, len(counts))


def _quoted_rows(text: str, separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, strict=True))
    except csv.Error:  # a lone quotation mark is just text
        return [line.split(separator) for line in text.split("\n")]


def _words(line: str) -> list[str]:
    # No-break and thin spaces group digits, so only ordinary ones part cells.
    return [word for word in _WORD.findall(line) if word.strip()]


def _spaced_cells(line: str) -> list[str]:
    """A line of a PDF's table: a label, if any, and the figures after it."""
    if re.search(r"\S {2,}\S", line):
        return re.split(" {2,}", line.strip())
    words: list[str] = []
    for word in _words(line):
        if words and words[-1].isdecimal() and re.match(r"0\d\d(?!\d)", word):
            words[-1] += word  # 1 000, since no count starts with 0
        else:
            words.append(word)
    first = len(words)
    while first and _is_figure(words[first - 1]):
        first -= 1
    return [" ".join(words[:first]), *words[first:]] if first else words


def _count_text(cell: str) -> str | None:
    match = _COUNT.fullmatch(plain(cell))
    return match[1] if match and spelling(match[1]) else None


def _is_figure(cell: str) -> bool:
    return _count_text(cell) is not None or _is_percentage(cell)


def _is_percentage(cell: str) -> bool:
    text = plain(cell)
    return ("%" in text or text.startswith("(")) and spelling(text.strip("()% ")) is not None


def read_count_block(text: str, rows: int | None = None, columns: int | None = None) -> CountBlock:
    """Finds the counts among a pasted table's title, labels and totals. `rows` and `columns` give the size wanted."""
    if len(text) > _LARGEST_BLOCK:
        raise InputError("That is too much text for a table of counts. Copy just the table, and paste again.")
    block = split_block(text)
    if not block:
        raise Incomplete("There is nothing to paste.")
    if any("," in row[0] and not spelling(row[0]) for row in block) and not any(row[1:] for row in block):
        block = [[cell.strip() for cell in row] for row in _quoted_rows(text.strip(), ",")]
    lines = [row for row in block if any(map(_count_text, row))]
    if not lines:
        raise InputError("No counts were found in the pasted text.")
    flat = [count for row in lines for count in map(_count_text, row) if count]
    if rows and columns and len(flat) == rows * columns and len(lines) in (1, len(flat)):
        return _listed(block, flat, columns)
    if any(len(list(filter(_count_text, row))) > 1 for row in lines):
        lines = _without_captions(lines)
    headings = [row for row in block[: block.index(lines[0])] if any(row)]
    table = _without_totals(_labelled(_aligned(lines), headings, rows), rows, columns)
    height, width = len(table.cells), len(table.cells[0]) if table.cells else 0
    if not width or (rows or height, columns or width) != (height, width):
        wanted = " and ".join(f"{n} {what}" for n, what in ((rows, "rows"), (columns, "columns")) if n) or "counts"
        raise InputError(
            f"The pasted block has {height} × {width} counts, but this table needs {wanted}. "
            "Copy just the counts, and paste again."
        )
    return table


def _listed(lines: list[list[str]], counts: list[str], columns: int) -> CountBlock:
    """Counts in one row or one column, which run across the table unless they are named TP, FP, FN and TN."""
    names = re.findall(r"\b([tf])(?:rue|alse)?[ -]?([pn])(?:os|eg|\b)", " ".join(map(" ".join, lines)).lower())
    if len(counts) == 4 and sorted(names) == sorted(_CELL_NAMES):
        counts = [counts[names.index(name)] for name in _CELL_NAMES]
    return CountBlock(tuple(tuple(counts[at : at + columns]) for at in range(0, len(counts), columns)), (), ())


def _without_captions(lines: list[list[str]]) -> list[list[str]]:
    """Leaves out lines such as "Table 2" and "n = 200" above and below the table."""
    full = [at for at, row in enumerate(lines) if len(list(filter(_count_text, row))) > 1]
    places = {at for row in lines[full[0] : full[-1] + 1] for at, cell in enumerate(row) if _count_text(cell)}
    width = len(lines[full[0]])

    def has_gap(row: list[str]) -> bool:
        """Whether the row is one of the table's own, with a cell left empty."""
        return len(row) == width and all(not row[at] or _count_text(row[at]) for at in places if at < width)

    return [row for at, row in enumerate(lines) if full[0] <= at <= full[-1] or (has_gap(row) and len(full) < 2)]


def _aligned(lines: list[list[str]]) -> list[list[str]]:
    """Rows of one length, with no columns of percentages. Merged labels leave rows short on the left."""
    lines = [[cell for cell in row if not _is_percentage(cell)] for row in lines]
    width = max(map(len, lines))
    lines = [[""] * (width - len(row)) + row for row in lines]
    last = max(at for row in lines for at, cell in enumerate(row) if _count_text(cell))
    return [[row[at] for at in range(last + 1) if any(other[at] for other in lines)] for row in lines]


def _labelled(lines: list[list[str]], headings: list[list[str]], rows: int | None) -> CountBlock:
    """Parts the labels from the counts. Ratings and codes are labels that look like counts."""
    start = min(at for row in lines for at, cell in enumerate(row) if _count_text(cell))
    top, side = [cell for cell in lines[0][start:] if _count_text(cell)], [row[start] for row in lines[1:]]
    if len(lines) > 2 and len(top) > 1:
        no_corner = not _count_text(lines[0][start]) and all(side) and top == side[: len(top)]
        named_rows = start > 0 and all(any(row[:start]) for row in lines[1:])
        spare_row = rows is not None and len([row for row in lines if not any(map(_is_total, row[:start]))]) > rows
        unnamed_top = named_rows and not any(lines[0][:start])
        if no_corner or unnamed_top or (_is_scale(top) and named_rows and (spare_row or rows is None)):
            headings, lines, start = [lines[0][start + no_corner :]], lines[1:], start + no_corner
    width = len(lines[0]) - start
    column_labels = _column_labels(headings, width)
    side = [row[start] for row in lines if row[start] and not _is_total(row[start])]
    if len(side) > 1 and _is_scale(side) and side == list(_column_labels(headings, width - 1))[: len(side)]:
        start, column_labels = start + 1, _column_labels(headings, width - 1)
    row_labels = tuple(_GROUP_SIZE.sub("", next(filter(None, reversed(row[:start])), "")) for row in lines)
    cells = tuple(tuple(_count_text(cell) or cell for cell in row[start:]) for row in lines)
    return CountBlock(cells, row_labels if any(row_labels) else (), column_labels)


def _is_scale(cells: Sequence[str]) -> bool:
    """Whether the cells run like 1, 2, 3 or like 1, 0."""
    numbers = [int(cell) for cell in cells if cell.isdecimal()]
    run = sorted(numbers)
    return len(numbers) == len(cells) and run[0] <= 1 and run == list(range(run[0], run[0] + len(run)))


def _column_labels(headings: list[list[str]], width: int) -> tuple[str, ...]:
    """The last `width` labels of the lowest heading. A "Total" that spans two heading rows stands in the upper one."""
    headings = [labels for labels in map(_group_names, headings) if labels]
    if not headings:
        return ()
    labels = headings[-1]
    if len(labels) == 1 and len(_words(labels[0])) in (width, width + 1):
        labels = _words(labels[0])
    above = [cell for row in headings[:-1] for cell in row]
    if above and _is_total(above[-1]) and not any(map(_is_total, labels)):
        labels.append(above[-1])
    return tuple(labels[-width:]) if len(labels) >= width else ()


def _group_names(heading: list[str]) -> list[str]:
    yes_or_no = "Y" in map(str.upper, heading)
    names = (_GROUP_SIZE.sub("", cell) for cell in heading)
    return [name for name in names if name and ((yes_or_no and name in "Nn") or not re.fullmatch(ASIDE, name.lower()))]


def _is_total(label: str) -> bool:
    return _TOTAL.fullmatch(plain(label)) is not None


def _adds_up(lines: Sequence[Sequence[str]]) -> bool:
    """Whether the last line is the sum of the others."""
    try:
        counts = [[read_count(cell) for cell in cells] for cells in zip(*lines, strict=True) if cells[-1]]
    except InputError:
        return False
    return len(lines) > 2 and any(map(any, counts)) and all(sum(each[:-1]) == each[-1] for each in counts)


def _without_totals(table: CountBlock, rows: int | None, columns: int | None) -> CountBlock:
    down, across = _adds_up(table.cells), _adds_up(list(zip(*table.cells, strict=True)))

    def kept(size: int, labels: Sequence[str], adds_up: bool, wanted: int | None) -> list[int]:
        places = [at for at in range(size) if not (labels and _is_total(labels[at]))]
        # A line with another name can add up by chance, so the sum alone does not condemn it.
        spare = size > wanted if wanted else not (labels and labels[-1]) or (down and across)
        return places[:-1] if len(places) == size and adds_up and spare else places

    row_places = kept(len(table.cells), table.row_labels, down, rows)
    column_places = kept(len(table.cells[0]), table.column_labels, across, columns)
    return CountBlock(
        tuple(tuple(table.cells[row][column] for column in column_places) for row in row_places),
        tuple(table.row_labels[row] for row in row_places if table.row_labels),
        tuple(table.column_labels[column] for column in column_places if table.column_labels),
    )
