"""What a reader is told, and what it gives back."""

import msgspec

from clinicalc.data.dataset import Dataset
from clinicalc.data.survey import suspect_codes


class ReadOptions(msgspec.Struct, frozen=True, kw_only=True):
    """How to read a table. None means "work it out"."""

    sheet: str | None = None
    header_row: int | None = None  # counted from 1 as in the file; 0 if the columns have no names
    separator: str | None = None  # one character; " " for any run of spaces; "" for a single column
    decimal: str | None = None  # "." or ","
    encoding: str | None = None
    missing: tuple[str, ...] = ()  # words and codes to treat as missing, besides the usual ones


WORK_IT_OUT = ReadOptions()


class Reading(msgspec.Struct, frozen=True):
    dataset: Dataset
    understood: ReadOptions  # None where a setting does not apply to the format, or the file gives no sign of it
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # what was left out or renamed

    @property
    def warnings(self) -> tuple[str, ...]:
        """The notes, and any codes such as 999 that may stand for no result. This reads every column."""
        return (*self.notes, *map(str, suspect_codes(self.dataset)))
