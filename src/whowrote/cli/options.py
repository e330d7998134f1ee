"""Options that several commands share."""

import json
from typing import Annotated, Any

import typer

from whowrote.errors import UsageError

DEFAULT_RATE = 0.005

ModelOption = Annotated[str, typer.Option("--model", help="default, fast, deep or a model folder.")]
RateOption = Annotated[
    float,
    typer.Option("--false-positive-rate", help="The share of people's texts that may be flagged."),
]
RecipeOption = Annotated[
    str, typer.Option("--recipe", help="default, fast, deep, ensemble or fusion.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A setting of the recipe; can be repeated."),
]
TextColumnOption = Annotated[
    str | None, typer.Option("--text-column", help="The column that holds the text.")
]
LabelColumnOption = Annotated[
    str | None, typer.Option("--label-column", help="The column that holds the label.")
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding", help="The tables' encoding, if it is not UTF-8 or marked (Excel: cp1252)."
    ),
]


def complain(message: object, heading: str = "Skipped") -> None:
    """Write to standard error. File names and cells in the message cannot drive the terminal."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(message))
    typer.echo(f"{heading}: {shown}", err=True)


def parse_settings(pairs: list[str] | None) -> dict[str, Any]:
    """Read `--set` pairs. A value is JSON where it can be, and text otherwise."""
    settings = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"--set takes KEY=VALUE, not {pair!r}.")
        try:
            settings[key.replace("-", "_")] = json.loads(value)
        except ValueError:
            settings[key.replace("-", "_")] = value
    return settings
