"""Cross-parsed entropy."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from whowrote.arrays import Array
from whowrote.errors import InputError
from whowrote.estimators.base import TextClassifier, as_texts
from whowrote.estimators.history import History, Targets
from whowrote.estimators.threads import in_threads

_ALL = ""
_CHUNK = 2500


def _rows_by_domain(domains: Iterable[str] | None, count: int) -> dict[str, list[int]]:
    names = [_ALL] * count if domains is None else as_texts(domains)
    if len(names) != count:
        raise InputError(f"There are {count} texts but {len(names)} domains.")
    rows = defaultdict(list)
    for row, name in enumerate(names):
        rows[name.strip().lower()].append(row)
    return rows


class EntropyClassifier(TextClassifier):
    """Picks the class whose training text best predicts a text's characters.

    h = N_target log2(N_history) / sum(L_i), where L_i is one more than the longest match of the
    target from position i anywhere in the history. The confidence is the first class's h less
    the second's.

    Given `domains`, a text is compared with its own domain's histories, if each class has
    `min_domain_characters` there, and otherwise with all domains together. The histories are
    the training texts themselves, kept in `training_text_` by domain and class.
    """

    def __init__(self, min_domain_characters: int = 20_000) -> None:
        self.min_domain_characters = min_domain_characters

    def fit(self, X: Iterable[str], y: Iterable[Any], domains: Iterable[str] | None = None) -> Self:
        """Learn from texts, their labels and, if known, their domains."""
        self._fit(*self._checked(X, y), domains)
        self._build()
        return self

    def entropies(self, X: Iterable[str], domains: Iterable[str] | None = None) -> Array:
        """Return each text's entropy rate under each class, in bits per character."""
        check_is_fitted(self)
        texts = as_texts(X)
        rates = np.zeros((len(texts), 2))
        for domain, rows in _rows_by_domain(domains, len(texts)).items():
            measure = partial(_rates, self._histories(domain))
            rates[rows] = in_threads(measure, [texts[row] for row in rows], _CHUNK)
        return rates

    def decision_function(self, X: Iterable[str], domains: Iterable[str] | None = None) -> Array:
        """Return the confidence for each text, above 0 for `classes_[1]`."""
        return -np.diff(self.entropies(X, domains))[:, 0]

    def predict(self, X: Iterable[str], domains: Iterable[str] | None = None) -> Array:
        """Return each text's class; a tie goes to the first."""
        second = self.decision_function(X, domains) > 0
        return self.classes_[second.astype(int)]

    def _fit(self, texts: list[str], positive: Array, domains: Iterable[str] | None = None) -> None:
        self.training_text_ = {
            domain: [[texts[row] for row in rows if positive[row] == side] for side in (0, 1)]
            for domain, rows in _rows_by_domain(domains, len(texts)).items()
        }

    def _build(self) -> None:
        self._indexes: dict[str, list[History]] = {}
        self._own = {
            domain
            for domain, sides in self.training_text_.items()
            if len(self.training_text_) > 1
            and all(sum(map(len, side)) >= max(self.min_domain_characters, 1) for side in sides)
        }

    def _histories(self, domain: str) -> list[History]:
        """Return a domain's two indexes, which are built on first use and kept."""
        key = domain if domain in self._own else _ALL
        if key not in self._indexes:
            pooled = [sides for name, sides in self.training_text_.items() if key in (name, _ALL)]
            self._indexes[key] = [
                History([text for sides in pooled for text in sides[side]]) for side in (0, 1)
            ]
        return self._indexes[key]

    def _score(self, texts: list[str]) -> Array:
        return self.decision_function(texts)


def _rates(histories: list[History], texts: Sequence[str]) -> Array:
    targets = Targets(texts)
    return np.column_stack([history.entropy(targets) for history in histories])
