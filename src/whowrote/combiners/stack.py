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
_POLISHED_WEIGHT = 0.3
_SOFT_LIMIT = 8.0
_HUMAN_WEIGHT, _HOPELESS, _ROUNDS = 10.0, 0.05, 8


@dataclass(eq=False)
class Stack(Combiner):
    """A logistic regression on passages gives the log-odds that scores and evidence are made of.

    A second one is fitted to single sentences. A small network reads both for a sentence and its
    neighbours, and gives the probability that decides which sentences of a passage are marked.
    """

    name: ClassVar[str] = "stack"
    flexible: ClassVar[bool] = False
    wary: bool = False  # see `_regress_warily`; it helps where one member is much the surest

    def fit(self, columns: Columns, data: Dataset) -> Self:
        batch, labels, weights = data.batch, data.sentence_labels, balanced(data)
        self.names_ = np.array(list(columns))
        table = np.column_stack(list(columns.values()))

        passages = _passages(data)
        real = weights * ~data.column("synthetic")
        real[data.column("label") == "polished"] *= _POLISHED_WEIGHT
        means = np.column_stack([segment_means(c, batch.words, passages) for c in table.T])
        passage_weights = segment_sums(_shares(data, real), passages)
        self.centres_ = np.average(means, 0, passage_weights)
        regress = _regress_warily if self.wary else _regress_evenly
        self.passage_ = regress(means - self.centres_, labels[passages[:-1]], passage_weights)

        mixed = np.isin(data.column("label"), PARTLY_MACHINE)
        if mixed.any() and not mixed.all():
            # It is in mixed documents that the choice of sentences matters.
            weights[mixed] *= _MIXED_SHARE / weights[mixed].sum()
            weights[~mixed] *= (1 - _MIXED_SHARE) / weights[~mixed].sum()
        chance = _shares(data, weights)
        count = int(np.clip(2 * len(chance), 10_000, _MOST_SENTENCES))
        rows = np.random.default_rng(0).choice(len(chance), count, p=chance / chance.sum())
        self.sentence_ = _regress_evenly(table[rows] - self.centres_, labels[rows], np.ones(count))
        self.hidden_, self.output_ = fit_network(
            self._context(columns, batch)[rows],
            labels[rows],
            hidden_layer_sizes=(16,),
            alpha=min(2000 / len(chance), 2.0),
            batch_size=500,
            learning_rate_init=0.003,
            max_iter=25,
        )
        return self

    def combine(self, columns: Columns, batch: Batch) -> Judgement:
        context = network_logits(self._context(columns, batch), self.hidden_, self.output_)
        return Judgement(self._logits(columns, self.passage_), sigmoid(context))

    def terms(self, columns: Columns) -> dict[str, tuple[float, float]]:
        pairs = zip(self.passage_[:-1].tolist(), self.centres_.tolist(), strict=True)
        return dict(zip(self.names_.tolist(), pairs, strict=True))

    def _logits(self, columns: Columns, regression: Array) -> Array:
        terms = zip(self.names_.tolist(), regression[:-1], self.centres_, strict=True)
        return regression[-1] + sum(w * (columns[name] - centre) for name, w, centre in terms)

    def _context(self, columns: Columns, batch: Batch) -> Array:
        # Code and quotations lend their neighbours next to nothing.
        weights = batch.words * np.where(batch.screening.prose, 1, 0.01)
        sentence, passage = (
            _SOFT_LIMIT * np.tanh(self._logits(columns, regression) / _SOFT_LIMIT)
            for regression in (self.sentence_, self.passage_)
        )
        whole = segment_means(passage, weights, batch.sentences.bounds)[batch.document_of]
        return np.column_stack([context_features(sentence, weights, batch), passage, whole])


def _passages(data: Dataset) -> Array:
    """Return the bounds of runs of sentences that share a document and a label."""
    batch, labels = data.batch, data.sentence_labels
    before = np.cumsum(batch.words) - batch.words
    part = (before - before[batch.sentences.bounds[batch.document_of]]) // _PASSAGE_WORDS
    changes = 1 + np.flatnonzero((np.diff(part) != 0) | (labels[1:] != labels[:-1]))
    return np.union1d(batch.sentences.bounds, changes)


def _even(labels: Array, weights: Array) -> Array:
    """Return weights that give each class half of the total."""
    return weights * len(weights) / 2 / np.bincount(labels, weights)[labels.astype(int)]


def _regress(table: Array, labels: Array, weights: Array) -> Array:
    """Return a logistic regression's weights and then its bias."""
    from sklearn.linear_model import LogisticRegression

    scales = np.sqrt(np.average(table**2, 0, weights)) + 1e-9
    regression = LogisticRegression(max_iter=1000).fit(table / scales, labels, weights)
    return np.append(regression.coef_[0] / scales, regression.intercept_)


def _regress_evenly(table: Array, labels: Array, weights: Array) -> Array:
    return _regress(table, labels, _even(labels, weights))


def _regress_warily(table: Array, labels: Array, weights: Array) -> Array:
    """Regress for recall at low false-alarm rates, with log-odds for equally likely classes.

    People count more. Some machine texts look wholly human, and fitting to them would favour
    whichever member is least sure; so each round discounts those that the last one gave up on.
    """
    tilted = _even(labels, weights) * np.where(labels, 1, _HUMAN_WEIGHT)
    trust = np.ones(len(labels))
    for _ in range(_ROUNDS):
        line = _regress(table, labels, tilted * trust)
        caught = (1 - _HOPELESS) * sigmoid(table @ line[:-1] + line[-1])
        trust = np.where(labels, caught / (_HOPELESS + caught), 1)
    slope, bias = _regress_evenly(table @ line[:-1, None], labels, weights)
    return np.append(slope * line[:-1], bias)


def _shares(data: Dataset, weights: Array) -> Array:
    """Spread each document's weight over its sentences, by their words."""
    batch = data.batch
    totals = np.maximum(segment_sums(batch.words, batch.sentences.bounds), 1)
    return batch.words * (weights / totals)[batch.document_of]
