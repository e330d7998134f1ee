"""`whowrote evaluate`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from whowrote.cli import options
from whowrote.errors import UsageError
from whowrote.evaluation.table import Table


def command(
    data: Annotated[list[Path], typer.Argument(help="Labelled tables or folders.")],
    model: options.ModelOption = "default",
    false_positive_rate: options.RateOption = options.DEFAULT_RATE,
    folds: Annotated[
        int | None, typer.Option(min=2, help="Cross-validate --recipe, in so many folds by group.")
    ] = None,
    recipe: options.RecipeOption = "default",
    settings: options.SetOption = None,
    plots: Annotated[
        Path | None, typer.Option(file_okay=False, help="A folder in which to draw the plots.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    text_column: options.TextColumnOption = None,
    label_column: options.LabelColumnOption = None,
    encoding: options.EncodingOption = None,
) -> None:
    """Measure a model on labelled texts, or cross-validate a recipe on them."""
    if folds and model != "default":
        raise UsageError("--folds trains a model for each fold: give --recipe, not --model.")
    if not folds and (settings or recipe != "default"):
        raise UsageError("--recipe and --set need --folds N. For a trained model, give --model.")

    from whowrote import recipes
    from whowrote.detector import Detector
    from whowrote.evaluation.layout import tables
    from whowrote.evaluation.run import cross_validate, evaluate
    from whowrote.reading.labelled import read_labelled
    from whowrote.tables.values import as_json as to_json

    # A wrong model, recipe or folder is found before the slow work.
    if folds:
        plan = recipes.build(recipe, options.parse_settings(settings))
    else:
        detector = Detector.load(model, false_positive_rate)
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
    skipped: list[str] = []
    dataset = read_labelled(
        data,
        text_column=text_column,
        label_column=label_column,
        encoding=encoding,
        on_skip=skipped.append,
    )
    for fault in skipped:
        options.complain(fault)
    runs = cross_validate(plan, dataset, folds) if folds else [(detector.model, dataset)]
    figures = evaluate(runs, false_positive_rate, plots)
    if as_json:
        typer.echo(to_json(figures | {"skipped": skipped}).encode(errors="backslashreplace"))
    else:
        _show(_introduction(figures), [*tables(figures), *(Table(**t) for t in figures["tables"])])
    raise typer.Exit(1 if skipped else 0)


def _introduction(figures: dict[str, Any]) -> Iterable[str]:
    model, folds = figures["model"], figures["folds"]
    subject = f"Recipe {model['name']}, in {folds} folds" if folds else f"Model {model['name']}"
    yield f"{subject}, on {figures['texts']:,} texts."
    yield model["caveat"] or f"Verdicts at a false-positive rate of {model['false_positive_rate']}."
    if seen := figures["sources_seen_in_training"]:
        yield (
            f"Training saw texts from {len(seen)} of these sources. "
            "Expect worse figures on other kinds of writing."
        )


def _show(introduction: Iterable[str], tables: Iterable[Table]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    for line in introduction:
        console.print(_cell(line))
    for table in tables:
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for number, name in enumerate(table.header):
            grid.add_column(_cell(name), justify="right" if number else "left", overflow="fold")
        for row in table.rows:
            grid.add_row(*map(_cell, row))
        console.print(f"\n{_cell(table.title)}", style="bold")
        console.print(grid)
        if table.note:
            console.print(_cell(table.note), style="dim", width=100)


def _cell(value: object) -> str:
    if value is None or value != value:
        return "-"
    if isinstance(value, str):
        return value if value.isprintable() else repr(value)[1:-1]
    return f"{value:,}" if hasattr(value, "__index__") else f"{value:.3f}"
