"""A chunk of a table, in the form in which its file holds it."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from whowrote.errors import InputError

Record = dict[str, Any]
# The columns of a file to be written, each with its Arrow type or that type's name, if known.
Layout = dict[str, Any]

CHUNK_CHARACTERS = 500_000
CHUNK_ROWS = 4096


class Row(NamedTuple):
    """One row as read: its line or row number, its size, and what is wrong with it."""

    number: int
    record: Record
    characters: int
    fault: str | None = None
    json: str | None = None  # the record as its file spells it


@dataclass
class Rows:
    """Consecutive rows of one table."""

    names: list[str]
    records: list[Record]
    numbers: Sequence[int] = ()  # each row's line or row number in its file
    faults: dict[int, str] = field(default_factory=dict)  # by position in this chunk
    verbatim: Collection[str] = ()  # columns that come from a CSV file, and go to one unescaped
    types: Layout | None = None  # None where a later chunk may have other columns or types
    added: dict[str, Sequence[Any]] = field(default_factory=dict)  # wins over `records`
    json: Sequence[str | None] = ()
    arrow: Any = None  # from Parquet, in place of `records`, so that exact types pass through

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[Any]]) -> "Rows":
        """Make a chunk from lists of equal length."""
        return cls([], [{} for _ in next(iter(columns.values()), ())], added=dict(columns))

    def __len__(self) -> int:
        return len(self.records if self.arrow is None else self.arrow)

    @property
    def all_names(self) -> list[str]:
        return list(dict.fromkeys([*self.names, *self.added]))

    def column(self, name: str | None) -> Sequence[Any]:
        """Return a column as Python values, with None where a row lacks it."""
        if name in self.added:
            return self.added[name]
        if name not in self.names:
            return [None] * len(self)
        if self.arrow is None:
            return [record.get(name) for record in self.records]
        try:
            return self.arrow[name].to_pylist()
        except (ValueError, OverflowError):  # a time that Python's own types cannot hold
            return self.arrow[name].cast("string").to_pylist()

    def to_records(self) -> Iterator[Record]:
        """Yield each row with the keys that it had, then the added ones."""
        names = list(self.added) if self.arrow is None else self.all_names
        columns = [self.column(name) for name in names]
        for row in range(len(self)):
            own = self.records[row] if self.arrow is None else {}
            yield own | {name: column[row] for name, column in zip(names, columns, strict=True)}


def chunked(
    rows: Iterable[Row], header: Sequence[str] = (), *, from_csv: bool = False
) -> Iterator[Rows]:
    """Gather rows into chunks of bounded size; a table without rows is one empty chunk."""
    iterator, first = iter(rows), True
    while (taken := _take(iterator)) or first:
        first = False
        records = [row.record for row in taken]
        yield Rows(
            list(header if from_csv else dict.fromkeys(chain(header, *records))),
            records,
            [row.number for row in taken],
            {position: row.fault for position, row in enumerate(taken) if row.fault},
            json=[row.json for row in taken],
            verbatim=header if from_csv else (),
            types=dict.fromkeys(header, "string") if from_csv else None,
        )


def _take(rows: Iterator[Row]) -> list[Row]:
    taken, characters = [], 0
    for row in rows:
        taken.append(row)
        characters += row.characters
        if characters >= CHUNK_CHARACTERS or len(taken) >= CHUNK_ROWS:
            break
    return taken


def keyword(value: object) -> str:
    """Reduce a column name or label to what the user meant, whatever its case or padding."""
    return unicodedata.normalize("NFKC", str(value)).strip().casefold()


def find_column(names: Collection[str], wanted: Iterable[str]) -> str | None:
    """Return the first of the wanted columns that is there, as the table spells it."""
    for name in wanted:
        if name in names:
            return name
        for spelling in names:
            if keyword(spelling) == keyword(name):
                return spelling
    return None


def missing_column(names: Sequence[str], wanted: str, option: str) -> InputError:
    """Return the error for a table that lacks a column."""
    found = ", ".join(repr(name[:40]) for name in names[:20]) or "none"
    return InputError(f"no column is named {wanted!r} (found: {found}). Name it with {option}.")
