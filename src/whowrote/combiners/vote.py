"""The ALTA paper's vote, in which each member counts by its kappa."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from whowrote.arrays import Array, Columns, logit, sigmoid
from whowrote.combiners.context import context_features
from whowrote.dataset import Dataset
from whowrote.parts import Combiner, Judgement
from whowrote.text.batch import Batch

# A unanimous vote is not certainty.
_SURE = 0.99


def _logistic(features: Array, labels: Array) -> Array:
    """Return a logistic regression's weights, with the bias last."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(features)
    regression = LogisticRegression(max_iter=1000).fit(scaler.transform(features), labels)
    weights = regression.coef_[0] / scaler.scale_
    return np.append(weights, regression.intercept_[0] - weights @ scaler.mean_)


@dataclass(eq=False)
class Vote(Combiner):
    """A member's weight is its kappa on held-out sentences, and 0 if that is negative.

    With `confidences`, a member casts its calibrated probability instead of 0 or 1. With
    `context`, a logistic regression then reads each sentence's tally beside its neighbours'.
    """

    name = "vote"
    flexible = False
    confidences: bool = True
    context: bool = True

    def fit(self, columns: Columns, data: Dataset) -> Self:
        from sklearn.metrics import cohen_kappa_score

        labels = data.sentence_labels
        self.names_ = np.array(list(columns))
        kappas = np.array([cohen_kappa_score(labels, c > 0) for c in columns.values()]).clip(1e-9)
        self.weights_ = kappas / kappas.sum()
        if self.confidences:
            self.scalings_ = np.array([_logistic(c[:, None], labels) for c in columns.values()])
        if self.context:
            self.context_weights_ = _logistic(self.in_context(columns, data.batch), labels)
        return self

    def combine(self, columns: Columns, batch: Batch) -> Judgement:
        if not self.context:
            return from_share(self._tally(columns))
        weights = self.context_weights_
        logits = (self.in_context(columns, batch) * weights[:-1]).sum(1) + weights[-1]
        return Judgement(logits, sigmoid(logits))

    def in_context(self, columns: Columns, batch: Batch) -> Array:
        """Return each sentence's tally, its place in the article and its neighbours' tallies."""
        weights = batch.words * batch.screening.prose
        return context_features(from_share(self._tally(columns)).logit, weights, batch)

    def notes(self) -> list[str]:
        weights = zip(self.names_, self.weights_, strict=True)
        return [f"Weights: {', '.join(f'{name} {weight:.2f}' for name, weight in weights)}."]

    def _tally(self, columns: Columns) -> Array:
        scores = np.column_stack([columns[name] for name in self.names_])
        if not self.confidences:
            return ((scores > 0) * self.weights_).sum(1)
        slopes, biases = self.scalings_.T
        return (sigmoid(scores * slopes + biases) * self.weights_).sum(1)


def from_share(share: Array) -> Judgement:
    """Judge by the share of votes that went to the machine."""
    return Judgement(logit(share.clip(1 - _SURE, _SURE)), share.clip(0, 1))
