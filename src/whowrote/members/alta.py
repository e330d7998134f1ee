"""The ALTA 2024 paper's five models, each judging one sentence at a time."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from whowrote import estimators
from whowrote.arrays import Columns
from whowrote.dataset import Dataset
from whowrote.estimators.base import TextClassifier
from whowrote.features.parsing import penn_tags
from whowrote.parts import Member
from whowrote.text.batch import Batch


@dataclass(eq=False)
class EstimatorMember(Member):
    """A member made of a `TextClassifier`, whose decision function is its `confidence`."""

    estimator: ClassVar[type[TextClassifier]]

    def fit(self, data: Dataset) -> Self:
        inputs = self._inputs(data.batch)
        self.estimator_ = self._unfitted().fit(y=data.sentence_labels, **inputs)
        return self

    def columns(self, batch: Batch) -> Columns:
        return {"confidence": self.estimator_.decision_function(**self._inputs(batch))}

    def save(self, folder: Path) -> None:
        self.estimator_.save(folder)

    def restore(self, folder: Path) -> None:
        self.estimator_ = self._unfitted().restore(folder)

    def _unfitted(self) -> TextClassifier:
        return self.estimator(**self.settings())

    def _inputs(self, batch: Batch) -> dict[str, Any]:
        return {"X": batch.sentence_texts}


@dataclass(eq=False)
class WordCounts(EstimatorMember):
    """TF-IDF with naive Bayes."""

    name = "word_counts"
    estimator = estimators.WordCountsClassifier
    max_features: int = 27_000

    def notes(self) -> list[str]:
        return ["`words.json` lists the commonest words of the training texts."]


@dataclass(eq=False)
class Delta(EstimatorMember):
    """Burrows' Delta."""

    name = "delta"
    estimator = estimators.DeltaClassifier
    n_words: int = 10


@dataclass(eq=False)
class Readability(EstimatorMember):
    """Nearest neighbours by readability."""

    name = "readability"
    estimator = estimators.ReadabilityClassifier
    n_components: int = 7
    n_neighbors: int = 5


@dataclass(eq=False)
class PartOfSpeech(EstimatorMember):
    """Nearest neighbours by Penn tags."""

    name = "part_of_speech"
    n_neighbors: int = 3

    def _unfitted(self) -> TextClassifier:
        return estimators.PartOfSpeechClassifier(self.n_neighbors, tagged=True)

    def _inputs(self, batch: Batch) -> dict[str, Any]:
        return {"X": batch.annotate("penn tags", batch.sentence_texts, penn_tags)}


@dataclass(eq=False)
class Entropy(EstimatorMember):
    """Cross-parsed entropy, against each domain's own histories if `by_domain`."""

    name = "entropy"
    by_domain: bool = True

    def notes(self) -> list[str]:
        return [
            "**This model holds its training text**, readable by anyone, in "
            "`entropy/training_text.json`. Share the folder only where you may share that text."
        ]

    def _unfitted(self) -> TextClassifier:
        return estimators.EntropyClassifier()

    def _inputs(self, batch: Batch) -> dict[str, Any]:
        domains = [batch.domains[document] for document in batch.document_of.tolist()]
        return {"X": batch.sentence_texts, "domains": domains if self.by_domain else None}
