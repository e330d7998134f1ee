"""How much each example counts."""

import numpy as np

from whowrote.arrays import Array, segment_sums
from whowrote.dataset import WHOLLY_MACHINE, Dataset

_LENGTH_BANDS = (100, 250, 600)
_MOST_BOOST = 2.5
_HARD_SHARE, _HARD_BOOST = 0.1, 3.0


def cells(*columns: Array) -> Array:
    """Return a number for each distinct combination of the columns' values."""
    numbers = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        values, inverse = np.unique(column, return_inverse=True)
        numbers = numbers * len(values) + inverse
    return np.unique(numbers, return_inverse=True)[1]


def by_source(data: Dataset) -> Array:
    """Weigh each source and label by the square root of its size, so that no one dominates."""
    cell = cells(data.column("source"), data.column("label"), data.column("synthetic"))
    return 1 / np.sqrt(np.bincount(cell)[cell])


def balanced(data: Dataset) -> Array:
    """Weigh examples so that neither source, domain nor length gives the label away."""
    weights, labels = by_source(data), data.column("label")
    human, machine = labels == "human", np.isin(labels, WHOLLY_MACHINE)
    words = segment_sums(data.batch.words, data.batch.sentences.bounds)
    stratum = cells(data.column("domain"), np.digitize(words, _LENGTH_BANDS))
    humans, machines = (np.bincount(stratum, weights * side) + 1e-9 for side in (human, machine))
    boost = np.clip(np.sqrt(machines / humans), 1 / _MOST_BOOST, _MOST_BOOST)[stratum]
    weights[human] *= boost[human]
    weights[machine] /= boost[machine]
    if human.any() and machine.any():
        weights[human] *= weights[machine].sum() / weights[human].sum()
    return weights / weights.mean()


def with_hard_humans(weights: Array, data: Dataset, held_out_scores: Array) -> Array:
    """Weigh up the human texts that look most machine-like to a model that never saw them."""
    human = data.column("label") == "human"
    hard = human & (held_out_scores > np.quantile(held_out_scores[human], 1 - _HARD_SHARE))
    boosted = np.where(hard, _HARD_BOOST * weights, weights)
    boosted[human] *= weights[human].sum() / boosted[human].sum()
    return boosted
