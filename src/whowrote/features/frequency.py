"""How common a passage's content words are in a body of human writing."""

import numpy as np

from whowrote.arrays import Columns
from whowrote.features.passages import Passages, ratio

_FREQUENT = 12


def count_content_words(passages: Passages, chosen: np.ndarray) -> dict[str, int]:
    """Return how often each content word occurs in the chosen passages."""
    words = passages.content_words
    counts = np.bincount(words.type_of[chosen[words.passage_of]], minlength=len(words.types))
    return {word: count for word, count in zip(words.types, counts.tolist(), strict=True) if count}


def frequency_features(passages: Passages, reference: dict[str, int]) -> Columns:
    """Return the frequency features. The mean is over the words that the reference has."""
    words = passages.content_words
    counts = np.array([reference.get(word, 0) for word in words.types])
    return {
        "mean_log_frequency": ratio(words.total(np.log(counts.clip(1))), words.total(counts > 0)),
        "frequent_word_share": words.mean(counts >= _FREQUENT),
        "reference_hapax_share": words.mean(counts == 1),
        "reference_hapaxes": words.total(counts == 1),
    }
