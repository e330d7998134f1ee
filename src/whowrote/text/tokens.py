"""Cuts cleaned text into words and punctuation marks, each with a hash and a few flags."""

from dataclasses import dataclass

import numpy as np

from whowrote.arrays import Array, kernel
from whowrote.text import characters, wordlists
from whowrote.text.characters import LETTER
from whowrote.text.cleaning import ALPHANUMERIC, APOSTROPHE, COMMA, DIGITS, SPACE, STOP, Cleaned

WORD, NUMBER, CAPITAL, OTHER_SCRIPT, FUNCTION, FOREIGN, ABBREVIATION = (1 << n for n in range(7))
_FNV_BASIS, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_SLOTS = 1 << 13
# Hashes ignore letter case, and which digits a number has.
_HASHED_AS = np.array(
    [ord("0" if chr(code).isdigit() else chr(code).lower()) for code in range(128)], np.uint32
)


@dataclass(frozen=True)
class Tokens:
    """The tokens of many documents, end to end; offsets are into the cleaned text."""

    start: Array
    end: Array
    hashes: Array
    flags: Array
    bounds: Array


def _word_table() -> tuple[Array, Array]:
    """Return the word lists as an open-addressed hash table."""
    hashes, flags = np.zeros(_SLOTS, np.uint64), np.zeros(_SLOTS, np.uint8)
    for words, flag in (
        (wordlists.FUNCTION_WORDS, FUNCTION),
        (wordlists.FOREIGN_WORDS, FOREIGN),
        (wordlists.ABBREVIATIONS, ABBREVIATION),
    ):
        for word in words.split():
            value = int(_FNV_BASIS)
            for code in word.encode():
                value = (value ^ code) * int(_FNV_PRIME) % 2**64
            slot = value % _SLOTS
            while flags[slot] and hashes[slot] != value:
                slot = (slot + 1) % _SLOTS
            hashes[slot] = value
            flags[slot] |= flag
    return hashes, flags


_LISTED_HASHES, _LISTED_FLAGS = _word_table()


def tokenize(cleaned: Cleaned) -> Tokens:
    """Tokenise every document."""
    kinds = np.int64, np.int64, np.uint64, np.uint8
    start, end, hashes, flags = (np.empty(len(cleaned.codes), kind) for kind in kinds)
    bounds = np.zeros_like(cleaned.bounds)
    _tokenize(
        cleaned.codes,
        cleaned.bounds,
        characters.KINDS,
        _LISTED_HASHES,
        _LISTED_FLAGS,
        start,
        end,
        hashes,
        flags,
        bounds,
    )
    used = slice(bounds[-1])
    return Tokens(start[used], end[used], hashes[used], flags[used], bounds)


@kernel
def _tokenize(
    codes: Array,
    documents: Array,
    kinds: Array,
    listed_hashes: Array,
    listed_flags: Array,
    starts: Array,
    ends: Array,
    hashes: Array,
    flags: Array,
    bounds: Array,
) -> None:
    count = 0
    for document in range(len(documents) - 1):
        at, end = documents[document], documents[document + 1]
        while at < end:
            code = codes[at]
            if code == SPACE:
                at += 1
                continue
            starts[count] = at
            value, flag = _FNV_BASIS, 0
            if kinds[code] == LETTER or DIGITS[min(code, 128)]:
                flag = WORD + NUMBER * DIGITS[min(code, 128)] + CAPITAL * (65 <= code <= 90)
                while at < end:
                    code = codes[at]
                    if code > 127:
                        if kinds[code] != LETTER:
                            break
                        flag |= OTHER_SCRIPT
                    else:
                        if not ALPHANUMERIC[code]:
                            after = min(codes[at + 1], 128) if at + 1 < end else 128
                            decimal = (code == STOP or code == COMMA) and flag & NUMBER != 0
                            elision = code == APOSTROPHE and ALPHANUMERIC[after]
                            if not (elision or (decimal and DIGITS[after])):
                                break
                        code = _HASHED_AS[code]
                    value = (value ^ np.uint64(code)) * _FNV_PRIME
                    at += 1
                slot = np.int64(value & np.uint64(_SLOTS - 1))
                while listed_flags[slot] and listed_hashes[slot] != value:
                    slot = (slot + 1) % _SLOTS
                flag |= listed_flags[slot]
            else:
                value = (value ^ np.uint64(code)) * _FNV_PRIME
                at += 1
            ends[count], hashes[count], flags[count] = at, value, flag
            count += 1
        bounds[document + 1] = count
