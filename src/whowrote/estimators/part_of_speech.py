"""Part-of-speech frequencies and nearest neighbours."""

from itertools import chain

import numpy as np

from whowrote.arrays import Array, bounds_of, kernel, owners
from whowrote.errors import ModelError
from whowrote.estimators.base import require_texts
from whowrote.estimators.neighbours import NeighboursClassifier
from whowrote.estimators.threads import in_threads
from whowrote.features.parsing import penn_tags

_BLOCK = 2048


class PartOfSpeechClassifier(NeighboursClassifier):
    """A vote of the `n_neighbors` nearest training texts, by the frequencies of Penn tags.

    Frequencies are scaled to unit length. Among equally near texts the earliest wins. With
    `tagged`, each text is already a string of tags, so that any tagger can replace spaCy.
    """

    def __init__(self, n_neighbors: int = 3, tagged: bool = False) -> None:
        self.n_neighbors = n_neighbors
        self.tagged = tagged

    def _tags(self, texts: list[str]) -> list[list[str]]:
        return [tags.split() for tags in (texts if self.tagged else penn_tags(texts))]

    def _count(self, tagged: list[list[str]]) -> Array:
        numbers = {tag: number for number, tag in enumerate(self.tags_)}
        counts = np.zeros((len(tagged), len(self.tags_) + 1), np.int32)  # the last: unknown tags
        columns = np.array([numbers.get(tag, -1) for tag in chain.from_iterable(tagged)], int)
        np.add.at(counts, (owners(bounds_of(map(len, tagged))), columns), 1)
        return counts[:, :-1]

    def _fit(self, texts: list[str], positive: Array) -> None:
        require_texts(len(texts), self.n_neighbors, "Part of speech")
        tagged = self._tags(texts)
        self.tags_ = sorted(set(chain.from_iterable(tagged)))
        counts = self._count(tagged)
        self.counts_ = counts.T.astype(np.min_scalar_type(counts.max(initial=0)), order="C")
        self.positive_ = positive

    def _build(self) -> None:
        # The kernel checks no bounds.
        tags, texts = self.counts_.shape
        if tags != len(self.tags_) or not 1 <= self.n_neighbors <= texts:
            raise ModelError("The part-of-speech counts do not match their tags or n_neighbors.")
        lengths = np.sqrt(np.square(self.counts_, dtype=np.float32).sum(0))
        self._scales = 1 / lengths.clip(1)

    def _nearest(self, texts: list[str]) -> Array:
        def search(queries: Array) -> Array:
            found = np.zeros((len(queries), self.n_neighbors), np.int64)
            _most_similar(queries, self.counts_, self._scales, found)
            return found

        return in_threads(search, self._count(self._tags(texts)).astype(np.float32), 256)


@kernel
def _most_similar(queries: Array, counts: Array, scales: Array, found: Array) -> None:
    """Find the largest cosines. Products of whole numbers are exact, so ties are real ones."""
    best = np.full(found.shape, -1, np.float32)
    last = found.shape[1] - 1
    for start in range(0, len(scales), _BLOCK):
        block = counts[:, start : start + _BLOCK].astype(np.float32)
        block_scales = scales[start : start + _BLOCK]
        cosines = np.empty(len(block_scales), np.float32)
        for query in range(len(queries)):
            cosines[:] = 0
            for tag in range(len(block)):
                times, row = queries[query, tag], block[tag]
                if times:
                    for text in range(len(cosines)):
                        cosines[text] += times * row[text]
            floor, better = best[query, last], 0
            for text in range(len(cosines)):
                cosines[text] *= block_scales[text]
                better += cosines[text] > floor
            for text in range(len(cosines) if better else 0):
                place = last
                if cosines[text] > best[query, place]:
                    while place and cosines[text] > best[query, place - 1]:
                        best[query, place] = best[query, place - 1]
                        found[query, place] = found[query, place - 1]
                        place -= 1
                    best[query, place], found[query, place] = cosines[text], start + text
