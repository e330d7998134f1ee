"""JSON Lines, and JSON files that hold one array of objects."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from whowrote.errors import InputError, TooLargeError
from whowrote.tables.rows import Layout, Row, Rows, chunked
from whowrote.tables.streams import create_text, lines, open_text, undecoded
from whowrote.tables.values import as_json

MAX_ARRAY_CHARACTERS = 200_000_000
MAX_DEPTH = 60  # Parquet readers refuse deeper values


def is_array(path: Path, encoding: str | None) -> bool:
    """Whether a file is one array. Corpora often give JSON Lines the name `.json`."""
    with open_text(path, encoding) as stream:
        return stream.read(4096).lstrip().startswith("[")


def read(path: Path, wanted: Sequence[str], encoding: str | None) -> Iterator[Rows]:
    """Read either form, whatever the file's name says."""
    with open_text(path, encoding) as stream:
        if is_array(path, encoding):
            yield from chunked(_items(stream.read(MAX_ARRAY_CHARACTERS + 1)))
        else:
            numbered = enumerate(lines(stream), 1)
            yield from chunked(_line(n, line) for n, line in numbered if not line.isspace())


def _line(number: int, line: str) -> Row:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        value = None
    if _is_record(value):
        fault = undecoded(line, number)
        return Row(number, value, len(line), fault, line.strip() if value and not fault else None)
    return Row(number, {}, len(line), f"Line {number} is not a usable JSON object: {line.strip()}")


def _items(text: str) -> Iterator[Row]:
    if len(text) > MAX_ARRAY_CHARACTERS:
        raise TooLargeError(
            f"a JSON array is read whole, up to {MAX_ARRAY_CHARACTERS:,} characters. "
            "Use JSON Lines."
        )
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}.") from error
    suspect = undecoded(text, 0)
    for number, item in enumerate(items, 1):
        written = json.dumps(item, ensure_ascii=False)
        if _is_record(item):
            yield Row(number, item, len(written), suspect and undecoded(written, number))
        else:
            yield Row(number, {}, len(written), f"Item {number} is not a usable object: {written}")


def _is_record(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            inner
            for outer in level
            if isinstance(outer, dict | list)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return isinstance(value, dict)
    return False


def write_lines(path: Path, chunks: Iterable[Rows], layout: Layout) -> None:
    """Write an object a line."""
    with create_text(path) as stream:
        for rows in chunks:
            stream.writelines(_lines(rows))


def _lines(rows: Rows) -> Iterator[str]:
    # Extending a line as it was read is quicker than spelling it again, and changes no number.
    if rows.json and all(rows.json) and rows.added and rows.added.keys().isdisjoint(rows.names):
        for line, added in zip(rows.json, Rows.of(rows.added).to_records(), strict=True):
            yield f"{str(line)[:-1]}, {as_json(added)[1:]}\n"
    else:
        yield from (as_json(record) + "\n" for record in rows.to_records())


def write_array(path: Path, chunks: Iterable[Rows], layout: Layout) -> None:
    """Write one array of objects."""
    with create_text(path) as stream:
        stream.write("[")
        records = (record for rows in chunks for record in rows.to_records())
        for number, record in enumerate(records):
            stream.write((",\n" if number else "\n") + as_json(record))
        stream.write("\n]\n")
