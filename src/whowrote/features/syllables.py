"""Syllables per word, without a download."""

import lzma
from collections.abc import Callable
from functools import cache
from pathlib import Path

# Line n holds the words that have n syllables in the CMU Pronouncing Dictionary.
TABLE = Path(__file__).with_name("syllables.txt.xz")


@cache
def _dictionary() -> dict[str, int]:
    lines = lzma.decompress(TABLE.read_bytes()).decode().split("\n")
    return {word: count for count, line in enumerate(lines) for word in line.split()}


@cache
def _hyphenator() -> Callable[[str], list[int]]:
    import pyphen

    patterns = pyphen.Pyphen(lang="en_US")

    def positions(word: str) -> list[int]:
        found = patterns.positions(word)
        patterns.hd.cache.clear()  # or a server would keep every odd word that it was ever sent
        return found

    return positions


def count_syllables(word: str) -> int:
    """Look a lower-cased word up; an unlisted one has one more than its hyphenation points."""
    count = _dictionary().get(word)
    return len(_hyphenator()(word)) + 1 if count is None else count
