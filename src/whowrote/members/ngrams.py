"""A linear model over hashed word, sentence-pattern and character n-grams."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from whowrote.arrays import Array, Columns, kernel, owners
from whowrote.curation.weights import balanced
from whowrote.dataset import Dataset
from whowrote.parts import Member, Phrases
from whowrote.text.batch import Batch
from whowrote.text.tokens import CAPITAL, FUNCTION, HASHED_AS, WORD

# How many tokens each of a token's word features spans, counting back from it. Its character
# n-grams follow these, and are credited to the token alone.
_REACH = (1, 2, 3, 3, 3, 4)
_WORD_FEATURES = len(_REACH)
_MIXERS = np.array(
    [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xA0761D6478BD642F], np.uint64
)
_Text = tuple[Array, Array, Array, Array, Array, Array]


@dataclass(eq=False)
class NGrams(Member):
    """Trained by AdaGrad on random crops; the column is a sentence's summed weight per word."""

    name: ClassVar[str] = "ngrams"
    bits: int = 22
    crops_per_text: int = 8
    rate: float = 0.1

    def fit(self, data: Dataset) -> Self:
        random, batch = np.random.default_rng(0), data.batch
        chance = balanced(data) * (np.diff(batch.sentences.bounds) > 0)
        count = max(self.crops_per_text * len(data), 5000)
        rows = random.choice(len(data), count, p=chance / chance.sum())
        first, last = _crops(data, rows, np.exp(random.uniform(2.5, 5.5, count)), random)
        state = np.zeros((1 << self.bits, 2), np.float32)
        state[:, 1] = 1e-3
        room = _room(batch, first, last)
        _learn(_text(batch), first, last, data.sentence_labels, self.rate, state, self.bits, *room)
        self.scale_ = np.array(max(np.quantile(np.abs(state[:, 0]), 1 - 1e-5), 1e-3) / 127)
        self.weights_ = np.round(state[:, 0] / self.scale_).clip(-127, 127).astype(np.int8)
        return self

    def columns(self, batch: Batch) -> Columns:
        sums = np.zeros(len(batch.sentences), np.int64)
        first = np.arange(len(sums))
        _score(_text(batch), self.weights_, self.bits, *_room(batch, first, first + 1), sums)
        return {"score": sums * self.scale_ / np.maximum(batch.words, 1)}

    def phrases(self, batch: Batch, column: str) -> Phrases:
        tokens, sentences = batch.tokens, batch.sentences
        buckets, marks = _room(batch, np.array([0]), np.array([len(sentences)]))
        size = _hash(_text(batch), 0, len(sentences), self.bits, buckets, marks)
        marks = np.append(marks[: len(tokens.start)], size)
        weights = self.weights_[buckets[:size]].astype(np.int64)
        by_reach = np.zeros((len(tokens.start), max(_REACH)))
        by_reach[:, 0] = np.add.reduceat(weights, marks[:-1])
        for slot, reach in enumerate(_REACH):
            by_reach[:, reach - 1] += weights[marks[:-1] + slot]
            by_reach[:, 0] -= weights[marks[:-1] + slot]
        token, back = np.nonzero(by_reach)
        sentence = owners(sentences.tokens)[token]
        starts = tokens.start[np.maximum(token - back, sentences.tokens[sentence])]
        text = "".join(batch.clean_texts)
        spans = zip(starts.tolist(), tokens.end[token].tolist(), strict=True)
        values = by_reach[token, back] * self.scale_ / np.maximum(batch.words[sentence], 1)
        return Phrases(sentence, [text[start:end].lower() for start, end in spans], values)


@dataclass(eq=False)
class OwnNGrams(NGrams):
    """The same, fitted to a user's data beside the shipped one."""

    name: ClassVar[str] = "own_ngrams"
    bits: int = 20


def _text(batch: Batch) -> _Text:
    tokens = batch.tokens
    columns = tokens.start, tokens.end, tokens.hashes, tokens.flags
    return batch.cleaned.codes, *columns, batch.sentences.tokens


def _room(batch: Batch, first: Array, last: Array) -> tuple[Array, Array]:
    """Return buffers that hold the features of the largest of these runs of sentences."""
    starts = np.append(batch.tokens.start, len(batch.cleaned.codes))
    low, high = batch.sentences.tokens[first], batch.sentences.tokens[last]
    tokens, chars = (high - low).max(initial=0), (starts[high] - starts[low]).max(initial=0)
    return np.empty((_WORD_FEATURES + 1) * tokens + chars, np.uint32), np.empty(tokens, np.int64)


def _crops(
    data: Dataset, rows: Array, words: Array, random: np.random.Generator
) -> tuple[Array, Array]:
    """Return a run of same-label sentences, of about so many words, from each row."""
    bounds, labels = data.batch.sentences.bounds, data.sentence_labels
    edges = np.union1d(bounds, 1 + np.flatnonzero(labels[1:] != labels[:-1]))
    middle = random.integers(bounds[rows], bounds[rows + 1])
    run = np.searchsorted(edges, middle, "right")
    before = np.cumsum(data.batch.words) - data.batch.words / 2
    first = np.searchsorted(before, before[middle] - words / 2).clip(edges[run - 1], middle)
    last = np.searchsorted(before, before[middle] + words / 2).clip(middle + 1, edges[run])
    return first, last


@kernel
def _hash(text: _Text, first: int, last: int, bits: int, buckets: Array, marks: Array) -> int:
    """Write the features of a run of sentences; `marks` gets where each token's begin."""
    codes, starts, ends, hashes, flags, sentences = text
    shift, size = np.uint64(64 - bits), 0
    a, b, c, d = _MIXERS[0], _MIXERS[1], _MIXERS[2], _MIXERS[3]
    for sentence in range(first, last):
        word1 = word2 = shape1 = shape2 = shape3 = a
        letters = np.uint64(0)
        for token in range(sentences[sentence], sentences[sentence + 1]):
            marks[token - sentences[first]] = size
            word = shape = hashes[token]
            # A content word's shape is its last letter or so: grammar without the topic.
            if flags[token] & (WORD | FUNCTION) == WORD:
                ending = codes[ends[token] - 1] | 32
                known = ending == 115 or ending == 100 or ending == 103 or ending == 121
                shape = np.uint64(ending if known else 1) * b
                if flags[token] & CAPITAL and token > sentences[sentence]:
                    shape = c
            pattern = (shape + shape1 * b + shape2 * c) * d
            buckets[size] = (word * a) >> shift
            buckets[size + 1] = ((word + word1 * b) * a) >> shift
            buckets[size + 2] = ((word + word1 * c + word2 * d) * a) >> shift
            buckets[size + 3] = ((word + word2 * a) * b) >> shift
            buckets[size + 4] = pattern >> shift
            buckets[size + 5] = ((pattern + shape3 * a) * c) >> shift
            size += _WORD_FEATURES
            word1, word2, shape1, shape2, shape3 = word, word1, shape, shape1, shape2
            for at in range(starts[token], ends[token] + 1):
                code = HASHED_AS[codes[at] & 127] if at < ends[token] else 32
                letters = (letters << np.uint64(8) | np.uint64(code)) & np.uint64(0xFFFFFFFFFF)
                buckets[size] = (letters * d) >> shift
                size += 1
    return size


@kernel
def _score(
    text: _Text, weights: Array, bits: int, buckets: Array, marks: Array, sums: Array
) -> None:
    for sentence in range(len(sums)):
        total = 0
        for feature in range(_hash(text, sentence, sentence + 1, bits, buckets, marks)):
            total += weights[buckets[feature]]
        sums[sentence] = total


@kernel
def _learn(
    text: _Text,
    first: Array,
    last: Array,
    labels: Array,
    rate: float,
    state: Array,
    bits: int,
    buckets: Array,
    marks: Array,
) -> None:
    """Run AdaGrad; `state` holds each bucket's weight and its summed squared gradient."""
    for crop in range(len(first)):
        size = _hash(text, first[crop], last[crop], bits, buckets, marks)
        scale, total = 1 / np.sqrt(size + 1), 0.0
        for feature in range(size):
            total += state[buckets[feature], 0]
        error = 1 / (1 + np.exp(-total * scale)) - labels[first[crop]]
        gradient = np.float32(error * scale)
        for feature in range(size):
            bucket = buckets[feature]
            state[bucket, 1] += gradient * gradient
            state[bucket, 0] -= np.float32(rate) * gradient / np.sqrt(state[bucket, 1])
