"""The shipped models' combiner: linear for passages, with context for single sentences."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from whowrote.arrays import Array, Columns, segment_means, segment_sums, sigmoid
from whowrote.combiners.context import context_features
from whowrote.combiners.network import fit_network, network_logits
from whowrote.curation.weights import balanced
from whowrote.dataset import PARTLY_MACHINE, Dataset
from whowrote.parts import Combiner, Judgement
from whowrote.text.batch import Batch

_PASSAGE_WORDS = 200
_MOST_SENTENCES = 250_000
_MIXED_SHARE = 0.6
_SOFT_LIMIT = 8.0


@dataclass(eq=False)
class Stack(Combiner):
    """A logistic regression gives the log-odds that scores and evidence are made of.

    A small network then reads each sentence's log-odds beside its neighbours', and gives the
    probability that decides which sentences of a flagged passage are marked.
    """

    name: ClassVar[str] = "stack"
    flexible: ClassVar[bool] = False

    def fit(self, columns: Columns, data: Dataset) -> Self:
        weights = balanced(data)
        self.names_ = np.array(list(columns))
        self._fit_passages(columns, data, weights)
        self._fit_sentences(columns, data, weights)
        return self

    def combine(self, columns: Columns, batch: Batch) -> Judgement:
        logits = self._logits(columns)
        context = network_logits(self._context(logits, batch), self.hidden_, self.output_)
        return Judgement(logits, sigmoid(context))

    def terms(self, columns: Columns) -> dict[str, tuple[float, float]]:
        pairs = zip(self.weights_.tolist(), self.centres_.tolist(), strict=True)
        return dict(zip(self.names_.tolist(), pairs, strict=True))

    def _logits(self, columns: Columns) -> Array:
        terms = self.terms(columns).items()
        return self.bias_ + sum(w * (columns[name] - centre) for name, (w, centre) in terms)

    @staticmethod
    def _context(logits: Array, batch: Batch) -> Array:
        # Code and quotations lend their neighbours next to nothing.
        weights = batch.words * np.where(batch.screening.prose, 1, 0.01)
        return context_features(_SOFT_LIMIT * np.tanh(logits / _SOFT_LIMIT), weights, batch)

    def _fit_passages(self, columns: Columns, data: Dataset, weights: Array) -> None:
        from sklearn.linear_model import LogisticRegression

        batch, labels = data.batch, data.sentence_labels
        before = np.cumsum(batch.words) - batch.words
        part = (before - before[batch.sentences.bounds[batch.document_of]]) // _PASSAGE_WORDS
        changes = 1 + np.flatnonzero((np.diff(part) != 0) | (labels[1:] != labels[:-1]))
        bounds = np.union1d(batch.sentences.bounds, changes)
        means = np.column_stack([segment_means(c, batch.words, bounds) for c in columns.values()])
        weight = segment_sums(_shares(data, weights), bounds)
        weight *= len(weight) / weight.sum()
        self.centres_ = np.average(means, 0, weight)
        scales = np.sqrt(np.average((means - self.centres_) ** 2, 0, weight)) + 1e-9
        regression = LogisticRegression(class_weight="balanced", max_iter=1000)
        regression.fit((means - self.centres_) / scales, labels[bounds[:-1]], weight)
        self.weights_, self.bias_ = regression.coef_[0] / scales, regression.intercept_

    def _fit_sentences(self, columns: Columns, data: Dataset, weights: Array) -> None:
        mixed = np.isin(data.column("label"), PARTLY_MACHINE)
        if mixed.any() and not mixed.all():
            # It is in mixed documents that the choice of sentences matters.
            weights[mixed] *= _MIXED_SHARE / weights[mixed].sum()
            weights[~mixed] *= (1 - _MIXED_SHARE) / weights[~mixed].sum()
        chance = _shares(data, weights)
        count = int(np.clip(2 * len(chance), 10_000, _MOST_SENTENCES))
        rows = np.random.default_rng(0).choice(len(chance), count, p=chance / chance.sum())
        self.hidden_, self.output_ = fit_network(
            self._context(self._logits(columns), data.batch)[rows],
            data.sentence_labels[rows],
            hidden_layer_sizes=(16,),
            alpha=min(2000 / len(chance), 2.0),
            batch_size=500,
            learning_rate_init=0.003,
            max_iter=25,
        )


def _shares(data: Dataset, weights: Array) -> Array:
    """Spread each document's weight over its sentences, by their words."""
    batch = data.batch
    totals = np.maximum(segment_sums(batch.words, batch.sentences.bounds), 1)
    return batch.words * (weights / totals)[batch.document_of]
