"""Parquet."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from whowrote.errors import InputError
from whowrote.tables.header import distinct
from whowrote.tables.rows import CHUNK_CHARACTERS, Layout, Rows
from whowrote.tables.values import as_text

_BATCH_ROWS = 512
_ROW_GROUP_BYTES = 16_000_000
_UNFIT = (pa.ArrowException, OverflowError, UnicodeError, TypeError)


def read(path: Path, wanted: Sequence[str], encoding: str | None) -> Iterator[Rows]:
    """Stream a file, however large its row groups are."""
    try:
        with (
            path.open("rb") as stream,
            pq.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20) as file,
        ):
            names = distinct(file.schema_arrow.names)
            types = dict(zip(names, file.schema_arrow.types, strict=True))
            done = 0
            for batch in _batches(file):
                batch = batch.rename_columns(names)
                batch.validate(full=True)
                numbers = range(done + 1, done + len(batch) + 1)
                yield Rows(names, [], numbers, types=types, arrow=batch)
                done += len(batch)
            if done != file.metadata.num_rows:
                raise InputError(f"damaged: it has {done:,} of {file.metadata.num_rows:,} rows.")
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"not a readable Parquet file: {error}") from error


def _batches(file: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
    if not file.metadata.num_rows:
        yield pa.RecordBatch.from_pylist([], file.schema_arrow)
    for number in range(file.num_row_groups):
        group = file.metadata.row_group(number)
        size = CHUNK_CHARACTERS * group.num_rows // max(group.total_byte_size, 1)
        for batch in file.iter_batches(min(size + 1, _BATCH_ROWS), [number], use_threads=False):
            # Repeated or uneven texts make a batch far larger than the file's own figure.
            step = -(-len(batch) // max(1, batch.nbytes // CHUNK_CHARACTERS))
            yield from (batch.slice(first, step) for first in range(0, len(batch), max(step, 1)))


def type_of(values: Sequence[Any]) -> pa.DataType:
    """Return the type that holds these values; text, if they have none in common."""
    try:
        return pa.array(values).type
    except _UNFIT:
        return pa.string()


def common_type(first: Any, second: Any) -> pa.DataType:
    """Return the type that holds the values of both."""
    schemas = [pa.schema([("column", kind)]) for kind in (first, second)]
    try:
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        return pa.string()


def write(path: Path, chunks: Iterable[Rows], layout: Layout) -> None:
    """Write the rows with the layout's types."""
    # Parquet has no form for an object without keys, so that one is kept as JSON text.
    schema = pa.schema(
        (_valid(name), "string" if "struct<>" in str(kind) else kind)
        for name, kind in layout.items()
    )
    group: list[pa.RecordBatch] = []
    size = 0
    with path.open("wb") as stream, pq.ParquetWriter(stream, schema) as writer:
        for rows in chunks:
            columns = [_array(rows, *column) for column in zip(layout, schema.types, strict=True)]
            group.append(pa.RecordBatch.from_arrays(columns, schema=schema))
            size += group[-1].nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


def _array(rows: Rows, name: str, kind: pa.DataType) -> pa.Array:
    try:
        if rows.arrow is not None and name in rows.names and name not in rows.added:
            return rows.arrow[name].cast(kind)
        return pa.array(rows.column(name), kind)
    except _UNFIT as error:
        if kind not in (pa.string(), pa.large_string()):
            raise InputError(
                f"column {name!r} has values that Parquet cannot hold together ({error}). "
                "Write JSON Lines instead."
            ) from error
    texts = [None if value is None else _valid(as_text(value)) for value in rows.column(name)]
    return pa.array(texts, kind)


def _valid(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
