"""Two linear models over hashed n-grams of words and of word shapes."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from whowrote.arrays import MIXERS, Array, Columns, kernel, owners
from whowrote.curation import weights as weighting
from whowrote.dataset import Dataset
from whowrote.parts import Member, Phrases
from whowrote.text.batch import Batch
from whowrote.text.cleaning import ascii_set
from whowrote.text.tokens import CAPITAL, FUNCTION, WORD

# How many tokens each of a token's features is credited to, counting back from it.
_REACH = (1, 2, 3, 3, 3, 4, 2, 2, 1)
_FEATURES = len(_REACH)
_HEADS = ("general", "paired")
_ENDINGS = ascii_set("sdgy")  # plurals, -ed, -ing and -ly, near enough
_RATE = 0.3
_Text = tuple[Array, Array, Array, Array, Array]


@dataclass(eq=False)
class NGrams(Member):
    """Logistic regressions on random crops. A column is a sentence's summed weight per word.

    `general` learns from long crops of every text. `paired` learns from short crops of texts
    that have a counterpart on the same topic, where nothing but the writer differs.
    """

    name: ClassVar[str] = "ngrams"
    bits: int = 22
    crops_per_text: int = 12

    def fit(self, data: Dataset) -> Self:
        heads = np.column_stack(
            [
                self._fit_head(data, weighting.balanced(data), 20, 330),
                self._fit_head(data, weighting.paired(data), 7, 90),
            ]
        )
        self.scales_ = np.maximum(np.quantile(np.abs(heads), 1 - 2e-6, axis=0), 1e-3) / 127
        self.weights_ = np.round(heads / self.scales_).clip(-127, 127).astype(np.int8)
        return self

    def columns(self, batch: Batch) -> Columns:
        sums = np.zeros((2, len(batch.sentences)), np.int64)
        buckets = _buffer(np.diff(batch.sentences.tokens).max(initial=0))
        _score(_text(batch), self.weights_, self.bits, buckets, sums)
        rates = sums * self.scales_[:, None] / np.maximum(batch.words, 1)
        return dict(zip(_HEADS, rates, strict=True))

    def phrases(self, batch: Batch, column: str) -> Phrases:
        tokens, sentences, head = batch.tokens, batch.sentences, _HEADS.index(column)
        buckets = _buffer(len(tokens.start))
        _hash(_text(batch), 0, len(sentences), self.bits, buckets)
        weights = self.weights_[buckets, head].reshape(-1, _FEATURES)
        by_reach = weights @ np.eye(max(_REACH), dtype=np.int32)[np.subtract(_REACH, 1)]
        token, back = np.nonzero(by_reach)
        sentence = owners(sentences.tokens)[token]
        first = np.maximum(token - back, sentences.tokens[sentence])
        values = by_reach[token, back] * self.scales_[head] / np.maximum(batch.words[sentence], 1)
        return Phrases(sentence, first, token, values)

    def _fit_head(self, data: Dataset, weights: Array, shortest: int, longest: int) -> Array:
        random, batch = np.random.default_rng(0), data.batch
        chance = weights * (np.diff(batch.sentences.bounds) > 0)
        count = max(self.crops_per_text * len(data), 5000)
        rows = random.choice(len(data), count, p=chance / chance.sum())
        words = np.exp(random.uniform(np.log(shortest), np.log(longest), count))
        first, last = _crops(data, rows, words, random)
        state = np.zeros((1 << self.bits, 2), np.float32)
        state[:, 1] = 1e-3
        buckets = _buffer((batch.sentences.tokens[last] - batch.sentences.tokens[first]).max())
        _learn(_text(batch), first, last, data.sentence_labels, state, self.bits, buckets)
        return state[:, 0]


@dataclass(eq=False)
class OwnNGrams(NGrams):
    """The same, fitted to a user's data beside the shipped one."""

    name: ClassVar[str] = "own_ngrams"
    bits: int = 20


def _text(batch: Batch) -> _Text:
    tokens = batch.tokens
    return batch.cleaned.codes, tokens.end, tokens.hashes, tokens.flags, batch.sentences.tokens


def _buffer(tokens: int) -> Array:
    return np.empty(_FEATURES * tokens, np.uint32)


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
def _hash(text: _Text, first: int, last: int, bits: int, buckets: Array) -> int:
    """Write the features of a run of sentences, token by token, and return how many there are."""
    codes, ends, hashes, flags, sentences = text
    shift, size = np.uint64(64 - bits), 0
    a, b, c, d = MIXERS[0], MIXERS[1], MIXERS[2], MIXERS[3]
    for sentence in range(first, last):
        word1 = word2 = shape1 = shape2 = shape3 = frame1 = frame2 = a
        for token in range(sentences[sentence], sentences[sentence + 1]):
            word = shape = hashes[token]
            frame = c
            if flags[token] & (WORD | FUNCTION) == WORD:
                # A content word's shape keeps its grammar and drops its topic.
                ending = min(codes[ends[token] - 1] | 32, 128)
                named = flags[token] & CAPITAL != 0 and token > sentences[sentence]
                shape = c if named else np.uint64(ending if _ENDINGS[ending] else 1) * b
            else:
                # The frame is the sentence with its content words left out.
                frame = word + frame1 * d + frame2 * b
                frame1, frame2 = word, frame1
            pattern = (shape + shape1 * b + shape2 * c) * d
            buckets[size] = (word * a) >> shift
            buckets[size + 1] = ((word + word1 * b) * a) >> shift
            buckets[size + 2] = ((word + word1 * c + word2 * d) * a) >> shift
            buckets[size + 3] = ((word + word2 * a) * b) >> shift
            buckets[size + 4] = pattern >> shift
            buckets[size + 5] = ((pattern + shape3 * a) * c) >> shift
            buckets[size + 6] = ((word + shape1 * d) * c) >> shift
            buckets[size + 7] = ((shape + word1 * a) * d) >> shift
            buckets[size + 8] = (frame * b) >> shift
            size += _FEATURES
            word1, word2, shape1, shape2, shape3 = word, word1, shape, shape1, shape2
    return size


@kernel
def _score(text: _Text, weights: Array, bits: int, buckets: Array, sums: Array) -> None:
    for sentence in range(sums.shape[1]):
        general = paired = 0
        for feature in range(_hash(text, sentence, sentence + 1, bits, buckets)):
            general += weights[buckets[feature], 0]
            paired += weights[buckets[feature], 1]
        sums[0, sentence], sums[1, sentence] = general, paired


@kernel
def _learn(
    text: _Text, first: Array, last: Array, labels: Array, state: Array, bits: int, buckets: Array
) -> None:
    """Run AdaGrad; `state` holds each bucket's weight and its summed squared gradient."""
    for crop in range(len(first)):
        size = _hash(text, first[crop], last[crop], bits, buckets)
        scale, total = 1 / np.sqrt(size + 1), 0.0
        for feature in range(size):
            total += state[buckets[feature], 0]
        error = 1 / (1 + np.exp(-total * scale)) - labels[first[crop]]
        gradient = np.float32(error * scale)
        for feature in range(size):
            bucket = buckets[feature]
            state[bucket, 1] += gradient * gradient
            state[bucket, 0] -= np.float32(_RATE) * gradient / np.sqrt(state[bucket, 1])
