"""What a sentence's neighbours say about it."""

import numpy as np

from whowrote.arrays import Array, kernel, segment_means
from whowrote.text.batch import Batch

# The share of weight that survives each step away: the next sentence, a few, a long stretch.
_DECAYS = np.array([0.0, 0.55, 0.85])
_PRIOR_WORDS = 8.0


def context_features(scores: Array, weights: Array, batch: Batch) -> Array:
    """Return a row per sentence: its score, its place, and its neighbours' scores on each side.

    `scores` should be centred on 0, and `weights` is each sentence's number of words.
    """
    bounds, document = batch.sentences.bounds, batch.document_of
    sides = np.zeros((len(scores), 2 * len(_DECAYS)))
    _sides(scores, weights.astype(float), bounds, sides)
    mean = segment_means(scores, weights, bounds)[document]
    spread = np.sqrt(segment_means((scores - mean) ** 2, weights, bounds))[document]
    before = np.arange(len(scores)) - bounds[document]
    after = bounds[document + 1] - bounds[document] - before - 1
    trust = batch.words / (batch.words + _PRIOR_WORDS)
    return np.column_stack(
        [scores * trust, trust, sides, mean, spread, 1 / (1 + before), 1 / (1 + after)]
    )


@kernel
def _sides(scores: Array, weights: Array, bounds: Array, sides: Array) -> None:
    for document in range(len(bounds) - 1):
        first, last = bounds[document], bounds[document + 1]
        for column in range(sides.shape[1]):
            decay = _DECAYS[column // 2]
            total = mass = 0.0
            for step in range(last - first):
                sentence = last - 1 - step if column % 2 else first + step
                sides[sentence, column] = total / (mass + _PRIOR_WORDS)
                total = decay * total + scores[sentence] * weights[sentence]
                mass = decay * mass + weights[sentence]
