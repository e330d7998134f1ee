"""The linguistic features as a transformer."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from whowrote.arrays import Array, Columns
from whowrote.errors import InputError, UsageError, require
from whowrote.estimators.base import TextEstimator, as_texts
from whowrote.features.counts import count_features, readability_features
from whowrote.features.families import LISTS_OF, SELF_CONTAINED, family_names
from whowrote.features.frequency import count_content_words, frequency_features
from whowrote.features.lexicons import load_lists
from whowrote.features.listed import lemma_features, stem_features, vocabulary_features
from whowrote.features.passages import Passages
from whowrote.features.style import STYLE_MODELS, style_features
from whowrote.features.syntax import syntax_features
from whowrote.text.batch import Batch

_PLAIN = {"counts": count_features, "readability": readability_features, "syntax": syntax_features}
_LISTED = {"vocabulary": vocabulary_features, "stems": stem_features, "lemmas": lemma_features}
_MODULES = {
    "vocabulary": ["wordfreq"],
    "stems": ["nltk"],
    **{family: ["torch", "transformers"] for family in STYLE_MODELS},
}


class LinguisticFeatures(TransformerMixin, TextEstimator):
    """Turns texts into the named features of the chosen `families`; undefined is NaN.

    `lexicons` is a folder of word lists, to use instead of a download. `style_models` replaces
    a family's classifier by another Hub name or folder.
    """

    def __init__(
        self,
        families: str | Sequence[str] = SELF_CONTAINED,
        lexicons: str | None = None,
        style_models: dict[str, str] | None = None,
    ) -> None:
        self.families = families
        self.lexicons = lexicons
        self.style_models = style_models

    def fit(self, X: Iterable[str], y: Iterable[Any] | None = None) -> Self:
        """Load the word lists, and count the words of the texts labelled 0 or "human".

        Without labels, every text is taken to be human.
        """
        texts = as_texts(X)
        labels = [0] * len(texts) if y is None else list(y)
        if len(labels) != len(texts):
            raise InputError(f"There are {len(texts)} texts but {len(labels)} labels.")
        human = np.array([label in (0, "human") for label in labels], bool)
        return self.fit_passages(Passages.documents(Batch(texts)), human)

    def fit_passages(self, passages: Passages, human: Array) -> Self:
        """Fit on passages that are already tokenised."""
        families = family_names(self.families)
        if not families:
            raise UsageError("Choose at least one feature family.")
        self.word_lists_ = load_lists(
            [name for family in families for name in LISTS_OF.get(family, ())], self.lexicons
        )
        self.frequencies_ = count_content_words(passages, human) if "frequency" in families else {}
        if "frequency" in families and not self.frequencies_:
            raise InputError("The 'frequency' family needs human texts to count words in.")
        # This also loads every model, so that a missing one is reported before any long work.
        self.names_ = list(self.measure(Passages.documents(Batch(["Names."]))))
        return self

    def transform(self, X: Iterable[str]) -> Array:
        """Return a row for each text."""
        check_is_fitted(self)
        return np.column_stack(list(self.measure(Passages.documents(Batch(as_texts(X)))).values()))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Return the name of each column."""
        check_is_fitted(self)
        return np.array(self.names_, object)

    def measure(self, passages: Passages) -> Columns:
        """Return the features of passages that are already tokenised, by name."""
        columns: Columns = {}
        for family in family_names(self.families):
            require("fusion", *_MODULES.get(family, ()))
            if family in _PLAIN:
                columns |= _PLAIN[family](passages)
            elif family in _LISTED:
                columns |= _LISTED[family](passages, self.word_lists_)
            elif family == "frequency":
                columns |= frequency_features(passages, self.frequencies_)
            else:
                model = (self.style_models or {}).get(family, STYLE_MODELS[family])
                columns |= style_features(passages, family, model)
        return columns
