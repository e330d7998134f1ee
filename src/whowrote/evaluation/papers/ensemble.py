"""The ALTA 2024 paper's tables and figures, and what each addition to its system is worth."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np

from whowrote.arrays import Array, Columns
from whowrote.dataset import Dataset
from whowrote.evaluation.papers import Runs
from whowrote.evaluation.papers.scoring import figures
from whowrote.evaluation.table import Table
from whowrote.folds import holding_out
from whowrote.model import columns_of
from whowrote.parts import Member
from whowrote.progress import track
from whowrote.recipes.ensemble import recipe
from whowrote.training import HeldOut, Recipe, hold_out

# Accuracy and kappa.
_PAPER_MEMBERS = {
    "delta": (0.670, 0.273),
    "part_of_speech": (0.720, 0.389),
    "word_counts": (0.747, 0.512),
    "readability": (0.742, 0.432),
    "entropy": (0.847, 0.670),
}
_PAPER_COMBINERS = {"vote, as published": (0.855, 0.695), "forest, as published": (0.853, 0.684)}
_ADDITIONS = ("confidences", "domains", "context")
_SYSTEMS: dict[str, dict[str, Any]] = {
    "vote, as published": {"paper": True},
    "forest, as published": {"paper": True, "combiner": "forest"},
    "vote, with the additions": {},
    "forest, with the additions": {"combiner": "forest"},
}
_ABLATIONS: dict[str, dict[str, Any]] = {
    **{f"only {one}": {name: name == one for name in _ADDITIONS} for one in _ADDITIONS},
    **{f"without {one}": {one: False} for one in _ADDITIONS},
}
_HEADER = ("accuracy", "kappa", "paper's accuracy", "paper's kappa")


def analyse(runs: Runs, plots: Path | None) -> list[Table]:
    """Return the tables. With several folds, every variant of the recipe is trained on them."""
    calls = defaultdict(list)
    for model, data in runs:
        columns = model.columns(data.batch)
        for name, column in columns.items():
            calls[name.partition(".")[0]].append(column > 0)
        calls["as evaluated"].append(model.combiner.combine(columns, data.batch).probability >= 0.5)
    if len(runs) > 1:
        for name, called in _variants([data for _, data in runs]):
            calls[name].append(called)
    labels = np.concatenate([data.sentence_labels for _, data in runs])
    scores = {name: figures(labels, np.concatenate(parts)) for name, parts in calls.items()}

    def rows(paper: dict[str, Any]) -> list[list[Any]]:
        return [
            [name, scores[name]["accuracy"], scores[name]["kappa"], *published]
            for name, published in paper.items()
            if name in scores
        ]

    fitted: dict[str, Any] = {member.name: member for member in runs[0][0].members}
    readability = fitted["readability"].estimator_
    if plots:
        from whowrote.evaluation.papers.figures import draw_components

        shares = readability.explained_variance_ratio_
        draw_components(readability.points_, readability.positive_, shares, plots)
    systems = {
        name: _PAPER_COMBINERS.get(name, (None, None)) for name in ["as evaluated", *_SYSTEMS]
    }
    tables = [
        Table(
            "Members, on sentences, beside the paper's Table 1",
            ["member", *_HEADER],
            rows(_PAPER_MEMBERS),
            f"These members were trained on {len(readability.positive_):,} sentences, the paper's "
            "on 212,794. Its figures are on ALTA 2024's phase-1 test set.",
        ),
        Table(
            "Combiners, on sentences, beside the paper's Table 2",
            ["system", *_HEADER],
            rows(systems),
            "The paper's Table 2 is on another test set (phase 2), whose labels are not public."
            + ("" if len(runs) > 1 else " Use --folds to compare both combiners."),
        ),
    ]
    return [*tables, _additions(scores)] if len(runs) > 1 else tables


def _additions(scores: dict[str, dict[str, float]]) -> Table:
    kappa = {name: measured["kappa"] for name, measured in scores.items()}
    return Table(
        "What each addition gives the vote, in kappa",
        ["addition", "with only this", "gain", "with all but this", "loss"],
        [
            [
                name,
                kappa[f"only {name}"],
                kappa[f"only {name}"] - kappa["vote, as published"],
                kappa[f"without {name}"],
                kappa["vote, with the additions"] - kappa[f"without {name}"],
            ]
            for name in _ADDITIONS
        ],
        "The gain is over the published vote, the loss from the vote with all three. Histories by "
        "domain change nothing where the texts are of one domain.",
    )


def _variants(parts: list[Dataset]) -> Iterator[tuple[str, Array]]:
    """Yield each variant's decisions on each part, when it is trained on the other parts."""
    whole = Dataset(example for part in parts for example in part.examples)
    part_of = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    for number in track(range(len(parts)), "Comparing variants"):
        training, test = map(whole.subset, holding_out(whole, part_of == number))
        fits: dict[object, tuple[HeldOut, Columns]] = {}
        for name, settings in (_SYSTEMS | _ABLATIONS).items():
            plan = recipe(**settings)
            seen: Columns = {}
            new: Columns = {}
            for member in plan.members:
                # Variants differ mostly in the combiner, so members are fitted only once.
                key = repr(member), member.refit, plan.folds
                if key not in fits:
                    fits[key] = _fit(plan, member, training, test)
                held, columns = fits[key]
                seen, new = seen | held.columns, new | columns
            combiner = plan.combiner.fit(seen, held.data)
            yield name, combiner.combine(new, test.batch).probability >= 0.5


def _fit(plan: Recipe, member: Member, training: Dataset, test: Dataset) -> tuple[HeldOut, Columns]:
    held = hold_out([member], training, plan.folds(training))
    final = copy(member).fit(training) if member.refit else held.members[0]
    return held._replace(members=[]), columns_of([final], test.batch)
