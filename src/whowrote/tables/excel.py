"""XLSX."""

import datetime
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.escape import unescape

from whowrote.errors import InputError, TooLargeError, WhowroteError
from whowrote.tables.header import SEARCHED_ROWS, distinct, find_header
from whowrote.tables.rows import Layout, Row, Rows, chunked, missing_column
from whowrote.tables.values import as_text

MAX_UNPACKED_BYTES = 500_000_000
_MAX_ROWS, _MAX_CELL = 1_048_576, 32_767
_EXACT_INTEGERS = 10**15
# What XML cannot hold is written as _xHHHH_, and so is the start of text that looks like that.
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def read(path: Path, wanted: Sequence[str], encoding: str | None) -> Iterator[Rows]:
    """Read the first sheet whose header names a wanted column."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise TooLargeError(f"unpacks to over {MAX_UNPACKED_BYTES:,} bytes. Use CSV.")
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            yield from _read_book(book, wanted)
    except WhowroteError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise InputError(f"not a readable XLSX file (damaged or encrypted): {error}") from error


def _read_book(book: Any, wanted: Sequence[str]) -> Iterator[Rows]:
    seen: list[str] = []
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs write wrong ones, which would hide rows
        rest = islice(sheet.iter_rows(values_only=True), _MAX_ROWS)
        top = list(islice(rest, SEARCHED_ROWS))
        texts = [[unescape(as_text(value)) for value in row] for row in top]
        if (above := find_header(texts, wanted)) is not None:
            yield from chunked(*_table(texts[above], chain(top[above + 1 :], rest), above + 2))
            return
        seen = seen or next(([name for name in row if name] for row in texts if any(row)), [])
    raise missing_column(seen, wanted[0], "--text-column")


def _table(
    names: list[str], rows: Iterable[Sequence[Any]], first: int
) -> tuple[Iterator[Row], list[str]]:
    """Return the filled rows and the header. A value under no name gets a numbered column."""
    places = [place for place, name in enumerate(names) if name]
    header = dict(zip(places, distinct([names[place] for place in places]), strict=True))

    def filled() -> Iterator[Row]:
        for number, values in enumerate(rows, first):
            found = {
                header.get(place, f"column_{place + 1}"): (
                    unescape(value) if isinstance(value, str) else value
                )
                for place, value in enumerate(values)
                if value is not None
            }
            if size := sum(len(as_text(value).strip()) for value in found.values()):
                yield Row(number, dict.fromkeys(header.values()) | found, size)

    return filled(), list(header.values())


def write(path: Path, chunks: Iterable[Rows], layout: Layout) -> None:
    """Write one sheet, in which text is always a string and never a formula."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("whowrote")
    body = (row for rows in chunks for row in zip(*map(rows.column, layout), strict=True))
    try:
        for number, row in enumerate(chain([list(layout)], body), 1):
            if number > _MAX_ROWS:
                raise _too_large(f"{_MAX_ROWS:,} rows")
            sheet.append([_cell(sheet, value, number) for value in row])
    finally:
        book.save(path)  # which also removes openpyxl's temporary file


def _cell(sheet: Any, value: Any, number: int) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or (isinstance(value, int) and abs(value) < _EXACT_INTEGERS):
        return value
    if isinstance(value, datetime.date | datetime.time) and not getattr(value, "tzinfo", None):
        return value
    text = _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", as_text(value))
    if len(text) > _MAX_CELL:
        raise _too_large(f"{_MAX_CELL:,} characters a cell, and row {number} has {len(text):,}")
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    return cell


def _too_large(limit: str) -> TooLargeError:
    return TooLargeError(f"XLSX holds at most {limit}. Write CSV or Parquet instead.")
