"""Each paper's own analysis, which `evaluate` adds for a model of its recipe."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from whowrote.dataset import Dataset
from whowrote.evaluation.table import Table
from whowrote.model import Model

Runs = Sequence[tuple[Model, Dataset]]
Analysis = Callable[[Runs, Path | None], list[Table]]


def _imported_when_called(recipe: str) -> Analysis:
    return lambda runs, plots: import_module(f"{__name__}.{recipe}").analyse(runs, plots)


ANALYSES = {recipe: _imported_when_called(recipe) for recipe in ("ensemble", "fusion")}
