"""The sizes past which data are refused."""

from clinicalc.errors import InputError

MEGABYTE = 1_000_000

MAX_ROWS = 5_000_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELLS = 100_000_000
MAX_FILE_BYTES = 1000 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE

_ADVICE = "Keep only the rows and columns that you need, and try again."


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"The table has more than {limit:,} {what}, which is the limit. {_ADVICE}")


def check_bytes(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} is {size // MEGABYTE:,} MB, above the limit of {limit // MEGABYTE:,} MB. {_ADVICE}")
