"""Emotion, sentiment, formality and toxicity, as judged by published classifiers."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from whowrote.arrays import Columns
from whowrote.errors import ModelError
from whowrote.features.passages import Passages

if TYPE_CHECKING:
    from whowrote.features.classifier import SequenceClassifier

STYLE_MODELS = {
    "emotion": "j-hartmann/emotion-english-distilroberta-base",
    "sentiment": "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    "formality": "s-nlp/roberta-base-formality-ranker",
    "toxicity": "s-nlp/roberta_toxicity_classifier",
}


@cache
def style_classifier(family: str, model: str) -> "SequenceClassifier":
    """Load a family's classifier, once."""
    from whowrote.features.classifier import SequenceClassifier

    try:
        classifier = SequenceClassifier(model)
    except ModelError as error:
        raise ModelError(f"{error} Or leave the '{family}' family out.") from error
    if not classifier.trained:
        raise ModelError(f"{model} has no trained classification head, so cannot judge {family}.")
    return classifier


def style_features(passages: Passages, family: str, model: str) -> Columns:
    """Return the model's logit for each of its labels."""
    classifier = style_classifier(family, model)
    filled = np.flatnonzero([bool(text) for text in passages.texts])
    readings = passages.batch.annotate(
        f"style {model}",
        [passages.texts[row] for row in filled],
        lambda texts: [logits for logits, _ in classifier.read(texts)],
    )
    logits = np.full((passages.count, len(classifier.labels)), np.nan)
    logits[filled] = np.reshape(readings, (-1, len(classifier.labels)))
    return {f"{family}_{label}": logits[:, at] for at, label in enumerate(classifier.labels)}
