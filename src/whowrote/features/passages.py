"""Stretches of a batch that are measured as a whole: its documents, or windows over them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from whowrote.arrays import Array, bounds_of, owners
from whowrote.dataset import Dataset
from whowrote.features.parsing import Parse, parse
from whowrote.text.batch import Batch
from whowrote.text.tokens import FUNCTION, NUMBER, WORD

# About what fits into RoBERTa's 512 tokens.
WINDOW_WORDS = 350


def ratio(amount: Array, unit: Array) -> Array:
    """Divide, giving NaN where there is nothing to divide by."""
    return np.divide(amount, unit, out=np.full(len(amount), np.nan), where=unit > 0)


class Words(NamedTuple):
    """A bag of words for each passage."""

    types: list[str]  # the distinct words, lower-cased
    type_of: Array  # for each occurrence
    passage_of: Array
    passages: int

    def total(self, by_type: list[bool] | list[int] | Array | None = None) -> Array:
        """Sum a value of each word over each passage; without one, count the words."""
        weights = None if by_type is None else np.asarray(by_type, np.float64)[self.type_of]
        return np.bincount(self.passage_of, weights, self.passages).astype(np.float64)

    def mean(self, by_type: list[bool] | list[int] | Array) -> Array:
        """Average a value of each word over each passage."""
        return ratio(self.total(by_type), self.total())


@dataclass(frozen=True)
class Passages:
    """Groups of a batch's sentences. What several features need is computed once."""

    batch: Batch
    of_sentence: Array
    count: int

    @classmethod
    def documents(cls, batch: Batch) -> Self:
        """Return one passage for each document."""
        return cls(batch, batch.document_of, len(batch))

    @classmethod
    def windows(cls, batch: Batch, words: int) -> Self:
        """Cut each document between sentences into the fewest even windows of about `words`.

        Unjudged sentences get windows of their own, so that a quotation or a template does not
        colour the prose around it.
        """
        strand = 2 * batch.document_of + batch.screening.judged
        order = np.argsort(strand, kind="stable")
        strand, sizes = strand[order], batch.words[order].clip(1)
        totals = np.bincount(strand, sizes).astype(np.int64)
        counts = -(-totals // words)
        middles = np.cumsum(sizes) - sizes / 2 - bounds_of(totals)[strand]
        window = bounds_of(counts)[strand] + (middles * counts[strand] // totals[strand])
        used, numbers = np.unique(window, return_inverse=True)
        return cls(batch, numbers[np.argsort(order)], len(used))

    def total(self, by_sentence: list[int] | Array) -> Array:
        """Sum a value of each sentence over each passage."""
        return np.bincount(self.of_sentence, by_sentence, self.count).astype(np.float64)

    @cached_property
    def sentence_counts(self) -> Array:
        return self.total(np.ones(len(self.of_sentence)))

    @cached_property
    def first_sentences(self) -> Array:
        """Each window's first sentence."""
        return np.unique(self.of_sentence, return_index=True)[1]

    @cached_property
    def texts(self) -> list[str]:
        """Each passage's cleaned text."""
        parts: list[list[str]] = [[] for _ in range(self.count)]
        for passage, text in zip(self.of_sentence.tolist(), self.batch.sentence_texts, strict=True):
            parts[passage].append(text)
        return [" ".join(sentences) for sentences in parts]

    @cached_property
    def parses(self) -> list[Parse]:
        """Each sentence's parse."""
        return self.batch.annotate("parse", self.batch.sentence_texts, parse)

    @cached_property
    def words(self) -> Words:
        return self._words(self.batch.tokens.flags & WORD != 0)

    @cached_property
    def content_words(self) -> Words:
        """The words that are neither function words nor numbers."""
        return self._words(self.batch.tokens.flags & (WORD | FUNCTION | NUMBER) == WORD)

    @cached_property
    def content_lemmas(self) -> Words:
        numbers: dict[str, int] = {}
        lemmas = [parsed.content_lemmas for parsed in self.parses]
        type_of = [numbers.setdefault(lemma, len(numbers)) for some in lemmas for lemma in some]
        passage_of = self.of_sentence[owners(bounds_of(map(len, lemmas)))]
        return Words(list(numbers), np.array(type_of, np.int64), passage_of, self.count)

    def _words(self, chosen: Array) -> Words:
        tokens, cleaned = self.batch.tokens, self.batch.cleaned
        _, firsts, type_of = np.unique(tokens.hashes[chosen], True, True)
        spans = zip(
            tokens.start[chosen][firsts].tolist(), tokens.end[chosen][firsts].tolist(), strict=True
        )
        types = [cleaned.decode(start, end).lower() for start, end in spans]
        passage_of = self.of_sentence[owners(self.batch.sentences.tokens)][chosen]
        return Words(types, type_of, passage_of, self.count)


def labelled_windows(data: Dataset, words: int) -> tuple[Passages, Array, Array]:
    """Return the data's windows, the numbers of those fit to learn from, and the labels of those.

    Unjudged windows count only in a document that has no others.
    """
    batch = data.batch
    windows = Passages.windows(batch, words)
    usable = batch.screening.judged | (batch.screening.judged_words == 0)[batch.document_of]
    rows = np.flatnonzero(windows.total(batch.words * usable))
    machine = 2 * windows.total(batch.words * data.sentence_labels) > windows.total(batch.words)
    return windows, rows, machine[rows]
