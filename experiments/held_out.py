"""Judges a combiner on the sources that the shipped encoder never saw, leaving some out in turn."""

import numpy as np

from benchmarks.harness import CORPUS
from experiments.ranking import ranking
from whowrote import recipes
from whowrote.arrays import segment_means
from whowrote.folds import by_source
from whowrote.reading.labelled import read_labelled
from whowrote.recipes.default import combiner
from whowrote.training import columns_at, hold_out


def held_out_part(recipe_name, sources):
    """Return the members' columns on those sources, and the data that the members learned from."""
    recipe = recipes.build(recipe_name, {"encoder": "default", "held_out": sources})
    data = recipe.prepare(read_labelled([CORPUS / "train", CORPUS / "dev"]))
    folds = recipe.folds(data)
    return hold_out(recipe.members, data, folds, recipe.fitted), data.subset(folds[0].train)


def without(member, columns):
    return {name: column for name, column in columns.items() if not name.startswith(member)}


def report(name, columns, data):
    """Print how the texts rank under combiners that never saw their source."""
    scores = np.zeros(len(data))
    for fold in by_source(data):
        seen, new = (columns_at(columns, data, rows) for rows in fold)
        batch = data.batch.subset(fold.held)
        logits = combiner().fit(seen, data.subset(fold.train)).combine(new, batch).logit
        scores[fold.held] = segment_means(logits, batch.words, batch.sentences.bounds)
    print(f"{name:24}{ranking(scores, data)}", flush=True)
