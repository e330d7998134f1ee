"""TF-IDF with naive Bayes."""

from collections.abc import Iterable

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import ComplementNB

from whowrote.arrays import Array, sigmoid
from whowrote.errors import InputError
from whowrote.estimators.base import TextClassifier


class WordCountsClassifier(TextClassifier):
    """Complement naive Bayes, smoothed by `alpha`, on the TF-IDF of the commonest words.

    The confidence is the log-odds. `words_` and `weights_` give each word's part in it.
    """

    def __init__(self, max_features: int = 27_000, alpha: float = 1.0) -> None:
        self.max_features = max_features
        self.alpha = alpha

    def predict_proba(self, X: Iterable[str]) -> Array:
        """Return the probability of each class."""
        log_odds = self.decision_function(X)
        return sigmoid(np.column_stack([-log_odds, log_odds]))

    def _fit(self, texts: list[str], positive: Array) -> None:
        vectorizer = TfidfVectorizer(max_features=self.max_features)
        if not any(map(vectorizer.build_analyzer(), texts)):
            raise InputError("The training texts hold no words.")
        bayes = ComplementNB(alpha=self.alpha).fit(vectorizer.fit_transform(texts), positive)
        self.words_ = vectorizer.get_feature_names_out().tolist()
        self.idf_ = vectorizer.idf_
        self.weights_ = bayes.feature_log_prob_[1] - bayes.feature_log_prob_[0]

    def _build(self) -> None:
        self._vectorizer = TfidfVectorizer(vocabulary=self.words_)
        self._vectorizer.idf_ = self.idf_

    def _score(self, texts: list[str]) -> Array:
        return self._vectorizer.transform(texts) @ self.weights_
