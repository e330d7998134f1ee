"""Samples in which no source dominates."""

import numpy as np

from whowrote.curation.weights import cells

LEAST_WORDS = 50


def each_source(data, count):
    """Return up to `count` texts of 50 words or more for each source and label."""
    long_enough = np.array([len(text.split()) >= LEAST_WORDS for text in data.batch.texts])
    cell, random = cells(data.column("source"), data.column("label")), np.random.default_rng(0)
    pools = (np.flatnonzero(long_enough & (cell == number)) for number in np.unique(cell))
    return data.subset(np.concatenate([random.permutation(pool)[:count] for pool in pools]))
