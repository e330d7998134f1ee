"""Joins wrapped lines, telling a typesetter's hyphen ("exam-ple") from a writer's ("e-mail")."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise

from spellchecker import SpellChecker

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LETTERS = re.compile(r"[^\W\d_]+")
_UNSPACED_DASH = re.compile(r"\S[-\u2010\u2013\u2014]$")
_PREFIXES = {"anti", "co", "inter", "mid", "multi", "non", "pre", "re", "semi", "socio", "sub"}
_SOFT_HYPHEN = "\u00ad"


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker()


def _halves(above: str, below: str) -> tuple[str, str] | None:
    """Return the letters on both sides of a hyphen that ends a line."""
    if not above.endswith(("-", "\u2010")):
        return None
    head, tail = _LETTERS.match(above[-2::-1]), _LETTERS.match(below)
    return (head[0][::-1], tail[0]) if head and tail else None


class LineJoiner:
    """Decides each hyphen by the document's own spelling, then by an English dictionary."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def join(self, lines: Sequence[str]) -> str:
        """Return some consecutive lines as one."""
        pieces = []
        for above, below in pairwise(lines):
            halves = _halves(above, below)
            if above.endswith(_SOFT_HYPHEN) or (halves and self._is_one_word(*halves)):
                pieces.append(above[:-1])
            elif _UNSPACED_DASH.search(above[-2:]) and not (halves and halves[1] in ("and", "or")):
                pieces.append(above)
            else:
                pieces.append(above + " ")
        return "".join(pieces) + lines[-1]

    @cached_property
    def _spellings(self) -> set[str]:
        return {word for line in self._lines for word in _WORD.findall(line.lower())}

    @cached_property
    def _hyphenates(self) -> bool:
        """Whether the typesetter breaks words at all; word processors seldom do."""
        broken = filter(None, (_halves(*lines) for lines in pairwise(self._lines)))
        return any(self._is_word(head + tail) for head, tail in broken)

    def _is_word(self, word: str) -> bool:
        return word.lower() in self._spellings or word in _dictionary()

    def _is_one_word(self, head: str, tail: str) -> bool:
        if len(head) == 1 or (tail[0].isupper() and not head.isupper()):
            return False
        if f"{head}-{tail}".lower() in self._spellings:
            return False
        if self._is_word(head + tail):
            return True
        compound = (head.lower() in _PREFIXES or head in _dictionary()) and tail in _dictionary()
        return self._hyphenates and not compound
