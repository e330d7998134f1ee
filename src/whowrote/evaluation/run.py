"""Evaluates a model, or cross-validates a recipe."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from whowrote.dataset import Dataset
from whowrote.detector import Detector
from whowrote.evaluation.outcomes import judge_all
from whowrote.evaluation.papers import ANALYSES
from whowrote.evaluation.report import levels, report
from whowrote.folds import by_group, out_of_fold
from whowrote.model import Model
from whowrote.training import Recipe, train

Run = tuple[Model, Dataset]


def cross_validate(recipe: Recipe, data: Dataset, folds: int) -> list[Run]:
    """Return a model and its held-out texts for each fold; no group is on both sides."""
    fitted = out_of_fold(data, by_group(data, folds), partial(train, recipe))
    return [(replace(model, name=recipe.name), held) for model, held in fitted]


def evaluate(
    runs: Sequence[Run], false_positive_rate: float = 0.005, plots: Path | None = None
) -> dict[str, Any]:
    """Return the pooled figures of each model on its texts, and draw the plots if asked."""
    pairs = [
        (Detector(model, false_positive_rate=false_positive_rate), data) for model, data in runs
    ]
    outcomes, (detector, _) = judge_all(pairs), pairs[0]
    if plots:
        from whowrote.evaluation.plots import draw

        draw(levels(outcomes), plots)
    analysis = ANALYSES.get(detector.model.recipe)
    seen = {
        source for model, data in runs for source in {*data.column("source")} & {*model.sources}
    }
    return {
        "model": asdict(detector.info),
        "folds": len(runs) if len(runs) > 1 else None,
        "sources_seen_in_training": sorted(map(str, seen)),
        **report(outcomes),
        "tables": [asdict(table) for table in analysis(list(runs), plots)] if analysis else [],
    }
