"""Reads a file or pasted text into a dataset."""

import csv
import io
from collections.abc import Collection
from pathlib import Path

import msgspec
import numpy as np

from clinicalc.data.dataset import Column, Dataset
from clinicalc.data.numbers import spelling
from clinicalc.data.pages import pages_of
from clinicalc.errors import InputError
from clinicalc.progress import Progress, unwatched

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".sav", ".zsav", ".dta")


class ReadOptions(msgspec.Struct, frozen=True, kw_only=True):
    """How to read a table. None means "work it out"."""

    sheet: str | None = None
    header_row: int | None = None  # counted from 1 as in the file; 0 if the columns have no names
    separator: str | None = None
    decimal: str | None = None  # "." or ","
    encoding: str | None = None
    missing: tuple[str, ...] = ()  # words and codes to treat as missing, besides the usual ones


class Reading(msgspec.Struct, frozen=True):
    dataset: Dataset
    understood: ReadOptions
    sheets: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def read_file(
    path: str | Path,
    options: ReadOptions = ReadOptions(),
    progress: Progress = unwatched,
    only: Collection[str] | None = None,
) -> Reading:
    path = Path(path)
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from None
    return read_text(text, options, progress, name=path.name)


def read_text(
    text: str, options: ReadOptions = ReadOptions(), progress: Progress = unwatched, name: str = "Pasted data"
) -> Reading:
    first = text.partition("\n")[0]
    separator = next((each for each in "\t;," if each in first and not spelling(first)), "\t")
    rows = list(csv.reader(io.StringIO(text), delimiter=separator))
    if not rows:
        raise InputError(f"{name} is empty.")
    header = int(not any(map(spelling, rows[0])))
    names = rows[0] if header else [f"Column {n + 1}" for n in range(len(rows[0]))]
    columns = [Column(t, pages_of([r[n] if n < len(r) else "" for r in rows[header:]])) for n, t in enumerate(names)]
    numbers = np.arange(header + 1, len(rows) + 1, dtype=np.int32)
    return Reading(Dataset(name, columns, missing=options.missing, source_rows=numbers), options)
