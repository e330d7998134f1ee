"""`whowrote train`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from whowrote.cli import options


def command(
    data: Annotated[list[Path], typer.Argument(help="Labelled tables or folders.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The model folder to write.")],
    recipe: options.RecipeOption = "default",
    settings: options.SetOption = None,
    text_column: options.TextColumnOption = None,
    label_column: options.LabelColumnOption = None,
    encoding: options.EncodingOption = None,
) -> None:
    """Train a model on labelled texts. An interrupted run resumes when it is called again."""
    from whowrote import checkpoints, recipes, store, training
    from whowrote.reading.labelled import read_labelled

    store.check_destination(output)
    plan = recipes.build(recipe, options.parse_settings(settings))
    dataset = read_labelled(
        data,
        text_column=text_column,
        label_column=label_column,
        encoding=encoding,
        on_skip=options.complain,
    )
    unfinished = Path(f"{output.resolve()}.checkpoints")
    with checkpoints.kept_in(unfinished):
        model = store.save(training.train(plan, dataset), output)
    shutil.rmtree(unfinished, ignore_errors=True)
    typer.echo(f"Trained {recipe} on {len(dataset):,} texts and saved it in {output}.")
    if model.calibration.caveat:
        typer.echo(f"{model.calibration.caveat} `whowrote calibrate` can give it one.")
