"""Counts of words, letters and punctuation marks."""

import numpy as np

from whowrote.arrays import Columns
from whowrote.features.passages import Passages, ratio
from whowrote.features.readability import readability

_NEGATIONS = frozenset(["no", "not", "never", "none", "nobody", "nothing", "neither"])


def count_features(passages: Passages) -> Columns:
    """Return the counts. A hapax is a word that occurs once in the passage."""
    words = passages.words
    size, kinds = words.total(), max(len(words.types), 1)
    pairs, repeats = np.unique(words.passage_of * kinds + words.type_of, return_counts=True)
    unique = np.bincount(pairs // kinds, minlength=passages.count)
    tokens = passages.total(np.diff(passages.batch.sentences.tokens))
    ease = readability(passages.texts)["flesch_reading_ease"]
    return {
        "words_per_sentence": ratio(size, passages.sentence_counts),
        "punctuation_per_word": ratio(tokens - size, size),
        "type_token_ratio": ratio(unique, size),
        "unique_words": unique.astype(np.float64),
        "word_length": words.mean([len(word) for word in words.types]),
        "vowels_per_word": words.mean([sum(map(word.count, "aeiou")) for word in words.types]),
        "content_word_share": ratio(passages.content_words.total(), size),
        "hapaxes": np.bincount(pairs // kinds, repeats == 1, passages.count).astype(np.float64),
        "negations": words.total([word in _NEGATIONS for word in words.types]),
        "flesch_reading_ease": np.where(size > 0, ease, np.nan),
    }


def readability_features(passages: Passages) -> Columns:
    """Return the 21 readability metrics."""
    defined = passages.total(passages.batch.words) > 0
    metrics = readability(passages.texts)
    return {name: np.where(defined, values, np.nan) for name, values in metrics.items()}
