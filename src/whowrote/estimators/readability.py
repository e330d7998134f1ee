"""Readability metrics, principal components and nearest neighbours."""

from collections.abc import Iterable

import numpy as np
from sklearn.decomposition import PCA
from sklearn.neighbors import KDTree
from sklearn.preprocessing import StandardScaler

from whowrote.arrays import Array
from whowrote.estimators.base import as_texts, require_texts
from whowrote.estimators.neighbours import NeighboursClassifier
from whowrote.features.readability import readability


def _metrics(texts: list[str]) -> Array:
    return np.column_stack(list(readability(texts).values()))


class ReadabilityClassifier(NeighboursClassifier):
    """A vote of the `n_neighbors` nearest training texts, by 21 readability metrics.

    The metrics are standardised and reduced to `n_components` by PCA. `points_` holds the
    training texts in that space, and `explained_variance_ratio_` each component's share.
    """

    def __init__(self, n_components: int = 7, n_neighbors: int = 5) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors

    def project(self, X: Iterable[str]) -> Array:
        """Return each text's principal components."""
        return self._reduce(_metrics(as_texts(X)))

    def _fit(self, texts: list[str], positive: Array) -> None:
        require_texts(len(texts), max(self.n_components, self.n_neighbors), "Readability")
        metrics = _metrics(texts)
        scaler = StandardScaler().fit(metrics)
        analysis = PCA(self.n_components, svd_solver="full").fit(scaler.transform(metrics))
        self.mean_, self.axes_ = scaler.mean_, analysis.components_ / scaler.scale_
        self.explained_variance_ratio_ = analysis.explained_variance_ratio_
        self.points_, self.positive_ = self._reduce(metrics).astype(np.float32), positive

    def _build(self) -> None:
        self._tree = KDTree(self.points_)

    def _reduce(self, metrics: Array) -> Array:
        # Unlike a matrix product, this rounds alike whatever else is in the batch.
        return np.column_stack([((metrics - self.mean_) * axis).sum(1) for axis in self.axes_])

    def _nearest(self, texts: list[str]) -> Array:
        return self._tree.query(self.project(texts), self.n_neighbors, return_distance=False)
