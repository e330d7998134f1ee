"""Cheap style features that n-grams cannot see: rhythm and repetition."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from whowrote.arrays import Array, Columns, kernel
from whowrote.parts import Member
from whowrote.text.batch import Batch
from whowrote.text.tokens import FUNCTION, WORD

_NAMES = (
    "sentence_length",
    "change_in_sentence_length",
    "repeated_words",
    "repeated_word_pairs",
    "repeated_phrases",
)
_RECENT_TOKENS = 60
_SLOT_BITS = 12
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(eq=False)
class Style(Member):
    """Lengths are logarithms of words. Repeats are per word, within the last 60 tokens."""

    name: ClassVar[str] = "style"
    features: ClassVar[bool] = True

    def columns(self, batch: Batch) -> Columns:
        sentences = batch.sentences
        repeats = np.zeros((3, len(sentences)))
        _count_repeats(
            batch.tokens.hashes,
            batch.tokens.flags,
            sentences.tokens,
            sentences.bounds,
            np.zeros((3, 1 << _SLOT_BITS), np.uint64),
            np.full((3, 1 << _SLOT_BITS), -1),
            repeats,
        )
        length = np.log(batch.words.clip(3, 50))
        change = np.abs(np.diff(length, prepend=0))
        change[np.diff(batch.document_of, prepend=-1) > 0] = 0.4  # a usual value, for want of one
        rates = (repeats / np.maximum(batch.words, 1)).clip(0, 0.5)
        return dict(zip(_NAMES, (length, change, *rates), strict=True))


@kernel
def _count_repeats(
    hashes: Array,
    flags: Array,
    sentences: Array,
    documents: Array,
    seen: Array,
    seen_at: Array,
    repeats: Array,
) -> None:
    for document in range(len(documents) - 1):
        opening = sentences[documents[document]]
        word1 = word2 = word3 = _MIXER
        for sentence in range(documents[document], documents[document + 1]):
            for token in range(sentences[sentence], sentences[sentence + 1]):
                if flags[token] & WORD == 0:
                    continue
                word = hashes[token] * _MIXER
                pair = (word + word1 * _MIXER) * _MIXER
                phrase = (pair + (word2 + word3 * _MIXER) * _MIXER * _MIXER) * _MIXER
                word1, word2, word3 = word, word1, word2
                keys = (word, pair, phrase)
                for kind in range(1 if flags[token] & FUNCTION else 0, 3):
                    slot = keys[kind] >> np.uint64(64 - _SLOT_BITS)
                    recent = seen_at[kind, slot] >= max(opening, token - _RECENT_TOKENS)
                    repeats[kind, sentence] += recent and seen[kind, slot] == keys[kind]
                    seen[kind, slot], seen_at[kind, slot] = keys[kind], token
