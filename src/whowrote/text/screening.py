"""Decides which sentences are English prose, and which documents have enough of it to judge."""

from dataclasses import dataclass

import numpy as np

from whowrote.arrays import Array, kernel, segment_sums
from whowrote.text.cleaning import Cleaned, ascii_set
from whowrote.text.sentences import Sentences
from whowrote.text.tokens import CAPITAL, FOREIGN, FUNCTION, NUMBER, OTHER_SCRIPT, WORD, Tokens

MIN_WORDS = 40
PROSE, NOT_ENGLISH, NOT_PROSE, ASIDE = range(4)
_WORDS, _FUNCTION, _FOREIGN, _NUMBERS, _CAPITALS, _SYMBOLS, _LETTERS, _SCRIPT, _ASIDE = range(9)
_CODE_SYMBOLS = ascii_set("{}[]<>=|\\_^~@+")
# A shorter sentence says too little of itself, and is screened with those around it.
_SELF_EVIDENT_WORDS = 14
_NEIGHBOURS = 2
_LEAST_PROSE_SHARE = 0.2


@dataclass(frozen=True)
class Screening:
    """What is judged, and why the rest is not."""

    words: Array  # per sentence
    prose: Array  # per sentence: the writer's own, in English
    judged: Array  # per sentence: prose, in a document that has enough of it
    judged_words: Array  # per document
    reasons: Array  # per document: "too_short", "not_english", "not_prose", or None if judged


def screen(cleaned: Cleaned, tokens: Tokens, sentences: Sentences, aside: Array) -> Screening:
    """Screen every sentence and document."""
    counts = np.zeros((len(sentences), 9), np.int64)
    _count(cleaned.codes, tokens.start, tokens.end, tokens.flags, aside, sentences.tokens, counts)
    kinds = np.empty(len(sentences), np.int64)
    _classify(counts, sentences.bounds, np.empty(9, np.int64), kinds)
    words = counts[:, _WORDS].copy()
    # Scripts without spaces have few "words", so their letters stand in.
    size = np.maximum(words, counts[:, _SCRIPT] // 2)
    prose, foreign, other, set_aside = (
        segment_sums(size * (kinds == kind), sentences.bounds) for kind in range(4)
    )
    enough = (prose >= MIN_WORDS) & (prose >= _LEAST_PROSE_SHARE * foreign)
    reasons = np.full(len(prose), "too_short", object)
    reasons[(other + set_aside > prose) & (prose + other + set_aside >= MIN_WORDS)] = "not_prose"
    reasons[(other > prose) & (other >= MIN_WORDS / 2)] = "not_prose"
    reasons[foreign > np.maximum(prose, other)] = "not_english"
    reasons[enough] = None
    judged = (kinds == PROSE) & np.repeat(enough, np.diff(sentences.bounds))
    judged_words = segment_sums(words * judged, sentences.bounds).astype(np.int64)
    return Screening(words, kinds == PROSE, judged, judged_words, reasons)


@kernel
def _count(
    codes: Array,
    starts: Array,
    ends: Array,
    flags: Array,
    aside: Array,
    sentences: Array,
    counts: Array,
) -> None:
    for sentence in range(len(sentences) - 1):
        row = counts[sentence]
        for token in range(sentences[sentence], sentences[sentence + 1]):
            flag = flags[token]
            if flag & WORD == 0:
                row[_SYMBOLS] += _CODE_SYMBOLS[min(codes[starts[token]], 128)]
                continue
            length = ends[token] - starts[token]
            row[_WORDS] += 1
            row[_FUNCTION] += flag & FUNCTION != 0 and length > 1
            row[_FOREIGN] += flag & (FOREIGN | CAPITAL) == FOREIGN and length > 1
            row[_NUMBERS] += flag & NUMBER != 0
            row[_CAPITALS] += flag & (CAPITAL | FUNCTION) == CAPITAL
            row[_LETTERS] += length
            row[_SCRIPT] += length * (flag & OTHER_SCRIPT != 0)
            row[_ASIDE] += aside[token]


@kernel
def _classify(counts: Array, bounds: Array, pool: Array, kinds: Array) -> None:
    for document in range(len(bounds) - 1):
        first, last = bounds[document], bounds[document + 1]
        for sentence in range(first, last):
            own = counts[sentence]
            plainly_english = own[_FUNCTION] >= 4 and own[_FUNCTION] >= 0.25 * own[_WORDS]
            alone = plainly_english and own[_WORDS] >= _SELF_EVIDENT_WORDS
            reach = 0 if alone else _NEIGHBOURS
            for column in range(len(pool)):
                pool[column] = 0
                for near in range(max(first, sentence - reach), min(last, sentence + reach + 1)):
                    pool[column] += counts[near, column]
            kind = PROSE
            # The sentence itself has the last word, if it is long enough to have one.
            for row in (pool, own):
                words = max(row[_WORDS], 1)
                function = row[_FUNCTION] / words
                if row[_SCRIPT] > 0.4 * row[_LETTERS] or (
                    row[_FOREIGN] > max(row[_FUNCTION], 0.08 * words, 1)
                ):
                    kind = NOT_ENGLISH
                elif (
                    row[_SYMBOLS] > 0.25 * words
                    or (row[_SYMBOLS] > 0.1 * words and function < 0.2)
                    or (row[_NUMBERS] + row[_CAPITALS] > 0.5 * words and function < 0.2)
                ):
                    kind = NOT_PROSE
                elif function < 0.08 and words >= 2 * _SELF_EVIDENT_WORDS:
                    kind = NOT_PROSE if row[_SYMBOLS] > 0.02 * words else NOT_ENGLISH
                if own[_WORDS] < _SELF_EVIDENT_WORDS:
                    break
            kinds[sentence] = ASIDE if 2 * own[_ASIDE] > own[_WORDS] else kind
