"""Cheap style features that n-grams cannot see: rhythm and repetition."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from whowrote.arrays import MIXERS, Array, Columns, kernel
from whowrote.parts import Member
from whowrote.text.batch import Batch
from whowrote.text.tokens import FUNCTION, WORD

_RECENT_TOKENS = 60
_SLOT_BITS = 12
_USUAL_CHANGE = 0.45


@dataclass(eq=False)
class Style(Member):
    """Lengths are logarithms of words; a content word repeats if it is in the last 60 tokens.

    Repeated phrases are left out on purpose: they would flag legal texts and children's books.
    """

    name: ClassVar[str] = "style"
    features: ClassVar[bool] = True

    def columns(self, batch: Batch) -> Columns:
        tokens, sentences = batch.tokens, batch.sentences
        repeats, seen_at = np.zeros(len(sentences)), np.full(1 << _SLOT_BITS, -1)
        _repeats(tokens.hashes, tokens.flags, sentences.tokens, sentences.bounds, seen_at, repeats)
        length = np.log(batch.words.clip(3, 50))
        change = np.abs(np.diff(length, prepend=0))
        change[np.diff(batch.document_of, prepend=-1) > 0] = _USUAL_CHANGE
        return {
            "sentence_length": length,
            "change_in_sentence_length": change,
            "repeated_words": np.minimum(repeats / np.maximum(batch.words, 1), 0.5),
        }


@kernel
def _repeats(
    hashes: Array, flags: Array, sentences: Array, documents: Array, seen_at: Array, repeats: Array
) -> None:
    for document in range(len(documents) - 1):
        opening = sentences[documents[document]]
        for sentence in range(documents[document], documents[document + 1]):
            for token in range(sentences[sentence], sentences[sentence + 1]):
                if flags[token] & (WORD | FUNCTION) == WORD:
                    slot = (hashes[token] * MIXERS[0]) >> np.uint64(64 - _SLOT_BITS)
                    last, seen_at[slot] = seen_at[slot], token
                    if last >= max(opening, token - _RECENT_TOKENS):
                        repeats[sentence] += hashes[last] == hashes[token]
