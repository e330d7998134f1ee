"""The figures of a plain two-way decision."""

import numpy as np

from whowrote.arrays import Array
from whowrote.evaluation.metrics import Measurer
from whowrote.evaluation.outcomes import Trials


def figures(positive: Array, called: Array) -> dict[str, float]:
    """Return accuracy, kappa, precision, recall, F1 and the false-positive rate, among others."""
    scores = called.astype(float)
    return Measurer(Trials(positive, scores, scores, called, np.arange(len(called)))).figures()
