"""Writes the features of documents and of tables' rows to one table."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from whowrote.arrays import Columns
from whowrote.errors import InputError, UsageError
from whowrote.features.passages import Passages
from whowrote.reading.documents import Document, Skipped, read_documents
from whowrote.tables import files
from whowrote.tables.rows import Layout, Row, Rows, chunked
from whowrote.tables.texts import Passage, passages
from whowrote.text.batch import Batch

Measure = Callable[[Passages], Columns]
Complain = Callable[[str, str], None]  # a message and its heading


def check_output(inputs: Sequence[Path], output: Path) -> None:
    """Refuse an output that is not named like a table, or that would replace an input."""
    files.output_format(output)
    if output.exists() and any(path.exists() and path.samefile(output) for path in inputs):
        raise UsageError(f"{output} is also an input. Name another file.")


def export(
    paths: Sequence[Path],
    output: Path,
    measure: Measure,
    complain: Complain,
    text_column: str | None = None,
    encoding: str | None = None,
) -> tuple[int, int]:
    """Write a row for each document and each row of a table; return how many, and the failures.

    A table keeps its columns. A new column whose name is taken gets the prefix `whowrote_`.
    """
    layout: Layout = {}
    readable, written, failures = [], 0, 0
    for path in paths:
        try:
            columns: Layout = {"source": "string"}
            if files.table_format(path):
                chunks = files.read_table(path, text_column, encoding)
                columns = files.layout_of(chunks, files.output_format(output))
            files.widen(layout, columns)
            readable.append(path)
        except InputError as error:
            failures += 1
            complain(str(error), "Error")
    if not readable:
        raise InputError("No input could be read, so nothing was written.")
    features = list(measure(Passages.documents(Batch(["Names."]))))
    named = {name: f"whowrote_{name}" if name in layout else name for name in [*features, "error"]}
    layout |= {named[name]: "double" for name in features} | {named["error"]: "string"}

    def read(path: Path) -> Iterator[tuple[Rows, list[Passage]]]:
        if not files.table_format(path):
            return _documents(path, complain)
        chunks = files.read_table(path, text_column, encoding)
        return ((rows, passages(rows, text_column)) for rows in chunks)

    def measured() -> Iterator[Rows]:
        nonlocal written, failures
        for rows, texts in chain.from_iterable(map(read, readable)):
            batch = Batch([text.text for text in texts], splits=[text.sentences for text in texts])
            empty = np.diff(batch.tokens.bounds) == 0
            for name, column in measure(Passages.documents(batch)).items():
                rows.added[named[name]] = np.ma.array(
                    column, mask=empty | np.isnan(column)
                ).tolist()
            rows.added[named["error"]] = [text.fault for text in texts]
            for text in texts:
                if text.fault:
                    failures += 1
                    complain(text.fault, "Error")
            written += len(rows)
            yield rows

    files.write_table(output, measured(), layout)
    return written, failures


def _documents(path: Path, complain: Complain) -> Iterator[tuple[Rows, list[Passage]]]:
    def found() -> Iterator[Row]:
        for number, reading in enumerate(read_documents([path])):
            record = {"source": reading.source}
            if isinstance(reading, Skipped):
                complain(f"{reading.source}: {reading.reason}", "Skipped")
            elif isinstance(reading, Document):
                for note in reading.notes:
                    complain(f"{reading.source}: {note}", "Warning")
                yield Row(number, record | {"text": reading.text}, len(reading.text))
            else:
                yield Row(number, record, 0, f"{reading.source}: {reading.error}")

    for rows in chunked(found()):
        yield Rows.of({"source": rows.column("source")}), passages(rows, None)
