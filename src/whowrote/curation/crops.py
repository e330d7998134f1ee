"""An endless, seeded supply of short passages with a label for each sentence."""

import numpy as np

from whowrote.arrays import Array
from whowrote.curation.splicing import sentences_of, splice
from whowrote.curation.weights import cells, topic_pairs
from whowrote.dataset import Dataset

Crop = list[tuple[str, bool]]
# Shares of topic-matched hybrids, and of splices of two texts from one domain. About half of the
# latter join like to like, as controls: a change of writer alone must not look like a machine.
_PAIRED, _UNPAIRED = 0.2, 0.12
_TYPOS, _LOWER_CASE, _UNFINISHED = 0.08, 0.04, 0.25
_TYPO_RATE = 0.06


class Crops:
    """Draws passages from the examples, in proportion to `weights`."""

    def __init__(self, data: Dataset, weights: Array) -> None:
        self._data = data
        weights = weights * (np.diff(data.batch.sentences.bounds) > 0)
        self._chance = weights / weights.sum()
        self._pairs = topic_pairs(data)
        self._domain = cells(data.column("domain"))

    def draw(self, count: int, most_words: int, random: np.random.Generator) -> list[Crop]:
        """Return passages of up to about `most_words` words; most are much shorter."""
        rows = random.choice(len(self._data), count, p=self._chance)
        partners = {domain: rows[self._domain[rows] == domain] for domain in self._domain[rows]}
        pair_chance = self._chance[self._pairs[:, 1]]
        paired = pair_chance.sum() > 0
        if paired:
            pairs = random.choice(self._pairs, count, p=pair_chance / pair_chance.sum())
        crops = []
        for number, row in enumerate(rows):
            kind = random.random()
            if kind < _PAIRED and paired:
                parents = list(pairs[number])
            elif kind > 1 - _UNPAIRED:
                parents = [row, random.choice(partners[self._domain[row]])]
            else:
                parents = [row]
            texts = [sentences_of(self._data, parent) for parent in parents]
            sentences = splice(texts[0], texts[1], random) if len(texts) > 1 else texts[0]
            words = most_words * random.choice([0.25, 0.4, 0.6, 1], p=[0.25, 0.35, 0.25, 0.15])
            if len(sentences):
                crops.append(_noisy(self._cut(sentences, words, random), random))
        return crops

    def _cut(self, sentences: Array, words: float, random: np.random.Generator) -> Crop:
        """Take a stretch of about so many words, around a change of label if there is one."""
        labels = self._data.sentence_labels[sentences]
        before = np.cumsum(self._data.batch.words[sentences])
        changes = np.flatnonzero(labels[1:] != labels[:-1])
        if len(changes):
            start = before[random.choice(changes)] - words * random.uniform(0.15, 0.85)
        else:
            start = random.uniform(-0.2 * words, max(before[-1] - words, 0))
        first = min(int(np.searchsorted(before, start)), len(sentences) - 1)
        last = np.searchsorted(before, words + (before[first - 1] if first else 0)) + 1
        texts = self._data.batch.sentence_texts
        return [(texts[s], bool(self._data.sentence_labels[s])) for s in sentences[first:last]]


def _noisy(crop: Crop, random: np.random.Generator) -> Crop:
    """Add the same noise whatever the label, so that noise says nothing of the writer."""
    if random.random() < _TYPOS:
        crop = [(" ".join(_typo(w, random) for w in text.split()), label) for text, label in crop]
    if random.random() < _LOWER_CASE:
        crop = [(text.lower(), label) for text, label in crop]
    if random.random() < _UNFINISHED:
        # Windows open in mid-sentence.
        words = crop[0][0].split()
        crop = [(" ".join(words[random.integers(len(words) + 1) // 2 :]), crop[0][1]), *crop[1:]]
    return crop


def _typo(word: str, random: np.random.Generator) -> str:
    if len(word) < 4 or random.random() > _TYPO_RATE:
        return word
    at = random.integers(1, len(word) - 1)
    slip = ("", word[at] * 2, word[at + 1])[random.integers(3)]
    return word[:at] + slip + word[at + 1 :]
