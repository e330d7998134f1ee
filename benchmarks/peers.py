"""Other detectors, as their makers publish them. Each returns a machine-likeness per text."""

from collections.abc import Callable, Sequence
from functools import cache

Peer = Callable[[Sequence[str]], list[float]]


@cache
def roberta() -> Peer:
    """Return `roberta-base-openai-detector` in a pipeline; it reads the first 512 tokens."""
    from transformers import pipeline

    classify = pipeline("text-classification", "openai-community/roberta-base-openai-detector")

    def score(texts: Sequence[str]) -> list[float]:
        outputs = classify(list(texts), truncation=True, top_k=None, function_to_apply="none")
        return [sum(o["score"] * (1 if o["label"] == "Fake" else -1) for o in x) for x in outputs]

    return score


@cache
def zippy() -> Peer:
    """Return zippy's zlib engine."""
    from zippy.zippy import CompressionEngine, Zippy

    detector = Zippy(CompressionEngine.ZLIB).detector

    def score(texts: Sequence[str]) -> list[float]:
        outputs = (detector.score_text(text) or ("Human", 0.0) for text in texts)
        return [abs(size) * (1 if label == "AI" else -1) for label, size in outputs]

    return score
