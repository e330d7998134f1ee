"""Finds the human texts that look most like a machine's to models that never saw their source."""

import numpy as np

from whowrote.arrays import Array, segment_means
from whowrote.curation.weights import boosted
from whowrote.dataset import Dataset
from whowrote.folds import by_source, out_of_fold
from whowrote.members.ngrams import NGrams

_HARD_SHARE, _HARD_BOOST = 0.1, 3.0


def with_hard_humans(weights: Array, data: Dataset) -> Array:
    """Triple the weight of the hardest tenth of human texts, keeping the classes' balance."""
    human, folds, scores = data.column("label") == "human", by_source(data), np.zeros(len(data))
    if not human.any():
        return weights
    fits = out_of_fold(data, folds, NGrams(crops_per_text=3).fit, "Finding hard human texts")
    for fold, (member, held) in zip(folds, fits, strict=True):
        general = member.columns(held.batch)["general"]
        scores[fold.held] = segment_means(general, held.batch.words, held.batch.sentences.bounds)
    hard = human & (scores > np.quantile(scores[human], 1 - _HARD_SHARE))
    return boosted(weights, hard, human, _HARD_BOOST)
