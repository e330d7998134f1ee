"""The ALTA paper's 21 readability metrics, from one pass of counts.

Words, sentences and formulas are defined as in textstat 0.7, which the paper used. So is the
score of a text without words, 0, since the nearest-neighbour model needs a number.
"""

import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path

import numpy as np

from whowrote.arrays import Array, Columns, bounds_of, segment_sums
from whowrote.errors import require
from whowrote.features.syllables import count_syllables

_NOT_IN_WORD = re.compile(r"[^\w']|'(?![tsd]|ve|ll|re)")
_SENTENCE = re.compile(r"\b[^.!?]+")
_THREE_WORDS = re.compile(r"\w\S*+\s\W*+\w\S*+\s\W*+\w")
_LINSEAR_WORDS = 100
_SECONDS_PER_CHARACTER = 0.01469


@cache
def _easy_words() -> frozenset[str]:
    """Return Dale and Chall's list, read without importing textstat."""
    file = distribution("textstat").locate_file("textstat/resources/en/easy_words.txt")
    return frozenset(Path(str(file)).read_text("utf-8").split())


def _measure(chunk: str) -> tuple[int, int, int, bool]:
    """Return the characters, letters and syllables between two spaces, and if they are hard."""
    word = _NOT_IN_WORD.sub("", chunk)
    if not word:
        return len(chunk), 0, 0, False
    lowered = word.lower()
    letters = len(word) - word.count("'")
    return len(chunk), letters, count_syllables(lowered), lowered not in _easy_words()


def _sentence_count(text: str) -> int:
    sentences = sum(_THREE_WORDS.match(part) is not None for part in _SENTENCE.findall(text))
    return max(sentences, 1) if text else 0


def _per(amount: Array, unit: Array) -> Array:
    return np.divide(amount, unit, out=np.zeros(len(amount)), where=unit > 0)


def readability(texts: Sequence[str]) -> Columns:
    """Return each text's metrics, under textstat's names."""
    require("ensemble", "pyphen", "textstat")
    chunks = [text.split() for text in texts]
    bounds = bounds_of(map(len, chunks))
    numbers: dict[str, int] = {}
    kinds = [numbers.setdefault(chunk, len(numbers)) for chunk in chain.from_iterable(chunks)]
    measures = np.array([_measure(chunk) for chunk in numbers], np.int32).reshape(-1, 4)
    length, letters, syllables, hard = measures[kinds].T

    def total(values: Array) -> Array:
        return segment_sums(values, bounds)

    words, characters, letter_count = total(letters > 0), total(length), total(letters)
    syllable_count, polysyllables = total(syllables), total(syllables >= 3)
    sentences = np.array([_sentence_count(text) for text in texts], np.float64)
    span, weight = _per(words, sentences), _per(syllable_count, words)
    dale, spache, fog = (_per(100 * total(hard * (syllables >= n)), words) for n in (0, 2, 3))

    # Linsear Write reads the first hundred words alone.
    points = (syllables > 0) + 2 * (syllables >= 3)
    linsear = _per(total(points), sentences)
    for row in np.flatnonzero(np.diff(bounds) > _LINSEAR_WORDS):
        own = slice(bounds[row], bounds[row + 1])
        end = np.searchsorted(np.cumsum(letters[own] > 0), _LINSEAR_WORDS) + 1
        linsear[row] = points[own][:end].sum() / _sentence_count(" ".join(chunks[row][:end]))

    worded, spoken = words > 0, syllable_count > 0
    grades = {
        "flesch_kincaid_grade": spoken * (0.39 * span + 11.8 * weight - 15.59),
        "smog_index": (sentences > 0)
        * (1.043 * (30 * _per(polysyllables, sentences)) ** 0.5 + 3.1291),
        "coleman_liau_index": worded
        * (
            0.058 * (_per(letter_count, words) * 100)
            - 0.296 * (_per(sentences, words) * 100)
            - 15.8
        ),
        "automated_readability_index": worded
        * (4.71 * _per(characters, np.diff(bounds)) + 0.5 * span - 21.43),
        "dale_chall_readability_score": 0.1579 * dale + 0.0496 * span + 3.6365 * (dale > 5),
        "linsear_write_formula": np.array([bool(text) for text in chunks])
        * (linsear / 2 - (linsear <= 20)),
        "gunning_fog": 0.4 * (span + fog),
    }
    ease = spoken * (206.835 - 1.015 * span - 84.6 * weight)
    return {
        **grades,
        "text_standard": _consensus(list(grades.values()), ease),
        "flesch_reading_ease": ease,
        "spache_readability": worded * (0.141 * span + 0.086 * spache + 0.839),
        "mcalpine_eflaw": _per(words + total((letters > 0) & (letters <= 3)), sentences),
        "reading_time": _SECONDS_PER_CHARACTER * characters,
        "syllable_count": syllable_count,
        "lexicon_count": words,
        "sentence_count": sentences,
        "char_count": characters,
        "letter_count": letter_count,
        "polysyllabcount": polysyllables,
        "monosyllabcount": total(syllables == 1),
        "string_length": np.array([len(text) for text in texts], np.float64),
        "word_count": np.diff(bounds).astype(np.float64),
    }


def _consensus(grades: list[Array], ease: Array) -> Array:
    """Return the school grade that most formulas point to; the earliest named wins a tie."""
    votes = [rounded(grade) for grade in grades for rounded in (np.floor, np.ceil, np.round)]
    band = np.searchsorted(np.arange(30, 101, 10), ease, "right")
    by_ease = np.array([13, 12, 11, 10, 8, 7, 6, 5, 13])[band]
    votes[3:3] = [by_ease, np.where(by_ease == 8, 9, np.nan)]
    ballots = np.array(votes)
    support = np.array([(ballots == vote).sum(0) for vote in ballots])
    return ballots[support.argmax(0), np.arange(len(ease))].clip(1, 18)
