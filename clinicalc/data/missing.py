"""Which cells mean "no value"."""

from collections.abc import Iterable

from clinicalc.data.dataset import fold
from clinicalc.data.numbers import plain, spelling

# Words such as "none", "ND" and "unknown" are absent on purpose: they can be real results.
_WORDS = {"", ".", "?", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "null", "\\n", "missing"}
_SPREADSHEET_WORDS = {"#n/a", "#na", "#nv", "#n/d", "#n/b", "#null!"}
_DASHES = {"-", "--", "---", "—", "―"}


def is_dash(word: str) -> bool:
    return plain(word) in _DASHES


class Missing:
    """The usual spellings, and the words and codes that the user has declared."""

    def __init__(self, declared: Iterable[str] = ()) -> None:
        self.declared = {fold(word) for word in declared}
        self.codes = [float(found.exact) for word in self.declared if (found := spelling(word))]

    def __contains__(self, word: str) -> bool:
        key = fold(plain(word))
        return key in _WORDS or key in _SPREADSHEET_WORDS or key in _DASHES or fold(word) in self.declared
