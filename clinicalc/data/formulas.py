"""Finds the formulas that a program wrote into an XLSX file and left for Excel to calculate."""

import io
import re
import zipfile

NOT_CALCULATED = "#NOT CALCULATED"

_TO_CALCULATE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
_FORMULA = re.compile(rb"<c( r=\"\w+\")?[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)(?:<v ?/>|<v>([^<]*)</v>)?</c>")
_MARKED = rb'<c\1 t="str"><v>%b</v></c>' % NOT_CALCULATED.encode()


def with_formulas_marked(book: zipfile.ZipFile) -> io.BytesIO | None:
    """A copy with a word in place of each result, if every result is only a blank or a zero that holds its place."""
    if "xl/workbook.xml" not in book.namelist() or not _TO_CALCULATE.search(book.read("xl/workbook.xml")):
        return None
    marked = {}
    for name in book.namelist():
        if name.startswith("xl/worksheets/") and b"</f>" in (sheet := book.read(name)):
            if any(match[2] not in (None, b"", b"0") for match in _FORMULA.finditer(sheet)):
                return None
            marked[name] = _FORMULA.sub(_MARKED, sheet)
    if not marked:
        return None
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as new:
        for name in dict.fromkeys(book.namelist()):
            new.writestr(name, marked.get(name) or book.read(name))
    copy.seek(0)
    return copy
