"""Reads and writes a table in the format that its name gives."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import chain
from pathlib import Path

from whowrote.atomic import replacing
from whowrote.errors import InputError, TooLargeError, UsageError
from whowrote.tables.rows import Layout, Rows, find_column, missing_column
from whowrote.tables.streams import COMPRESSIONS

# A format's module is imported when it is used, since PyArrow and openpyxl are slow to load.
_FORMATS = {
    "csv": ("delimited", "write"),
    "tsv": ("delimited", "write_tabs"),
    "jsonl": ("json_rows", "write_lines"),
    "ndjson": ("json_rows", "write_lines"),
    "json": ("json_rows", "write_array"),
    "parquet": ("parquet", "write"),
    "xlsx": ("excel", "write"),
}
_BINARY = ("parquet", "xlsx")
KNOWN = "csv, tsv, jsonl or json (each also with .gz or .zst), parquet or xlsx"
MAX_COLUMNS = 5000  # rows that each bring new keys would otherwise take quadratic time
ALTA_COLUMNS = ("sent", "sent_and_label")


def table_format(path: Path) -> str | None:
    """Return a table's format, or None for a file that is not named like a table."""
    packed = path.suffix.lower() in COMPRESSIONS
    name = (Path(path.stem) if packed else path).suffix.lower()[1:]
    return name if name in _FORMATS and not (packed and name in _BINARY) else None


def table_stem(path: Path) -> str:
    """Return a table's name without its format and compression."""
    return (Path(path.stem) if path.suffix.lower() in COMPRESSIONS else path).stem


def text_columns(text_column: str | None) -> Sequence[str]:
    """Return the names under which to look for the text."""
    return [text_column] if text_column else ["text", *ALTA_COLUMNS]


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn what goes wrong with a file into an error that names it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged or cut short ({error})"
        raise InputError(f"{path}: {cause}.") from error


def read_table(
    path: Path, text_column: str | None = None, encoding: str | None = None
) -> Iterator[Rows]:
    """Yield at least one chunk of a table that has a text column."""
    wanted = text_columns(text_column)
    with naming(path):
        size = path.stat().st_size
        if (name := table_format(path)) is None:
            raise InputError(f"not named like a table: use {KNOWN}.")
        if not size:
            raise InputError("the file is empty.")
        chunks = import_module(f"whowrote.tables.{_FORMATS[name][0]}").read(path, wanted, encoding)
        first = next(chunks)
        if (first.names or len(first)) and not find_column(first.names, wanted):
            if first.faults and not first.names:
                raise InputError(f"no row can be read. {first.faults[0][:200]}")
            raise missing_column(first.names, wanted[0], "--text-column")
        yield first
        yield from chunks


def layout_of(chunks: Iterable[Rows], target_format: str | None) -> Layout:
    """Return the columns that a file needs for these chunks, reading no more than it must."""
    layout: Layout = {}
    for rows in chunks:
        types = dict.fromkeys(rows.all_names) | (rows.types or {})
        if len(layout.keys() | types.keys()) > MAX_COLUMNS and "json" not in str(target_format):
            raise TooLargeError(f"the rows have over {MAX_COLUMNS:,} columns. Write JSON Lines.")
        if target_format == "parquet":
            from whowrote.tables.parquet import type_of

            types = {name: kind or type_of(rows.column(name)) for name, kind in types.items()}
        widen(layout, types)
        if rows.types is not None:
            break
    return layout


def widen(layout: Layout, other: Layout) -> None:
    """Make room in a layout for the columns of another."""
    for name, kind in other.items():
        if layout.setdefault(name, kind) != kind and kind is not None:
            from whowrote.tables.parquet import common_type

            layout[name] = common_type(layout[name] or kind, kind)


def output_format(path: Path) -> str:
    """Return the format that an output's name asks for."""
    if (name := table_format(path)) is None:
        raise UsageError(f"{path}: the output's name must end in {KNOWN}.")
    return name


def write_table(
    path: Path, chunks: Iterable[Rows], layout: Layout | None = None, format: str | None = None
) -> None:
    """Write a table whole or not at all. Without a layout, the first chunk gives the columns."""
    format, rest = format or output_format(path), iter(chunks)
    first = next(rest, Rows([], []))
    module, function = _FORMATS[format]
    write = getattr(import_module(f"whowrote.tables.{module}"), function)
    with replacing(path) as draft:
        write(draft, chain([first], rest), layout or layout_of([first], format))
