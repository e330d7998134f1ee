"""Removes layout and disguises, keeping each character's offset in the original text.

The cleaned text is the same however the original was wrapped, spaced or quoted. All later
steps read it alone, which is why layout changes no verdict.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whowrote.arrays import Array, bounds_of, kernel
from whowrote.text import characters
from whowrote.text.characters import EM_DASH, INVISIBLE, LETTER, LOOKALIKE, MAX_EXPANSION

SPACE, HYPHEN, APOSTROPHE, QUOTE, STOP, COMMA = map(ord, " -'\".,")
_BACKTICK, _UNDERSCORE, _ARROW, _CLOSE = map(ord, "`_>)")


def ascii_set(chars: str) -> Array:
    """Return a membership table, to be indexed with `min(code, 128)`."""
    return np.isin(np.arange(129), [ord(char) for char in chars])


DIGITS = ascii_set("0123456789")
ALPHANUMERIC = ascii_set("".join(chr(code) for code in range(128) if chr(code).isalnum()))
_NO_SPACE_BEFORE = ascii_set(",.;:!?)]")
_NO_SPACE_AFTER = ascii_set("([-")
_BEFORE_LIST_ITEM = ascii_set('.!?:" ')


@dataclass(frozen=True)
class Cleaned:
    """The cleaned code points of many documents, end to end."""

    codes: Array
    origin: Array  # each code point's offset in its own original text
    bounds: Array
    lookalikes: Array  # per document
    invisible: Array

    def decode(self, start: int, end: int) -> str:
        """Return a stretch of the cleaned text."""
        return str(self.codes[start:end].data, "utf-32-le")


def clean(texts: Sequence[str]) -> Cleaned:
    """Clean every text."""
    raw = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    unusual = raw[raw > 127]
    characters.learn(unusual)
    room = len(raw) + (MAX_EXPANSION - 1) * len(unusual)
    codes, origin = np.empty(room, np.uint32), np.empty(room, np.int32)
    bounds = bounds_of(map(len, texts))
    disguises = np.zeros((2, len(texts)), np.int64)
    _fold(raw, bounds, characters.KINDS, characters.FOLDS, codes, origin, disguises)
    _tidy(codes, origin, bounds)
    return Cleaned(codes[: bounds[-1]], origin[: bounds[-1]], bounds, *disguises)


@kernel
def _fold(
    raw: Array,
    bounds: Array,
    kinds: Array,
    folds: Array,
    codes: Array,
    origin: Array,
    disguises: Array,
) -> None:
    """Replace each character by its plain form, count disguises, and move `bounds` along."""
    size = start = 0
    for document in range(len(bounds) - 1):
        end = bounds[document + 1]
        lookalikes = 0
        among_latin = False
        for at in range(start, end):
            code = raw[at]
            if code > 127 and kinds[code] >= LOOKALIKE:
                before, after = raw[max(at - 1, start)], raw[min(at + 1, end - 1)]
                if kinds[code] == LOOKALIKE:
                    lookalikes += 1
                    # Real Russian and Greek have such letters too, but not inside Latin words.
                    among_latin |= code >= 0xFF00 or (before < 128 and kinds[before] == LETTER)
                elif kinds[code] == INVISIBLE and at > start and min(before, after) < 0x500:
                    disguises[1, document] += 1
            for part in range(MAX_EXPANSION):
                if folds[code, part] == 0:
                    break
                codes[size] = folds[code, part]
                origin[size] = at - start
                size += 1
        disguises[0, document] = lookalikes * among_latin
        bounds[document + 1] = size
        start = end


@kernel
def _tidy(codes: Array, origin: Array, bounds: Array) -> None:
    """Settle spacing and drop list and emphasis marks, in place."""
    size = at = 0
    for document in range(len(bounds) - 1):
        end = bounds[document + 1]
        last = SPACE
        gap = False
        while at < end:
            code, source = int(codes[at]), origin[at]
            at += 1
            if code == SPACE:
                gap = True
                continue
            if code < 97:
                following = int(codes[at]) if at < end else SPACE
                free = gap or last == SPACE
                if code == HYPHEN and following == HYPHEN:
                    first = at
                    while at < end and codes[at] == HYPHEN:
                        at += 1
                    if at - first > 1:
                        gap = True
                        continue
                    code = EM_DASH
                elif (code == HYPHEN or code == _ARROW) and free and following == SPACE:
                    continue
                elif code == _BACKTICK or code == _UNDERSCORE:
                    joins = ALPHANUMERIC[min(last, 128)] and ALPHANUMERIC[min(following, 128)]
                    if free or not joins:
                        continue
                    if code == _BACKTICK:
                        code = APOSTROPHE
                elif code == APOSTROPHE and following == APOSTROPHE:
                    code = QUOTE
                    at += 1
                elif DIGITS[code] and free and _BEFORE_LIST_ITEM[min(last, 128)]:
                    mark = at + DIGITS[min(following, 128)]
                    numbered = mark + 1 < end and (codes[mark] == STOP or codes[mark] == _CLOSE)
                    if numbered and codes[mark + 1] == SPACE:
                        at = mark + 1
                        continue
            if gap and last != SPACE and last != EM_DASH and code != EM_DASH:  # noqa: SIM102
                if not (_NO_SPACE_BEFORE[min(code, 128)] or _NO_SPACE_AFTER[min(last, 128)]):
                    codes[size], origin[size] = SPACE, source - 1
                    size += 1
            codes[size], origin[size] = code, source
            size += 1
            last = code
            gap = False
        bounds[document + 1] = size
