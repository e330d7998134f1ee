"""The two kinds of part that every model is made of."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from whowrote.arrays import Array, Columns
from whowrote.dataset import Dataset
from whowrote.text.batch import Batch


@dataclass(eq=False)
class Part:
    """A dataclass whose fields are JSON settings and whose learned state ends in `_`.

    `name` is the part's key in `whowrote.store.PARTS` and its folder in a saved model.
    """

    name: ClassVar[str]

    def settings(self) -> dict[str, Any]:
        """Return the constructor's arguments."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def save(self, folder: Path) -> None:
        """Write the learned arrays. A part with other state extends this and `restore`."""
        for name, value in vars(self).items():
            if name.endswith("_") and isinstance(value, np.ndarray):
                np.save(folder / f"{name[:-1]}.npy", value, allow_pickle=False)

    def restore(self, folder: Path) -> None:
        """Read what `save` wrote."""
        for file in folder.glob("*.npy"):
            setattr(self, f"{file.stem}_", np.load(file, allow_pickle=False))

    def notes(self) -> list[str]:
        """Return what the model card should say of this part."""
        return []


class Phrases(NamedTuple):
    """Terms that add up, sentence by sentence, to one of a member's columns."""

    sentence: Array  # in rising order
    first: Array  # the first and the last token
    last: Array
    values: Array


@dataclass(eq=False)
class Member(Part, ABC):
    """A judge: learns from labelled texts, and gives named columns with a row per sentence."""

    # False for a member that is too costly to fit twice: the fit of the one fold is kept.
    refit: ClassVar[bool] = True
    # True for one whose columns are plain features, which evidence lists by their names.
    features: ClassVar[bool] = False

    def fit(self, data: Dataset) -> Self:
        """Learn from the data. State is rebound, never changed in place: copies are shallow."""
        return self

    @abstractmethod
    def columns(self, batch: Batch) -> Columns:
        """Return columns whose values for a document do not depend on its batch-mates."""

    def phrases(self, batch: Batch, column: str) -> Phrases | None:
        """Break a column down into phrases, if it is a sum over them."""
        return None


class Judgement(NamedTuple):
    """A combiner's figures for each sentence."""

    logit: Array  # a passage is scored by the mean of these over its words
    probability: Array


@dataclass(eq=False)
class Combiner(Part, ABC):
    """Turns the members' columns, named `member.column`, into one judgement."""

    # True if it can memorise its data: thresholds then come from its out-of-fold judgements.
    flexible: ClassVar[bool] = True

    @abstractmethod
    def fit(self, columns: Columns, data: Dataset) -> Self:
        """Learn from columns made by members that never saw this data."""

    @abstractmethod
    def combine(self, columns: Columns, batch: Batch) -> Judgement:
        """Judge each sentence."""

    def terms(self, columns: Columns) -> dict[str, tuple[float, float]] | None:
        """If `logit` is linear, return each column's (weight, centre); the rest is constant."""
        return None
