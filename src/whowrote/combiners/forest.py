"""The ALTA paper's random forest over the members' outputs, kept as plain arrays."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from whowrote.arrays import Array, Columns, bounds_of
from whowrote.combiners.vote import Vote, from_share
from whowrote.dataset import Dataset
from whowrote.parts import Combiner, Judgement
from whowrote.text.batch import Batch

_MOST_SENTENCES_PER_TREE = 20_000
_MOST_DEPTH = 16
_ROWS_AT_ONCE = 2000


@dataclass(eq=False)
class Forest(Combiner):
    """Reads the members' `confidences`, or else their 0 or 1.

    With `context` it also reads how the members voted on the neighbouring sentences.
    """

    name = "forest"
    confidences: bool = True
    context: bool = True
    trees: int = 100

    def fit(self, columns: Columns, data: Dataset) -> Self:
        from sklearn.ensemble import RandomForestClassifier

        labels = data.sentence_labels
        self.vote_ = Vote(self.confidences, context=False).fit(columns, data)
        forest = RandomForestClassifier(
            self.trees,
            max_depth=_MOST_DEPTH,
            min_samples_leaf=5,
            max_samples=min(len(labels), _MOST_SENTENCES_PER_TREE),
            n_jobs=-1,
            random_state=0,
        ).fit(self._features(columns, data.batch), labels)
        trees = [estimator.tree_ for estimator in forest.estimators_]
        bounds = bounds_of(tree.node_count for tree in trees)
        children = np.hstack([[tree.children_left, tree.children_right] for tree in trees])
        # A leaf is its own child, so that every walk can take the same number of steps.
        inner = children + np.repeat(bounds[:-1], np.diff(bounds))
        self.children_ = np.where(children < 0, np.arange(bounds[-1]), inner).astype(np.int32)
        self.roots_ = bounds[:-1]
        self.features_ = np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int16)
        self.thresholds_ = np.concatenate([tree.threshold for tree in trees])
        self.shares_ = np.concatenate([tree.value[:, 0, 1] for tree in trees])
        return self

    def combine(self, columns: Columns, batch: Batch) -> Judgement:
        features = self._features(columns, batch)
        parts = np.array_split(features, 1 + len(features) // _ROWS_AT_ONCE)
        return from_share(np.concatenate([self._walk(part) for part in parts]))

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / Vote.name).mkdir()
        self.vote_.save(folder / Vote.name)

    def restore(self, folder: Path) -> None:
        super().restore(folder)
        self.vote_ = Vote(self.confidences, context=False)
        self.vote_.restore(folder / Vote.name)

    def _features(self, columns: Columns, batch: Batch) -> Array:
        scores = np.column_stack([columns[name] for name in self.vote_.names_])
        features = [scores if self.confidences else scores > 0]
        if self.context:
            features.append(self.vote_.in_context(columns, batch))
        return np.hstack(features).astype(np.float32)

    def _walk(self, features: Array) -> Array:
        nodes = np.tile(self.roots_, (len(features), 1))
        for _ in range(_MOST_DEPTH):
            values = np.take_along_axis(features, self.features_[nodes], 1)
            nodes = self.children_[(values > self.thresholds_[nodes]).astype(int), nodes]
        return self.shares_[nodes].mean(1)
