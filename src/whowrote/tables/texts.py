"""The texts of a chunk: plain strings, or the sentence lists of the ALTA 2024 task."""

from typing import Any, NamedTuple

from whowrote.tables.files import text_columns
from whowrote.tables.rows import Rows, find_column


class Passage(NamedTuple):
    """A row's text. One with a `fault` is empty."""

    text: str
    sentences: list[tuple[int, int]] | None = None  # the file's own split
    sentence_labels: list[Any] | None = None
    fault: str | None = None


def passages(rows: Rows, text_column: str | None) -> list[Passage]:
    """Return a passage for each row."""
    cells = rows.column(find_column(rows.names, text_columns(text_column)))
    return [
        Passage("", fault=rows.faults[row]) if row in rows.faults else passage(cell, number)
        for row, (cell, number) in enumerate(zip(cells, rows.numbers, strict=True))
    ]


def passage(cell: Any, number: int) -> Passage:
    """Return the text that a cell holds."""
    if isinstance(cell, str):
        return Passage(cell)
    if isinstance(cell, bytes):
        try:
            return Passage(cell.decode())
        except UnicodeError:
            return Passage("", fault=f"Row {number} is not valid UTF-8.")
    if isinstance(cell, list):
        labels = None
        if cell and all(isinstance(pair, list) and len(pair) == 2 for pair in cell):
            cell, labels = map(list, zip(*cell, strict=True))
        if all(isinstance(sentence, str) for sentence in cell):
            spans, start = [], 0
            for sentence in cell:
                spans.append((start, start + len(sentence)))
                start += len(sentence) + 1
            return Passage(" ".join(cell), spans, labels)
    kind = type(cell).__name__
    missing = kind in ("NoneType", "NAType") or (isinstance(cell, float) and cell != cell)
    held = "no text" if missing else f"a value of type {kind}, not text"
    return Passage("", fault=f"Row {number} has {held}.")
