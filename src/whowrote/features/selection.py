"""The fusion paper's choice of features, by correlation."""

import numpy as np

from whowrote.arrays import Array


def means_of(features: Array) -> Array:
    """Return each column's mean over its defined values, and 0 where it has none."""
    return np.nansum(features, 0) / np.isfinite(features).sum(0).clip(1)


def _standardised(features: Array) -> Array:
    centred = np.nan_to_num(features - means_of(features))
    spread = centred.std(0)
    return centred / np.where(spread > 1e-9, spread, np.inf)


def correlations(features: Array, target: Array) -> Array:
    """Return each column's Pearson correlation with the target, and 0 for a constant."""
    return (_standardised(features) * _standardised(target[:, None].astype(float))).mean(0)


def select(features: Array, labels: Array, *, most_mutual: float, least_label: float) -> Array:
    """Mark the columns to keep.

    Of two that correlate above `most_mutual`, the one that says more of the label stays. Of
    those, the ones stay that correlate with the label by `least_label` or more.
    """
    scores = _standardised(features)
    mutual, strength = (
        np.abs(scores.T @ scores / len(scores)),
        np.abs(correlations(features, labels)),
    )
    kept = np.zeros(len(strength), bool)
    for column in np.argsort(-strength, kind="stable"):
        kept[column] = not (mutual[column, kept] > most_mutual).any()
    return kept & (strength >= least_label)
