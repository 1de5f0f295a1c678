"""Fills a 2×2 table from a pasted block, whichever way round its labels say that it is."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from clinicalc.analyses.accuracy.result import CELLS, INDETERMINATE_CELLS, AccuracyInputs
from clinicalc.data.blocks import CountBlock, read_count_block
from clinicalc.errors import InputError

_UNCLEAR = re.compile(r"indetermin|invalid|equivoc|inconclus|uninterpret|borderline|unclear|ungültig")
_NEGATIVE = re.compile(
    r"\bneg|\bno\b|\bnot\b|\bnon|without|absent|healthy|\bcontrol|\bnormal|benign|\bfree\b|\bnein\b|\bkein|gesund|음성|없"
    r"|^[-−–0]$|[-−–]\)?$|-ve\b"
)
_POSITIVE = re.compile(r"\bpos|\byes\b|\bwith\b|present|\bcase|diseased|abnormal|malignant|\bja\b|krank|양성|^1$|\+")
_TRUTH = re.compile(
    r"diseas|condition|referen|gold|standard|present|absent|healthy|\bcases?\b|\bcontrols?\b|actual|truth"
)
_TEST = re.compile(r"\btest|index|predict|screen")


def pasted_counts(inputs: AccuracyInputs, text: str) -> AccuracyInputs:
    """Without telling labels, rows are the test's results and columns the truth, each with positive first."""
    block = _find(text)
    cells = [list(line) for line in block.cells]
    rows, columns = ([label.casefold() for label in labels] for labels in (block.row_labels, block.column_labels))
    if len(cells[0]) == 3 or (len(cells) == 2 and _truthlike(rows) > _truthlike(columns)):
        cells, rows, columns = [list(line) for line in zip(*cells, strict=True)], columns, rows
    ordered = [cells[line][at] for line in positive_first(rows, len(cells)) for at in positive_first(columns, 2)]
    counts = dict(zip((*CELLS, *INDETERMINATE_CELLS), ordered, strict=False))
    return replace(inputs, source="counts", indeterminate=len(cells) == 3, **counts)


def _find(text: str) -> CountBlock:
    try:
        return read_count_block(text, 2, 2)
    except InputError:
        block = read_count_block(text)
        size = len(block.cells), len(block.cells[0])
        if size == (3, 2) or (size == (2, 3) and any(_UNCLEAR.search(c.casefold()) for c in block.column_labels)):
            return block
        raise


def _truthlike(labels: Sequence[str]) -> int:
    """Above 0 if the labels name the true state, and below 0 if they name a test's results."""
    words = " ".join(labels)
    return 1 if _TRUTH.search(words) else -1 if _TEST.search(words) else 0


def positive_first(labels: Sequence[str], count: int) -> list[int]:
    """Positive, then negative, then indeterminate. Labels that say nothing keep their order."""

    def rank(at: int) -> float:
        label = labels[at].strip() if labels else ""
        if _UNCLEAR.search(label):
            return 3
        return 2 if _NEGATIVE.search(label) else 0 if _POSITIVE.search(label) else 1

    ranks = [rank(at) for at in range(count)]
    if count == 3 and 3 not in ranks and sorted(ranks) == [0, 1, 2]:
        ranks[ranks.index(1)] = 3  # what is neither positive nor negative
    return sorted(range(count), key=ranks.__getitem__)
