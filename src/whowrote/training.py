"""Fits a recipe: members, then a combiner and thresholds on their held-out outputs."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from whowrote.arrays import Array, Columns, segment_elements
from whowrote.calibration import Calibration
from whowrote.dataset import Dataset
from whowrote.errors import InputError
from whowrote.folds import Fold, by_group, by_source, out_of_fold
from whowrote.model import Model, columns_of
from whowrote.parts import Combiner, Member

MIN_TEXTS_PER_CLASS = 10


@dataclass(frozen=True)
class Recipe:
    """How to make a model."""

    name: str
    members: Sequence[Member]
    combiner: Combiner
    folds: Callable[[Dataset], list[Fold]] = by_source
    prepare: Callable[[Dataset], Dataset] | None = None
    fitted: Sequence[Member] = ()  # taken as they are from another model
    fitted_sources: dict[str, dict[str, Any]] = field(default_factory=dict)
    margin: float = 2.0  # see `Calibration.fit`
    miss_rate: float = 0.07


class HeldOut(NamedTuple):
    """Members' columns on texts that they were not fitted to."""

    data: Dataset
    rows: Array  # the numbers of those texts in the whole data
    columns: Columns
    members: list[Member]  # as fitted in the last fold
    sources_unseen: bool


def train(recipe: Recipe, data: Dataset) -> Model:
    """Train a model."""
    _require_both_classes(data)
    sources = recipe.fitted_sources | _describe(data)
    if recipe.prepare:
        data = recipe.prepare(data)
    held = hold_out(recipe.members, data, recipe.folds(data), recipe.fitted)
    combiner, calibration = fit_decision(recipe, held)
    kept = held.members
    del held
    members = [member.fit(data) if member.refit else member for member in kept]
    return Model(recipe.name, [*recipe.fitted, *members], combiner, calibration, sources)


def hold_out(
    members: Sequence[Member], data: Dataset, folds: list[Fold], fitted: Sequence[Member] = ()
) -> HeldOut:
    """Fit the members to each fold, and gather their columns on its held-out part."""

    def fit(part: Dataset) -> list[Member]:
        _require_both_classes(part, 1, "Too few separate groups: one fold's training part")
        return [copy(member).fit(part) for member in members]

    parts = []
    for fold_members, part in out_of_fold(data, folds, fit, "Fitting members"):
        parts.append(columns_of([*fitted, *fold_members], part.batch))
    rows, sources = np.concatenate([fold.held for fold in folds]), data.column("source")
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    unseen = not any(set(sources[fold.train]) & set(sources[fold.held]) for fold in folds)
    return HeldOut(data.subset(rows), rows, columns, fold_members, unseen)


def fit_decision(recipe: Recipe, held: HeldOut) -> tuple[Combiner, Calibration]:
    """Fit the combiner and the thresholds."""
    data, bounds = held.data, held.data.batch.sentences.bounds
    _require_both_classes(data, 1, "Too few separate groups: the held-out part")
    combiner = copy(recipe.combiner).fit(held.columns, data)
    logits = np.array(combiner.combine(held.columns, data.batch).logit, float)
    if combiner.flexible and len(np.unique(data.groups)) >= 3:
        for fold in by_group(data, 3):
            if len(set(data.sentence_labels[segment_elements(bounds, fold.train)])) == 2:
                seen, new = (columns_at(held.columns, data, rows) for rows in fold)
                blind = copy(recipe.combiner).fit(seen, data.subset(fold.train))
                judged = blind.combine(new, data.batch.subset(fold.held))
                logits[segment_elements(bounds, fold.held)] = judged.logit
    calibration = Calibration.fit(
        logits,
        data,
        sources_unseen=held.sources_unseen,
        margin=recipe.margin,
        miss_rate=recipe.miss_rate,
    )
    return combiner, calibration


def columns_at(columns: Columns, data: Dataset, rows: Array) -> Columns:
    """Return the columns' values for some of the texts."""
    sentences = segment_elements(data.batch.sentences.bounds, rows)
    return {name: column[sentences] for name, column in columns.items()}


def _require_both_classes(
    data: Dataset, least: int = MIN_TEXTS_PER_CLASS, subject: str = "The data"
) -> None:
    worded = data.batch.words > 0
    human, machine = (
        len(np.unique(data.batch.document_of[worded & (data.sentence_labels == side)]))
        for side in (False, True)
    )
    if min(human, machine) < least:
        raise InputError(
            f"{subject} has {human} texts with human writing and {machine} with machine writing. "
            f"Training needs both classes, with at least {MIN_TEXTS_PER_CLASS} texts of each."
        )


def _describe(data: Dataset) -> dict[str, dict[str, Any]]:
    counts = Counter(example.source for example in data.examples)
    return {
        source: {"texts": count, **data.credits.get(source, {})}
        for source, count in sorted(counts.items())
    }
