"""`whowrote score`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from whowrote.cli import options
from whowrote.errors import UsageError


def command(
    tables: Annotated[list[str], typer.Argument(help="Tables, folders of shards, or globs.")],
    output: Annotated[
        str, typer.Option("-o", "--output", help="A table, or a folder for an output per shard.")
    ],
    text_column: options.TextColumnOption = None,
    model: options.ModelOption = "default",
    false_positive_rate: options.RateOption = options.DEFAULT_RATE,
    ignore: Annotated[
        Path | None, typer.Option(help="A document whose wording is left unjudged: a prompt, say.")
    ] = None,
    encoding: options.EncodingOption = None,
    format: Annotated[
        str | None, typer.Option(help="For a folder: its shards' format, such as jsonl.zst.")
    ] = None,
    submission: Annotated[
        Literal["alta", "semeval"] | None, typer.Option(help="Write a shared task's answer file.")
    ] = None,
    engine: Annotated[Literal["local", "ray"], typer.Option(help="Where to run.")] = "local",
    ray_address: Annotated[
        str | None, typer.Option(help="A Ray cluster, as HOST:PORT or auto; else a local Ray.")
    ] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Default: one for each core.")] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Discard an earlier run's progress.")
    ] = False,
) -> None:
    """Add a verdict to every row of tables. An interrupted run resumes when it is called again."""
    if ray_address and engine != "ray":
        raise UsageError("--ray-address needs --engine ray.")

    from whowrote.scoring.job import Settings, plan

    job = plan(tables, output, Settings(text_column, encoding, format, submission))

    from whowrote.detector import Detector
    from whowrote.scoring.run import run
    from whowrote.store import SHIPPED_NAMES

    where = model if model in SHIPPED_NAMES else Path(model).absolute()  # for Ray's workers too
    with _row_counter() as on_rows:
        summary = run(
            job,
            partial(Detector.load, where, false_positive_rate, ignore=_template(ignore)),
            workers=workers,
            ray_address=(ray_address or "local") if engine == "ray" else None,
            restart=restart,
            on_rows=on_rows,
        )
    counts = summary.counts
    for failure in summary.failures.values():
        options.complain(failure, "Error")
    if counts.errors:
        options.complain(
            f"Rows that could not be judged: {counts.errors:,}; see the column whowrote_error. "
            f"The first is in {counts.first_error}",
            "Warning",
        )
    if summary.outputs:
        shares = "".join(f", {n:,} {verdict}" for verdict, n in sorted(counts.verdicts.items()))
        total = sum(counts.verdicts.values())
        options.complain(f"{total:,}{shares}.", f"Rows in {output}")
    raise typer.Exit(1 if summary.failures or counts.malformed else 0)


def _template(path: Path | None) -> str:
    if path is None:
        return ""
    from whowrote.reading.documents import read_document

    return read_document(path.read_bytes(), str(path)).text


@contextmanager
def _row_counter() -> Iterator[Callable[[int], object]]:
    if not sys.stderr.isatty():
        yield int
        return
    from tqdm import tqdm

    with tqdm(desc="Scoring", unit=" rows", unit_scale=True, leave=False, delay=1) as counter:
        yield counter.update
