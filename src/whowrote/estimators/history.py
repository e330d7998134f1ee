"""A suffix array over a body of text, for the lengths of the longest matches in it."""

from collections.abc import Sequence

import numpy as np

from whowrote.arrays import Array, bounds_of, kernel, segment_sums
from whowrote.errors import require

# Neither byte occurs in UTF-8, so no match runs from one text into the next.
_HISTORY_END, _TARGET_END = b"\xfe", b"\xff"


def _indexed(texts: Sequence[str], end: bytes) -> tuple[Array, Array, Array]:
    """Return the texts' bytes, each text's bounds, and the order of the suffixes."""
    require("ensemble", "pydivsufsort")
    from pydivsufsort import divsufsort

    encoded = [text.encode("utf-8", "surrogatepass") + end for text in texts]
    joined = np.frombuffer(bytearray().join(encoded), np.uint8)
    return joined, bounds_of(map(len, encoded)), divsufsort(joined)


class Targets:
    """Texts to look up. Their suffixes are sorted, so that each search finds a warm cache."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.bytes, self.bounds, self.order = _indexed(texts, _TARGET_END)
        self.characters = np.array([len(text) for text in texts])


class History:
    """Texts in which matches are sought."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._bytes, _, self._suffixes = _indexed(texts, _HISTORY_END)
        self.characters = sum(map(len, texts))

    def matched(self, targets: Targets) -> Array:
        """Sum, over each target's positions, the longest match from there, in characters."""
        lengths = np.zeros(len(targets.bytes), np.int32)
        starts = bounds_of(targets.bytes & 0xC0 != 0x80)  # characters begun before each byte
        _match(self._bytes, self._suffixes, targets.bytes, targets.order, starts, lengths)
        return segment_sums(lengths, targets.bounds)

    def entropy(self, targets: Targets) -> Array:
        """Return N_target log2(N_history) / sum(1 + longest match); 0 for an empty target."""
        total = targets.characters + self.matched(targets)
        return targets.characters * np.log2(max(self.characters, 1)) / total.clip(1)


@kernel
def _match(
    history: Array, suffixes: Array, target: Array, order: Array, starts: Array, lengths: Array
) -> None:
    for start in order:
        if target[start] & 0xC0 == 0x80:
            continue
        # The longest match is with one of the two suffixes between which the target sorts.
        low, high = -1, len(suffixes)
        low_match = high_match = 0
        while high - low > 1:
            middle = (low + high) >> 1
            at, length = suffixes[middle], min(low_match, high_match)
            while history[at + length] == target[start + length]:
                length += 1
            if history[at + length] < target[start + length]:
                low, low_match = middle, length
            else:
                high, high_match = middle, length
        end = start + max(low_match, high_match)
        lengths[start] = starts[end] - starts[start] - (target[end] & 0xC0 == 0x80)
