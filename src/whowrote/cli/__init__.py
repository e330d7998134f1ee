"""The `whowrote` command."""

import atexit
import gc
import os
import sys
from collections.abc import Collection, Iterator, Sequence
from importlib import import_module
from typing import Any

import typer

from whowrote import progress
from whowrote.cli.options import complain
from whowrote.errors import UsageError, WhowroteError

COMMANDS = ("check", "score", "evaluate", "train", "calibrate", "features", "serve")


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit: 0 whatever the verdicts, 1 if an input failed, 2 for a wrong call."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    # Only the command that is called is imported.
    for name in [name for name in COMMANDS if arguments[:1] == [name]] or COMMANDS:
        app.command(name)(import_module(f"{__name__}.{name}").command)
    atexit.register(gc.freeze)  # spares a last collection of every imported object
    shown = progress.display.set(_progress_bar)
    try:
        app(arguments, prog_name="whowrote")
    except (WhowroteError, OSError) as error:
        complain(error, "Error")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    finally:
        progress.display.reset(shown)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(import_module("importlib.metadata").version("whowrote"))
        raise typer.Exit


def _root(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, help="Show the version and exit."
    ),
) -> None:
    """Tells which parts of a document a language model wrote. Nothing leaves this computer."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def _progress_bar(items: Collection[Any], description: str) -> Iterator[Any]:
    from tqdm import tqdm

    # A log file gets a line a minute instead of a moving bar.
    pause = 0.2 if sys.stderr.isatty() else 60
    yield from tqdm(items, description, leave=False, delay=max(pause, 1), mininterval=pause)
