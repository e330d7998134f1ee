"""How much each example counts."""

import re

import numpy as np

from whowrote.arrays import Array, segment_sums
from whowrote.dataset import PARTLY_MACHINE, WHOLLY_MACHINE, Dataset

_LENGTH_BANDS = (100, 250, 600)
_MOST_BOOST = 1.4
_LEAST_PAIRED = 0.1
_DISGUISES, _DISGUISE_BOOST = re.compile("paraphrase|dipper|evade|human_style"), 2.0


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


def with_disguises(weights: Array, data: Dataset) -> Array:
    """Double the weight of the machine texts that were reworded to pass as human."""
    machine = data.column("label") == "machine"
    disguised = machine & [bool(_DISGUISES.search(example.attack)) for example in data.examples]
    return boosted(weights, disguised, machine, _DISGUISE_BOOST)


def boosted(weights: Array, chosen: Array, among: Array, factor: float) -> Array:
    """Weigh the `chosen` rows up at the cost of the others `among` which they stand."""
    result = np.where(chosen, factor * weights, weights)
    if among.any():
        result[among] *= weights[among].sum() / result[among].sum()
    return result


def topic_pairs(data: Dataset) -> Array:
    """Return (human row, machine row) for each machine text with a human one in its group."""
    labels = data.column("label")
    human_of = {data.groups[row]: row for row in np.flatnonzero(labels == "human")}
    machines = np.flatnonzero(np.isin(labels, WHOLLY_MACHINE))
    pairs = [(human_of[data.groups[row]], row) for row in machines if data.groups[row] in human_of]
    return np.array(pairs, np.int64).reshape(-1, 2)


def paired(data: Dataset) -> Array:
    """Weigh only the topic-matched pairs and mixed texts, unless there are few of them."""
    weights, pairs = by_source(data), topic_pairs(data)
    mixed = np.isin(data.column("label"), PARTLY_MACHINE) & ~data.column("synthetic")
    chosen = weights * mixed + np.bincount(pairs.ravel(), weights[pairs[:, 1]].repeat(2), len(data))
    return chosen if np.count_nonzero(chosen) >= _LEAST_PAIRED * len(data) else balanced(data)
