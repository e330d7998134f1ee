"""Finds the texts that models which never saw their source get most wrong."""

import numpy as np

from whowrote.arrays import Array, segment_means
from whowrote.curation.weights import boosted
from whowrote.dataset import Dataset
from whowrote.folds import by_source, out_of_fold
from whowrote.members.ngrams import NGrams

# Most machine texts are chat answers that are learned early, so more of that class is mined.
_HARD_HUMANS, _HARD_MACHINES, _HARD_BOOST = 0.1, 0.3, 3.0


def with_hard_texts(weights: Array, data: Dataset) -> Array:
    """Triple the weight of each class's hardest texts, keeping the classes' balance."""
    if not np.isin(data.column("label"), ["human", "machine"]).any():
        return weights
    folds, scores = by_source(data), np.zeros(len(data))
    fits = out_of_fold(data, folds, NGrams(crops_per_text=3).fit, "Finding hard texts")
    for fold, (member, held) in zip(folds, fits, strict=True):
        general = member.columns(held.batch)["general"]
        scores[fold.held] = segment_means(general, held.batch.words, held.batch.sentences.bounds)
    for label, error, share in (
        ("human", scores, _HARD_HUMANS),
        ("machine", -scores, _HARD_MACHINES),
    ):
        own = data.column("label") == label
        if own.any():
            hard = own & (error > np.quantile(error[own], 1 - share))
            weights = boosted(weights, hard, own, _HARD_BOOST)
    return weights
