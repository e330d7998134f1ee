"""Parts of speech and dependency trees."""

import numpy as np

from whowrote.arrays import Columns
from whowrote.features.passages import Passages, ratio

# The paper's coarse tag set, in terms of Universal Dependencies.
_CLASSES = {
    "verbs": ("VERB", "AUX"),
    "nouns": ("NOUN", "PROPN"),
    "adjectives": ("ADJ",),
    "adverbs": ("ADV",),
    "pronouns": ("PRON",),
    "determiners": ("DET",),
    "adpositions": ("ADP", "SCONJ"),
    "numerals": ("NUM",),
    "conjunctions": ("CCONJ",),
}
_ALSO_PER_CONTENT_WORD = ("adverbs", "pronouns", "determiners", "conjunctions")


def syntax_features(passages: Passages) -> Columns:
    """Return the shares of word classes, the depths of the trees and the rate of passives."""
    parses, sentences = passages.parses, passages.sentence_counts
    counts = {
        name: passages.total([sum(map(parsed.universal_tags.count, tags)) for parsed in parses])
        for name, tags in _CLASSES.items()
    }
    words, content_words = passages.words.total(), passages.content_words.total()
    depths = np.array([parsed.depth for parsed in parses], np.float64)
    deepest = np.full(passages.count, np.nan)
    np.fmax.at(deepest, passages.of_sentence, depths)
    passives = passages.total([parsed.passives for parsed in parses])
    return {
        **{f"{name}_per_word": ratio(count, words) for name, count in counts.items()},
        **{
            f"{name}_per_content_word": ratio(counts[name], content_words)
            for name in _ALSO_PER_CONTENT_WORD
        },
        "adjectives_per_noun": ratio(counts["adjectives"], counts["nouns"]),
        "verbs_per_noun": ratio(counts["verbs"], counts["nouns"]),
        "max_tree_depth": deepest,
        "mean_tree_depth": ratio(passages.total(depths), sentences),
        "passives_per_sentence": ratio(passives, sentences),
    }
