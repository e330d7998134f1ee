"""Scores a document by its most machine-like passage, which may be the whole of it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from whowrote.arrays import Array, kernel, segment_means, segment_sums

_WINDOW_WORDS = np.array([50.0, 100.0, 200.0, 400.0, 800.0, 1600.0])
# Every long text has a worst passage; it speaks for the text only if it is remarkable in itself.
_REMARKABLE = 2.0
# At the full price, a few machine-written pages in a long document would seldom be found.
_LONG_WORDS, _LONG_PRICE = 800.0, 0.4


class Scan(NamedTuple):
    """The outcome of trying every passage."""

    z: Array  # per document
    best: Array  # per document: the first and past-the-last sentence of its best passage
    peak: Array  # per sentence: the best z of a passage that holds it


@dataclass(frozen=True)
class Scale:
    """Standardises a passage's mean log-odds against people's passages of its length.

        z = (mean - centre) / sqrt(between + within / words) - search * log(total / words)

    The last term is the price of having searched a long document for a short passage. From
    `_LONG_WORDS` on, a passage pays only the share `_LONG_PRICE` of it.
    """

    centre: float
    between: float
    within: float
    search: float = 0.6

    @classmethod
    def fit(cls, logits: Array, words: Array, bounds: Array, weights: Array) -> Self:
        """Fit to human documents; `weights` is 0 for the others."""
        means, totals = segment_means(logits, words, bounds), segment_sums(words, bounds)
        centre = np.average(means, weights=weights)
        deviations = logits - np.repeat(means, np.diff(bounds))
        freedom = np.maximum(segment_sums(words > 0, bounds) - 1, 0)
        within = weights @ segment_sums(words * deviations**2, bounds) / (weights @ freedom + 1e-9)
        total = np.average((means - centre) ** 2, weights=weights)
        between = total - within * np.average(1 / np.maximum(totals, 1), weights=weights)
        return cls(float(centre), float(max(between, total / 4, 1e-6)), float(within))

    def slope(self, words: Array) -> Array:
        """Return what a unit of mean log-odds adds to the z of a passage of this length."""
        return (self.between + self.within / np.maximum(words, 1)) ** -0.5

    def offset(self, words: Array) -> Array:
        """Return what turns a document's z into its score, which is 0 at even odds."""
        return self.centre * self.slope(words) * (words > 0)

    def scan(self, logits: Array, words: Array, bounds: Array) -> Scan:
        """Score every document. A sentence given 0 words plays no part."""
        documents = len(bounds) - 1
        scan = Scan(
            np.zeros(documents), np.zeros((documents, 2), np.int64), np.full(len(logits), -np.inf)
        )
        sums = np.zeros((2, np.diff(bounds).max(initial=0) + 1))
        settings = self.between, self.within, self.search
        _scan(logits - self.centre, words.astype(float), bounds, *settings, sums, *scan)
        return scan


@kernel
def _scan(
    logits: Array,
    words: Array,
    bounds: Array,
    between: float,
    within: float,
    search: float,
    sums: Array,
    scores: Array,
    best: Array,
    peak: Array,
) -> None:
    for document in range(len(bounds) - 1):
        base = bounds[document]
        count = bounds[document + 1] - base
        for at in range(count):
            sums[0, at + 1] = sums[0, at] + words[base + at]
            sums[1, at + 1] = sums[1, at] + words[base + at] * logits[base + at]
        total, top = sums[0, count], -np.inf
        best[document, 0] = best[document, 1] = base
        if total == 0:
            continue
        for window in range(len(_WINDOW_WORDS) + 1):
            size = _WINDOW_WORDS[window - 1] if window else total
            price, end = search * (_LONG_PRICE if size >= _LONG_WORDS else 1.0), 0
            for start in range(count):
                while end < count and sums[0, end] - sums[0, start] < size:
                    end += 1
                length = sums[0, end] - sums[0, start]
                if length < size:
                    break
                mean = (sums[1, end] - sums[1, start]) / length
                score = mean / np.sqrt(between + within / length) - price * np.log(total / length)
                if words[base + start] == 0 or (window and score < _REMARKABLE):
                    continue
                if score > top:
                    top, best[document, 0], best[document, 1] = score, base + start, base + end
                for at in range(base + start, base + end):
                    peak[at] = max(peak[at], score)
        scores[document] = top
