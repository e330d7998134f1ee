"""What the two nearest-neighbour classifiers share."""

from abc import abstractmethod
from collections.abc import Iterable

import numpy as np

from whowrote.arrays import Array
from whowrote.estimators.base import TextClassifier


class NeighboursClassifier(TextClassifier):
    """The confidence runs from -1 to 1: the balance of the neighbours' votes."""

    positive_: Array

    def predict_proba(self, X: Iterable[str]) -> Array:
        """Return each class's share of the neighbours."""
        balance = self.decision_function(X)
        return np.column_stack([1 - balance, 1 + balance]) / 2

    def _score(self, texts: list[str]) -> Array:
        return 2 * self.positive_[self._nearest(texts)].mean(1) - 1

    @abstractmethod
    def _nearest(self, texts: list[str]) -> Array:
        """Return the row numbers of each text's neighbours among the training texts."""
