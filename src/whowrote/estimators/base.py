"""What the text estimators share: checks on their input, and state that saves without pickle."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from whowrote.arrays import Array
from whowrote.errors import InputError


def as_texts(texts: Iterable[str]) -> list[str]:
    """Return the input as a list, having checked that it holds strings."""
    if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
        raise InputError("Expected a list or a single column of texts.")
    listed = list(texts)
    for row, text in enumerate(listed):
        if not isinstance(text, str):
            raise InputError(f"Row {row} is {type(text).__name__}, not text. Drop or fill it.")
    return listed


class TextEstimator(BaseEstimator):
    """An estimator whose learned state is arrays and JSON values, with names that end in `_`."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def save(self, folder: Path) -> None:
        """Write each piece of learned state to a file of its name."""
        for name, value in vars(self).items():
            if name.endswith("_") and isinstance(value, np.ndarray):
                np.save(folder / f"{name[:-1]}.npy", value, allow_pickle=False)
            elif name.endswith("_"):
                (folder / f"{name[:-1]}.json").write_text(json.dumps(value), "utf-8")

    def restore(self, folder: Path) -> Self:
        """Read what `save` wrote."""
        for file in folder.glob("*.npy"):
            setattr(self, f"{file.stem}_", np.load(file, allow_pickle=False))
        for file in folder.glob("*.json"):
            setattr(self, f"{file.stem}_", json.loads(file.read_bytes()))
        self._build()
        return self

    def _build(self) -> None:
        """Derive from the learned state whatever is not saved, such as an index."""


class TextClassifier(ClassifierMixin, TextEstimator, ABC):
    """Tells two classes of text apart. The second, in sorted order, has the positive scores."""

    def fit(self, X: Iterable[str], y: Iterable[Any]) -> Self:
        """Learn from texts and their labels."""
        self._fit(*self._checked(X, y))
        self._build()
        return self

    def decision_function(self, X: Iterable[str]) -> Array:
        """Return the confidence for each text, above 0 for `classes_[1]`."""
        check_is_fitted(self)
        texts = as_texts(X)
        return self._score(texts) if texts else np.zeros(0)

    def predict(self, X: Iterable[str]) -> Array:
        """Return each text's class; a tie goes to the first."""
        second = self.decision_function(X) > 0
        return self.classes_[second.astype(int)]

    def _checked(self, X: Iterable[str], y: Iterable[Any]) -> tuple[list[str], Array]:
        texts, labels = as_texts(X), np.array(list(y))
        if len(texts) != len(labels):
            raise InputError(f"There are {len(texts)} texts but {len(labels)} labels.")
        classes = np.unique(labels)
        if len(classes) != 2:
            raise InputError(
                f"Training needs exactly two classes, such as human and machine, "
                f"but the labels are {classes[:10].tolist()}."
            )
        self.classes_ = classes
        return texts, labels == classes[1]

    @abstractmethod
    def _fit(self, texts: list[str], positive: Array) -> None: ...

    @abstractmethod
    def _score(self, texts: list[str]) -> Array: ...


def require_texts(count: int, least: int, purpose: str) -> None:
    """Raise an error unless there are enough training texts."""
    if count < least:
        raise InputError(f"{purpose} needs at least {least} training texts, but there are {count}.")
