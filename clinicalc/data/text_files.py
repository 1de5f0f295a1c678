"""Reads CSV, TSV and other plain text."""

import io
import locale
from collections.abc import Collection, Iterator
from itertools import chain, filterfalse, islice
from pathlib import Path
from typing import BinaryIO

import chardet
from msgspec.structs import replace

from clinicalc.data.assembling import assemble
from clinicalc.data.delimited import text_batches
from clinicalc.data.numbers import quoted
from clinicalc.data.options import Reading, ReadOptions
from clinicalc.data.separators import find_separator, tabbed
from clinicalc.errors import InputError
from clinicalc.progress import Progress

# What spreadsheets and hospital systems write, under the names that the preview offers.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "utf-16-le": "Unicode (UTF-16 LE)",
    "utf-16-be": "Unicode (UTF-16 BE)",
    "utf-32": "Unicode (UTF-32)",
    "cp1252": "Western European",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp949": "Korean",
    "cp932": "Japanese",
    "gb18030": "Chinese (simplified)",
    "big5hkscs": "Chinese (traditional)",
}
# The others are too like Western European to be told from it by a few accents, unless one is this computer's own.
_LIKELY = {"utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp949", "cp932", "gb18030"}
_PIECE = 1 << 19
_SAMPLE_LINES = 200
_SAMPLE_BYTES = 1 << 16


def read_text_file(path: Path, options: ReadOptions, progress: Progress, only: Collection[str] | None) -> Reading:
    with path.open("rb") as file:
        options = replace(options, encoding=options.encoding or _encoding(file))
        try:
            return read_stream(file, path.name, options, progress, only)
        except UnicodeError:
            raise InputError(
                f"{quoted(path.name)} is not readable as text in the encoding {options.encoding}. "
                "It may be damaged or of another kind. Save it again as CSV or XLSX, or choose another encoding.",
                "encoding",
            ) from None


def _encoding(file: BinaryIO) -> str:
    """chardet sees only the lines that are not plain ASCII, as rows of numbers would drown a header's few accents."""

    def plain(text: bytes) -> bool:
        return text.isascii() and b"\0" not in text

    pieces = filterfalse(plain, iter(lambda: file.read(_PIECE) + file.readline(), b""))
    lines = filterfalse(plain, (line for piece in pieces for line in piece.splitlines(keepends=True)))
    sample = bytes(islice(chain.from_iterable(lines), _SAMPLE_BYTES + 1))
    likely = _LIKELY | ({locale.getencoding()} & ENCODINGS.keys())
    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=likely, compat_names=False)
    return found["encoding"] or "utf-8"


def read_stream(
    file: BinaryIO, name: str, options: ReadOptions, progress: Progress, only: Collection[str] | None
) -> Reading:
    pieces = _pieces(file, options.encoding or "utf-8", progress)
    first = next(pieces, "")
    lines = [line[:20_000] for line in first.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]]
    if first.lstrip()[:15].lower().startswith(("<!doctype", "<html", "<?xml", "<table", "%pdf", "{\\rtf")):
        raise InputError(
            f"{quoted(name)} is a web page or a document, not a data file. "
            "Open it in Excel and save it as XLSX, or copy its table and paste it here."
        )
    separator = find_separator(lines) if options.separator is None else options.separator
    if len(separator) > 1 or not separator.isascii() or separator in ('"', "\n", "\r", "\0"):
        raise InputError(f"{quoted(separator)} cannot be the separator. Use one character, such as ;", "separator")
    texts: Iterator[str] = chain([first] if first else [], pieces)
    if separator == " ":
        rewrite = tabbed(lines)
        texts = ("\n".join(map(rewrite, text.split("\n"))) for text in texts)
    batches = text_batches(map(str.encode, texts), "\t" if separator == " " else separator)
    return assemble(batches, name, replace(options, separator=separator, sheet=None), only)


def _pieces(file: BinaryIO, encoding: str, progress: Progress) -> Iterator[str]:
    """The text in pieces of whole lines, each ended by a line feed."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    try:
        stream = io.TextIOWrapper(file, encoding)
    except LookupError:
        raise InputError(f"{quoted(encoding)} is not the name of a text encoding.", "encoding") from None
    with stream:
        while text := (stream.read(_PIECE) + stream.readline()).rstrip("\x1a"):
            if "\0" in text:
                if text.strip("\0").count("\0") > 1 + len(text) // 100:
                    raise UnicodeError("too many null characters for text")
                text = text.replace("\0", "")
            text = text.replace("\ufeff", "")  # each of several joined exports starts with one
            progress(file.tell() / size)
            yield text if text.endswith("\n") else text + "\n"
