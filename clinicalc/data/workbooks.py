"""Reads XLSX, XLS and ODS workbooks."""

import datetime
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from clinicalc.data.assembling import NoTable, assemble
from clinicalc.data.columns import kind_of
from clinicalc.data.dataset import find_name
from clinicalc.data.formulas import NOT_CALCULATED, with_formulas_marked
from clinicalc.data.limits import MAX_CELLS, MAX_UNPACKED_BYTES, check_bytes, check_shape
from clinicalc.data.merges import Merges, filled_down, ods_merges
from clinicalc.data.numbers import quoted
from clinicalc.data.options import Reading, ReadOptions
from clinicalc.data.pages import END, Cell, Page, page_of
from clinicalc.errors import InputError
from clinicalc.progress import Cancelled, Progress, part_of

_BATCH_CELLS = 50_000
_CALCULATE = (
    f"The workbook's formulas have no results yet, and show as {NOT_CALCULATED}. Open it in Excel and save it again."
)


def read_workbook(path: Path, options: ReadOptions, progress: Progress, only: Collection[str] | None) -> Reading:
    options = replace(options, separator=None, encoding=None)
    with _explained(path.name), path.open("rb") as file:
        marked, ods, merged = None, {}, True
        if file.read(2) == b"PK":
            parts = zipfile.ZipFile(file)
            check_bytes(sum(part.file_size for part in parts.infolist()), MAX_UNPACKED_BYTES, "Unpacked, the workbook")
            tags = _tags_in_sheets(parts)
            marked = with_formulas_marked(parts) if b"</f>" in tags else None
            merged = b"mergeCells" in tags  # calamine would parse the sheet a second time to look for them
            ods = ods_merges(parts.read("content.xml")) if "content.xml" in parts.namelist() else {}
        file.seek(0)
        book = CalamineWorkbook.from_filelike(marked or file)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}

        def read(name: str, only: Collection[str] | None) -> Reading:
            progress(0)
            sheet = book.get_sheet_by_name(name, load_merged_cells=merged)
            merges = sheet.merged_cell_ranges if merged else ods.get(name, ())
            batches = _batches(sheet, merges, part_of(progress, 0.4, 1))
            reading = assemble(batches, path.name, replace(options, sheet=name), only)
            return replace(reading, sheets=names, notes=(*reading.notes, *([_CALCULATE] if marked else [])))

        if options.sheet is not None:
            return read(names[find_name(options.sheet, names, "sheet")], only)
        if len(names) == 1:
            return read(names[0], only)
        reading = None
        for name in sorted(names, key=hidden.__contains__):
            try:
                found = read(name, None)
            except NoTable:
                continue
            if _is_table(found):
                reading = found
                break
            reading = reading or found
    if reading is None:
        raise NoTable(f"Every sheet of {quoted(path.name)} is empty.")
    note = f"The workbook has {len(names)} sheets, and {quoted(reading.understood.sheet or '')} was read."
    try:
        wanted = [reading.dataset.column(name).name for name in only or ()]
    except InputError as error:
        raise InputError(f"{error} {note}") from None
    dataset = reading.dataset if only is None else reading.dataset.only(wanted)
    return replace(reading, dataset=dataset, notes=(note, *reading.notes))


def _is_table(reading: Reading) -> bool:
    """As against a cover sheet of notes."""
    data = reading.dataset
    kinds = {kind_of(data, name) for name in data.names}
    return (data.rows > 1 and "number" in kinds) or (data.rows > 2 and "two groups" in kinds) or data.rows > 50


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled, PermissionError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise InputError(
            f"{quoted(name)} is protected by a password. Save a copy without one, and open that."
        ) from None
    except BaseException as error:  # a Rust panic is no Exception
        if "limit exceeded" in str(error):
            raise InputError(
                f"A sheet of {quoted(name)} spans more than {MAX_CELLS:,} cells, which is the limit. "
                "Look for a stray cell far below or to the right of the table, and delete it."
            ) from None
        raise InputError(
            f"{quoted(name)} is damaged, or is not a workbook. Open it in Excel and save it again as XLSX or CSV."
        ) from None


def _tags_in_sheets(parts: zipfile.ZipFile) -> set[bytes]:
    """Whether an XLSX file has formulas or merged cells, found without holding a whole sheet in memory."""
    found: set[bytes] = set()
    for name in parts.namelist():
        if name.startswith("xl/worksheets/"):
            with parts.open(name) as sheet:
                text = b""
                while piece := sheet.read(1 << 20):
                    text = text[-10:] + piece
                    found |= {tag for tag in (b"</f>", b"mergeCells") if tag in text}
    return found


def _batches(sheet: CalamineSheet, merges: Merges, progress: Progress) -> Iterator["_SheetBatch"]:
    if sheet.start is None or sheet.end is None:
        return
    height = sheet.end[0] + 1
    check_shape(height, sheet.width)
    rows, step = sheet.iter_rows(preserve_errors=True), max(_BATCH_CELLS // sheet.width, 200)
    rows = filled_down(rows, merges, sheet.start[1]) if merges else rows
    for start in range(0, height, step):
        progress(start / height)
        yield _SheetBatch(list(islice(rows, step)))


class _SheetBatch:
    def __init__(self, rows: list[Sequence[object]]) -> None:
        self._rows = rows
        self._columns = [_page(cells) for cells in zip(*rows, strict=True)]
        self.sizes = np.full(len(rows), len(self._columns), np.intp)
        self.reach = np.zeros(len(rows), np.intp)
        for at, page in enumerate(self._columns):
            filled = ~np.isnan(page.stored())
            if len(page.text) > len(rows):
                filled |= np.array([bool(text.strip()) for text in page.texts()])
            self.reach[filled] = at + 1

    def row(self, index: int) -> list[Cell]:
        return list(map(_cell, self._rows[index]))

    def column(self, index: int) -> Page:
        return self._columns[index]


def _page(cells: Sequence[object]) -> Page:
    if set(map(type, cells)) == {float}:
        return Page(END * len(cells), np.array(cells, "<f8").tobytes())
    return page_of(list(map(_cell, cells)))


def _cell(value: object) -> Cell:
    if isinstance(value, str | float):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int):
        return float(value)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds")
    return value.value if isinstance(value, CellError) else str(value)
