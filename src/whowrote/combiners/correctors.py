"""The fusion paper's two MLPs, one for each label that the pre-classifier gives."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from whowrote.arrays import Array, Columns, sigmoid
from whowrote.combiners.network import fit_network, network_logits
from whowrote.dataset import Dataset
from whowrote.errors import InputError, ModelError
from whowrote.features.passages import WINDOW_WORDS, labelled_windows
from whowrote.features.selection import correlations, means_of, select
from whowrote.parts import Combiner, Judgement
from whowrote.text.batch import Batch

PRE = "preclassifier."
ROUTES = ("human", "machine")
# With fewer windows of either class than this, an MLP would learn them by heart.
LEAST_PER_CLASS = 10


def preclassifier_logits(columns: Columns) -> Array:
    """Return the pre-classifier's own log-odds."""
    return columns[f"{PRE}logit_machine"] - columns[f"{PRE}logit_human"]


@dataclass(eq=False)
class Correctors(Combiner):
    """Selects features, then lets the MLP for a window's pre-classified label judge it again.

    A route with too few windows of a class has no MLP, and the pre-classifier stands. `alpha`
    is the MLPs' L2 penalty. A feature that is undefined for a window counts as its mean.
    """

    name = "correctors"
    window_words: int = WINDOW_WORDS
    most_mutual: float = 0.9
    least_label: float = 0.1
    alpha: float = 1e-4

    def fit(self, columns: Columns, data: Dataset) -> Self:
        windows, rows, labels = labelled_windows(data, self.window_words)
        if not len(rows):
            raise InputError("No held-out text has any words for the correctors to learn from.")
        chosen = windows.first_sentences[rows]
        features = np.column_stack([column[chosen] for column in columns.values()])
        self.names_, self.means_ = np.array(list(columns)), means_of(features)
        self.correlations_ = correlations(features, labels)
        self.selected_ = select(
            features, labels, most_mutual=self.most_mutual, least_label=self.least_label
        )
        route = columns[f"{PRE}label"][chosen].astype(int)
        self.route_counts_ = np.bincount(2 * route + labels, minlength=4).reshape(2, 2)
        for number, name in enumerate(ROUTES):
            on_route = route == number
            self._fit_mlp(
                name, self._inputs(columns, self.selected_, chosen[on_route]), labels[on_route]
            )
        self._fit_mlp("alone", self._inputs(columns, self._linguistic, chosen), labels)
        return self

    def combine(self, columns: Columns, batch: Batch) -> Judgement:
        logits = preclassifier_logits(columns)
        for number, name in enumerate(ROUTES):
            if mlp := self._mlp(name):
                rows = np.flatnonzero(columns[f"{PRE}label"] == number)
                logits[rows] = network_logits(self._inputs(columns, self.selected_, rows), *mlp)
        return Judgement(logits, sigmoid(logits))

    def logits_alone(self, columns: Columns) -> Array | None:
        """Judge by the paper's baseline: one MLP, without the pre-classifier's features."""
        mlp = self._mlp("alone")
        return mlp and network_logits(self._inputs(columns, self._linguistic, slice(None)), *mlp)

    def notes(self) -> list[str]:
        return [
            f"{self.selected_.sum()} of {len(self.names_)} features were selected.",
            *(
                f"Of the held-out windows pre-classified as {name}, {human} were human and "
                f"{machine} machine{'' if self._mlp(name) else ', so that route has no corrector'}."
                for name, (human, machine) in zip(ROUTES, self.route_counts_, strict=True)
            ),
        ]

    @property
    def _linguistic(self) -> Array:
        return self.selected_ & ~np.strings.startswith(self.names_, PRE)

    def _inputs(self, columns: Columns, used: Array, rows: Array | slice) -> Array:
        features = np.column_stack([columns[name][rows] for name in self.names_])
        return np.where(np.isfinite(features), features, self.means_)[:, used]

    def _fit_mlp(self, name: str, features: Array, labels: Array) -> None:
        layers = np.zeros(0), np.zeros(0)
        if features.size and np.bincount(labels, minlength=2).min() >= LEAST_PER_CLASS:
            layers = fit_network(features, labels, max_iter=300, alpha=self.alpha)
        vars(self).update(zip((f"{name}_hidden_", f"{name}_output_"), layers, strict=True))

    def _mlp(self, name: str) -> tuple[Array, Array] | None:
        hidden, output = vars(self)[f"{name}_hidden_"], vars(self)[f"{name}_output_"]
        if not output.size:
            return None
        used = self._linguistic if name == "alone" else self.selected_
        if hidden.shape != (used.sum() + 1, len(output) - 1):
            raise ModelError(f"The '{name}' MLP does not match the selected features.")
        return hidden, output
