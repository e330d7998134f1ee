"""`whowrote check`: documents and folders, for people to read."""

import json
import sys
from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from whowrote import progress
from whowrote.atomic import replacing
from whowrote.cli.options import DEFAULT_RATE, ModelOption, RateOption, complain
from whowrote.errors import InputError, UsageError
from whowrote.reading.documents import (
    Document,
    Failure,
    Reading,
    Skipped,
    find_documents,
    read_documents,
)
from whowrote.reading.formats import FORMATS
from whowrote.report.outcomes import Checked, Outcome, Row, outcomes, record_of, row_of
from whowrote.result import ModelInfo


def command(
    paths: Annotated[
        list[str],
        typer.Argument(help=f"{FORMATS} files, folders, ZIP exports, or - for standard input."),
    ],
    model: ModelOption = "default",
    false_positive_rate: RateOption = DEFAULT_RATE,
    ignore: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Wording to leave unjudged, such as the assignment."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object for each document.")
    ] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a report to hand over.")
    ] = None,
) -> None:
    """Say which parts of each document a language model wrote."""
    from whowrote.detector import Detector

    if html:
        _protect(html, [*map(Path, paths), *(ignore or [])])
    detector = Detector.load(model, false_positive_rate, ignore=_template(ignore or []))
    rows: list[Row] = []
    documents, last = [], None
    for outcome in outcomes(_readings(paths, html), detector):
        if isinstance(outcome, Skipped):
            complain(f"{outcome.source}: {outcome.reason}")
            continue
        if as_json:
            typer.echo(json.dumps(record_of(outcome)))
        if isinstance(outcome, Failure):
            complain(f"{outcome.source}: {outcome.error}", "Error")
        elif html:
            from whowrote.report.html import document_html

            documents.append(document_html(outcome, len(rows)))
        rows.append(row_of(last := outcome))
    if not rows:
        raise InputError(f"There is no {FORMATS} file in {', '.join(paths)}.")
    if not as_json:
        _show(rows, last, detector.info)
    if html and documents:
        from whowrote.report.html import report_html

        with replacing(html) as draft:
            draft.write_text(report_html(rows, documents, detector.info), "utf-8")
        complain(html, "Report")
    if any(row.verdict is None for row in rows):
        raise typer.Exit(1)


def _template(paths: list[Path]) -> str:
    texts = []
    for reading in read_documents(paths):
        if isinstance(reading, Failure):
            raise UsageError(f"--ignore {reading.source}: {reading.error}")
        if isinstance(reading, Document):
            texts.append(reading.text)
    return "\n\n".join(texts)


def _protect(report: Path, inputs: list[Path]) -> None:
    """Refuse a report that would replace one of the user's documents."""
    from whowrote.report.html import SIGNATURE

    if report.is_dir():
        raise UsageError(f"--html takes a file name, and {report} is a folder.")
    if not report.is_file():
        return
    with report.open("rb") as file:
        if SIGNATURE.encode() in file.read(200):
            return
    is_input = any(report.resolve().is_relative_to(path.resolve()) for path in inputs)
    if is_input or report.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--html would overwrite {report}, which is no report. Name a new file.")


def _readings(paths: list[str], report: Path | None) -> Iterator[Reading]:
    for read in progress.track(list(find_documents(paths)), "Checking"):
        reading = read()
        if report and Path(reading.source).absolute() == report.absolute():
            yield Skipped(reading.source, "This is the earlier report.")
        else:
            yield reading


def _show(rows: list[Row], last: Outcome | None, model: ModelInfo) -> None:
    from rich.console import Console

    from whowrote.report.terminal import show_batch, show_document

    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    console = Console(highlight=False)
    if len(rows) > 1:
        if not console.is_terminal:
            console.width = 1000  # so that no file name is folded
        show_batch(console, rows, model)
    elif isinstance(last, Checked):
        show_document(console, last)
