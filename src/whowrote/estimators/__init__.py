"""The papers' models and features as scikit-learn estimators over plain strings."""

from whowrote.estimators.delta import DeltaClassifier
from whowrote.estimators.entropy import EntropyClassifier
from whowrote.estimators.linguistic import LinguisticFeatures
from whowrote.estimators.part_of_speech import PartOfSpeechClassifier
from whowrote.estimators.readability import ReadabilityClassifier
from whowrote.estimators.word_counts import WordCountsClassifier

__all__ = [
    "DeltaClassifier",
    "EntropyClassifier",
    "LinguisticFeatures",
    "PartOfSpeechClassifier",
    "ReadabilityClassifier",
    "WordCountsClassifier",
]
