"""Reads a file or pasted text into a dataset. Each format's reader is loaded when it is first needed."""

import io
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from clinicalc.data.limits import MAX_FILE_BYTES, check_bytes
from clinicalc.data.numbers import quoted
from clinicalc.data.options import WORK_IT_OUT, Reading, ReadOptions
from clinicalc.data.text_files import read_stream, read_text_file
from clinicalc.errors import InputError
from clinicalc.progress import Progress, unwatched

__all__ = ["SUFFIXES", "TEXT_SUFFIXES", "ReadOptions", "Reading", "read_file", "read_text"]

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat")
SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".sav", ".zsav", ".dta")


def read_file(
    path: str | Path,
    options: ReadOptions = WORK_IT_OUT,
    progress: Progress = unwatched,
    only: Collection[str] | None = None,
) -> Reading:
    """With `only`, just those columns are kept, which is quicker."""
    path = Path(path)
    _check(options)
    try:
        return _read_by_content(path, options, progress, only)
    except FileNotFoundError:
        cause = "was not found. Check its name and folder."
    except OSError as error:
        cause = f"cannot be opened ({error.strerror}). If another program has it open, close it there and try again."
        cause = "is a folder. Choose a file in it." if path.is_dir() else cause
    except MemoryError:
        cause = "is too large for this computer's memory. Keep only the columns that you need, and try again."
    raise InputError(f"{quoted(path.name)} {cause}")


def _read_by_content(path: Path, options: ReadOptions, progress: Progress, only: Collection[str] | None) -> Reading:
    """Goes by the first bytes, since hospital systems write text and call it .xls."""
    check_bytes(path.stat().st_size, MAX_FILE_BYTES, quoted(path.name))
    with path.open("rb") as file:
        start = file.read(16)
    if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        from clinicalc.data.workbooks import read_workbook

        return read_workbook(path, options, progress, only)
    spss = start.startswith((b"$FL2", b"$FL3")) or path.suffix.lower() in (".sav", ".zsav")
    if start and (spss or start.startswith(b"<stata_dta>") or path.suffix.lower() == ".dta"):
        from clinicalc.data.statistics_files import read_statistics_file

        return read_statistics_file(path, spss, options, progress, only)
    return read_text_file(path, options, progress, only)


def read_text(
    text: str, options: ReadOptions = WORK_IT_OUT, progress: Progress = unwatched, name: str = "Pasted data"
) -> Reading:
    _check(options)
    check_bytes(len(text), MAX_FILE_BYTES, "The pasted text")
    file = io.BytesIO(text.replace("\0", "").encode(errors="replace"))
    return read_stream(file, name, replace(options, encoding=None), progress, None)


def _check(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise InputError("The decimal mark must be a point or a comma.", "decimal")
    if (options.header_row or 0) < 0:
        raise InputError("The header row is counted from 1. Use 0 if the columns have no names.", "header_row")
