"""Finds the header of a table that people made, below any title or export details."""

from collections.abc import Sequence

from whowrote.tables.rows import find_column

SEARCHED_ROWS = 30


def find_header(top: Sequence[Sequence[str]], wanted: Sequence[str]) -> int | None:
    """Return the number of the first row that names a wanted column.

    It must be wider than the rows above it: otherwise it is data that happens to say "text".
    """
    widest = 0
    for number, cells in enumerate(top):
        width = sum(bool(cell.strip()) for cell in cells)
        if width > widest and find_column([cell for cell in cells if len(cell) < 200], wanted):
            return number
        widest = max(widest, width)
    return None


def distinct(names: Sequence[str]) -> list[str]:
    """Number repeated names, so that no column hides another."""
    counts = dict.fromkeys(names, 0)
    result = []
    for name in names:
        counts[name] += 1
        unique = name
        while counts[name] > 1 and (unique := f"{name}_{counts[name]}") in counts:
            counts[name] += 1
        result.append(unique)
    return result
