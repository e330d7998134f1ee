"""A multi-layer perceptron that is fitted by scikit-learn and kept as plain arrays."""

import warnings
from typing import Any

import numpy as np

from whowrote.arrays import Array, kernel


def fit_network(
    features: Array, labels: Array, weights: Array | None = None, **settings: Any
) -> tuple[Array, Array]:
    """Fit an `MLPClassifier` with one hidden layer, and return its two layers.

    Each layer's last row is its bias. Standardisation is folded into the first.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(features)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        network = MLPClassifier(random_state=0, **settings)
        network.fit(scaler.transform(features), labels, sample_weight=weights)
    first = network.coefs_[0] / scaler.scale_[:, None]
    hidden = np.vstack([first, network.intercepts_[0] - scaler.mean_ @ first])
    return hidden, np.append(network.coefs_[1], network.intercepts_[1])


def network_logits(features: Array, hidden: Array, output: Array) -> Array:
    """Return each row's log-odds. Unlike a BLAS product, it never depends on the other rows."""
    logits = np.empty(len(features))
    _forward(np.ascontiguousarray(features, float), hidden, output, np.empty_like(output), logits)
    return logits


@kernel
def _forward(features: Array, hidden: Array, output: Array, units: Array, logits: Array) -> None:
    inputs, width = hidden.shape[0] - 1, hidden.shape[1]
    for row in range(len(features)):
        for unit in range(width):
            units[unit] = hidden[inputs, unit]
        for column in range(inputs):
            value = features[row, column]
            for unit in range(width):
                units[unit] += value * hidden[column, unit]
        total = output[width]
        for unit in range(width):
            total += max(units[unit], 0.0) * output[unit]
        logits[row] = total
