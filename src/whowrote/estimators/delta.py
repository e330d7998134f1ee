"""Burrows' Delta."""

import re
from collections import Counter
from itertools import chain, compress

import numpy as np

from whowrote.arrays import Array
from whowrote.errors import InputError
from whowrote.estimators.base import TextClassifier

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


class DeltaClassifier(TextClassifier):
    """Picks the class whose use of the `n_words` commonest words is nearest.

    Each class is pooled into one document, and relative frequencies are z-scored over the two.
    Delta is the mean of |z(text) - z(class)|; the confidence is the first class's Delta less
    the second's.
    """

    def __init__(self, n_words: int = 10) -> None:
        self.n_words = n_words

    def _fit(self, texts: list[str], positive: Array) -> None:
        pools = [
            Counter(chain.from_iterable(map(_words, compress(texts, side))))
            for side in (~positive, positive)
        ]
        if not all(pools):
            raise InputError("The training texts of one class hold no words.")
        self.words_ = [word for word, _ in (pools[0] + pools[1]).most_common(self.n_words)]
        counts = np.array([[pool[word] for word in self.words_] for pool in pools])
        self.frequencies_ = counts / [[pool.total()] for pool in pools]

    def _score(self, texts: list[str]) -> Array:
        frequencies = np.array(
            [
                [words.count(word) / max(len(words), 1) for word in self.words_]
                for words in map(_words, texts)
            ]
        )
        first, second = self.frequencies_
        # The classes' z-scores are -1 and 1, and |z + 1| - |z - 1| is 2z, clipped. In this form
        # a tie is exactly 0, where the subtraction would leave it to rounding.
        spread = np.where(first == second, np.inf, (second - first) / 2)
        return 2 * ((frequencies - (first + second) / 2) / spread).clip(-1, 1).mean(1)
