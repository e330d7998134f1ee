"""Makes hybrid documents from whole ones."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from whowrote.arrays import Array, bounds_of
from whowrote.curation.weights import by_source, topic_pairs
from whowrote.dataset import Dataset, Example

_MEAN_RUN_SENTENCES = 3.5


def sentences_of(data: Dataset, row: int) -> Array:
    """Return the numbers of one example's sentences."""
    return np.arange(*data.batch.sentences.bounds[row : row + 2])


def splice(first: Array, second: Array, random: np.random.Generator) -> Array:
    """Alternate between two texts' sentences, once or many times.

    Each run comes from the same relative place in its text as it takes in the result, so that
    two texts on one topic make a hybrid that reads in order.
    """
    length = min(len(first), len(second))
    switches = 1 if random.random() < 0.4 else 1 + random.poisson(length / _MEAN_RUN_SENTENCES)
    if switches > 1 and random.random() < 0.5:
        first, second = second, first
    cuts = [0, *np.unique(random.integers(1, max(length, 2), switches)) / max(length, 1), 1]
    runs = []
    for turn, (start, end) in enumerate(pairwise(cuts)):
        text = second if turn % 2 else first
        runs.append(text[round(start * len(text)) : round(end * len(text))])
    return np.concatenate(runs)


def with_hybrids(data: Dataset, share: float = 0.15) -> Dataset:
    """Add hybrids of topic-matched pairs; each stays in its pair's group, and so in its fold."""
    random, pairs = np.random.default_rng(0), topic_pairs(data)
    if not len(pairs):
        return data
    chance = by_source(data)[pairs[:, 1]]
    count = min(len(pairs), round(share * len(data)))
    used = pairs[random.choice(len(pairs), count, p=chance / chance.sum())]
    parents = data.subset(used.ravel())
    hybrids = (_hybrid(parents, 2 * number, random) for number in range(count))
    return Dataset([*data.examples, *(h for h in hybrids if h.machine_spans)], data.credits)


def _hybrid(parents: Dataset, human: int, random: np.random.Generator) -> Example:
    chosen = splice(sentences_of(parents, human), sentences_of(parents, human + 1), random)
    texts = [parents.batch.sentence_texts[sentence] for sentence in chosen]
    starts = bounds_of(len(text) + 1 for text in texts).tolist()
    spans = [(start, end - 1) for start, end in pairwise(starts)]
    return replace(
        parents.examples[human + 1],
        text=" ".join(texts),
        label="mixed",
        machine_spans=[spans[n] for n in np.flatnonzero(parents.sentence_labels[chosen])],
        sentences=spans,
        synthetic=True,
    )
