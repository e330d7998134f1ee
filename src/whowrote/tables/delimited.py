"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from whowrote.tables.escaping import escape_formula
from whowrote.tables.header import SEARCHED_ROWS, distinct, find_header
from whowrote.tables.rows import Layout, Row, Rows, chunked, missing_column
from whowrote.tables.streams import MAX_ROW_CHARACTERS, create_text, lines, open_text, undecoded
from whowrote.tables.values import as_text

_SEPARATORS = ",\t;|"
_HEADER_CHARACTERS = 200_000


def read(path: Path, wanted: Sequence[str], encoding: str | None) -> Iterator[Rows]:
    """Read the table whose header names a wanted column, whichever separator it uses."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    with open_text(path, encoding) as stream:
        rest = lines(stream)
        top = list(islice(rest, SEARCHED_ROWS))
        above, separator = _find_header(top, wanted, "\t" if ".tsv" in path.name.lower() else ",")
        padded = top[above].count(separator) == top[above].count(f"{separator} ") > 0
        header = distinct(_cells(top[above], separator, padded))
        numbered = enumerate(chain(top[above + 1 :], rest), above + 2)
        yield from chunked(_rows(numbered, header, separator, padded), header, from_csv=True)


def _cells(line: str, separator: str, padded: bool = True) -> list[str]:
    reader = csv.reader([line[:_HEADER_CHARACTERS]], delimiter=separator, skipinitialspace=padded)
    return next(reader, [])


def _find_header(top: list[str], wanted: Sequence[str], usual: str) -> tuple[int, str]:
    """Return the header's place and the separator."""
    found = []
    for separator in dict.fromkeys(usual + _SEPARATORS):
        above = find_header([_cells(line, separator) for line in top], wanted)
        if above is not None:
            found.append((above, separator))
    if found:
        return min(found, key=lambda place: place[0])
    first = next((line for line in top if line.strip()), "")
    names = max((_cells(first, separator) for separator in _SEPARATORS), key=len)
    raise missing_column(names, wanted[0], "--text-column")


def _rows(
    numbered: Iterator[tuple[int, str]], header: list[str], separator: str, padded: bool
) -> Iterator[Row]:
    for number, raw, cells in _parse(numbered, separator, padded):
        if cells is None and separator == "\t" and raw.count("\t") == len(header) - 1:
            cells = raw.rstrip("\r\n").split("\t")  # TSV written without any quoting
        if cells is None:
            yield Row(number, {}, len(raw), f"Line {number} has an unmatched quote: {raw.rstrip()}")
        elif any(map(str.strip, cells)) or (len(header) == 1 and raw.startswith('"')):
            fault = undecoded(raw, number)
            if len(cells) < len(header) or any(cells[len(header) :]):
                count = f"a cell count of {len(cells)}, not {len(header)}"
                fault = f"Line {number} has {count}: {raw.rstrip()}"
            yield Row(number, dict(zip_longest(header, cells[: len(header)])), len(raw), fault)


def _parse(
    numbered: Iterator[tuple[int, str]], separator: str, padded: bool
) -> Iterator[tuple[int, str, list[str] | None]]:
    """Yield each record's first line number, its text, and its cells if they can be told.

    A stray quote swallows the lines after it, so those are read again, though only once.
    """
    again: deque[tuple[int, str]] = deque()
    used: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(numbered, None):
            used.append(line)
            yield line[1]

    furthest = 0
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=padded, strict=True
            ):
                yield used[0][0], "".join([text for _, text in used]), cells
                used.clear()
            return
        except csv.Error:
            if used[0][0] >= furthest:
                furthest = used[-1][0]
                again.extendleft(reversed(used[1:]))
                del used[1:]
            yield used[0][0], "".join([text for _, text in used]), None
            used.clear()


def write(path: Path, chunks: Iterable[Rows], layout: Layout, separator: str = ",") -> None:
    """Write a header and the rows. Text that did not come from a CSV file is escaped."""
    special = re.compile(f'[{separator}"\r\n]').search

    # `csv.writer` looks at one character at a time, which would take as long as the scoring.
    def quote(text: str) -> str:
        return '"' + text.replace('"', '""') + '"' if special(text) else text

    def cells(values: Iterable[Any], verbatim: bool) -> list[str]:
        if not verbatim:
            values = (escape_formula(v) if isinstance(v, str) else v for v in values)
        return [quote(as_text(value)) for value in values]

    with create_text(path) as stream:
        for number, rows in enumerate(chunks):
            columns = [
                cells(rows.column(name), name in rows.verbatim and name not in rows.added)
                for name in layout
            ]
            if number == 0:
                names = [cells([name], name in rows.verbatim)[0] for name in layout]
                stream.write(separator.join(names) + "\n")
            stream.write(
                "".join([separator.join(row) + "\n" for row in zip(*columns, strict=True)])
            )


write_tabs = partial(write, separator="\t")
