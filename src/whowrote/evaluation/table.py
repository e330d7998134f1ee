"""A titled table of figures, which `evaluate` prints and puts in its JSON."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """Floats are shown to three places; None and NaN mean undefined."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | int | float | None]]
    note: str = ""
